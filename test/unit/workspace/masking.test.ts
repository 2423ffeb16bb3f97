import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { openWorkspace } from '../../../src/workspace/disk';
import { createMask } from '../../../src/workspace/masking';
import { isSecretPath } from '../../../src/workspace/secrets';
import { PROJECT_ROOT, commitAll, makeFolder, readText } from '../../support/folders';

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
