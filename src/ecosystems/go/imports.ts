import { posix } from 'node:path';
import type { Node } from '@vscode/tree-sitter-wasm';
import type { Import, Mention, ProjectFiles, Source } from '../language';
import { childrenOf, fieldOf, imported, namesIn, nodesOf, targetsOf } from '../shared/mentions';

export function mentions(root: Node): Mention[] {
  const imports = nodesOf(root, 'import_spec').map((spec) =>
    imported(fieldOf(spec, 'path').slice(1, -1), namesIn(fieldOf(spec, 'name'))),
  );
  const declared = childrenOf(root).flatMap(declaredBy);
  return [...imports, ...declared.map((target): Mention => ({ role: 'declaration', target, names: [] }))];
}

/** With the type that a method is on, since an interface calls a method without naming it. */
function declaredBy(node: Node): string[] {
  if (/^(?:const|var|type)_declaration$|^var_spec_list$|^ERROR$/.test(node.type))
    return childrenOf(node).flatMap(declaredBy);
  const receiver = node.childForFieldName('receiver');
  const type = receiver ? nodesOf(receiver, 'type_identifier').slice(0, 1) : [];
  return [...node.childrenForFieldName('name'), ...type].flatMap((name) => namesIn(name?.text));
}

/** A Go file sees whole packages, its own too, but depends only on the files that declare a name that it uses. */
export async function imports({ path, text, mentions }: Source, project: ProjectFiles): Promise<Import[]> {
  const modules = (await project.manifests('go.mod'))
    .map((manifest) => ({
      folder: posix.dirname(manifest.path),
      name: /^module\s+"?([^\s"]+)/m.exec(manifest.text)?.[1] ?? '',
    }))
    .sort((a, b) => b.name.length - a.name.length);
  // A package's `init` runs whether or not anything names it.
  const used = new Set([...namesIn(text).filter((name) => name !== '_'), 'init']);
  const filesOf = async (folder: string, qualifiers: string[]): Promise<Import[]> => {
    const files = project.inside(folder).filter((file) => file.endsWith('.go') && !file.endsWith('_test.go'));
    const all = files.map((file) => ({ path: file, names: qualifiers, isNeighbour: folder === posix.dirname(path) }));
    const declared = await project.mentionsIn(files);
    if (!declared) return all;
    const needed = all.filter(
      (file, index) =>
        file.path === path.replace(/_test\.go$/, '.go') ||
        targetsOf(declared[index] ?? [], 'declaration').some((name) => used.has(name)),
    );
    // What is asked of an imported package may be yet to be written, in any of its files.
    return needed.length || !qualifiers.length ? needed : all;
  };

  const found = await filesOf(posix.dirname(path), []);
  for (const { target, names } of mentions.filter(({ role }) => role === 'import')) {
    const module = modules.find(({ name }) => `${target}/`.startsWith(`${name}/`));
    if (!module) continue;
    const folder = posix.join(module.folder, target.slice(module.name.length));
    found.push(...(await filesOf(folder, [names[0] ?? posix.basename(target)])));
  }
  return found;
}
