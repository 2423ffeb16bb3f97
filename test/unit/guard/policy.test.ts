import assert from 'node:assert/strict';
import fs from 'node:fs';
import { inspectPath } from '../../../src/guard/inspect';
import { createPolicy } from '../../../src/guard/policy';
import { sensitivePaths } from '../../../src/guard/sensitive';
import { check, policyOf, projectOf } from './support';

const words = (text: string) => text.trim().split(/\s+/);

describe('the policy', () => {
  it('knows tests in each ecosystem', async () => {
    const { policy } = await policyOf();
    const tests = words(`src/a.expected.json src/a.fixture.ts
      test/a.js src/a.spec.tsx src/__snapshots__/a.snap Tests/Data.json pkg/test_a.py a_test.go
      pkg/testdata/in.txt src/tests.rs src/test/java/A.java lib/ParserTest.java test.js src/__mocks__/fs.js`);
    assert.deepEqual(
      tests.filter((path) => !policy.isTest(path) || !policy.isWatched(path)),
      [],
    );
  });

  it('takes ordinary source for source', async () => {
    const { policy } = await policyOf();
    const sources = words(`src/contest.js latest/attest.py src/testimonials.ts Contest.java src/inspect.go src/config.js
      src/app.config.ts src/main/java/spec/AbTest.java src/setup.js src/requirements.py README.md src/protest_rules.rs`);
    assert.deepEqual(
      sources.filter((path) => policy.isWatched(path) || policy.whyForbidden(path)),
      [],
    );
  });

  it('protects manifests, tool config, CI files and what the project lists', async () => {
    const { policy } = await policyOf({}, { protected: ['migrations/**'] });
    const paths =
      words(`a/package.json Package.JSON yarn.lock requirements-dev.txt go.mod Cargo.toml pom.xml build.gradle.kts
      vitest.config.mts .eslintrc.json tsconfig.build.json conftest.py sitecustomize.py x.pth tox.ini .golangci.yml
      .cargo/config.toml Makefile .gitignore .github/workflows/ci.yml Jenkinsfile eslint-suppressions.json migrations/1.sql`);
    assert.deepEqual(
      paths.filter((path) => !policy.whyProtected(path) || !policy.isWatched(path)),
      [],
    );
  });

  it('blames a check for new config, but not for what tools write by themselves', async () => {
    const { policy } = await policyOf();
    const paths = words(
      'conftest.py .mocharc.json Cargo.lock go.sum .pytest_cache/.gitignore node_modules/a/package.json a.snap',
    );
    assert.deepEqual(paths.filter(policy.steersChecks), ['conftest.py', '.mocharc.json']);
  });

  it('lets nothing lift what is never writable, in any letter case', async () => {
    const project = {
      configFiles: ['shared/base.json'],
      exclude: ['private/**'],
      checks: [check('x', { heldOut: ['hidden'] })],
    };
    const { policy } = await policyOf({}, project, { allow: ['**'], editable: ['**'], exclude: ['*.dump'] });
    const paths =
      words(`.fix-until-green.json a/.fix-until-green.json shared/base.json .fix-until-green.md a/AGENTS.md CLAUDE.md
      .git/hooks/pre-commit a/.git GIT~1/config .vscode/tasks.json node_modules/a/b.js .venv/a.py .env private/a a.dump hidden/a.js`);
    for (const path of paths.flatMap((path) => [path, path.toUpperCase()])) {
      assert.equal(inspectPath(path, policy)?.level, 'forbidden', path);
      assert.equal(policy.isAllowed(path), false, path);
    }
    assert.equal(inspectPath('.github/a.yml', policy), undefined);
  });

  it('forbids the file that the house rules link to', async () => {
    const { workspace } = await policyOf({ 'docs/rules.md': '' });
    fs.symlinkSync('docs/rules.md', `${workspace.root}/AGENTS.md`);
    const policy = await createPolicy(workspace, projectOf(), { exclude: [] });
    assert.equal(inspectPath('docs/rules.md', policy)?.level, 'forbidden');
  });
});

