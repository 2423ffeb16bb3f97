import { isBuiltin } from 'node:module';
import { posix } from 'node:path';
import type { Node } from '@vscode/tree-sitter-wasm';
import type { Import, Mention, ProjectFiles, Source } from '../language';
import { childrenOf, imported, namesIn, nodesOf } from '../shared/mentions';
import { foldersAbove } from '../shared/paths';

const LOADS = /(?:[\w$]+\.)?(?:require|import|requireActual|importActual|proxyquire|mock)\s*\(/y;
/** What may stand between a call that loads a module and the name that it is given. */
const PASSES_ON = /^(?:await_expression|member_expression|arguments|call_expression|parenthesized_expression)$/;
const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mjs', '.cjs', '.mts', '.cts', '.json', '.vue', '.svelte'];
const BUILT = /(^|\/)(dist|build|out|lib)(\/(cjs|esm|es|commonjs))?(?=\/|$)/;

type Json = Record<string, unknown>;

export function mentions(root: Node, text: string): Mention[] {
  const statements = nodesOf(root, 'import_statement', 'export_statement').flatMap((node) => {
    const clause = node.firstNamedChild?.type === 'import_require_clause' ? node.firstNamedChild : node;
    const source = clause.childForFieldName('source');
    const names = namesIn(source ? text.slice(node.startIndex, source.startIndex) : '');
    return source ? imported(source.text.slice(1, -1), names.slice(1, -1)) : [];
  });
  const calls = nodesOf(root, 'call_expression').flatMap((call) => {
    LOADS.lastIndex = call.startIndex;
    const list = LOADS.test(text) ? call.childForFieldName('arguments') : null;
    const [source] = list?.startIndex === LOADS.lastIndex - 1 ? childrenOf(list) : [];
    return source?.type.endsWith('string') ? imported(source.text.slice(1, -1), namesGivenTo(call)) : [];
  });
  return [...statements, ...calls];
}

function namesGivenTo(call: Node): string[] {
  let outer = call.parent;
  const member = outer?.childForFieldName('property')?.text;
  while (outer && PASSES_ON.test(outer.type)) outer = outer.parent;
  const isNamed = /^(?:variable_declarator|assignment_expression|pair)$/.test(outer?.type ?? '');
  const target = isNamed ? outer?.firstNamedChild : undefined;
  return [...namesIn((target?.childForFieldName('property') ?? target)?.text), ...namesIn(member)];
}

export async function imports({ path, mentions }: Source, files: ProjectFiles): Promise<Import[]> {
  const found = await Promise.all(mentions.map(({ target }) => resolve(target.replace(/\?.*/, ''), path, files)));
  return mentions.flatMap(({ names }, index) => (found[index] ? { path: found[index], names } : []));
}

async function resolve(specifier: string, importer: string, files: ProjectFiles): Promise<string | undefined> {
  if (specifier.startsWith('.')) {
    const target = posix.join(posix.dirname(importer), specifier).replace(/\/$/, '');
    const asModule = specifier.endsWith('/') ? undefined : asFile(target, files);
    return asModule ?? (await inPackage(target, '.', files));
  }
  if (specifier.startsWith('node:')) return undefined;
  const [packageFolder = '.'] = foldersAbove(importer).filter((folder) =>
    files.has(posix.join(folder, 'package.json')),
  );
  if (specifier.startsWith('#')) {
    const { imports } = await readJson(posix.join(packageFolder, 'package.json'), files);
    return firstFile(packageFolder, mapped(imports, specifier), files);
  }
  const aliased = await throughTsconfig(specifier, importer, files);
  if (aliased || isBuiltin(specifier)) return aliased;
  // Bundlers set these two aliases in code that cannot be read, nearly always to the same place.
  if (/^[@~]\//.test(specifier))
    return firstFile(packageFolder, [`src/${specifier.slice(2)}`, specifier.slice(2)], files);
  const [, name = '', subpath = ''] = /^((?:@[^/]+\/)?[^/]+)(.*)/.exec(specifier) ?? [];
  for (const manifest of await files.manifests('package.json')) {
    if (manifest.text.includes(`"${name}"`) && (await readJson(manifest.path, files)).name === name) {
      return inPackage(posix.dirname(manifest.path), `.${subpath}`, files);
    }
  }
  return undefined;
}

/** Source comes before what is built from it: `x.js` may mean `x.ts`, and `dist/x.js` may mean `src/x.ts`. */
function asFile(target: string, files: ProjectFiles): string | undefined {
  const spellings = (file: string): string[] => {
    const bare = file.replace(/(\.d)?\.[cm]?[jt]sx?$/, '');
    return [file, ...[bare, `${bare}/index`].flatMap((stem) => EXTENSIONS.map((end) => posix.normalize(stem + end)))];
  };
  const [direct, source] = [spellings(target), BUILT.test(target) ? spellings(target.replace(BUILT, '$1src')) : []];
  return files.first(/(^|\/)lib(\/|$)/.test(target) ? [...direct, ...source] : [...source, ...direct]);
}

function firstFile(folder: string, targets: readonly string[], files: ProjectFiles): string | undefined {
  const found = targets.flatMap((target) => asFile(posix.join(folder, target), files) ?? []);
  return found.find((file) => !/\.d\.[cm]?ts$/.test(file)) ?? found[0];
}

async function inPackage(folder: string, subpath: string, files: ProjectFiles): Promise<string | undefined> {
  const { exports, source, main, module } = await readJson(posix.join(folder, 'package.json'), files);
  const bySubpath = isObject(exports) && Object.keys(exports).some((key) => key.startsWith('.'));
  const exported = mapped(bySubpath ? exports : { '.': exports }, subpath);
  const usual =
    subpath === '.' ? [...stringsIn([source, main, module]), 'index', 'src/index'] : [subpath, `src/${subpath}`];
  return firstFile(folder, [...exported, ...usual], files);
}

async function throughTsconfig(specifier: string, importer: string, files: ProjectFiles): Promise<string | undefined> {
  const configs = foldersAbove(importer)
    .flatMap((folder) =>
      ['tsconfig.json', 'jsconfig.json', 'tsconfig.base.json'].map((name) => posix.join(folder, name)),
    )
    .filter((config) => files.has(config));
  for (const config of configs) {
    const json = await readJson(config, files);
    const folder = posix.dirname(config);
    const { paths, baseUrl } = isObject(json.compilerOptions) ? json.compilerOptions : {};
    const targets = [...mapped(paths, specifier), ...(typeof baseUrl === 'string' ? [specifier] : [])];
    const found = firstFile(posix.join(folder, typeof baseUrl === 'string' ? baseUrl : '.'), targets, files);
    if (found) return found;
    for (const related of stringsIn([json.extends, json.references]).map((other) => posix.join(folder, other))) {
      const next = files.first([related, `${related}.json`]);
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

async function readJson(path: string, files: ProjectFiles): Promise<Json> {
  if (!files.has(path)) return {};
  const { parse } = await import('jsonc-parser');
  const json: unknown = parse((await files.manifest(path)) ?? '');
  return isObject(json) ? json : {};
}

function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null;
}

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return isObject(value) ? Object.values(value).flatMap(stringsIn) : [];
}
