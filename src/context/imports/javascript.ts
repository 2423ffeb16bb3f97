import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import { foldersAbove } from '../paths';
import { type Import, type Tree, namesIn } from './import';

const STATIC = /\b(?:import|export)\s([^'"`;()=]{0,3000}?)from\s*['"]([^'"\n]+)['"]|\b(import)\s*['"]([^'"\n]+)['"]/g;
const CALL =
  /\b(?:require|import|requireActual|importActual|proxyquire|mock)\s*\(\s*['"`]([^'"`\n]+)['"`]\s*[,)](\.[\w$]+)?/g;
const BINDING = /(\{[^{}]*\}|[\w$]+)['"]?\s*[=:]\s*(?:await\s+|[\w$]+\()?$/;
const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mjs', '.cjs', '.mts', '.cts', '.json', '.vue', '.svelte'];
const BUILT = /(^|\/)(dist|build|out|lib)(\/(cjs|esm|es|commonjs))?(?=\/|$)/;

type Json = Record<string, unknown>;

interface Dependency {
  specifier: string;
  /** Absent for what is not one of the project's files. */
  path?: string;
  names: string[];
}

export async function javascriptImports(importer: string, text: string, tree: Tree): Promise<Import[]> {
  const all = await javascriptDependencies(importer, text, tree);
  return all.flatMap(({ path, names }) => (path ? { path, names } : []));
}

async function javascriptDependencies(path: string, text: string, tree: Tree): Promise<Dependency[]> {
  const statements = [
    ...Array.from(text.matchAll(STATIC), (match) => ({ from: match[2] ?? match[4] ?? '', clause: match[1] ?? '' })),
    ...Array.from(text.matchAll(CALL), (match) => {
      const bound = BINDING.exec(text.slice(Math.max(0, match.index - 500), match.index))?.[1];
      return { from: match[1] ?? '', clause: `${bound ?? ''} ${match[2] ?? ''}` };
    }),
  ];
  const resolved = await Promise.all(statements.map(({ from }) => resolve(from.replace(/\?.*/, ''), path, tree)));
  return statements.map(({ from, clause }, index) => ({
    specifier: from,
    path: resolved[index],
    names: namesIn(clause),
  }));
}

async function resolve(specifier: string, importer: string, tree: Tree): Promise<string | undefined> {
  if (specifier.startsWith('.')) {
    const target = posix.join(posix.dirname(importer), specifier).replace(/\/$/, '');
    const asModule = specifier.endsWith('/') ? undefined : asFile(target, tree);
    return asModule ?? (await inPackage(target, '.', tree));
  }
  if (specifier.startsWith('node:')) return undefined;
  const [packageFolder = '.'] = foldersAbove(importer).filter((folder) =>
    tree.listing.has(posix.join(folder, 'package.json')),
  );
  if (specifier.startsWith('#')) {
    const { imports } = await readJson(posix.join(packageFolder, 'package.json'), tree);
    return firstFile(packageFolder, mapped(imports, specifier), tree);
  }
  const aliased = await throughTsconfig(specifier, importer, tree);
  if (aliased || isBuiltin(specifier)) return aliased;
  // Bundlers set these two aliases in code that cannot be read, nearly always to the same place.
  if (/^[@~]\//.test(specifier))
    return firstFile(packageFolder, [`src/${specifier.slice(2)}`, specifier.slice(2)], tree);
  const [, name = '', subpath = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)/.exec(specifier) ?? [];
  for (const manifest of await tree.manifests('package.json')) {
    if (manifest.text.includes(`"${name}"`) && (await readJson(manifest.path, tree)).name === name) {
      return inPackage(posix.dirname(manifest.path), `.${subpath}`, tree);
    }
  }
  return undefined;
}

/** Source comes before what is built from it: `x.js` may mean `x.ts`, and `dist/x.js` may mean `src/x.ts`. */
function asFile(target: string, tree: Tree): string | undefined {
  const spellings = (file: string): string[] => {
    const bare = file.replace(/(\.d)?\.[cm]?[jt]sx?$/, '');
    return [file, ...[bare, `${bare}/index`].flatMap((stem) => EXTENSIONS.map((end) => posix.normalize(stem + end)))];
  };
  const [direct, source] = [spellings(target), BUILT.test(target) ? spellings(target.replace(BUILT, '$1src')) : []];
  return tree.first(/(^|\/)lib(\/|$)/.test(target) ? [...direct, ...source] : [...source, ...direct]);
}

function firstFile(folder: string, targets: readonly string[], tree: Tree): string | undefined {
  const files = targets.flatMap((target) => asFile(posix.join(folder, target), tree) ?? []);
  return files.find((file) => !/\.d\.[cm]?ts$/.test(file)) ?? files[0];
}

async function inPackage(folder: string, subpath: string, tree: Tree): Promise<string | undefined> {
  const { exports, source, main, module } = await readJson(posix.join(folder, 'package.json'), tree);
  const bySubpath = isObject(exports) && Object.keys(exports).some((key) => key.startsWith('.'));
  const exported = mapped(bySubpath ? exports : { '.': exports }, subpath);
  const usual =
    subpath === '.' ? [...stringsIn([source, main, module]), 'index', 'src/index'] : [subpath, `src/${subpath}`];
  return firstFile(folder, [...exported, ...usual], tree);
}

async function throughTsconfig(specifier: string, importer: string, tree: Tree): Promise<string | undefined> {
  const configs = foldersAbove(importer)
    .flatMap((folder) =>
      ['tsconfig.json', 'jsconfig.json', 'tsconfig.base.json'].map((name) => posix.join(folder, name)),
    )
    .filter((config) => tree.listing.has(config));
  for (const config of configs) {
    const json = await readJson(config, tree);
    const folder = posix.dirname(config);
    const { paths, baseUrl } = isObject(json.compilerOptions) ? json.compilerOptions : {};
    const targets = [...mapped(paths, specifier), ...(typeof baseUrl === 'string' ? [specifier] : [])];
    const found = firstFile(posix.join(folder, typeof baseUrl === 'string' ? baseUrl : '.'), targets, tree);
    if (found) return found;
    for (const related of stringsIn([json.extends, json.references]).map((other) => posix.join(folder, other))) {
      const next = tree.first([related, `${related}.json`]);
      if (next && !configs.includes(next)) configs.push(next);
    }
  }
  return undefined;
}

/** Looks a specifier up in a table such as `paths`, `exports` or `imports`, whose keys may have one `*`. */
function mapped(table: unknown, specifier: string): string[] {
  const entries = Object.entries(isObject(table) ? table : {}).sort(([a], [b]) => b.length - a.length);
  return entries.flatMap(([key, targets]) => {
    const [before = '', after] = key.split('*');
    if (after === undefined) return key === specifier ? stringsIn(targets) : [];
    if (!specifier.startsWith(before) || !specifier.endsWith(after)) return [];
    const middle = specifier.slice(before.length, specifier.length - after.length);
    return stringsIn(targets).map((target) => target.replace('*', () => middle));
  });
}

async function readJson(path: string, tree: Tree): Promise<Json> {
  if (!tree.listing.has(path)) return {};
  const { parse } = await import('jsonc-parser');
  const json: unknown = parse((await tree.manifest(path)) ?? '');
  return isObject(json) ? json : {};
}

function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return isObject(value) ? Object.values(value).flatMap(stringsIn) : [];
}
