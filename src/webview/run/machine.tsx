import type { VNode } from 'preact';
import type { MachineStatus } from '../../events/events';
import { plural } from '../../events/wording';
import { Button, Icon } from '../controls';
import { useNow } from '../use-now';

const STATE_LABELS: Record<MachineStatus['state'], string> = {
  creating: 'Creating',
  booting: 'Booting',
  syncing: 'Copying files',
  'setting-up': 'Setting up',
  ready: 'Ready',
  kept: 'Still running',
  destroyed: 'Destroyed',
};
const BOOT_STEPS: MachineStatus['state'][] = ['creating', 'booting', 'syncing', 'setting-up'];

/** Those that are gone share one line, to leave the room to the timeline. */
export function Machines({ machines, live }: { machines: readonly MachineStatus[]; live: boolean }): VNode {
  const gone = machines.filter(({ state }) => state === 'destroyed');
  return (
    <>
      {machines.map(
        (machine) => !gone.includes(machine) && <Machine key={machine.name} machine={machine} live={live} />,
      )}
      {gone.length > 0 && (
        <p class="marked muted" title={gone.map(({ name }) => name).join(', ')}>
          <Icon icon="vm-outline" />
          {plural(gone.length, 'VM')} destroyed
        </p>
      )}
    </>
  );
}

function Machine({ machine, live }: { machine: MachineStatus; live: boolean }): VNode {
  const { name, state, expiresAt, ours } = machine;
  const now = useNow();
  const minutesLeft = expiresAt === undefined ? undefined : Math.ceil((expiresAt - now) / 60_000);
  const exists = minutesLeft === undefined || minutesLeft > 0;
  const step = BOOT_STEPS.indexOf(state) + 1;
  return (
    <div class="machine marked" role="group" aria-label={`VM ${name}`}>
      <Icon icon={exists ? 'vm-running' : 'vm-outline'} tone="muted" />
      <div>
        <div class="headline">
          <samp class="clipped" title={name}>
            {name}
          </samp>
          {exists && ours && (
            <div class="inline">
              {state !== 'creating' && (
                <Button look="link" does={{ type: 'extend-machine', name }}>
                  Extend
                </Button>
              )}
              <Button look="link" does={{ type: 'destroy-machine', name }}>
                Destroy
              </Button>
            </div>
          )}
        </div>
        <small>
          {exists ? STATE_LABELS[state] : 'Expired'}
          {exists && minutesLeft !== undefined && ` · ${minutesLeft} min left`}
        </small>
        {live && step > 0 && <progress class="accent" aria-label="Boot" value={step} max={BOOT_STEPS.length + 1} />}
      </div>
    </div>
  );
}
