import type { SandboxRuntimeConfig } from '@anthropic-ai/sandbox-runtime';

/** What the backend hands to the sandbox's process, in a file that commands cannot reach. */
export interface SandboxRequest {
  config: SandboxRuntimeConfig;
  line: string;
  /** Absolute. */
  folder: string;
  /** The command's own environment. It is set only inside the sandbox, so that it cannot steer the sandbox itself. */
  env: Record<string, string>;
  /** Where the process writes why the sandbox did not start. */
  problemFile: string;
}
