import type { Block, Usage } from '../events/messages';
import type { ModelIo, ModelRequest } from './model';

export type Tokens = Omit<Usage, 'costUsd'>;

/** Where requests go. Nothing here comes from a repository, or from an SDK's reading of the environment. */
export interface Connection {
  model: string;
  endpoint: string;
  apiKey: string | undefined;
  /** The variable that holds the key, for messages. */
  keyVariable: string;
  /** For a Messages API. The usual one is `x-api-key`. */
  keyHeaders?: ('x-api-key' | 'authorization')[];
  /** Anthropic's workspace, for a key that is not tied to one. */
  workspace?: string;
  /** The cloud's own credentials may be looked for and sent. */
  maySignIn?: boolean;
  /** The user runs this model, and so chose its window. */
  isSelfHosted?: boolean;
  /** Headers that the SDK would take from the environment, and that are not for this endpoint. */
  withheldHeaders?: Record<string, null>;
  /** A request that is silent for this long has stalled. */
  idleMs: number;
}

/** What one try reports as it goes. */
export interface AttemptIo extends Pick<ModelIo, 'signal' | 'onDelta'> {
  /** Notes every byte that arrives, including the keep-alives that an SDK would swallow. */
  fetch: typeof fetch;
  /** The try's totals so far. They are paid for even if it fails. A gateway may say what it billed. */
  onTokens(tokens: Tokens, billedUsd?: number): void;
  /** A piece of a tool call's input, which is not shown but is paid for. */
  onToolInput(json: string): void;
}

export interface Completion {
  blocks: Block[];
  /** `dropped`: the stream closed without saying why the reply ended. */
  ending: 'complete' | 'cut-off' | 'refused' | 'context-full' | 'dropped';
  /** The provider's words for a refusal. */
  explanation?: string;
}

/** One try at a request, in one provider's wire format. It throws whatever its SDK does. */
export type Attempt = (request: ModelRequest, io: AttemptIo) => Promise<Completion>;
