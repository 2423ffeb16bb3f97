import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../../events/errors';
import type { Emit, MachineStatus } from '../../events/events';
import { processStart } from '../../history/process-start';
import { gibil, GibilError, isListed, LONGEST_CALL_MS } from './cli';
import { MachineRecords, type MachineRecord } from './machine-records';

export const MINUTE_MS = 60_000;
const SHORTEST_TTL_MINUTES = 15;
const POLL_MS = 250;
/** Several backends may open, and so sweep, at once. */
const sweeping = new Set<string>();

export const ttlOf = (minutes: number): number => Math.max(SHORTEST_TTL_MINUTES, Math.ceil(minutes));

/** Gives a VM that we created `minutes` more than it has now. */
export async function extendMachine(name: string, minutes: number, env: NodeJS.ProcessEnv): Promise<MachineStatus> {
  const record = ownRecord(name, env);
  const left = Math.max(0, record.expiresAt - Date.now()) / MINUTE_MS;
  const expiresAt = await makeLast(name, left + minutes, env);
  return { name, state: record.owner === 'kept' ? 'kept' : 'ready', expiresAt, ours: true };
}

/** gibil does not say whether `extend` adds or resets. Either way the VM lasts until the time returned. */
export async function makeLast(name: string, minutes: number, env: NodeJS.ProcessEnv): Promise<number> {
  const expiresAt = Date.now() + ttlOf(minutes) * MINUTE_MS;
  await gibil(['extend', name, String(ttlOf(minutes))], env);
  const records = new MachineRecords(env);
  const record = records.find(name);
  if (record) records.save({ ...record, expiresAt });
  return expiresAt;
}

/** Destroys a VM that we created. One that is gone already counts as destroyed. */
export async function destroyMachine(name: string, env: NodeJS.ProcessEnv): Promise<void> {
  const records = new MachineRecords(env);
  const record = ownRecord(name, env);
  // Given up first, so that a run which is using it does not take the loss for an outage and create another.
  const abandoned = records.handOver(record, 'nobody') ?? record;
  await untilCreated(record);
  try {
    await gibil(['destroy', name], env);
  } catch (error) {
    const said = error instanceof GibilError ? error.said : messageOf(error);
    const wasNotFound = said.includes(name) && /not found/i.test(said);
    if (!wasNotFound && (await isListed(name, env))) {
      throw new UserError(
        `The VM ${name} could not be destroyed (${said}) and is billed until it expires. Run \`gibil destroy ${name}\`.`,
      );
    }
  }
  records.remove(abandoned);
}

/** As `destroyMachine`, with a failure reported as a notice. The next start then tries again. */
export function destroyOrWarn(name: string, env: NodeJS.ProcessEnv, emit: Emit): Promise<boolean> {
  return destroyMachine(name, env).then(
    () => true,
    (error: unknown) => {
      emit({ type: 'notice', level: 'warning', text: messageOf(error) });
      return false;
    },
  );
}

/** Destroys the VMs of runs that died. Never rejects. */
export async function sweepMachines(env: NodeJS.ProcessEnv, emit: Emit): Promise<void> {
  const records = new MachineRecords(env);
  const sweep = async (orphan: MachineRecord): Promise<void> => {
    if (sweeping.has(orphan.name)) return;
    sweeping.add(orphan.name);
    if (await destroyOrWarn(orphan.name, env, emit)) {
      emit({
        type: 'notice',
        level: 'info',
        text: `Destroyed the VM ${orphan.name}, which an earlier run left behind.`,
      });
    }
    sweeping.delete(orphan.name);
  };
  await Promise.all(records.orphans().map(sweep));
}

/** Until then gibil may not find the VM, which would pass for its being gone. */
async function untilCreated({ creation }: MachineRecord): Promise<void> {
  if (!creation) return;
  while (Date.now() < creation.startedAt + LONGEST_CALL_MS && (await processStart(creation.pid))) await sleep(POLL_MS);
}

function ownRecord(name: string, env: NodeJS.ProcessEnv): MachineRecord {
  const record = new MachineRecords(env).find(name);
  if (record) return record;
  throw new UserError(`${name} is not a running VM that Fix Until Green created. See \`gibil list\` for your VMs.`);
}
