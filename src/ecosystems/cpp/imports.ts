import { posix } from 'node:path';
import type { Node } from '@vscode/tree-sitter-wasm';
import type { Import, Mention, ProjectFiles, Source } from '../language';
import { fieldOf, imported, likeliest, nodesOf, targetsOf } from '../shared/mentions';
import { words } from '../shared/text';

export const SOURCES = words('c cc cpp cxx');
export const HEADERS = words('h hh hpp hxx');

export const mentions = (root: Node): Mention[] =>
  nodesOf(root, 'preproc_include').map((node) => imported(fieldOf(node, 'path').slice(1, -1)));

/** The include path is the build's secret, so a header is found by the end of its path. It brings its source file. */
export function imports({ path, mentions }: Source, files: ProjectFiles): Import[] {
  const headers = targetsOf(mentions, 'import').flatMap((target) => {
    const fitting = files.named(posix.basename(target)).filter((file) => `/${file}`.endsWith(`/${target}`));
    return files.first([posix.join(posix.dirname(path), target)]) ?? likeliest(fitting, path, []) ?? [];
  });
  const sources = [path, ...headers].flatMap((header) => {
    const { name, ext } = posix.parse(header);
    const namesakes = HEADERS.includes(ext.slice(1)) ? SOURCES.flatMap((end) => files.named(`${name}.${end}`)) : [];
    return likeliest(namesakes, header, [posix.dirname(header)]) ?? [];
  });
  return [...headers, ...sources].map((found) => ({ path: found, names: [] }));
}
