// The tests that cannot run on Windows, or only not under Wine. Each is named by a part of its full title.
const ON_WINDOWS: Record<string, string[]> = {
  'it is written for sh': [
    'carries any words through sh unchanged',
    'has the words that a shell gives it',
    'reports a prompt until it is answered',
    'a check that names a task gets its folder, variables and platform',
    'a check that names a task gives a process its arguments',
    "a check that names a task keeps a variable's value out of the command",
    'a check that names a task runs what it depends on first',
    'a check that names a task runs in the shell that the task asks for',
    "a check that names a task fills in a variable inside a provider's",
    "the shell of a task that names none is the user's own",
    "the shell of a task that names none is that of the editor's settings",
    'the shell of a task that names none gets words quoted in its own way',
    "what CI runs reads nox's default sessions",
    'never takes a call that cannot fail for the check',
    'keeps our form of a linter that is a part of a longer line',
  ],
  'Windows has no signals or Unix modes': ['a check that a signal ended', 'the store of a run is private to the user'],
};

const UNDER_WINE: Record<string, string[]> = {
  'Wine makes no symbolic links': [
    'keeps only links to its own files',
    'paths in a workspace resolve to where they lead',
    'paths in a workspace never lead outside',
    'paths in a workspace cannot be written inside .git',
    'keeps the mode and a symlink',
    'forbids the file that the house rules link to',
    'follows no symlink out',
    'the mask finds files that are ignored, deep, excluded, or linked',
    'what the tools never show refuses to read it by any route',
    'installed dependencies can be read, and are searched',
    'installed dependencies are followed into an enclosing',
  ],
  "Wine's ConPTY passes no output on": ['run as it does by itself'],
  'Wine has no PowerShell': ['in PowerShell itself'],
  "Wine's cmd has its own words for a missing program": ['diagnosing the environment names a missing command'],
  "Wine's cmd goes on after && when a program has failed": ['keeps the id of a node:test test as it turns green'],
  'Wine does not know when a folder was made': ['takes in files that a command wrote, and their new folders'],
  "tsx needs esbuild's Windows build": [
    'names a living holder',
    'has a JSON schema that is up to date',
    'has generated tables that are up to date',
  ],
};

const SKIPS = Object.entries({ ...ON_WINDOWS, ...(process.env.UNDER_WINE && UNDER_WINE) });

export const mochaHooks = {
  beforeEach() {
    const title = this.currentTest.fullTitle();
    const [why] = SKIPS.find(([, parts]) => parts.some((part) => title.includes(part))) ?? [];
    if (!why) return;
    console.log(`  SKIPPED "${title}": ${why}.`);
    this.skip();
  },
};
