import type { Backend, BackendOptions } from './backend';
import { sweepMachines } from './gibil/machines';
import { openLocal } from './local/local';

/** Cheap: a machine comes up only in the first `sync`. Several backends may be open at once. */
export async function openBackend(options: BackendOptions): Promise<Backend> {
  const backend = await openChosen(options);
  // Whichever backend is chosen now, a VM that a crash left behind is still being billed.
  const swept = sweepMachines(options.env, options.emit);
  return {
    ...backend,
    async dispose() {
      await Promise.all([backend.dispose(), swept]);
    },
  };
}

async function openChosen(options: BackendOptions): Promise<Backend> {
  switch (options.settings.backend) {
    case 'local':
      return openLocal(options.workspace, options.env, options.installFolder);
    case 'sandbox':
      return (await import('./sandbox/sandbox')).openSandbox(options);
    case 'gibil':
      return (await import('./gibil/gibil')).openGibil(options);
  }
}
