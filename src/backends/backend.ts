import type { Project } from '../config/project';
import type { Settings } from '../config/settings';
import type { CheckStatus } from '../events/checks';
import type { BackendName, Emit } from '../events/events';
import type { Workspace } from '../workspace/workspace';

/** The size of a command's terminal at its start. Wide, because runners cut their messages to fit. */
export const WINDOW = { cols: 160, rows: 40 } as const;

export interface Command {
  /** A line for `sh`, or for `cmd` on a Windows machine. */
  line: string;
  /** Relative to the workspace. */
  cwd: string;
  /** On top of the backend's own environment, which has `CI` set, no pager and no model key. */
  env: Record<string, string>;
  /** Options to put after whatever these variables hold there. */
  addedOptions?: Record<string, string>;
  timeoutMs: number;
}

/** The keyboard and window of a running command. */
export interface CommandTerminal {
  write(data: string): void;
  resize(columns: number, rows: number): void;
}

export interface CommandIo {
  /** Ends the whole process tree; the result is then `cancelled`. */
  signal: AbortSignal;
  /** Raw terminal output, colour included. All of it arrives before the result. */
  onOutput(data: string): void;
  /** Called where the backend can take input. */
  onTerminal?(terminal: CommandTerminal): void;
  /** The machine was lost and the command starts again, so the output so far no longer counts. */
  onRestart?(): void;
}

export interface CommandResult {
  status: Exclude<CheckStatus, 'not-run'>;
  exitCode: number | null;
}

/** Where commands run. Trouble with the machine itself is a thrown `UserError`, never a failed command. */
export interface Backend {
  readonly name: BackendName;
  readonly shell: 'sh' | 'cmd';
  /** True if commands see a copy of the files, so that patches can be tried without writing them. */
  readonly ownCopy: boolean;
  /** The workspace's absolute path where commands run, as their output prints it. */
  readonly root: string;
  /** The absolute path of a folder outside the workspace, for builds and reports. It goes with the backend. */
  readonly scratch: string;
  /** Makes commands see `workspace` as it is now. The first call brings the machine up. */
  sync(workspace: Workspace, signal: AbortSignal): Promise<void>;
  run(command: Command, io: CommandIo): Promise<CommandResult>;
  /** A file as commands left it, ignored ones included. Null if there is none. */
  read(path: string): Promise<Uint8Array | null>;
  /** Reads and removes a file directly in `scratch`. Null if there is none. */
  takeScratch(name: string): Promise<Uint8Array | null>;
  /** SHA-256, in hex, of each of these files that exists where commands run. */
  hash(paths: readonly string[]): Promise<Map<string, string>>;
  /** The returned function lists the files, other than ignored ones, that were created, changed or deleted since. */
  watch(): Promise<() => Promise<string[]>>;
  /** Never throws; what could not be cleaned up is reported as a notice. */
  dispose(): Promise<void>;
}

export interface BackendOptions {
  workspace: Workspace;
  project: Project;
  settings: Settings;
  env: NodeJS.ProcessEnv;
  /** The absolute path of `dist`. */
  installFolder: string;
  emit: Emit;
  /** How long the run may last, which a VM must outlive. */
  minutes: number;
  /** It serves one more candidate beside the run's own machine, and so is never kept. */
  isSpare?: boolean;
  /** Runs a VM's setup through this backend's `run`, showing, logging and masking its output. */
  runSetup(command: string, signal: AbortSignal): Promise<CommandResult & { excerpt: string }>;
  /** Asked before a paid VM is created. */
  consent?(): Promise<boolean>;
}
