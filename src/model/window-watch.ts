import type { Connection, Tokens } from './connection';
import { ContextOverflowError, type ContextWindow, type ModelRequest } from './model';
import { RAISE_WINDOW, askServer } from './server-window';

/** Twice what real text has, so that only a prompt which lost half or more is taken for cut. */
const MOST_CHARACTERS_PER_TOKEN = 8;
/** A lower count is not a window, but a server that counts something else. */
const SMALLEST_WINDOW = 1024;

/** Keeps a self-hosted model's requests inside its window. Ollama would drop the front of a longer one without a word. */
export class WindowWatch {
  /** Known once the window has been asked for. */
  dropsTools = false;
  private known: ContextWindow | undefined;
  private asked: Promise<void> | undefined;
  private charactersPerToken = 4;

  constructor(private readonly connection: Connection) {}

  get advice(): string {
    return this.known?.advice ?? RAISE_WINDOW;
  }

  async window(signal: AbortSignal): Promise<ContextWindow | undefined> {
    this.asked ??= askServer(this.connection, signal).then(({ window, dropsTools }) => {
      this.known ??= window;
      this.dropsTools = dropsTools;
    });
    await this.asked.catch(() => {
      this.asked = undefined;
      signal.throwIfAborted();
    });
    return this.known;
  }

  assertFits(request: ModelRequest): void {
    const tokens = Math.round(charactersOf(request) / this.charactersPerToken);
    if (!this.known || tokens < this.known.tokens) return;
    throw new ContextOverflowError(
      `The conversation, about ${tokens} tokens, is too long for the ${this.known.tokens} that the server gives ${this.connection.model}. ${this.advice}`,
    );
  }

  /** Takes the server's count of a request. Gives what to tell the user if it shows that the prompt was cut. */
  whyCut(request: ModelRequest, { inputTokens, cacheReadTokens, cacheWriteTokens }: Tokens): string | undefined {
    const [counted, characters] = [inputTokens + cacheReadTokens + cacheWriteTokens, charactersOf(request)];
    if (counted < SMALLEST_WINDOW) return undefined;
    if (characters > counted * MOST_CHARACTERS_PER_TOKEN)
      return `The server read only ${counted} of about ${Math.round(characters / 4)} tokens, so it cut the prompt to fit its context. ${this.advice}`;
    this.charactersPerToken = Math.max(2, Math.min(characters / counted, 5));
    return undefined;
  }

  /** The server has shown its window, if it would not tell. */
  learn(tokens: number): void {
    this.known = { tokens: Math.min(tokens, this.known?.tokens ?? Infinity), advice: this.advice };
  }
}

/** Without thinking, which templates drop, and with a run of one character counted as a tokenizer would. */
function charactersOf({ system, tools, messages }: ModelRequest): number {
  const blocks = messages.flatMap(({ blocks }) => blocks).filter((block) => block.type !== 'opaque');
  const texts = blocks.map((block) => (block.type === 'tool-call' ? JSON.stringify(block.input) : block.text));
  return [system, JSON.stringify(tools), ...texts].join('').replace(/([^])\1{4,64}/g, '$1$1$1$1').length;
}
