// YAML and TOML files. One that cannot be read says nothing: it is its own tool's to complain of.
import { parse as parseToml } from 'smol-toml';
import type { Folder } from '../folder';

export type Fields = Record<string, unknown>;

export async function readToml(folder: Folder, name: string): Promise<Fields> {
  try {
    return parseToml(await folder.text(name));
  } catch {
    return {};
  }
}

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

export const fieldsOf = (value: unknown): Fields =>
  value && typeof value === 'object' && !Array.isArray(value) ? (value as Fields) : {};

/** One value, or a list of them. */
export const itemsOf = (value: unknown): unknown[] => [value ?? []].flat(3);

export const stringsOf = (value: unknown): string[] =>
  itemsOf(value).flatMap((item) => (['string', 'number'].includes(typeof item) ? [String(item)] : []));
