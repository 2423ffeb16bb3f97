import { posix } from 'node:path';
import { skeletonOf } from '../code/language';
import { foldersAbove } from '../paths';
import { type Import, type Tree, namesIn } from './import';

const FROM = /^[ \t]*from[ \t]+([.\p{L}\w]+)[ \t]+import[ \t]*(\([^)]*\)|(?:\\\n|.)*)/gmu;
const PLAIN = /^[ \t]*import[ \t]+(.+)/gm;
/** A dotted name in a string, as `mock.patch` and `import_module` take. */
const QUOTED = /['"](\w+(?:\.\w+)+)['"]/g;

export function pythonImports(path: string, text: string, tree: Tree): Import[] {
  const code = skeletonOf(text, 'python');
  const imports: Import[] = [];
  const add = (module: string, names: string[]): boolean => {
    const found = resolve(module, path, tree);
    if (found) imports.push({ path: found, names });
    return found !== undefined;
  };
  for (const [, module = '', list = ''] of code.matchAll(FROM)) {
    const prefix = module.endsWith('.') ? module : `${module}.`;
    const items = list.split(',').map(namesIn);
    const members = items.filter((names) => !names[0] || !add(prefix + names[0], names));
    if (members.length) add(module, members.flat());
  }
  for (const [, list = ''] of code.matchAll(PLAIN)) {
    for (const item of list.split(',')) add(item.trim().split(/\s/)[0] ?? '', namesIn(item));
  }
  for (const [, dotted = ''] of text.matchAll(QUOTED)) {
    if (!add(dotted, [])) add(dotted.replace(/\.\w+$/, ''), dotted.split('.').slice(-1));
  }
  return imports;
}

/** The fixtures that pytest gives a test without an import. */
export function conftestsOf(path: string, tree: Tree): Import[] {
  return foldersAbove(path)
    .map((folder) => ({ path: posix.join(folder, 'conftest.py'), names: [] }))
    .filter((conftest) => tree.listing.has(conftest.path));
}

function resolve(module: string, importer: string, tree: Tree): string | undefined {
  const dots = /^\.*/.exec(module)?.[0].length ?? 0;
  const tail = module.slice(dots).replaceAll('.', '/');
  const folders = foldersAbove(importer);
  const isPackage = (folder: string): boolean => tree.listing.has(posix.join(folder, '__init__.py'));
  // A folder inside a package is not on the import path: `import json` there does not mean its own json.py.
  const roots = dots
    ? folders.slice(dots - 1, dots)
    : folders
        .filter((folder) => folder === '.' || !isPackage(folder))
        .flatMap((folder) => [folder, `${folder}/src`, `${folder}/lib`]);
  const inRoot = (root: string): string[] => [posix.join(root, tail, '__init__.py'), `${posix.join(root, tail)}.py`];
  return tree.first(roots.flatMap(inRoot)) ?? (dots ? undefined : tree.first(packageRoots(tail, tree).flatMap(inRoot)));
}

/** Where else the top package lives, as in a monorepo that installs its packages in editable mode. */
function packageRoots(tail: string, tree: Tree): string[] {
  const marker = `/${tail.split('/')[0]}/__init__.py`;
  return tree.listing
    .named('__init__.py')
    .filter((path) => path.endsWith(marker))
    .map((path) => path.slice(0, -marker.length))
    .filter((root) => !tree.listing.has(`${root}/__init__.py`));
}
