import { destroyMachine, extendMachine } from '../../backends/gibil/machines';
import type { MachineStatus } from '../../events/events';
import type { Parts } from '../parts';

const EXTENSION_MINUTES = 30;

export async function extend(parts: Parts, name: string): Promise<void> {
  show(parts, await extendMachine(name, EXTENSION_MINUTES, process.env));
}

export async function destroy(parts: Parts, name: string): Promise<void> {
  const { runs } = parts;
  const stateOf = (): string | undefined => runs.state.machines.find((machine) => machine.name === name)?.state;
  // A run that lost its VM would create another.
  if (stateOf()) await runs.stop();
  if (stateOf() !== 'destroyed') await destroyMachine(name, process.env);
  show(parts, { name, state: 'destroyed', ours: true });
}

function show({ panel, keptMachines }: Parts, machine: MachineStatus): void {
  if (panel.showsMachine(machine.name)) panel.append({ type: 'machine-changed', machine, at: Date.now() });
  keptMachines.refresh();
}
