import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import path from 'node:path';
import { commands, configured, load, loadAsWritten, manifest } from './projects';

const tasksFile = (tasks, more = {}) => ({
  '.vscode/tasks.json': `// tasks\n${JSON.stringify({ version: '2.0.0', tasks, ...more })}`,
});
const shell = (label, command, more = {}) => ({ label, type: 'shell', command, ...more });

async function resolve(label, files, options = {}) {
  const { root, checks } = await loadAsWritten(
    { ...files, ...configured({ checks: [{ name: 'a', task: label }] }) },
    options,
  );
  const [check] = checks;
  const run = (env = {}) =>
    execSync(check.command, {
      cwd: path.join(root, check.cwd),
      env: { ...process.env, ...env, ...check.env },
      encoding: 'utf8',
    });
  return { ...check, root, run };
}

describe('a check that names a task', () => {
  it('gets its folder, variables and platform, with paths that work on another machine', async () => {
    const here = {
      command: 'cat',
      args: ['${workspaceFolder}/a b.txt', '*.txt'],
      options: { env: { B: '${env:MINE}' } },
    };
    const task = shell('t', 'exit 1', {
      options: { cwd: '${workspaceFolder}/api', env: { A: 'task' } },
      linux: here,
      osx: here,
    });
    const files = {
      'a b.txt': 'one ',
      'api/c.txt': 'two',
      ...tasksFile([task], { options: { env: { A: 'file', C: 'file' } } }),
    };
    const check = await resolve('t', files, { env: { MINE: 'mine' } });
    assert.deepEqual(
      [check.command, check.cwd, check.env],
      ["cat '../a b.txt' *.txt", 'api', { A: 'task', B: 'mine', C: 'file' }],
    );
    assert.equal(check.run(), 'one two');
  });

  it('gives a process its arguments as they are', async () => {
    const task = {
      label: 't',
      type: 'process',
      command: 'printf',
      args: ['[%s]', '*', '', '$HOME;', { value: "it's", quoting: 'strong' }],
    };
    assert.equal((await resolve('t', tasksFile([task]))).run(), "[*][][$HOME;][it's]");
  });

  it("keeps a variable's value out of the command, and the model's key out of the check", async () => {
    const task = shell('t', 'printf', {
      args: ['[%s]', 'a ${env:TOKEN}'].map((value) => ({ value })),
      options: { env: { K: '${env:ANTHROPIC_API_KEY}' } },
    });
    const env = { TOKEN: 'se cret', ANTHROPIC_API_KEY: 'key' };
    const check = await resolve('t', tasksFile([task]), { env });
    assert.doesNotMatch(check.command, /cret/);
    assert.equal(check.run(env), '[a se cret]');
    assert.deepEqual(check.env, { K: '' });
  });

  it('runs what it depends on first, once, each in its own folder and variables', async () => {
    const tasks = [
      shell('gen', 'echo gen $MODE $(basename "$PWD"); true', { options: { cwd: 'tools', env: { MODE: 'a b' } } }),
      shell('build', 'echo build $MODE', { dependsOn: 'gen' }),
      shell('unit', 'echo unit $MODE', { dependsOn: ['gen', 'build'], options: { env: { MODE: 'c' } } }),
      { label: 'all', dependsOn: ['unit'] },
    ];
    assert.equal(
      (await resolve('all', { 'tools/x': '', ...tasksFile(tasks) })).run(),
      'gen a b tools\nbuild\nunit c\n',
    );
  });

  it('fails when something that it depends on does', async () => {
    const check = await resolve(
      'b',
      tasksFile([shell('a', 'exit 3'), shell('b', 'false || true', { dependsOn: 'a' })]),
    );
    assert.throws(check.run, { status: 3 });
  });

  it('runs in the shell that the task asks for', async () => {
    const task = shell('t', "[[ a == a ]] && echo 'in bash'", { options: { shell: { executable: 'bash' } } });
    assert.equal((await resolve('t', tasksFile([task]))).run(), 'in bash\n');
  });

  it("finds npm's tasks without tasks.json, and their focus", async () => {
    const check = await resolve('npm: test:unit - packages/api', {
      'pnpm-lock.yaml': '',
      'packages/api/package.json': manifest({ 'test:unit': 'vitest run' }),
    });
    assert.deepEqual(
      [check.command, check.cwd, check.focus],
      ['pnpm run test:unit', 'packages/api', 'pnpm run test:unit {tests}'],
    );
  });

  it('asks the editor for the rest', async () => {
    const tasks = {
      provided: async (label) =>
        label === 'rust: test'
          ? { command: '${config:cargo} test', type: 'shell', options: { cwd: '${workspaceFolder}' } }
          : undefined,
      variable: (name) => ({ 'config:cargo': 'cargo' })[name],
    };
    const check = await resolve('rust: test', {}, { tasks });
    assert.deepEqual([check.command, check.cwd], ['cargo test', '.']);
  });

  it("fills in a variable inside a provider's quoted argument", async () => {
    const provided = async () => ({ type: 'shell', command: 'echo', args: [{ value: 'mode=${env:MODE}!' }] });
    const tasks = { provided, variable: () => undefined };
    assert.equal((await resolve('t', {}, { tasks })).run({ MODE: 'a  b' }), 'mode=a  b!\n');
  });

  const problems = [
    ['unti', [shell('unit', 'x')], /no task "unti".*Did you mean "unit"\?.*only in VS Code/],
    ['npm: nope', [], /needs a script "nope" in package.json/],
    ['t', [{ label: 't', type: 'cargo', command: 'test' }], /of type "cargo", and only VS Code/],
    ['t', [shell('t', 'jest ${file}')], /uses \$\{file\}, which has no value here/],
    ['t', [shell('t', 'x', { dependsOn: 't' })], /depends on itself/],
    ['t', [shell('t', 'x', { isBackground: true })], /never ends/],
    ['t', [shell('t', 'x', { options: { cwd: '..' } })], /outside the workspace/],
    ['t', [shell('t', 'x', { args: 'a' })], /The task "t" in .vscode\/tasks.json: args must be a list/],
  ];
  for (const [label, tasks, message] of problems)
    it(`says: ${message.source.replaceAll('\\', '')}`, () => assert.rejects(resolve(label, tasksFile(tasks)), message));
});

