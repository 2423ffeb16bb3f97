import type { Call } from '../../../ecosystems/call';
import type { Files } from '../../../ecosystems/files';
import type { Folder } from '../../../ecosystems/folder';
import { callsOf } from '../../commands/calls';
import type { Step } from './step';

/** A folder's files are those of one moment, and many jobs have the same statement. */
const followed = new WeakMap<Files, Map<string, Promise<Call[]>>>();

/** The programs that a statement starts. The root stands in for a folder that only CI makes. */
export function callsOfStep({ line, cwd }: Pick<Step, 'line' | 'cwd'>, root: Folder): Promise<readonly Call[]> {
  const known = followed.get(root.workspace) ?? new Map<string, Promise<Call[]>>();
  const key = `${cwd}\0${line}`;
  const calls = known.get(key) ?? root.find(cwd).then((isThere) => callsOf(line, isThere ? root.at(cwd) : root));
  followed.set(root.workspace, known.set(key, calls));
  return calls;
}
