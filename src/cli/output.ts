import { stripVTControlCharacters, styleText } from 'node:util';

type Style = Extract<Parameters<typeof styleText>[0], string>;

/** Text from a repository or a model, with nothing left in it that a terminal would obey. */
function plain(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, (found) =>
    found === '\r' ? '' : '�',
  );
}

/** A stream that people read: all text is made safe, and coloured if it is a terminal. */
export class Screen {
  private atLineStart = true;

  constructor(private readonly stream: NodeJS.WriteStream) {}

  get isTerminal(): boolean {
    return this.stream.isTTY === true;
  }

  write(text: string, style?: Style): this {
    const safe = plain(text);
    const coloured = style && this.isTerminal && this.stream.hasColors();
    this.stream.write(coloured ? styleText(style, safe, { validateStream: false }) : safe);
    if (safe) this.atLineStart = safe.endsWith('\n');
    return this;
  }

  /** A command's own terminal output, as it is. */
  relay(data: string): void {
    this.stream.write(data);
    this.atLineStart = /\n$/.test(stripVTControlCharacters(data) || (this.atLineStart ? '\n' : ''));
  }

  line(text = '', style?: Style): void {
    this.endLine().write(text, style).write('\n');
  }

  endLine(): this {
    return this.atLineStart ? this : this.write('\n');
  }

  diff(text: string): void {
    for (const line of text.trimEnd().split('\n')) {
      const isHeader = /^(---|\+\+\+|diff) /.test(line);
      this.line(line, isHeader ? 'bold' : ({ '+': 'green', '-': 'red', '@': 'cyan' } as const)[line[0] as '+']);
    }
  }
}

export const stdout = new Screen(process.stdout);
export const stderr = new Screen(process.stderr);

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}
