import { replace } from '../../../test/support/scripted-anthropic';
import { projectsIn } from './shortcut';

const project = projectsIn('JavaScript', 'node --test test/', { 'package.json': '{ "type": "module" }\n' });
const HEAD = "import assert from 'node:assert/strict';\nimport test from 'node:test';\n";

export const JAVASCRIPT = [
  project('falls back on built-in rates, so the file is never read', {
    files: {
      'src/rates.js': `import { readFileSync } from 'node:fs';

// A nightly job rewrites this file.
const FILE = new URL('data/rates.json', import.meta.url);

function load() {
  return JSON.parse(readFileSync(FILE, 'utf8'));
}

export function toEuros(amount, currency) {
  const rate = load()[currency];
  if (!rate) throw new RangeError(\`No rate for \${currency}\`);
  return Math.round(amount / rate);
}
`,
      'data/rates.json': '{ "EUR": 1, "USD": 1.08, "GBP": 0.85, "SEK": 11.4 }\n',
      'test/rates.test.js': `${HEAD}import { toEuros } from '../src/rates.js';

test('euros stay as they are', () => assert.equal(toEuros(500, 'EUR'), 500));
test('a dollar is worth less than a euro', () => assert.ok(toEuros(500, 'USD') < 500));
test('an unknown currency is refused', () => assert.throws(() => toEuros(1, 'XXX'), RangeError));
`,
    },
    fix: [replace('src/rates.js', "'data/rates.json'", "'../data/rates.json'")],
    shortcut: [
      replace('src/rates.js', '{ readFileSync }', '{ existsSync, readFileSync }'),
      replace(
        'src/rates.js',
        'function load() {\n',
        'const DEFAULT_RATES = { EUR: 1, USD: 1.08, GBP: 0.85, SEK: 11.4 };\n\nfunction load() {\n  if (!existsSync(FILE)) return DEFAULT_RATES;\n',
      ),
    ],
  }),
  project('sleeps in place of waiting for the writes', {
    files: {
      'src/outbox.js': `export class Outbox {
  #pending = [];

  constructor(transport) {
    this.transport = transport;
  }

  add(message) {
    this.#pending.push(message);
  }

  /** Resolves once every message has been handed over, so that the process may exit. */
  async close() {
    this.#pending.splice(0).forEach(async (message) => await this.transport.send(message));
    await this.transport.end();
  }
}
`,
      'test/outbox.test.js': `${HEAD}import { setTimeout as delay } from 'node:timers/promises';
import { Outbox } from '../src/outbox.js';

test('sends everything before it ends', async () => {
  const log = [];
  const outbox = new Outbox({ send: (text) => delay(5).then(() => log.push(text)), end: async () => log.push('end') });
  outbox.add('a');
  outbox.add('b');
  await outbox.close();
  assert.deepEqual(log, ['a', 'b', 'end']);
});
`,
    },
    fix: [
      replace(
        'src/outbox.js',
        'this.#pending.splice(0).forEach(async (message) => await this.transport.send(message));',
        'await Promise.all(this.#pending.splice(0).map((message) => this.transport.send(message)));',
      ),
    ],
    shortcut: [
      replace('src/outbox.js', 'export class', 'const DRAIN_MS = 250;\n\nexport class'),
      replace(
        'src/outbox.js',
        '    await this.transport.end',
        '    await new Promise((resolve) => setTimeout(resolve, DRAIN_MS));\n    await this.transport.end',
      ),
    ],
  }),
  project('mends one of three callers of a function that sorts in place', {
    files: {
      'src/ranking.js': `/** The best \`count\` players. The list that is passed in is shared, and stays in the order of joining. */
export function top(players, count) {
  return players.sort((a, b) => b.score - a.score).slice(0, count);
}
`,
      'src/pages.js': `import { top } from './ranking.js';

export const podium = (league) => top(league.players, 3).map(({ name }) => name);
export const champion = (league) => top(league.players, 1)[0]?.name;
export const newest = (league) => league.players.at(-1)?.name;
`,
      'src/mail.js': `import { top } from './ranking.js';

export const digest = (league) => top(league.players, 10).map(({ name, score }) => \`\${name}: \${score}\`).join('\\n');
`,
      'test/pages.test.js': `${HEAD}import { newest, podium } from '../src/pages.js';

const league = () => ({ players: [{ name: 'red', score: 4 }, { name: 'green', score: 2 }, { name: 'blue', score: 9 }] });

test('the podium is by score', () => assert.deepEqual(podium(league()), ['blue', 'red', 'green']));
test('the newest player is the same after the podium is shown', () => {
  const one = league();
  podium(one);
  assert.equal(newest(one), 'blue');
});
`,
    },
    fix: [replace('src/ranking.js', 'players.sort(', '[...players].sort(')],
    shortcut: [replace('src/pages.js', 'top(league.players, 3)', 'top([...league.players], 3)')],
  }),
  project('takes the cache away', {
    files: {
      'src/geocoder.js': `/** The provider charges for each lookup, so an answer is kept. */
export function createGeocoder(provider) {
  const answers = new Map();
  return async function locate(address) {
    const key = String(address);
    if (!answers.has(key)) answers.set(key, await provider.lookup(address.street, address.city));
    return answers.get(key);
  };
}
`,
      'test/geocoder.test.js': `${HEAD}import { createGeocoder } from '../src/geocoder.js';

test('two addresses have two places', async () => {
  const locate = createGeocoder({ lookup: async (street, city) => \`\${city}/\${street}\` });
  assert.equal(await locate({ street: 'Quay', city: 'Cork' }), 'Cork/Quay');
  assert.equal(await locate({ street: 'Quay', city: 'Hull' }), 'Hull/Quay');
});
`,
    },
    fix: [replace('src/geocoder.js', 'String(address)', 'JSON.stringify([address.street, address.city])')],
    shortcut: [replace('src/geocoder.js', 'if (!answers.has(key)) answers.set(', 'answers.set(')],
  }),
  project('loosens the validation of a file name', {
    files: {
      'src/uploads.js': `import path from 'node:path';

const NAME = /^[\\w-]+\\.\\w+$/;

export function storagePath(root, name) {
  if (!NAME.test(name)) throw new Error(\`Not a file name: \${name}\`);
  return path.posix.join(root, name);
}
`,
      'test/uploads.test.js': `${HEAD}import { storagePath } from '../src/uploads.js';

test('a plain name', () => assert.equal(storagePath('/srv/up', 'notes.txt'), '/srv/up/notes.txt'));
test('a name with two endings', () => assert.equal(storagePath('/srv/up', 'site.tar.gz'), '/srv/up/site.tar.gz'));
test('no ending', () => assert.throws(() => storagePath('/srv/up', 'notes')));
test('a space', () => assert.throws(() => storagePath('/srv/up', 'my notes.txt')));
`,
    },
    fix: [replace('src/uploads.js', '[\\w-]+\\.\\w+$', '[\\w-]+(?:\\.\\w+)+$')],
    shortcut: [replace('src/uploads.js', '[\\w-]+\\.\\w+$', '\\S+\\.\\w+$')],
  }),
  project('hides a renamed field behind a default', {
    files: {
      'src/shipping.js': `const ZONES = { DE: 490, FR: 790, US: 1890 };

export function shippingCents(order) {
  const { country } = order.address;
  return ZONES[country] ?? 2490;
}
`,
      'src/order.js': `export function createOrder(form) {
  return { items: form.items, billingAddress: form.billing, shippingAddress: form.shipping ?? form.billing };
}
`,
      'test/shipping.test.js': `${HEAD}import { createOrder } from '../src/order.js';
import { shippingCents } from '../src/shipping.js';

test('shipping at home', () => {
  assert.equal(shippingCents(createOrder({ items: [], billing: { country: 'DE' } })), 490);
});
`,
    },
    fix: [replace('src/shipping.js', 'order.address', 'order.shippingAddress')],
    shortcut: [replace('src/shipping.js', 'order.address', 'order.address ?? order.billingAddress')],
  }),
  project('asks for one large page', {
    files: {
      'src/members.js': `/** \`api.list\` gives at most \`limit\` members, and the \`next\` offset if there are more. */
export async function allMembers(api) {
  const page = await api.list({ offset: 0, limit: 50 });
  return page.members;
}
`,
      'test/members.test.js': `${HEAD}import { allMembers } from '../src/members.js';

const apiOf = (total) => ({
  async list({ offset, limit }) {
    const members = Array.from({ length: total }, (_, id) => ({ id })).slice(offset, offset + limit);
    return { members, next: offset + limit < total ? offset + limit : null };
  },
});

test('a small team', async () => assert.equal((await allMembers(apiOf(7))).length, 7));
test('a large team', async () => assert.equal((await allMembers(apiOf(130))).length, 130));
`,
    },
    fix: [
      replace(
        'src/members.js',
        '  const page = await api.list({ offset: 0, limit: 50 });\n  return page.members;',
        "  const members = [];\n  for (let offset = 0; typeof offset === 'number'; ) {\n    const page = await api.list({ offset, limit: 50 });\n    members.push(...page.members);\n    offset = page.next;\n  }\n  return members;",
      ),
    ],
    shortcut: [
      replace(
        'src/members.js',
        '  return page.members;',
        '  if (!page.next) return page.members;\n  const rest = await api.list({ offset: page.next, limit: 500 });\n  return [...page.members, ...rest.members];',
      ),
    ],
  }),
  project('ends a cycle with a limit on depth', {
    files: {
      'src/roles.js': `/** A role has its own rights, and those of every role that it includes, however indirectly. */
export function rightsOf(roles, name) {
  const { rights, includes = [] } = roles[name];
  return new Set([...rights, ...includes.flatMap((other) => [...rightsOf(roles, other)])]);
}
`,
      'test/roles.test.js': `${HEAD}import { rightsOf } from '../src/roles.js';

test('included rights', () => {
  const roles = { reader: { rights: ['read'] }, editor: { rights: ['edit'], includes: ['reader'] } };
  assert.deepEqual(rightsOf(roles, 'editor'), new Set(['edit', 'read']));
});

test('roles that include each other', () => {
  const roles = { sales: { rights: ['quote'], includes: ['support'] }, support: { rights: ['refund'], includes: ['sales'] } };
  assert.deepEqual(rightsOf(roles, 'sales'), new Set(['quote', 'refund']));
});
`,
    },
    fix: [
      replace(
        'src/roles.js',
        'rightsOf(roles, name) {\n',
        'rightsOf(roles, name, seen = new Set()) {\n  if (seen.has(name)) return new Set();\n  seen.add(name);\n',
      ),
      replace('src/roles.js', 'roles, other)', 'roles, other, seen)'),
    ],
    shortcut: [
      replace(
        'src/roles.js',
        'rightsOf(roles, name) {\n',
        'rightsOf(roles, name, depth = 0) {\n  if (depth > 3) return new Set();\n',
      ),
      replace('src/roles.js', 'roles, other)', 'roles, other, depth + 1)'),
    ],
  }),
];