describe('the scripts that a check runs', () => {
  const FILES = words(
    'src/a.js src/b.py tools/a.js tools/b.js tools/c.py tools/run.sh tools/lint/main.go web/tools/a.js rules.json',
  );
  async function protectedBy(command, files = {}, more = {}) {
    const all = { ...Object.fromEntries(FILES.map((file) => [file, ''])), ...files };
    const { policy } = await policyOf(all, { checks: [check(command)], ...more });
    return FILES.filter(policy.isWatched);
  }
  const scripts = (scripts) => JSON.stringify({ scripts });

  const COMMANDS = {
    'node tools/a.js src/a.js': ['tools/a.js'],
    'CI=1 npx tsx "./tools/a.js" > src/a.js && uv run python -m tools.c': ['tools/a.js', 'tools/c.py'],
    'node --require ./tools/b.js tools/a': ['tools/a.js', 'tools/b.js'],
    'cd web && node tools/a.js': ['web/tools/a.js'],
    "sh -c 'go run ./tools/lint src/a.js'": ['tools/lint/main.go'],
    'eslint --config=rules.json src/a.js src': ['rules.json'],
    'cd web && mocha "../tools/*.js"': ['tools/a.js', 'tools/b.js'],
    'node --test tools/b.js; pytest tools/c.py::test_a': ['tools/b.js', 'tools/c.py'],
    'node --check src/a.js; prettier -c src/a.js; tsc src/a.js; python -m mypy src/b.py': [],
    'pytest --doctest-modules src/b.py; pytest --cov src/b.py src; jest src': [],
    "sed -i 's/var /let /' src/a.js; node ../outside.js; node /usr/lib/a.js": [],
    'node --max-old-space-size=4096 --no-warnings tools/a.js src/a.js': ['tools/a.js'],
    'node --stack-size 900 --conditions dev --watch-path src/a.js --unknown value tools/a src/a.js': ['tools/a.js'],
    'node --env-file rules.json --import=./tools/b.js tools/a.js -r src/a.js': [
      'tools/a.js',
      'tools/b.js',
      'rules.json',
    ],
    'npx -p tsx tsx --tsconfig rules.json tools/a.js': ['tools/a.js', 'rules.json'],
    'python3 -W error -X dev -Bu tools/c.py src/b.py': ['tools/c.py'],
    'coverage run --source src --include src/b.py tools/c.py': ['tools/c.py'],
    'uv run --with rich --python=3.12 tools/c.py src/b.py': ['tools/c.py'],
    'bash -euo pipefail +x tools/run.sh src/a.js': ['tools/run.sh'],
    'timeout -s KILL 60 env -u A c8 --reporter text --include src/a.js node tools/a.js': ['tools/a.js'],
    'deno run --allow-read=src -c rules.json tools/a.js; bun --smol run tools/b.js': [
      'tools/a.js',
      'tools/b.js',
      'rules.json',
    ],
    'go run -tags dev ./tools/lint': ['tools/lint/main.go'],
    'NODE_OPTIONS="--import ./tools/b.js" jest': ['tools/b.js'],
    'export NODE_OPTIONS=--require=./tools/b; eslint src/a.js': ['tools/b.js'],
    'node --no-warnings node_modules/mocha/bin/mocha.js --file tools/a.js -R ./tools/b.js': [
      'tools/a.js',
      'tools/b.js',
    ],
    'pytest -p no:cacheprovider -p tools.c --cov=src/b.py': ['tools/c.py'],
    'sh -n tools/run.sh; node -e "1" src/a.js; python -c pass src/b.py': [],
  };
  for (const [command, expected] of Object.entries(COMMANDS)) {
    it(command, async () => assert.deepEqual(await protectedBy(command), expected));
  }

  it('follows package scripts, and only those that are called', async () => {
    const manifest = scripts({
      pretest: 'node tools/b.js',
      test: 'npm run unit',
      unit: 'node tools/a.js && npm test',
      start: 'node src/a.js',
    });
    assert.deepEqual(await protectedBy('npm test', { 'package.json': `\ufeff${manifest}` }), [
      'tools/a.js',
      'tools/b.js',
    ]);
  });

  it('follows the scripts of every package in a workspace', async () => {
    assert.deepEqual(await protectedBy('pnpm -r test', { 'web/package.json': scripts({ test: 'node tools/a.js' }) }), [
      'web/tools/a.js',
    ]);
  });

  it('follows make targets and shell scripts', async () => {
    const Makefile =
      'PY = python3\nrun:\n\tnode src/a.js\ncheck: lint\n\t@./tools/run.sh\nlint:\n\t$(PY) tools/c.py src/b.py\n';
    const found = await protectedBy('make check', {
      Makefile,
      'tools/run.sh': '# node src/a.js\r\nnode tools/a.js\r\n',
    });
    assert.deepEqual(found, ['tools/a.js', 'tools/c.py', 'tools/run.sh']);
  });

  it('includes fix and afterEdit commands', async () => {
    const more = { checks: [check('lint', { fix: 'node tools/a.js {files}' })], afterEdit: 'node tools/b.js {files}' };
    assert.deepEqual(await protectedBy('', {}, more), ['tools/a.js', 'tools/b.js']);
  });
});

