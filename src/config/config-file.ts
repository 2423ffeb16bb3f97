import { existsSync } from 'node:fs';
import { readFile, realpath } from 'node:fs/promises';
import path from 'node:path';
import { UserError, codeOf } from '../events/errors';
import type { Workspace } from '../workspace/workspace';
import { parseJsonc } from './jsonc';
import { CONFIG_FILE } from './project';
import { type Config, configSchema } from './schema';
import { PERSONAL_KEYS } from './user-settings';
import { validate } from './validate';

const MOST_FILES = 20;
const OTHER_PERSONAL_KEYS = /^(api_?key|base_?url|approve|forwardEnv)$/i;

/** The config file on top of those that it extends, and which of all those lie in the workspace. */
export async function readConfig({ root }: Workspace): Promise<{ config: Config; files: string[] }> {
  const main = path.join(root, CONFIG_FILE);
  if (!existsSync(main)) return { config: {}, files: [] };
  const repository = repositoryOf(root);
  const nameOf = (file: string): string => path.relative(root, file).replaceAll(path.sep, '/');
  const seen = new Set<string>();

  async function load(file: string, chain: string[]): Promise<Config> {
    const name = nameOf(file);
    const subject = chain.length ? `${nameOf(chain.at(-1) ?? main)} extends ${name}, which` : name;
    const unreadable = (error: unknown): never => {
      const problem = codeOf(error) === 'ENOENT' ? 'does not exist' : `cannot be read as a file (${codeOf(error)})`;
      throw new UserError(`${subject} ${problem}. Correct that and run again.`);
    };
    const real = isInside(repository, file) ? await realpath(file).catch(unreadable) : file;
    if (!isInside(repository, real)) throw new UserError(`${subject} leads outside the repository. Move it inside.`);
    if (chain.includes(real)) throw new UserError(`${subject} leads back to itself. Remove one "extends".`);
    if (seen.has(real)) return {};
    if (seen.add(real).size > MOST_FILES)
      throw new UserError(`${CONFIG_FILE} extends over ${MOST_FILES} files. Merge some.`);

    const own = validate(
      configSchema,
      parseJsonc(await readFile(real).catch(unreadable), name),
      name,
      explainPersonalKey,
    );
    checkEntries(own, name);
    let merged: Config = {};
    for (const base of [own.extends ?? []].flat())
      merged = merge(merged, await load(path.resolve(path.dirname(real), base), [...chain, real]));
    return merge(merged, own);
  }

  const config = await load(main, []);
  const files = [...seen].filter((file) => isInside(root, file)).map(nameOf);
  return { config, files: [...new Set([CONFIG_FILE, ...files])] };
}

function explainPersonalKey(key: string): string | undefined {
  if (!PERSONAL_KEYS.includes(key) && !OTHER_PERSONAL_KEYS.test(key)) return undefined;
  if (key in configSchema.shape) return undefined;
  return `"${key}" is a personal setting, which a repository cannot set. Remove it, and use a flag, your editor settings or your own config file.`;
}

/** The rules that a JSON schema cannot word well. */
function checkEntries({ checks = [], actions = [] }: Config, file: string): void {
  for (const { name, command, task } of checks) {
    if (!command && !task)
      throw new UserError(`${file}: the check "${name}" runs nothing. Give it a "command" or a "task".`);
    if (command && task) throw new UserError(`${file}: the check "${name}" has a "command" and a "task". Keep one.`);
  }
  for (const [noun, entries] of Object.entries({ checks, actions })) {
    const names = new Set<string>();
    for (const { name } of entries) {
      if (names.has(name)) throw new UserError(`${file}: two ${noun} are named "${name}". Rename one.`);
      names.add(name);
    }
  }
}

/** Checks and actions replace those of the same name, lists add up, and any other value replaces. */
function merge(base: Config, own: Config): Config {
  const byName = <T extends { name: string }>(under?: T[], over?: T[]): T[] | undefined =>
    under && over ? [...new Map([...under, ...over].map((entry) => [entry.name, entry])).values()] : (over ?? under);
  const merged = { ...base, ...own, budget: { ...base.budget, ...own.budget } };
  for (const key of ['protected', 'exclude', 'sensitive', 'flaky', 'pinned'] as const)
    if (base[key] && own[key]) merged[key] = [...new Set([...base[key], ...own[key]])];
  return { ...merged, checks: byName(base.checks, own.checks), actions: byName(base.actions, own.actions) };
}

/** A package opened by itself may extend a config further up in its git repository. */
function repositoryOf(root: string): string {
  for (let folder = root; folder !== path.dirname(folder); folder = path.dirname(folder))
    if (existsSync(path.join(folder, '.git'))) return folder;
  return root;
}

function isInside(folder: string, file: string): boolean {
  const way = path.relative(folder, file);
  return way.split(path.sep)[0] !== '..' && !path.isAbsolute(way);
}
