import { posix } from 'node:path';
import { type Import, type Tree } from './import';

const IMPORTS = /^import\s*(\([^)]*\)|.*)/gm;

/** A Go file sees all of its own package, and all of each that it imports. */
export async function goImports(path: string, text: string, tree: Tree): Promise<Import[]> {
  const modules = (await tree.manifests('go.mod'))
    .map((manifest) => ({
      folder: posix.dirname(manifest.path),
      name: /^module\s+"?([^\s"]+)/m.exec(manifest.text)?.[1] ?? '',
    }))
    .sort((a, b) => b.name.length - a.name.length);
  const filesOf = (folder: string, names: string[]): Import[] =>
    tree.listing
      .inside(folder)
      .filter((file) => file.endsWith('.go') && !file.endsWith('_test.go'))
      .map((file) => ({ path: file, names }));

  const imports = filesOf(posix.dirname(path), []);
  for (const [, list = ''] of text.matchAll(IMPORTS)) {
    for (const [, alias, imported = ''] of list.matchAll(/(?:(\w+) +)?"([^"]+)"/g)) {
      const module = modules.find(({ name }) => `${imported}/`.startsWith(`${name}/`));
      if (!module) continue;
      const folder = posix.join(module.folder, imported.slice(module.name.length));
      imports.push(...filesOf(folder, [alias ?? posix.basename(imported)]));
    }
  }
  return imports;
}
