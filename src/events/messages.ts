export type Role = 'builder' | 'planner' | 'test-writer' | 'tester' | 'reviewer' | 'note-taker';

export interface ToolCall {
  type: 'tool-call';
  id: string;
  name: string;
  input: unknown;
}

export interface ToolResult {
  type: 'tool-result';
  callId: string;
  text: string;
  isError?: boolean;
}

export type Block =
  | { type: 'text'; text: string }
  | ToolCall
  | ToolResult
  /** Goes back to its provider unchanged, as a thinking block must. `text` is what a person may read of it. */
  | { type: 'opaque'; provider: string; data: unknown; text?: string };

/** A message of a conversation, neutral to the provider. */
export interface Message {
  role: 'user' | 'assistant';
  blocks: Block[];
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  cacheReadTokens: number;
  cacheWriteTokens: number;
  costUsd: number;
}

/** A piece of the workspace that went into a request, and why. */
export interface ContextItem {
  path: string;
  reason: string;
  /** Absent when the whole file was sent. */
  ranges?: LineRange[];
  tokens: number;
}

/** Inclusive, counted from 1. */
export interface LineRange {
  start: number;
  end: number;
}

/** A file, some of its lines, or a folder. */
export interface Pin {
  path: string;
  range?: LineRange;
  /** Marks of the file's lines at the time when `range` was chosen, by which the range follows its text. */
  anchor?: string;
}

/** A pin as it would be sent now. */
export interface PinState extends Omit<Pin, 'anchor'> {
  tokens: number;
  isFolder: boolean;
  /** Why it is not sent. */
  problem?: string;
  /** It is sent, but is less than what was pinned. */
  warning?: string;
}
