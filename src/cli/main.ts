import { setFlagsFromString } from 'node:v8';
import { CommanderError } from 'commander';
import { messageOf } from '../events/errors';
import { EMPTY_RUN } from '../events/run-state';
import { withProxies } from '../model/proxy';
import { resultOf } from '../publish/result';
import { printJson, stderr } from './output';
import { createProgram } from './program';

const ERROR_EXIT_CODE = 2;

// A reader that goes away, such as `head` or a closed terminal, must not cut a run's clean-up short.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);

// Optimising a parser's WebAssembly takes more time and memory than it saves in a run.
setFlagsFromString('--liftoff-only');

globalThis.fetch = withProxies(fetch, process.env);

createProgram((code) => (process.exitCode = code))
  .parseAsync()
  .catch((error: unknown) => {
    const isUsage = error instanceof CommanderError;
    if (isUsage && error.exitCode === 0) return;
    process.exitCode = ERROR_EXIT_CODE;
    const reason = isUsage ? `${error.message.replace(/^error: /, '')} (see --help)` : messageOf(error);
    if (!isUsage) stderr.line(reason, 'red');
    if (process.argv.includes('--json')) printJson({ ...resultOf(EMPTY_RUN), outcome: 'error', reason });
  });
