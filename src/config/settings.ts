import type { ApprovalMode, BackendName, ProviderName } from '../events/events';

/** USD per million tokens. */
export interface Price {
  input: number;
  output: number;
}

export interface GibilSettings {
  /** Variables whose local values are set for commands on the VM. */
  forwardEnv: string[];
  /** Create the VM from the project's `.gibil.yml`. */
  useProjectFile: boolean;
  /** Start from a clone of this repository. */
  repo?: string;
  /** A VM that the user already has. It is never destroyed. */
  server?: string;
  /** Leave our VM running, for the next run or to look around. */
  keep: boolean;
}

/** The user's own choices. No file in a repository can set them. */
export interface Settings {
  provider: ProviderName;
  /** Undefined means the provider's default. */
  model?: string;
  endpoint?: string;
  /** What the provider's variable names, even where another setting wins. The key beside it is for this endpoint. */
  endpointInEnvironment?: string;
  /** The key beside that endpoint is the bearer token in ANTHROPIC_AUTH_TOKEN. */
  usesAuthToken?: boolean;
  /** For a key that can act in several of Anthropic's workspaces. */
  anthropicWorkspace?: string;
  prices: Record<string, Price>;
  approval: ApprovalMode;
  backend: BackendName;
  sandboxDomains: string[];
  gibil: GibilSettings;
  /** Try each patch on the VM before it is shown. */
  rehearse: boolean;
  /** The most that a repository's budget may spend, in USD. */
  maxCostUsd: number;
  /** Have a second reader read every fix by the model. */
  review: boolean;
  /** The second reader's model, if it is not to be the builder's. */
  reviewModel?: string;
  /** The first words of commands that the model may run unasked. */
  allowedCommands: string[];
  /** When a separate conversation diagnoses a failure for the builder. */
  tester: 'never' | 'when-stuck' | 'always';
  /** Paths never read, searched or sent, in any repository. */
  exclude: string[];
}

export type SettingsLayer = Partial<Omit<Settings, 'gibil' | 'endpointInEnvironment' | 'usesAuthToken'>> & {
  gibil?: Partial<GibilSettings>;
};
