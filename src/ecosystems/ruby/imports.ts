import { posix } from 'node:path';
import type { Node } from '@vscode/tree-sitter-wasm';
import type { Import, Mention, ProjectFiles, Source } from '../language';
import { childrenOf, fieldOf, imported, likeliest, nodesOf, targetsOf } from '../shared/mentions';
import { foldersAbove } from '../shared/paths';

const LOADS = /^(?:require|require_relative|load|autoload)$/;
const LOAD_PATH = ['lib', 'spec', 'test', '.'];
const CONSTANT = /\b[A-Z]\w*(?:::[A-Z]\w*)*/g;

export function mentions(root: Node): Mention[] {
  return nodesOf(root, 'call').flatMap((call) => {
    const method = fieldOf(call, 'method');
    const path = LOADS.test(method) ? childrenOf(call.childForFieldName('arguments')).at(-1) : undefined;
    if (path?.type !== 'string') return [];
    return imported((method === 'require_relative' ? './' : '') + path.text.slice(1, -1));
  });
}

/** What a file requires, and the files that an autoloader would find for the constants that it names. */
export function imports({ path, code, mentions }: Source, files: ProjectFiles): Import[] {
  const roots = foldersAbove(path).flatMap((folder) => LOAD_PATH.map((inner) => posix.join(folder, inner)));
  const required = targetsOf(mentions, 'import').flatMap((target) => {
    const folders = target.startsWith('.') ? [posix.dirname(path)] : roots;
    const found = files.first(folders.map((folder) => posix.join(folder, target.replace(/(?:\.rb)?$/, '.rb'))));
    return found ? { path: found, names: [], isSetUp: /(?:spec|test|rails)_helper\.rb$/.test(found) } : [];
  });
  const own = posix.dirname(path);
  const named = [...new Set(code.match(CONSTANT))].flatMap((constant) => {
    const parts = constant.split('::');
    return parts.flatMap((name, index) => {
      const file = `${name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, '_').toLowerCase()}.rb`;
      const found = likeliest(files.named(file), path, index ? [parts.slice(0, index).join('/')] : [own]);
      return found ? { path: found, names: [name] } : [];
    });
  });
  return [...required, ...named];
}
