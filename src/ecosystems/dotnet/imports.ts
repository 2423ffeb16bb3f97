import type { Node } from '@vscode/tree-sitter-wasm';
import type { Import, Mention, ProjectFiles, Source } from '../language';
import { childrenOf, classesIn, fieldOf, imported, likeliest, nodesOf } from '../shared/mentions';

export function mentions(root: Node): Mention[] {
  return nodesOf(root, 'using_directive', 'namespace_declaration', 'file_scoped_namespace_declaration').map((node) =>
    node.type === 'using_directive'
      ? imported(childrenOf(node).at(-1)?.text ?? '')
      : { role: 'package', target: fieldOf(node, 'name'), names: [] },
  );
}

/** By the custom that a file is called after its class, and a class after its interface. */
export function imports({ path, code, mentions }: Source, files: ProjectFiles): Import[] {
  const namespaces = mentions.map(({ target }) => target);
  return classesIn(code).flatMap((name) =>
    [name, ...(/^I[A-Z]/.test(name) ? [name.slice(1)] : [])].flatMap((stem) => {
      const found = likeliest(files.named(`${stem}.cs`), path, namespaces);
      return found ? { path: found, names: [name] } : [];
    }),
  );
}
