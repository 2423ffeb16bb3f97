import { spawnSync } from 'node:child_process';

/**
 * Skips the surrounding suite, loudly, unless each shell command succeeds. In CI a missing tool is a failure.
 * For example: `requires('cargo --version')`.
 */
export function requires(...commands: string[]) {
  before(function () {
    const missing = commands.find((command) => spawnSync(command, { shell: true, stdio: 'ignore' }).status !== 0);
    if (missing) skipLoudly(this, `\`${missing}\` does not work here`);
  });
}

export function skipLoudly(context, why: string) {
  if (process.env.CI) throw new Error(`${why}, and CI runs every test.`);
  console.warn(`\n  SKIPPED "${context.test.parent.fullTitle()}": ${why}.\n`);
  context.skip();
}
