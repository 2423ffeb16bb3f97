import { posix } from 'node:path';
import type { Node } from '@vscode/tree-sitter-wasm';
import type { Import, Mention, ProjectFiles, Source } from '../language';
import { childrenOf, classesIn, fieldOf, imported, likeliest, namesIn, nodesOf, targetsOf } from '../shared/mentions';
import { foldersAbove } from '../shared/paths';

const INCLUDES = ['require_expression', 'require_once_expression', 'include_expression', 'include_once_expression'];

export function mentions(root: Node): Mention[] {
  return nodesOf(root, 'namespace_definition', 'namespace_use_declaration', ...INCLUDES).flatMap((node): Mention[] => {
    if (node.type === 'namespace_definition') return [{ role: 'package', target: fieldOf(node, 'name'), names: [] }];
    if (INCLUDES.includes(node.type)) {
      return nodesOf(node, 'string_content').map(({ text }) => imported(`./${text}`));
    }
    const prefix = childrenOf(node).find(({ type }) => type === 'namespace_name')?.text ?? '';
    return nodesOf(node, 'namespace_use_clause').map((clause) =>
      imported(`${prefix}\\${clause.firstNamedChild?.text}`, namesIn(fieldOf(clause, 'alias'))),
    );
  });
}

/** The files that it includes, and those that PSR-4 would name for its classes: each is called after its class. */
export function imports({ path, code, mentions }: Source, files: ProjectFiles): Import[] {
  const included = targetsOf(mentions, 'import').flatMap((target) => {
    const found = target.startsWith('./') && files.first(foldersAbove(path).map((it) => posix.join(it, target)));
    return found ? { path: found, names: [] } : [];
  });
  const classes = classesIn(code).flatMap((name) => {
    const use = mentions.find(({ role, target }) => role === 'import' && target.endsWith(`\\${name}`));
    const namespaces = use ? [use.target.slice(0, -name.length - 1)] : targetsOf(mentions, 'package');
    const found = likeliest(files.named(`${name}.php`), path, namespaces);
    return found ? { path: found, names: [name, ...(use?.names ?? [])] } : [];
  });
  return [...included, ...classes];
}
