import { posix } from 'node:path';
import { skeletonOf } from '../code/language';
import { foldersAbove } from '../paths';
import { type Import, type Tree, namesIn } from './import';

export async function rustImports(path: string, text: string, tree: Tree): Promise<Import[]> {
  const code = skeletonOf(text, 'rust');
  const ownsFolder = /(^|\/)(mod|lib|main|tests\/[^/]+)\.rs$/.test(path);
  const ownFolder = ownsFolder ? posix.dirname(path) : path.replace(/\.rs$/, '');
  const crate = foldersAbove(path).find((folder) => tree.listing.has(posix.join(folder, 'Cargo.toml'))) ?? '.';
  const roots = new Map([
    ['crate', posix.join(crate, 'src')],
    ['self', ownFolder],
    ['super', posix.dirname(ownFolder)],
  ]);
  for (const manifest of await tree.manifests('Cargo.toml')) {
    for (const [, name = ''] of manifest.text.matchAll(/^\[(?:package|lib)\][^[]*?^name\s*=\s*"([^"]+)"/gm)) {
      roots.set(name.replaceAll('-', '_'), posix.join(posix.dirname(manifest.path), 'src'));
    }
  }
  const fileOf = (folder: string): string | undefined =>
    tree.first([`${folder}.rs`, ...['mod.rs', 'lib.rs', 'main.rs'].map((name) => posix.join(folder, name))]);

  const paths = [
    ...Array.from(code.matchAll(/\bmod\s+(\w+)\s*;/g), (match) => `self::${match[1]}`),
    ...Array.from(code.matchAll(/\buse\s+([^;]+);/g), (match) => expand(match[1] ?? '')).flat(),
    ...(code.match(/\b\w+(?:::\w+)+/g) ?? []),
  ];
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

/** `a::{b, c::{d, e}}` as `a::b`, `a::c::d` and `a::c::e`. */
function expand(useTree: string): string[] {
  const paths: string[] = [];
  const prefixes = [''];
  for (const [, item = '', mark] of useTree.matchAll(/([^{},]*)([{},]|$)/g)) {
    const full = `${prefixes.at(-1) ?? ''}${item.trim()}`;
    if (mark === '{') prefixes.push(full);
    else if (item.trim()) paths.push(full.replace(/::self$/, ''));
    if (mark === '}') prefixes.pop();
  }
  return paths;
}
