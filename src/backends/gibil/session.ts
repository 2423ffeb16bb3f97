import { setTimeout as sleep } from 'node:timers/promises';
import { isManifest } from '../../ecosystems/path-patterns';
import { UserError } from '../../events/errors';
import { matcher } from '../../workspace/globs';
import { sha256 } from '../../workspace/hash';
import { isSecretPath } from '../../workspace/secrets';
import type { Workspace } from '../../workspace/workspace';
import type { BackendOptions } from '../backend';
import { isListed, listMachines } from './cli';
import { pathSetting } from './job';
import { Lease } from './lease';
import { scanTree, type LocalFile } from './local-tree';
import { MINUTE_MS } from './machines';
import type { GibilTools } from './mcp';
import { Mirror } from './mirror';
import { LostMachineError, Remote, sh } from './remote';
import { RemoteTree } from './remote-tree';
import { installSteps, lineOf, programsOf } from './setup';

const BOOT_MINUTES = 10;

/** What one VM's life shares with the next, should it be lost. */
export interface SessionContext extends BackendOptions {
  /** The project's folder on the VM. */
  root: string;
  tools: GibilTools;
  /** Throws unless the user agrees to a paid VM. */
  requireConsent(): Promise<void>;
}

/** One VM, from its creation to files and dependencies in place. */
export class Session {
  readonly lease: Lease;
  /** The setup command, while it runs. */
  runningSetup?: string;
  private parts?: { remote: Remote; tree: RemoteTree; mirror: Mirror };
  private setUpFor?: string;
  private isReady = false;

  constructor(private readonly context: SessionContext) {
    this.lease = new Lease(context);
  }

  get vm(): { remote: Remote; tree: RemoteTree; mirror: Mirror } {
    if (!this.parts) throw new UserError('The VM is not up. Start the run again.');
    return this.parts;
  }

  async sync(workspace: Workspace, signal: AbortSignal): Promise<void> {
    const { project, settings } = this.context;
    const isExcluded = matcher([...project.exclude, ...settings.exclude]);
    const files = await scanTree(workspace, (path) => isSecretPath(path) || isExcluded(path));
    if (!this.parts) await this.boot(signal);
    await this.vm.mirror.update(workspace, files, signal);
    await this.setUp(workspace, files, signal);
    if (this.isReady) return;
    const lines = project.checks.filter((check) => !check.env.PATH).map((check) => check.command);
    await this.requirePrograms(lines.flatMap(programsOf));
    this.isReady = true;
    this.lease.report('ready');
  }

  private async boot(signal: AbortSignal): Promise<void> {
    const { env, root, tools } = this.context;
    // All that can be found wrong for free comes before anything is billed.
    const existing = await listMachines(env);
    await tools.checkVersion();
    const consent = async (): Promise<void> => {
      signal.throwIfAborted();
      await this.context.requireConsent();
      signal.throwIfAborted();
    };
    const onStop = (): void => this.lease.explainWait();
    signal.addEventListener('abort', onStop);
    const name = await this.lease.acquire(existing, consent).finally(() => signal.removeEventListener('abort', onStop));
    signal.throwIfAborted();
    this.lease.report('booting');
    const remote = new Remote(name, `/root/.fix-until-green/${sha256(Buffer.from(root)).slice(0, 12)}`, tools, env);
    await this.waitUntilBooted(remote, signal);
    const tree = new RemoteTree(remote, root);
    this.parts = { remote, tree, mirror: new Mirror(tree) };
    this.lease.report('syncing');
  }

  /** `create` returns when SSH answers, which is before the runtime is installed. */
  private async waitUntilBooted(remote: Remote, signal: AbortSignal): Promise<void> {
    const { env, emit, settings } = this.context;
    const script = `
      init=$(cloud-init status 2>/dev/null)
      [ ! -e /root/.gibil-tasks-failed ] || echo tasks-failed
      case $init in *done*) echo ready;; *error*) echo broken;; *running*) echo busy;; esac
      [ ! -e /root/.gibil-ready ] || echo ready`;
    const deadline = Date.now() + BOOT_MINUTES * MINUTE_MS;
    for (let pause = 200; ; pause = Math.min(pause * 1.5, 3000)) {
      signal.throwIfAborted();
      const seen = await remote.script(script).then(String, async (error: unknown) => {
        if (error instanceof LostMachineError && (await isListed(remote.name, env))) return '';
        throw error;
      });
      const tasksFailed = seen.includes('tasks-failed');
      const tasksRunning = settings.gibil.useProjectFile && seen.includes('busy') && !tasksFailed;
      if (seen.includes('ready') && (!tasksRunning || Date.now() > deadline)) {
        if (tasksFailed)
          emit({ type: 'notice', level: 'warning', text: `A task in .gibil.yml failed on ${remote.name}.` });
        return;
      }
      if (seen.includes('broken') || Date.now() > deadline) {
        throw new UserError(
          `The VM ${remote.name} did not finish booting. Try \`gibil create\` in a terminal to see why.`,
        );
      }
      await sleep(pause, undefined, { signal });
    }
  }

  /** Runs the setup unless the VM has had it for these very manifests. */
  private async setUp(workspace: Workspace, files: Map<string, LocalFile>, signal: AbortSignal): Promise<void> {
    const { project } = this.context;
    const { mirror, tree } = this.vm;
    const manifests = [...files.keys()].filter(isManifest).map((path) => [path, mirror.signatureOf(path)]);
    const wanted = sha256(Buffer.from(JSON.stringify([project.setup, manifests])));
    this.setUpFor ??= await tree.note('setup');
    if (this.setUpFor === wanted) return;
    const steps = project.setup === undefined ? await installSteps(project, workspace) : [];
    const line = project.setup ?? lineOf(steps);
    if (line) {
      await this.requirePrograms(steps.flatMap((step) => programsOf(step.line)));
      this.setUpFor = await tree.note('setup', '');
      await this.runSetup(line, signal);
    }
    this.setUpFor = await tree.note('setup', wanted);
  }

  private async runSetup(line: string, signal: AbortSignal): Promise<void> {
    this.isReady = false;
    this.lease.report('setting-up');
    this.runningSetup = line;
    const result = await this.context.runSetup(line, signal).finally(() => (this.runningSetup = undefined));
    signal.throwIfAborted();
    if (result.status === 'passed') return;
    const lastLines = result.excerpt.trim().split('\n').slice(-5).join('\n').slice(-600);
    throw new UserError(
      `The VM's setup, \`${line}\`, ended as ${result.status}. Correct "setup" in .fix-until-green.json.\n${lastLines}`,
    );
  }

  private async requirePrograms(programs: readonly string[]): Promise<void> {
    if (!programs.length) return;
    const probes = [...new Set(programs)].map((name) => `command -v ${sh(name)} >/dev/null || echo ${sh(name)}`);
    const reply = await this.vm.remote.script([pathSetting(this.context.root), ...probes].join('\n'));
    const missing = reply.toString().split('\n').filter(Boolean);
    if (!missing.length) return;
    throw new UserError(
      `The VM has no ${missing.join(' and no ')}. Install what is missing with "setup" in .fix-until-green.json, ` +
        'or name the runtime in .gibil.yml and turn on the setting that uses that file.',
    );
  }
}
