import { randomBytes } from 'node:crypto';

/**
 * `env`, changed so that no test result is replayed. Go keys each cached result on GODEBUG, and ignores settings there
 * that it does not know. `-count=1` in GOFLAGS would hide the flags of `go env -w`, and break `go build $(GOFLAGS)`.
 */
export function uncached(env: Record<string, string>): Record<string, string> {
  const unique = `fixuntilgreen=${randomBytes(6).toString('hex')}`;
  return { ...env, GODEBUG: env.GODEBUG ? `${env.GODEBUG},${unique}` : unique };
}
