// Rewrites the manual's generated tables, each of which stands between <!-- generated: NAME --> and <!-- end -->.
// With --check, fails if one is out of date.
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { format, resolveConfig } from 'prettier';
import { TABLES } from './docs-tables';

const DOCS = path.join(import.meta.dirname, '../docs');
const GENERATED = /(<!-- generated: (\w+) -->)[^]*?(<!-- end -->)/g;

for (const name of readdirSync(DOCS).filter((name) => name.endsWith('.md'))) {
  const filepath = path.join(DOCS, name);
  // Git may have checked it out with CRLF.
  const old = readFileSync(filepath, 'utf8').replaceAll('\r\n', '\n');
  if (!old.match(GENERATED)) continue;
  const filled = old.replace(GENERATED, (_, start, table, end) => `${start}\n\n${TABLES[table]()}\n\n${end}`);
  const text = await format(filled, { ...(await resolveConfig(filepath)), filepath });
  if (text === old) continue;
  if (process.argv.includes('--check')) {
    console.error(`docs/${name} is out of date. Run \`npm run docs\`.`);
    process.exitCode = 1;
  } else writeFileSync(filepath, text);
}
