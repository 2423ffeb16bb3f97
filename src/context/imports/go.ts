import { posix } from 'node:path';
import { LIMITS } from '../limits';
import { type Import, type Tree, namesIn } from './import';

const IMPORTS = /^import\s*(\([^)]*\)|.*)/gm;
const FUNCTION = /^func\s*(?:\((?:\w+ +)?\*?(\w+)[^)]*\)\s*)?([\p{L}\d_]+)/gmu;
const DECLARATION = /^(?:type|var|const)\s*(\(.*(?:\n(?!\S).*)*|.*)/gm;
const LEADING_NAMES = /^\t?([\p{L}\d_]+(?:, *[\p{L}\d_]+)*)/gmu;

/** A Go file sees whole packages, its own too, but depends only on the files that declare a name that it uses. */
export async function goImports(path: string, text: string, tree: Tree): Promise<Import[]> {
  const modules = (await tree.manifests('go.mod'))
    .map((manifest) => ({
      folder: posix.dirname(manifest.path),
      name: /^module\s+"?([^\s"]+)/m.exec(manifest.text)?.[1] ?? '',
    }))
    .sort((a, b) => b.name.length - a.name.length);
  // A package's `init` runs whether or not anything names it.
  const used = new Set([...namesIn(text).filter((name) => name !== '_'), 'init']);
  const filesOf = async (folder: string, qualifiers: string[]): Promise<Import[]> => {
    const files = tree.listing.inside(folder).filter((file) => file.endsWith('.go') && !file.endsWith('_test.go'));
    const all = files.map((file) => ({ path: file, names: qualifiers }));
    if (files.length > LIMITS.rankedFiles) return all;
    const declared = await Promise.all(files.map((file) => tree.namesDeclared(file, declaredNames)));
    const needed = all.filter(
      (file, index) =>
        file.path === path.replace(/_test\.go$/, '.go') || declared[index]?.some((name) => used.has(name)),
    );
    // What is asked of an imported package may be yet to be written, in any of its files.
    return needed.length || !qualifiers.length ? needed : all;
  };

  const imports = await filesOf(posix.dirname(path), []);
  for (const [, list = ''] of text.matchAll(IMPORTS)) {
    for (const [, alias, imported = ''] of list.matchAll(/(?:(\w+) +)?"([^"]+)"/g)) {
      const module = modules.find(({ name }) => `${imported}/`.startsWith(`${name}/`));
      if (!module) continue;
      const folder = posix.join(module.folder, imported.slice(module.name.length));
      imports.push(...(await filesOf(folder, [alias ?? posix.basename(imported)])));
    }
  }
  return imports;
}

/** With the types that the file has methods on, since an interface calls a method without naming it. */
function declaredNames(text: string): string[] {
  const functions = Array.from(text.matchAll(FUNCTION), ([, receiver = '', name]) => `${receiver} ${name}`);
  const others = [...text.matchAll(DECLARATION)].flatMap(([, list = '']) => list.match(LEADING_NAMES) ?? []);
  return namesIn([...functions, ...others].join(' '));
}
