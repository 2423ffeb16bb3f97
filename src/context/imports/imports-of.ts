import type { Import } from '../../ecosystems/language';
import { Outline } from '../../syntax/outline';
import { isTestPath } from '../paths';
import type { SourceFile } from '../reader';
import type { Tree } from './tree';

/** The project's own files that a file depends on, each once. */
export async function importsOf(
  { path, text }: SourceFile,
  tree: Tree,
  { language, skeleton, mentions } = new Outline(path, text),
): Promise<Import[]> {
  const source = { path, text, isTest: isTestPath(path), code: skeleton, mentions };
  const byPath = new Map<string, Import>();
  for (const found of (await language.imports?.(source, tree)) ?? []) {
    const earlier = byPath.get(found.path);
    byPath.set(found.path, { ...found, ...earlier, names: [...(earlier?.names ?? []), ...found.names] });
  }
  byPath.delete(path);
  return [...byPath.values()];
}
