import { posix } from 'node:path';
import type { Node } from '@vscode/tree-sitter-wasm';
import type { Import, Mention, ProjectFiles, Source } from '../language';
import { fieldOf, imported, namesIn, nodesOf } from '../shared/mentions';
import { foldersAbove } from '../shared/paths';

/** A dotted name in a string, as `mock.patch` and `import_module` take. */
const QUOTED = /['"](\w+(?:\.\w+)+)['"]/g;

/** One for each name. `from a import b` is `a.b`, which may prove to be a member of `a`. */
export function mentions(root: Node): Mention[] {
  return nodesOf(root, 'import_statement', 'import_from_statement').flatMap((statement) => {
    const module = fieldOf(statement, 'module_name');
    const items = statement.childrenForFieldName('name').map((item) => item?.text ?? '');
    const prefix = /^\.*$/.test(module) ? module : `${module}.`;
    return (items.length ? items : ['*']).map((item) => ({
      ...imported(prefix + item.replace(/\s[^]*/, ''), namesIn(item)),
      from: module || undefined,
    }));
  });
}

export function imports({ path, text, isTest, mentions }: Source, files: ProjectFiles): Import[] {
  const first = (modules: (string | undefined)[], names: (index: number) => string[]): Import[] => {
    for (const [index, module] of modules.entries()) {
      const found = module && resolve(module, path, files);
      if (found) return [{ path: found, names: names(index), isSetUp: found.endsWith('conftest.py') }];
    }
    return [];
  };
  return [
    ...mentions.flatMap(({ target, from, names }) => first([target, from], () => names)),
    ...[...text.matchAll(QUOTED)].flatMap(([, dotted = '']) =>
      first([dotted, dotted.replace(/\.\w+$/, '')], (index) => (index ? dotted.split('.').slice(-1) : [])),
    ),
    ...(isTest ? conftestsOf(path, files) : []),
  ];
}

/** The fixtures that pytest gives a test without an import. */
function conftestsOf(path: string, files: ProjectFiles): Import[] {
  return foldersAbove(path)
    .map((folder) => ({ path: posix.join(folder, 'conftest.py'), names: [], isSetUp: true }))
    .filter((conftest) => files.has(conftest.path));
}

function resolve(module: string, importer: string, files: ProjectFiles): string | undefined {
  const dots = /^\.*/.exec(module)?.[0].length ?? 0;
  const tail = module.slice(dots).replaceAll('.', '/');
  const folders = foldersAbove(importer);
  const isPackage = (folder: string): boolean => files.has(posix.join(folder, '__init__.py'));
  // A folder inside a package is not on the import path: `import json` there does not mean its own json.py.
  const roots = dots
    ? folders.slice(dots - 1, dots)
    : folders
        .filter((folder) => folder === '.' || !isPackage(folder))
        .flatMap((folder) => [folder, `${folder}/src`, `${folder}/lib`]);
  const inRoot = (root: string): string[] => [posix.join(root, tail, '__init__.py'), `${posix.join(root, tail)}.py`];
  return (
    files.first(roots.flatMap(inRoot)) ?? (dots ? undefined : files.first(packageRoots(tail, files).flatMap(inRoot)))
  );
}

/** Where else the top package lives, as in a monorepo that installs its packages in editable mode. */
function packageRoots(tail: string, files: ProjectFiles): string[] {
  const marker = `/${tail.split('/')[0]}/__init__.py`;
  return files
    .named('__init__.py')
    .filter((path) => path.endsWith(marker))
    .map((path) => path.slice(0, -marker.length))
    .filter((root) => !files.has(`${root}/__init__.py`));
}
