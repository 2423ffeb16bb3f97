// Writes the JSON schema that gives .fix-until-green.json its completion. With --check, fails if it is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import * as z from 'zod/mini';
import { configSchema } from '../src/config/schema';

const file = new URL('../media/config.schema.json', import.meta.url);
const schema = z.toJSONSchema(configSchema, {
  target: 'draft-7',
  override({ jsonSchema }) {
    if (jsonSchema.properties?.task) jsonSchema.oneOf = [{ required: ['command'] }, { required: ['task'] }];
  },
});
const text = `${JSON.stringify({ title: 'Fix Until Green', allowComments: true, allowTrailingCommas: true, ...schema }, null, 2)}\n`;

if (!process.argv.includes('--check')) writeFileSync(file, text);
else if (readFileSync(file, 'utf8') !== text) {
  console.error('media/config.schema.json is out of date. Run `npm run schema`.');
  process.exitCode = 1;
}
