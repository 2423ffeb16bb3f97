// Loaded into every Node under Wine. It hands each call of git to git-server.ts, through files, since a Windows program
// cannot wait for a Unix one or share a pipe with it.
const childProcess = require('node:child_process');
const { randomUUID } = require('node:crypto');
const { EventEmitter } = require('node:events');
const fs = require('node:fs');
const path = require('node:path');
const { PassThrough } = require('node:stream');
const { buffer } = require('node:stream/consumers');
const { setTimeout: sleep } = require('node:timers/promises');
const v8 = require('node:v8');

const MAILBOX = process.env.GIT_MAILBOX;
const POLL_MS = 5;

/** Returns a function that gives the answer, once there is one. */
function ask(words, { cwd = '.', env = process.env, input }) {
  const file = path.join(MAILBOX, randomUUID());
  fs.writeFileSync(file, v8.serialize({ words, cwd: path.resolve(cwd), env: { ...env }, input }));
  fs.renameSync(file, `${file}.call`);
  return () => fs.existsSync(`${file}.answer`) && v8.deserialize(fs.readFileSync(`${file}.answer`));
}

function spawn(words, options) {
  const [stdin, stdout, stderr] = [new PassThrough(), new PassThrough(), new PassThrough()];
  const child = Object.assign(new EventEmitter(), { stdin, stdout, stderr });
  void buffer(stdin).then(async (input) => {
    const poll = ask(words, { ...options, input });
    let answer;
    while (!(answer = poll())) await sleep(POLL_MS);
    stdout.end(answer.stdout);
    stderr.end(answer.stderr);
    child.emit('close', answer.status);
  });
  return child;
}

function execFileSync(words, options) {
  const poll = ask(words, options);
  let answer;
  while (!(answer = poll())) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MS);
  if (answer.status !== 0) throw new Error(`git ${words.join(' ')} failed: ${answer.stderr}`);
  return options.encoding ? answer.stdout.toString(options.encoding) : answer.stdout;
}

for (const [name, forGit] of Object.entries({ spawn, execFileSync })) {
  const real = childProcess[name];
  childProcess[name] = (program, ...rest) => {
    const [words, options = {}] = rest;
    const { PATH, Path = PATH } = options.env ?? process.env;
    // A test may take git off the PATH.
    return program === 'git' && Path === process.env.PATH ? forGit(words, options) : real(program, ...rest);
  };
}
