import { randomBytes } from 'node:crypto';
import { TOOLS } from '../ecosystems/tools';

/** `env`, changed so that no test result is replayed, and each can be read. */
export function withToolVariables(env: Record<string, string>): Record<string, string> {
  const unique = randomBytes(6).toString('hex');
  return TOOLS.reduce((changed, tool) => ({ ...changed, ...tool.variables?.(changed, unique) }), env);
}
