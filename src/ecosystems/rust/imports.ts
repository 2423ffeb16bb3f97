import { posix } from 'node:path';
import type { Node } from '@vscode/tree-sitter-wasm';
import type { Import, Mention, ProjectFiles, Source } from '../language';
import { childrenOf, fieldOf, imported, namesIn, nodesOf, targetsOf } from '../shared/mentions';
import { foldersAbove } from '../shared/paths';
import { namesOf } from './manifest';

export function mentions(root: Node): Mention[] {
  const paths = nodesOf(root, 'use_declaration', 'mod_item').flatMap((node) => {
    if (node.type === 'use_declaration') return expand(node.childForFieldName('argument'), '');
    return node.childForFieldName('body') ? [] : `self::${fieldOf(node, 'name')}`;
  });
  return paths.map((path) => imported(path));
}

/** `a::{b, c::{d, e}}` as `a::b`, `a::c::d` and `a::c::e`. */
function expand(node: Node | null, prefix: string): string[] {
  if (node?.type === 'use_list') return childrenOf(node).flatMap((item) => expand(item, prefix));
  if (node?.type === 'scoped_use_list')
    return expand(node.childForFieldName('list'), `${prefix}${fieldOf(node, 'path')}::`);
  return node ? [(prefix + node.text).replace(/::self$/, '')] : [];
}

export async function imports({ path, code, mentions }: Source, files: ProjectFiles): Promise<Import[]> {
  const ownsFolder = /(^|\/)(mod|lib|main|tests\/[^/]+)\.rs$/.test(path);
  const ownFolder = ownsFolder ? posix.dirname(path) : path.replace(/\.rs$/, '');
  const crate = foldersAbove(path).find((folder) => files.has(posix.join(folder, 'Cargo.toml'))) ?? '.';
  const roots = new Map([
    ['crate', posix.join(crate, 'src')],
    ['self', ownFolder],
    ['super', posix.dirname(ownFolder)],
  ]);
  for (const manifest of await files.manifests('Cargo.toml')) {
    for (const name of namesOf(manifest.text, 'package', 'lib')) {
      roots.set(name, posix.join(posix.dirname(manifest.path), 'src'));
    }
  }
  const fileOf = (folder: string): string | undefined =>
    files.first([`${folder}.rs`, ...['mod.rs', 'lib.rs', 'main.rs'].map((name) => posix.join(folder, name))]);

  // The paths in a macro's arguments, where tests have most of theirs, are no nodes of the tree.
  const paths = [...targetsOf(mentions, 'import'), ...(code.match(/\b\w+(?:::\w+)+/g) ?? [])];
  return [...new Set(paths)].flatMap((used) => {
    const [first = '', ...rest] = used.split('::').map((segment) => segment.trim().split(/\s/)[0] ?? '');
    const root = roots.get(first);
    const steps = (root ? rest : [first, ...rest]).map((segment) => (segment === 'super' ? '..' : segment));
    for (let depth = steps.length; depth >= (root ? 0 : 1); depth--) {
      const file = fileOf(posix.join(root ?? ownFolder, ...steps.slice(0, depth)));
      if (file) return { path: file, names: used.endsWith('*') ? [] : namesIn(used.split('::').at(-1) ?? '') };
    }
    return [];
  });
}