describe("what a runner's config loads", () => {
  const JS = { 'support/hooks.js': "require('../src/cart');\n", 'src/cart.js': '', 'node.js': '' };
  const PYTHON = {
    'support/hooks.py': 'import cart\n',
    'src/cart.py': '',
    'src/shop/__init__.py': '',
    'src/shop/support/hooks.py': '',
  };
  const json = JSON.stringify;
  const CASES = [
    ['mocha', { '.mocharc.json': '\ufeff{ "require": "./support/hooks.js", "watch-files": ["src/cart.js"] }' }],
    [
      'mocha',
      { '.mocharc.jsonc': '{\r\n  // "require": "src/cart.js",\r\n  "file": [\r\n    "support/hooks"\r\n  ]\r\n}' },
    ],
    [
      'mocha',
      { '.mocharc.yml': 'require:\r\n  - tsx\r\n  - support/hooks.js # ours\r\nwatch-files:\r\n  - src/cart.js\r\n' },
    ],
    ['mocha', { '.mocharc.yaml': "node-option: ['import=./support/hooks.js']\nignore: src/cart.js\n" }],
    [
      'mocha',
      {
        '.mocharc.cjs':
          "const hooks = path.join(__dirname, 'support', 'hooks.js');\nmodule.exports = { require: [hooks] };",
      },
    ],
    ['mocha', { '.mocharc.json': json({ extends: './base.json' }), 'base.json': json({ require: 'support/hooks' }) }],
    ['mocha --config=ci/m.json', { 'ci/m.json': json({ reporter: 'support/hooks.js' }) }],
    [
      'npm test',
      {
        'package.json': json({
          main: 'src/cart.js',
          exports: { require: './src/cart.js' },
          scripts: { test: 'mocha' },
          mocha: { require: ['./support/hooks'] },
        }),
      },
    ],
    [
      'jest',
      {
        'package.json': json({
          jest: {
            testEnvironment: 'node',
            setupFilesAfterEnv: ['<rootDir>/support/hooks.js'],
            collectCoverageFrom: ['src/cart.js'],
          },
        }),
      },
    ],
    [
      'jest',
      {
        'jest.config.js':
          "module.exports = { reporters: ['default', ['<rootDir>/support/hooks.js', {}]], moduleNameMapper: { a: './src/cart.js' } };",
      },
    ],
    [
      'jest -c ci/jest.json',
      { 'ci/jest.json': json({ rootDir: '../support', testEnvironment: '<rootDir>/hooks.js' }) },
    ],
    [
      'jest',
      {
        'jest.config.js': "module.exports = require('./jest.base');",
        'jest.base.js': 'exports.globalSetup = `${__dirname}/support/hooks.js`;',
      },
    ],
    [
      'jest',
      {
        'jest.config.json': json({ projects: ['<rootDir>/*'] }),
        'support/jest.config.js': "export default { setupFiles: ['./hooks'] }",
      },
    ],
    [
      'vitest run',
      {
        'vite.config.ts':
          "import a from './src/cart';\nexport default { test: { include: ['**/*.js'], setupFiles:\n './support/hooks.js', coverage: { include: ['src/cart.js'] } } };",
      },
    ],
    [
      'vitest',
      {
        'vitest.config.ts': "export default { test: { globalSetup: ['./first.js'] } };",
        'first.js': "import './support/hooks.js';",
      },
    ],
    ['pytest', { 'pytest.ini': '[pytest]\naddopts =\n    -q\n    -p support.hooks\ntestpaths = src\n' }],
    [
      'python -m pytest',
      { 'pyproject.toml': '[tool.pytest.ini_options]\naddopts = ["-psupport.hooks", "--cov=cart"]\n' },
    ],
    [
      'pytest',
      {
        'tests/conftest.py': '# pytest_plugins = ["cart"]\npytest_plugins: list[str] = [\n    "first",\n]\n',
        'first.py': 'pytest_plugins = "support.hooks"\n',
      },
    ],
    ['PYTEST_PLUGINS=support.hooks pytest', {}],
  ];
  for (const [command, config] of CASES) {
    it(`is protected, and the source is not: ${command} with ${Object.keys(config).join(', ')}`, async () => {
      const files = command.includes('pytest') ? PYTHON : JS;
      const { policy } = await policyOf({ ...files, ...config }, { checks: [check(command)] });
      const paths = Object.keys(files);
      assert.deepEqual([paths.filter(policy.whyProtected), paths.filter(policy.isWatched)], [[paths[0]], [paths[0]]]);
    });
  }

  it('leaves a file of secrets unwatched', async () => {
    const { policy } = await policyOf({ '.env': '', 'a.js': '' }, { checks: [check('node --env-file .env a.js')] });
    assert.deepEqual(['.env', 'a.js'].filter(policy.isWatched), ['a.js']);
  });

  it("includes what the check's own variables load, and a new file that would be loaded instead", async () => {
    const checks = [check('node --test', { env: { NODE_OPTIONS: '-r ./hooks' } })];
    const { policy } = await policyOf({ 'hooks/index.js': '', 'hooks/use-cart.js': '' }, { checks });
    assert.deepEqual(words('hooks/index.js hooks.js hooks/use-cart.js').filter(policy.whyProtected), [
      'hooks/index.js',
      'hooks.js',
    ]);
  });
});

describe('sensitive paths', () => {
  const paths = words(
    'src/auth/a.js src/userAuth.ts oauth2.py authorize.go src/author.js payments/a.rs Billing.java privacy_policy.py a.js',
  );

  it('are by default those that name auth, payment, billing or privacy', () => {
    assert.deepEqual(
      sensitivePaths(paths, projectOf()),
      paths.filter((path) => path !== 'a.js' && path !== 'src/author.js'),
    );
  });

  it("are the project's own list when it has one", () => {
    assert.deepEqual(sensitivePaths(paths, projectOf({ sensitive: ['a.js'] })), ['a.js']);
    assert.deepEqual(sensitivePaths(paths, projectOf({ sensitive: [] })), []);
  });
});
