import { basename } from 'node:path';
import { SCRATCH_VARIABLE } from '../../ecosystems/shared/scratch';
import { messageOf, UserError } from '../../events/errors';
import { sha256 } from '../../workspace/hash';
import type { Workspace } from '../../workspace/workspace';
import type { Backend, BackendOptions, Command, CommandIo, CommandResult } from '../backend';
import { withAddedOptions, UNATTENDED, withoutCredentials } from '../environment';
import { usesScratch } from '../scratch';
import { withToolVariables } from '../tool-variables';
import { runJob } from './job';
import { GibilTools } from './mcp';
import { LostMachineError, newTag } from './remote';
import { Session, type SessionContext } from './session';

const PROJECT_FOLDER = '/root/project';
/** Folders in use on a VM of the user's, which several candidates may share. */
const borrowedFolders = new Set<string>();

/** Commands run on a VM, in a mirror of the workspace. */
export function openGibil(options: BackendOptions): Backend {
  const root = options.settings.gibil.server ? borrowFolder(options.workspace.root) : PROJECT_FOLDER;
  const vm = new RecoveringVm(options, root);
  return {
    name: 'gibil',
    shell: 'sh',
    ownCopy: true,
    root,
    scratch: scratchOf(root),
    takeScratch: (name) => vm.inspect((session) => session.vm.tree.take(`${scratchOf(root)}/${name}`)),
    sync: (workspace, signal) => vm.sync(workspace, signal),
    run: (command, io) => vm.run(command, io),
    async read(path) {
      const inside = await options.workspace.resolve(path);
      return vm.inspect((session) => session.vm.tree.read(inside));
    },
    hash: (paths) => vm.inspect((session) => session.vm.tree.hash(paths)),
    watch: () => vm.watch(),
    async dispose() {
      await vm.dispose();
      borrowedFolders.delete(root);
    },
  };
}

const scratchOf = (root: string): string => `${root}.scratch`;

/** The user's own project folder on their VM is theirs. */
function borrowFolder(localRoot: string): string {
  const name = `${basename(localRoot).replace(/[^\w-]/g, '_')}-${sha256(Buffer.from(localRoot)).slice(0, 8)}`;
  for (let number = 1; ; number++) {
    const folder = `/root/fix-until-green/${name}-${number}`;
    if (borrowedFolders.has(folder)) continue;
    borrowedFolders.add(folder);
    return folder;
  }
}

/** A VM that is replaced, once, if it is lost. */
class RecoveringVm {
  private readonly context: SessionContext;
  private readonly variables: Record<string, string>;
  private readonly disposal = new AbortController();
  private readonly working = new Set<Promise<unknown>>();
  private readonly first: Session;
  private current: Session;
  private replacement?: Promise<void>;
  private synced: { workspace: Workspace; signal: AbortSignal };
  /** What ran last since the files were synced, and where. */
  private last?: { command: Command; session: Session; repeated?: Promise<unknown> };

  constructor(options: BackendOptions, root: string) {
    let agreed: Promise<boolean> | undefined;
    const requireConsent = async (): Promise<void> => {
      agreed ??= options.consent?.();
      if ((await agreed) === false) throw new UserError('No VM was created. Agree to one, or choose another backend.');
    };
    this.context = { ...options, root, requireConsent, tools: new GibilTools(options.env) };
    this.variables = { ...UNATTENDED, ...forwardedVariables(options) };
    this.first = this.current = new Session(this.context);
    this.synced = { workspace: options.workspace, signal: this.disposal.signal };
  }

  sync(workspace: Workspace, stop: AbortSignal): Promise<void> {
    const signal = AbortSignal.any([stop, this.disposal.signal]);
    this.synced = { workspace, signal };
    this.last = undefined;
    return this.recovering((session) => session.sync(workspace, signal));
  }

  async run(command: Command, io: CommandIo): Promise<CommandResult> {
    // The setup runs inside `sync`, which does the recovering.
    if (this.current.runningSetup === command.line) return this.runOn(this.current, command, io);
    let attempts = 0;
    try {
      return await this.recovering(async (session) => {
        if (attempts++) io.onRestart?.();
        const result = await this.runOn(session, command, io);
        this.last = { command, session };
        return result;
      });
    } catch (error) {
      if (io.signal.aborted) return { status: 'cancelled', exitCode: null };
      throw error;
    }
  }

