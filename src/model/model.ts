import { UserError } from '../events/errors';
import type { Block, Message, Usage } from '../events/messages';

export interface ToolDefinition {
  name: string;
  description: string;
  /** A JSON schema of type object. */
  inputSchema: Record<string, unknown>;
  /** An input to copy the shape of, for a model that is given its tools as text. */
  example?: object;
}

export interface ModelRequest {
  system: string;
  tools: readonly ToolDefinition[];
  messages: readonly Message[];
}

export interface ModelIo {
  signal: AbortSignal;
  onDelta(kind: 'text' | 'thinking', text: string): void;
  /** The reply so far is void, and the request is made again after the wait. */
  onRetry(retry: { reason: string; waitMs: number; retry: number }): void;
  /** What a try that gave no reply had already used, and so will be billed for. It is told as soon as the try ends. */
  onWasted?(usage: Usage, costEstimated: boolean): void;
  /** Something that the user should know about a reply that is used all the same. */
  onWarning?(text: string): void;
  /** Awaited after `onWasted` and before the wait for another try. What it throws ends the request, unchanged. */
  beforeRetry?(): Promise<void>;
}

export interface ModelReply {
  /** Never holds an empty text block, nor any tool call when `cutOff` is set. */
  blocks: Block[];
  /** The reply ran into its length limit. */
  cutOff: boolean;
  /** Of the try that gave this reply. */
  usage: Usage;
  costEstimated: boolean;
}

export interface ContextWindow {
  /** Of a request and its reply together. */
  tokens: number;
  /** A sentence on how to get a larger one. */
  advice: string;
}

/** Passing faults are retried inside. What is left is thrown as a `UserError` that says what to do. */
export interface Model {
  readonly id: string;
  /** Undefined if it is not known. It may be known, or smaller, after a `ContextOverflowError`. */
  window?(signal: AbortSignal): Promise<ContextWindow | undefined>;
  reply(request: ModelRequest, io: ModelIo): Promise<ModelReply>;
}

/** The conversation no longer fits, and may once it is shrunk. */
export class ContextOverflowError extends UserError {}
