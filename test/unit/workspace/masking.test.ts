import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { openWorkspace } from '../../../src/workspace/disk';
import { createMask } from '../../../src/workspace/masking';
import { isSecretPath } from '../../../src/workspace/secrets';
import { PROJECT_ROOT, commitAll, makeFolder, readText, writeFiles } from '../../support/folders';
import { requires } from '../../support/requires';

const maskFor = async (files, { exclude = [], env = {} } = {}) =>
  createMask(await openWorkspace(commitAll(makeFolder(files))), { exclude, env });

describe('secret files', () => {
  it('are told by name', () => {
    const secret = [
      '.env',
      'api/.env.local',
      '.ENV',
      'prod.env',
      'tls/server.key',
      'id_ed25519',
      '.npmrc',
      '.aws/credentials',
      'config/secrets.yml',
      'main.tfvars',
    ];
    const ordinary = [
      '.env.example',
      '.env.local.sample',
      'example.env',
      'src/env.js',
      '.env.d.ts',
      'id_rsa.pub',
      'src/secrets.py',
      'credentials.ts',
      'keys.json',
    ];
    assert.deepEqual([...secret, ...ordinary].filter(isSecretPath), secret);
  });
});

describe('the mask', () => {
  const hides = (mask, ...values: string[]) => {
    for (const value of values) assert.equal(mask(`got ${value}.`), 'got [masked].');
  };

  it('hides the values of a .env however they are written', async () => {
    const lines = [
      '\ufeffDB_PASSWORD=swordfish # the old one',
      'export API_TOKEN="two words \\"quoted\\""',
      "SIGNING_KEY = 'p@ss/w0rd#1'",
      'DATABASE_URL=postgres://app:tr0ub4dor@localhost:5432/app',
      'PARTNER=q8Zt31Lm0x',
      'PHRASE=correct-horse-battery-staple',
      'SMTP_PASS=left#right=side',
    ];
    const mask = await maskFor({ '.env': lines.join('\r\n') });
    hides(
      mask,
      'swordfish',
      'p@ss/w0rd#1',
      'p%40ss%2Fw0rd%231',
      'tr0ub4dor',
      'q8Zt31Lm0x',
      'correct-horse-battery-staple',
    );
    hides(mask, 'two words \\"quoted\\"', 'two words "quoted"', 'left#right=side');
    assert.equal(mask('\x1b[31mswordfish\x1b[0m'), '\x1b[31m[masked]\x1b[0m');
  });

  it('leaves ordinary settings alone', async () => {
    const settings = {
      DEBUG: 'true',
      PORT: '3000',
      HOST: 'localhost',
      NODE_ENV: 'development',
      AWS_REGION: 'us-east-1',
      CHARSET: 'utf8mb4',
      API_URL: 'http://localhost:3000/api/v1',
      DB_PASSWORD: 'postgres',
      JWT_SECRET: 'secret',
      KEY_PATH: './keys/dev.pem',
      TOKEN_TTL: '3600000',
      APP_NAME: 'storefront',
      AUTH_URL: 'https://login.example.com',
      SUPPORT: 'help@example.com',
      DJANGO_SETTINGS_MODULE: 'shop.settings.development',
      TZ: 'America/Los_Angeles',
      BYPASS: 'checkout',
    };
    const text = Object.entries(settings)
      .map((entry) => entry.join('='))
      .join('\n');
    const mask = await maskFor({ '.env': text, '.env.example': 'API_KEY=your-key-goes-here-1' });
    assert.equal(mask(`${text} your-key-goes-here-1`), `${text} your-key-goes-here-1`);
  });

  it('finds files that are ignored, deep, excluded, or linked from outside', async () => {
    const root = commitAll(
      makeFolder({
        '.gitignore': '.env\nprivate/\n',
        'packages/api/config/.env': 'TOKEN=deep-down-value',
        'private/notes.txt': 'the merger closes on Friday\n',
        'private/settings.js': "module.exports = {\n  password: 'in-source-code',\n  token: readToken(),\n};\n",
        'private/people.csv': 'name,email\nA,someone@example.com\n',
        'credentials.json': '{"client":{"id":7,"client_secret":"minified-value"}}',
        '.npmrc': '//registry.example.com/:_authToken=registry-value\n',
      }),
    );
    fs.symlinkSync(path.join(makeFolder({ env: 'TOKEN=linked-value' }), 'env'), path.join(root, '.env'));
    const mask = await createMask(await openWorkspace(root), { exclude: ['private/**'], env: {} });
    hides(mask, 'deep-down-value', 'the merger closes on Friday', 'in-source-code', 'someone@example.com');
    hides(mask, 'minified-value', 'registry-value', 'linked-value');
    assert.equal(mask('module.exports = { readToken(), name'), 'module.exports = { readToken(), name');
  });

  it("hides the model's key, and well-known shapes that are in no file", async () => {
    const mask = await maskFor(
      {},
      { env: { OPENAI_API_KEY: 'local-server-key', DEPLOY_TOKEN: 'from-the-job', EDITOR: 'some-editor' } },
    );
    const tokens = [
      `ghp_${'a1'.repeat(18)}`,
      `AKIA${'A1'.repeat(8)}`,
      `sk-ant-${'a1'.repeat(12)}`,
      `xoxb-${'12'.repeat(8)}`,
    ];
    hides(
      mask,
      'local-server-key',
      'from-the-job',
      ...tokens,
      `eyJ${'a'.repeat(12)}.eyJ${'b'.repeat(12)}.${'c'.repeat(12)}`,
    );
    assert.equal(mask('some-editor'), 'some-editor');
    assert.equal(mask('redis://:hunter22@cache:6379'), 'redis://:[masked]@cache:6379');
  });

  it('hides the usual password variables', async () => {
    const names = `PGPASSWORD MYSQL_PWD DB_PASS STRIPE_KEY SECRET_KEY_BASE REDISCLI_AUTH LDAP_PASSWD GPG_PASSPHRASE
      SENTRY_DSN AZURE_DEVOPS_EXT_PAT RAILS_MASTER_KEY npm_config__authToken TF_VAR_db_password GITHUB_TOKEN_CI
      FIX_UNTIL_GREEN_LOCALHOST_4000_KEY`.split(/\s+/);
    const env = Object.fromEntries(names.map((name, index) => [name, `plum-${index}-tree`]));
    const more = {
      SMTP_PASS: 'walnuts',
      AWS_SECRET_ACCESS_KEY: '/k3Jd9Xw/Qp1Zr8Lm2Vb',
      MAIL_KEY: 'only-words-but-many-of-them',
    };
    const mask = await maskFor({}, { env: { ...env, ...more, DATABASE_URL: 'mysql://app:tr0ub4dor@db/app' } });
    hides(mask, ...Object.values({ ...env, ...more }), 'tr0ub4dor');
  });

  it('leaves ordinary variables alone', async () => {
    const env = {
      PWD: '/home/me/shop',
      OLDPWD: '/workspace',
      PROJECT_PWD: '/Users/Me/Shop2',
      SSH_AUTH_SOCK: '/tmp/ssh-Xa8Zk3/agent.4121',
      SSH_ASKPASS: 'ksshaskpass',
      GOOGLE_APPLICATION_CREDENTIALS: '/etc/shop/google.json',
      GOPRIVATE: 'github.com/shop',
      GIT_CONFIG_KEY_0: 'url.https://example.com/.insteadOf',
      GITHUB_SECRET_SOURCE: 'Actions',
      SORT_KEY: 'created_at',
      CACHE_KEY: 'linux-node-20',
      SONAR_PROJECT_KEY: 'shop-frontend-2',
      MAX_OUTPUT_TOKENS: '128000',
      AUTH_URL: 'https://login.example.com',
      KEY_VAULT_NAME: 'shop-vault-2',
      COMPASS: 'north-west',
    };
    assert.equal((await maskFor({}, { env }))(JSON.stringify(env)), JSON.stringify(env));
  });

  describe('during a run', () => {
    async function running(files, exclude = []) {
      const root = commitAll(makeFolder({ '.gitignore': '.env*\n', ...files }));
      const mask = await createMask(await openWorkspace(root), { exclude, env: {} });
      return { root, mask, write: (more) => writeFiles(root, more) };
    }

    it('hides at once what is written to a secret file, old or new, and forgets nothing', async () => {
      const { root, mask, write } = await running({ '.env': 'TOKEN=value-number-00', 'api/a.js': '' });
      for (let round = 10; round < 40; round++) {
        const file = ['.env', 'api/.env.local', `made/${round}/secrets.ini`][round % 3];
        write({ [file]: `TOKEN=value-number-${round}` });
        hides(mask, `value-number-${round}`);
      }
      fs.rmSync(path.join(root, '.env'));
      hides(mask, 'value-number-00', 'value-number-12');
    });

    it('does so at the root even in a flood of output in a large project', async () => {
      const folders = Array.from({ length: 400 }, (_, index) => [`src/${index}/a.js`, '']);
      const { mask, write } = await running(Object.fromEntries(folders));
      for (const value of ['newly-written', 'written-again']) {
        for (let chunk = 0; chunk < 200; chunk++) mask('output');
        write({ '.env': `TOKEN=${value}` });
        hides(mask, value);
      }
    });

    it('does not take for secret the output that a check logs to an excluded folder', async () => {
      const { mask, write } = await running({ 'logs/run.log': '' }, ['logs/**']);
      write({ 'logs/run.log': 'expected three parcels\n', 'logs/new.log': 'expected three parcels\n' });
      assert.equal(mask('expected three parcels'), 'expected three parcels');
    });
  });

  describe('over a secret that is shortened', () => {
    requires('python3 -m pytest --version');
    const SECRETS = [
      'Vx4nR8tLq2Wm7Kd3Zp9Bc5Hs1Jf6Gy0TeA3uN8iO',
      '9f2c71ab04de5836c1b7e90a42fd6358',
      'quiet-walrus-juggles-nine-oboes',
    ];
    const FAILING_TESTS = {
      'test_it.py': `import os, unittest
S = os.environ['APP_TOKEN']
def test_start(): assert 'Basic ' + S == 'Bearer ' + S
def test_end(): assert 'x' * 50 + S + 'a' == 'x' * 50 + S + 'b'
def test_member(): assert {'key': S, 'other': S} == {'key': 1}
class Case(unittest.TestCase):
    def test_equal(self): self.assertEqual(S * 3 + 'a', S * 3 + 'b')
`,
      'it.cjs': `const S = process.env.APP_TOKEN;
console.log(require('util').inspect(S, { maxStringLength: 7 }), S.slice(0, 11) + '…');
require('assert').equal('.'.repeat(495) + S, 1);
`,
    };

    it('leaves no piece of it in what pytest, unittest and Node print', async () => {
      const cwd = makeFolder(FAILING_TESTS);
      for (const secret of SECRETS) {
        const env = { PATH: process.env.PATH, HOME: process.env.HOME, APP_TOKEN: secret };
        const { stdout } = spawnSync('python3 -m pytest; node it.cjs 2>&1', {
          cwd,
          env,
          shell: true,
          encoding: 'utf8',
        });
        const piecesIn = (text) =>
          [...secret.slice(5)].map((_, at) => secret.substr(at, 6)).filter((it) => text.includes(it));
        assert.notDeepEqual(piecesIn(stdout.replaceAll(secret, '')), []);
        assert.deepEqual(piecesIn((await maskFor({}, { env }))(stdout)), []);
      }
    });

    it('hides what a diff shows of it', async () => {
      const mask = await maskFor({ '.env': `A_KEY=${SECRETS[0]}` });
      assert.equal(mask(`Received: "${SECRETS[0].replace('Z', '!')}"`), 'Received: "[masked]![masked]"');
    });

    it('leaves the words, labels and addresses that it shares with ordinary text', async () => {
      const lines = [
        'JWT_SECRET=test-secret-for-options',
        'DB_PASSWORD=Password2024x9',
        `API_KEY=shop-live-key-${SECRETS[0]}`,
        `DATABASE_URL=postgres://app:${SECRETS[1]}@localhost:5432/storefront`,
      ];
      const text = `Running test... f(...options) "test-secret" Password startsWith('shop-live-key-')
        postgres://app@localhost:5432/storefront`;
      assert.equal((await maskFor({ '.env': lines.join('\n') }))(text), text);
    });
  });

  it('hides a private key, whole or a line at a time, and keeps the lines', async () => {
    const body = ['Ab3+'.repeat(16), 'n9/Z'.repeat(16)];
    const pem = (lines: string[]) => ['-----BEGIN PRIVATE KEY-----', ...lines, '-----END PRIVATE KEY-----'].join('\n');
    assert.equal((await maskFor({}))(pem(body)), pem(['[masked]', '[masked]']));
    hides(await maskFor({ 'server.key': pem(body) }), ...body);
  });

  it('hides values that overlap, but not a short one inside a longer word', async () => {
    const mask = await maskFor({ '.env': 'A_KEY=first-shared-part\nB_KEY=shared-part-second\nPASSWORD=expect' });
    assert.equal(mask('first-shared-part-second unexpected'), '[masked] unexpected');
  });

  it("does not alter this project's own source and lock file", async () => {
    const mask = await maskFor({ '.env': 'PORT=3000\nNODE_ENV=production\nTOKEN=a-real-secret-1' });
    const sources = fs
      .readdirSync(path.join(PROJECT_ROOT, 'src'), { recursive: true })
      .filter((file) => file.endsWith('.ts'));
    for (const file of ['package-lock.json', ...sources.map((file) => `src/${file}`)]) {
      assert.ok(mask(readText(PROJECT_ROOT, file)) === readText(PROJECT_ROOT, file), file);
    }
  });
});