  /** Looks at what the last command left. On a new VM that command must first run again. */
  inspect<T>(look: (session: Session) => Promise<T>): Promise<T> {
    return this.recovering(async (session) => {
      const { last } = this;
      if (last && last.session !== session) {
        last.repeated ??= this.runOn(session, last.command, { signal: this.synced.signal, onOutput: () => undefined });
        await last.repeated;
      }
      return look(session);
    });
  }

  async watch(): Promise<() => Promise<string[]>> {
    const name = newTag();
    const began = await this.inspect((session) => session.vm.tree.snapshot(name).then(() => session));
    return () =>
      this.inspect(async (session) => {
        const changed = await session.vm.tree.changedSince(session === began ? name : 'replaced');
        session.vm.mirror.spoil(changed);
        return changed;
      });
  }

  async dispose(): Promise<void> {
    this.disposal.abort();
    // A `create` under way must end first, or its VM would appear after the attempt to destroy it.
    await Promise.allSettled(this.working);
    await Promise.all([this.current.lease.release({ mayKeep: !this.context.isSpare }), this.context.tools.close()]);
  }

  private runOn(session: Session, command: Command, io: CommandIo): Promise<CommandResult> {
    const { root, workspace } = this.context;
    const onVm = (text: string): string => text.replaceAll(`${workspace.root}/`, `${root}/`);
    const own = Object.entries(command.env).map(([name, value]) => [
      name,
      value === workspace.root ? root : onVm(value),
    ]);
    const env = withToolVariables(
      withAddedOptions({ ...this.variables, ...(Object.fromEntries(own) as Record<string, string>) }, command),
    );
    if (usesScratch(command, scratchOf(root))) env[SCRATCH_VARIABLE] = scratchOf(root);
    const signal = AbortSignal.any([io.signal, this.disposal.signal]);
    return runJob(session.vm.remote, root, { ...command, line: onVm(command.line), env }, { ...io, signal });
  }

  private recovering<T>(work: (session: Session) => Promise<T>): Promise<T> {
    const attempt = async (): Promise<T> => {
      this.disposal.signal.throwIfAborted();
      if (!this.replacement) {
        try {
          return await work(this.first);
        } catch (error) {
          if (!(error instanceof LostMachineError)) throw error;
          this.replacement ??= this.replace(error);
        }
      }
      await this.replacement;
      return work(this.current);
    };
    const working = attempt().catch((error: unknown) => {
      if (!(error instanceof LostMachineError)) throw error;
      throw new UserError(`${error.message} It was the second in this run. Check \`gibil list\`, then start again.`);
    });
    this.working.add(working);
    return working.finally(() => this.working.delete(working));
  }

  private async replace(loss: LostMachineError): Promise<void> {
    const { emit, settings } = this.context;
    const { workspace, signal } = this.synced;
    signal.throwIfAborted();
    if (this.first.lease.wasGivenUp) throw new UserError('The VM was destroyed while in use. Start the run again.');
    if (settings.gibil.server) throw new UserError(`${messageOf(loss)} Check \`gibil list\`, then start again.`);
    emit({ type: 'notice', level: 'warning', text: `${messageOf(loss)} Creating another.` });
    await Promise.all([this.first.lease.release({ mayKeep: false }), this.context.tools.close()]);
    this.current = new Session(this.context);
    await this.current.sync(workspace, signal);
    await this.current.vm.tree.snapshot('replaced');
  }
}

function forwardedVariables({ settings, env, emit }: BackendOptions): Record<string, string> {
  const harmless = withoutCredentials(env);
  const forwarded: Record<string, string> = {};
  for (const name of settings.gibil.forwardEnv) {
    const value = harmless[name];
    const why = env[name] === undefined ? 'it is not set' : 'it holds the key of a model, a forge or a VM provider';
    if (value === undefined) emit({ type: 'notice', level: 'warning', text: `${name} is not sent to the VM: ${why}.` });
    else forwarded[name] = value;
  }
  return forwarded;
}