describe('the shell of a task that names none', () => {
  const inShell = (SHELL, task) => resolve('t', tasksFile([task]), { env: { SHELL, PATH: '/usr/bin:/bin' } });

  it("is the user's own, where the line needs it", async () => {
    const check = await inShell('/bin/bash', shell('t', '[[ a == a ]] && echo {1..3}'));
    assert.match(check.command, /^bash -c /);
    assert.equal(check.run(), '1 2 3\n');
    for (const line of ['source env.sh && pytest', 'mocha test/**/*.js', 'a &> log', 'set -o pipefail; a | b'])
      assert.match((await inShell('/opt/zsh', shell('t', line))).command, /^\/opt\/zsh -c /, line);
  });

  it('is left out of a line that means the same in sh, which can then be narrowed', async () => {
    const check = await inShell('/bin/zsh', shell('t', 'npx vitest run'));
    assert.deepEqual([check.command, check.focus], ['npx vitest run', 'npx vitest run {tests}']);
  });

  it("is that of the editor's settings, with its arguments", async () => {
    const tasks = { shell: () => ({ executable: 'bash', args: ['-e'] }), variable: () => undefined };
    const check = await resolve('t', tasksFile([shell('t', 'false; true')]), { tasks });
    assert.throws(check.run, { status: 1 });
  });

  it('gets words quoted in its own way, if it is PowerShell', async () => {
    const args = ['a b', { value: "it's" }, { value: 'x ${env:MODE} $y' }];
    const { command } = await inShell('/opt/pwsh', shell('t', './my tool', { args }));
    const line = execSync(command.replace('/opt/pwsh -Command', 'printf %s'), { encoding: 'utf8' });
    assert.equal(line, `& './my tool' 'a b' 'it''s' "x \${env:MODE} \`$y"`);
  });
});

describe('the default test task', () => {
  const files = { 'package.json': manifest({ test: 'jest', lint: 'eslint .' }) };
  const group = { kind: 'test', isDefault: true };

  it('replaces the detected tests', async () => {
    const tasks = tasksFile([shell('other', 'x', { group: 'test' }), shell('mine', './check', { group })]);
    assert.deepEqual(await commands({ ...files, ...tasks }), { test: './check', lint: 'npm run lint' });
  });

  it('is read when its label is empty, missing or that of another task', async () => {
    for (const label of ['', ' ', undefined, 7, 'other']) {
      const tasks = tasksFile([shell('other', 'true'), shell(label, './check', { group })]);
      assert.equal((await commands({ ...files, ...tasks })).test, './check');
    }
  });

  it('gives way, and says so, when only the editor could run it', async () => {
    const cases = [
      [shell('mine', 'jest ${file}', { group }), /uses \$\{file\}/],
      [{ type: 'cargo', command: 'test', group }, /of type "cargo"/],
      [shell('mine', 'x', { group, dependsOn: 'rust: cargo build' }), /only in VS Code/],
      [shell('mine', 'x', { group, isBackground: true }), /never ends/],
    ];
    for (const [task, reason] of cases) {
      const { checks, leftOut } = await load({ ...files, ...tasksFile([task]) });
      assert.equal(checks[0].command, 'npm test');
      assert.equal(leftOut[0].what, 'the default test task in .vscode/tasks.json');
      assert.match(leftOut[0].reason, reason);
    }
  });

  it('is an error when it is broken or would run nothing', async () => {
    for (const command of [undefined, '', ' ', [], { value: '' }, '# later', '${env:NOT_SET_ANYWHERE}'])
      await assert.rejects(
        load({ ...files, ...tasksFile([shell('a', command, { group })]) }),
        /tasks.json.*runs nothing/,
      );
    await assert.rejects(load(tasksFile([shell('a', 'x', { group, dependsOn: 'b' })])), /tasks.json.*no task "b"/);
    await assert.rejects(
      load({ ...files, '.vscode/tasks.json': '{ "tasks": [' }),
      /tasks.json:1:\d+: .* not valid JSON/,
    );
  });

  it('is not looked for in a file with nothing in it, or when the config lists the checks', async () => {
    assert.equal((await commands({ ...files, '.vscode/tasks.json': '// { "tasks": [] }\n' })).test, 'npm test');
    const listed = configured({ checks: [{ name: 'test', command: 'mine' }] });
    assert.deepEqual(await commands({ ...listed, '.vscode/tasks.json': '{' }), { test: 'mine' });
  });
});
