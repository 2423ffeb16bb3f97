// This machine's git stands in for Git for Windows, which Debian and conda-forge do not have for Wine. It takes and
// prints Windows paths, and converts line endings, as that does. git-client.cjs is the other end.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import v8 from 'node:v8';
import { makeFolder } from '../support/folders';

/** Answers the calls of the Wine in `prefix` from now on, and returns the folder in which to leave them. */
export function serveGit(prefix: string) {
  const mailbox = makeFolder({ config: '[core]\nautocrlf = true\n' });
  const driveC = path.join(prefix, 'drive_c');
  const toUnix = (word: string) =>
    word.replace(
      /^(?:(file:\/\/)\/)?([cz]):([\\/].*)/i,
      (_, url = '', drive, rest) => url + (/c/i.test(drive) ? driveC : '') + rest.replaceAll('\\', '/'),
    );

  function answer({ words, cwd, env, input }) {
    const own = Object.entries<string>(env).filter(([, value]) => value !== undefined);
    const { status, stdout, stderr, error } = spawnSync('git', words.map(toUnix), {
      cwd: toUnix(cwd),
      env: {
        ...Object.fromEntries(own.map(([name, value]) => [name, toUnix(value)])),
        PATH: process.env.PATH,
        HOME: mailbox,
        GIT_CONFIG_SYSTEM: path.join(mailbox, 'config'),
      },
      input,
      maxBuffer: Infinity,
    });
    if (!stdout) return { status: 1, stdout: Buffer.alloc(0), stderr: String(error) };
    const printsPaths = words.includes('rev-parse');
    return { status, stdout: printsPaths ? Buffer.from(String(stdout).replaceAll(driveC, 'C:')) : stdout, stderr };
  }

  fs.watch(mailbox, { persistent: false }, (_, name) => {
    const call = path.join(mailbox, name);
    if (!name.endsWith('.call') || !fs.existsSync(call)) return;
    // Written in place and then renamed, so that the client never reads half of it.
    fs.writeFileSync(call, v8.serialize(answer(v8.deserialize(fs.readFileSync(call)))));
    fs.renameSync(call, call.replace(/call$/, 'answer'));
  });
  return mailbox;
}
