// The entry of dist/sandbox.mjs, which runs one command in the sandbox. It is a process of its own because the runtime
// keeps global state and takes the folder to protect from `process.cwd()`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { constants } from 'node:os';
import { SandboxManager } from '@anthropic-ai/sandbox-runtime';
import { messageOf } from '../../events/errors';
import { quote } from '../../shell/shell';
import type { SandboxRequest } from './request';

const request = JSON.parse(readFileSync(process.argv[2] ?? '', 'utf8')) as SandboxRequest;
/** The runtime's proxy is the only way out, so its settings win over the user's. */
const SET_BY_RUNTIME = /^((https?|all|no|ftp|grpc)_proxy|GIT_SSH_COMMAND|JAVA_TOOL_OPTIONS)$/i;

async function runSandboxed({ config, line, folder, env }: SandboxRequest): Promise<number> {
  await SandboxManager.initialize(config);
  // Without its seccomp filter the runtime would only warn, and go on with less protection.
  const [warning] = SandboxManager.checkDependencies().warnings;
  if (warning) throw new Error(warning);
  // The values travel under other names, since arguments are visible to every user of the machine.
  const variables = Object.entries(env).filter(([name]) => !SET_BY_RUNTIME.test(name));
  const carried = Object.fromEntries(variables.map(([name, value], index) => [`FUG_${index}`, `${name}=${value}`]));
  const names = Object.keys(carried);
  const restore = names.map((name) => `export "$${name}" 2>/dev/null; unset ${name};`).join(' ');
  const inner = `unset ELECTRON_RUN_AS_NODE; ${restore} cd ${quote(folder, 'sh')} && /bin/sh -c ${quote(line, 'sh')} sh; exit $?`;
  const wrapped = await SandboxManager.wrapWithSandbox(inner);
  const child = spawn('/bin/sh', ['-c', wrapped], { stdio: 'inherit', env: { ...process.env, ...carried } });
  const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  return code ?? 128 + constants.signals[signal];
}

// Stop signals the command too. This process stays to clean up after it.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => undefined);

const exitCode = await runSandboxed(request).catch((error: unknown) => {
  writeFileSync(request.problemFile, messageOf(error));
  return 1;
});
SandboxManager.cleanupAfterCommand();
await SandboxManager.reset();
process.exit(exitCode);
