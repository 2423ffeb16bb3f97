// YAML and TOML files. One that cannot be read says nothing: it is its own tool's to complain of.
import { parse as parseStrictly } from 'smol-toml';
import type { Folder } from '../folder';

export type Fields = Record<string, unknown>;

export function parseToml(text: string): Fields {
  try {
    return parseStrictly(text, { integersAsBigInt: 'asNeeded' });
  } catch {
    return {};
  }
}

export const readToml = async (folder: Folder, name: string): Promise<Fields> => parseToml(await folder.text(name));

export async function readYaml(folder: Folder, ...names: string[]): Promise<Fields> {
  const name = await folder.find(...names);
  if (!name) return {};
  const { parse } = await import('yaml');
  try {
    return fieldsOf(parse(await folder.text(name), { merge: true, uniqueKeys: false, logLevel: 'error' }));
  } catch {
    return {};
  }
}

export const isTable = (value: unknown): value is Fields =>
  !!value && typeof value === 'object' && !Array.isArray(value);

export const fieldsOf = (value: unknown): Fields => (isTable(value) ? value : {});

/** The value under these keys, each in the table of the one before. */
export function valueAt(table: unknown, ...keys: string[]): unknown {
  return keys.reduce((it, key) => (isTable(it) && Object.hasOwn(it, key) ? it[key] : undefined), table);
}

/** One value, or a list of them. */
export const itemsOf = (value: unknown): unknown[] => [value ?? []].flat(3);

export const stringsOf = (value: unknown): string[] =>
  itemsOf(value).flatMap((item) => (['string', 'number'].includes(typeof item) ? [String(item)] : []));

/** The name and version of each `[[package]]` in a TOML lock file. */
export function lockedPackages(text: string): [name: string, version: string][] {
  return itemsOf(parseToml(text).package).flatMap((it) => {
    const [name, version] = [valueAt(it, 'name'), valueAt(it, 'version')];
    return typeof name === 'string' && typeof version === 'string' ? [[name, version] as [string, string]] : [];
  });
}
