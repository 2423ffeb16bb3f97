// Skips the unit tests that cannot hold on Windows, and under Wine those that need a git which is not there.
const POSIX_ONLY: Record<string, RegExp[]> = {};

export const mochaHooks = {
  beforeEach() {
    const test = this.currentTest;
    const { fn } = test;
    const why = Object.keys(POSIX_ONLY).find((why) => POSIX_ONLY[why].some((title) => title.test(test.fullTitle())));
    test.fn = async function () {
      const skip = (reason: string) => ((test.title += ` (${reason})`), this.skip());
      if (why) skip(why);
      try {
        await fn.call(this);
      } catch (error) {
        if (process.env.UNDER_WINE && error?.code === 'ENOENT' && error.path === 'git') skip('needs git');
        throw error;
      }
    };
  },
};
