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
  /** Headers that the SDK would take from the environment, and that are not for this endpoint. */
  withheldHeaders?: Record<string, null>;
  /** A request that is silent for this long has stalled. */
  idleMs: number;
}

/** What one try reports as it goes. */
export interface AttemptIo extends Pick<ModelIo, 'signal' | 'onDelta'> {
  /** Notes every byte that arrives, including the keep-alives that an SDK would swallow. */
  fetch: typeof fetch;
  /** The try's totals so far. They are paid for even if it fails. */
  onTokens(tokens: Tokens): void;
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
