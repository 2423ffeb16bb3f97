import type { Node } from '@vscode/tree-sitter-wasm';
import type { Import, Mention, ProjectFiles, Source } from '../language';
import { childrenOf, classesIn, imported, nodesOf, targetsOf } from '../shared/mentions';
import { sharedDepth } from '../shared/paths';

const EXTENSIONS = ['java', 'kt'];

export function mentions(root: Node): Mention[] {
  return nodesOf(root, 'package_declaration', 'import_declaration').map((node) => {
    const parts = childrenOf(node).filter(({ type }) => /identifier|asterisk/.test(type));
    const target = parts.map(({ text }) => text).join('.');
    return node.type === 'import_declaration' ? imported(target) : { role: 'package', target, names: [] };
  });
}

/** For the languages that have no grammar here. */
const mentionsByLine = (code: string): Mention[] =>
  Array.from(code.matchAll(/^(package|import) ([\w.*]+)/gm), ([, role, target = '']) =>
    role === 'import' ? imported(target) : { role: 'package', target, names: [] },
  );

/** Each class that a file names is looked for in its imports, then its own package, then packages imported whole. */
export function imports({ path, code, mentions }: Source, files: ProjectFiles): Import[] {
  const all = mentions.length ? mentions : mentionsByLine(code);
  const packages = [targetsOf(all, 'package')[0] ?? ''];
  const classes = new Map<string, { inPackage: string; members: string[] }>();
  for (const target of targetsOf(all, 'import')) {
    const [, inPackage = '', name = '', member] = /^([a-z][\w.]*?)\.([A-Z]\w*|\*)(?:\.(\w+))?/.exec(target) ?? [];
    if (name === '*') packages.push(inPackage);
    else
      classes.set(name, { inPackage, members: [...(classes.get(name)?.members ?? []), ...(member ? [member] : [])] });
  }
  return classesIn(code).flatMap((name) => {
    const { inPackage, members = [] } = classes.get(name) ?? {};
    const tails = (inPackage ? [inPackage] : packages).map(
      (one) => `${one && `/${one.replaceAll('.', '/')}`}/${name}.`,
    );
    // Kotlin's folders need not follow its packages.
    const [nearest] = EXTENSIONS.flatMap((extension) => files.named(`${name}.${extension}`))
      .map((file) => ({ file, fits: tails.some((tail) => `/${file}`.includes(tail)) }))
      .filter(({ file, fits }) => fits || file.endsWith('.kt'))
      .sort((a, b) => Number(b.fits) - Number(a.fits) || sharedDepth(b.file, path) - sharedDepth(a.file, path));
    return nearest ? { path: nearest.file, names: [name, ...members] } : [];
  });
}
