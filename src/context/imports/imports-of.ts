import { languageOf } from '../code/language';
import { isTestPath } from '../paths';
import type { SourceFile } from '../reader';
import { goImports } from './go';
import type { Import, Tree } from './import';
import { javaImports } from './java';
import { javascriptImports } from './javascript';
import { conftestsOf, pythonImports } from './python';
import { rustImports } from './rust';

/** The project's own files that a file depends on, each once. */
export async function importsOf(file: SourceFile, tree: Tree): Promise<Import[]> {
  const names = new Map<string, string[]>();
  for (const found of await statementsOf(file, tree)) {
    if (found.path !== file.path) names.set(found.path, [...(names.get(found.path) ?? []), ...found.names]);
  }
  return Array.from(names, ([path, all]) => ({ path, names: all }));
}

function statementsOf({ path, text }: SourceFile, tree: Tree): Import[] | Promise<Import[]> {
  switch (languageOf(path)) {
    case 'javascript':
      return javascriptImports(path, text, tree);
    case 'python':
      return [...pythonImports(path, text, tree), ...(isTestPath(path) ? conftestsOf(path, tree) : [])];
    case 'go':
      return goImports(path, text, tree);
    case 'rust':
      return rustImports(path, text, tree);
    case 'java':
      return javaImports(path, text, tree);
    default:
      return [];
  }
}
