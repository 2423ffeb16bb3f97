import { resolve } from 'node:path';
import { DEPENDENCIES } from '../ecosystems/dependencies';

/** A line's first word, after any variables. It is read by hand, since in cmd a backslash is no escape. */
const PROGRAM = /^\s*(?:\w+=\S* +)*(?:'([^']+)'|"([^"]+)"|(\S+))/;

/** `env`, with the environment of packages that `line` starts its program from made the active one. */
export function activated(env: NodeJS.ProcessEnv, line: string, folder: string): NodeJS.ProcessEnv {
  const word = PROGRAM.exec(line)?.slice(1).find(Boolean) ?? '';
  if (!/[\\/]/.test(word)) return env;
  return DEPENDENCIES.reduce((changed, kind) => ({ ...changed, ...kind.activate?.(resolve(folder, word), env) }), env);
}
