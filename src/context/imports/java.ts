import { skeletonOf } from '../code/language';
import { sharedDepth } from '../paths';
import type { Import, Tree } from './import';

/** Each class that a file names is looked for in its imports, then its own package, then packages imported whole. */
export function javaImports(path: string, text: string, tree: Tree): Import[] {
  const code = skeletonOf(text, 'java');
  const packages = [/^\s*package\s+([\w.]+)/m.exec(code)?.[1] ?? ''];
  const imported = new Map<string, { inPackage: string; members: string[] }>();
  for (const [, inPackage = '', name = '', member] of code.matchAll(
    /^\s*import\s+(?:static\s+)?([a-z][\w.]*?)\.([A-Z]\w*|\*)(?:\.(\w+))?/gm,
  )) {
    if (name === '*') packages.push(inPackage);
    else
      imported.set(name, { inPackage, members: [...(imported.get(name)?.members ?? []), ...(member ? [member] : [])] });
  }
  return [...new Set(code.match(/\b[A-Z]\w*/g))].flatMap((name) => {
    const { inPackage, members = [] } = imported.get(name) ?? {};
    const tails = (inPackage ? [inPackage] : packages).map(
      (one) => `/${one ? `${one.replaceAll('.', '/')}/` : ''}${name}.java`,
    );
    const [nearest] = tree
      .javaFiles(name)
      .filter((file) => tails.some((tail) => `/${file}`.endsWith(tail)))
      .sort((a, b) => sharedDepth(b, path) - sharedDepth(a, path));
    return nearest ? { path: nearest, names: [name, ...members] } : [];
  });
}
