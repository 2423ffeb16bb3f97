import type { Backend } from '../backends/backend';
import { type Emit, scoped } from '../events/events';
import type { FileChange } from '../patch/change';
import { Overlay } from '../workspace/overlay';
import type { Workspace } from '../workspace/workspace';
import { Commands } from './commands';
import { Ledger } from './ledger';
import type { Session } from './session';

/** One line of work: a set of files, and the machine that checks them. */
export class Attempt {
  readonly ledger: Ledger;
  readonly commands: Commands;
  /** Names the phase in this attempt's events. */
  phase?: string;
  readonly emit: Emit = (event) => scoped(this.session.store.emit, { attempt: this.number, phase: this.phase })(event);

  /** With a `number`, its files are an overlay that the user does not see. */
  constructor(
    readonly session: Session,
    readonly workspace: Workspace,
    readonly backend: Backend,
    private readonly number?: number,
  ) {
    this.ledger = new Ledger(workspace, this.tentative ? undefined : session.store);
    this.commands = new Commands(session, backend, this.emit);
  }

  get tentative(): boolean {
    return this.number !== undefined;
  }

  /** Whether checks here may be running code that the model wrote. */
  get patched(): boolean {
    return this.tentative || this.ledger.mark.steps > 0;
  }

  /** False for a dry run on this machine, where commands cannot see patches that are not written. */
  get canRun(): boolean {
    return !this.tentative || this.backend.ownCopy;
  }

  /** A tentative attempt that starts from these files. */
  branch(number: number, backend = this.backend): Attempt {
    const branch = new Attempt(this.session, new Overlay(this.workspace), backend, number);
    branch.phase = this.phase;
    return branch;
  }

  sync(workspace = this.workspace): Promise<void> {
    return this.backend.sync(workspace, this.session.signal);
  }

  /** Lets commands see `changes` for the length of `work`, and no longer. */
  async trying<T>(changes: FileChange[], work: (workspace: Workspace) => Promise<T>): Promise<T> {
    const on = async (workspace: Workspace): Promise<T> => {
      await this.sync(workspace);
      return work(workspace);
    };
    if (!this.backend.ownCopy && changes.length)
      return this.session.store.temporarily(changes, () => on(this.workspace));
    const overlay = this.backend.ownCopy ? new Overlay(this.workspace) : this.workspace;
    if (changes.length) await overlay.write(changes);
    return on(overlay);
  }
}
