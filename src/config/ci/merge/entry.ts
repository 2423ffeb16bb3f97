import type { Call } from '../../../ecosystems/call';
import type { Folder } from '../../../ecosystems/folder';
import { callsOf } from '../../commands/calls';
import { leavesOf, withImplied } from '../../commands/same-calls';
import type { Detected } from '../../detect/detected';

/** A check with what it starts, while it is compared with CI. */
export interface Entry {
  check: Detected;
  calls: Call[];
  /** CI has been seen to make it, so a later call of the same tool is another configuration. */
  isSettled?: boolean;
}

export async function entryOf(check: Detected, root: Folder): Promise<Entry> {
  const calls = leavesOf(await callsOf(check.command, root.at(check.cwd), check.env));
  return { check, calls: await Promise.all(calls.map(withImplied)) };
}

export const runningOf = (entries: readonly Entry[]): Entry[] => entries.filter(({ check }) => !check.optional);
