import type { ParsedOutput, Origin, Tool } from './findings';
import { Readers } from './readers';

const MOST_PREFIXES = 2000;
const SCRIPT = /^> ((?:@[^\s@]+\/)?[^\s@]+)@\S* [\w:.-]+(?: (\S.*))?$/;
const NX = /^(?:::group::)?(?:\S+ +)?> nx run ([^\s:]+):\S+(.*)$/;
const PNPM = /^(\S.*?) ([\w:.-]+)\$ \S/;
const TURBO = /^(?:(([^\s:]+):\S+): )?cache (hit|miss|bypass)\b.*, (?:replaying|executing|suppressing|force)/;
const TURBO_GROUP = /^(?:::group::)?([^\s:]+):\S+$/;
const YARN = /^(\[(\S+)\]): Process started$/;

/** Parts the output of a workspace tool by package, and has each part read by itself. */
export class PackageOutputs {
  readonly origins: Origin[] = [];
  readonly replayed = new Set<string>();
  private readonly prefixed = new Map<string, Readers>();
  private plain: Readers;
  private previous = '';

  constructor(
    private readonly tools: readonly Tool[],
    private readonly results: ParsedOutput,
  ) {
    this.plain = this.open({});
  }

  line(text: string): void {
    const end = this.prefixed.size ? `${text} `.indexOf(': ') : -1;
    const readers = end > 0 ? this.prefixed.get(text.slice(0, end)) : undefined;
    if (readers) readers.line(text.slice(end + 2));
    else if (!this.isHeading(text)) this.plain.line(text);
    this.previous = text;
  }

  end(): void {
    for (const readers of [this.plain, ...this.prefixed.values()]) readers.end();
  }

  private isHeading(text: string): boolean {
    let match: RegExpExecArray | null;
    if (text.includes('> ') && (match = NX.exec(text))) {
      const [, name = '', note = ''] = match;
      if (note.includes('cache')) this.replayed.add(name);
      this.startSection({ name });
      this.startPrefix(name, { name });
    } else if ((match = SCRIPT.exec(text))) {
      this.startSection({ name: match[1], folder: match[2] });
    } else if (text.includes('cache ') && (match = TURBO.exec(text))) {
      const name = match[2] ?? TURBO_GROUP.exec(this.previous)?.[1];
      if (name && match[3] === 'hit') this.replayed.add(name);
      if (match[1]) this.startPrefix(match[1], { name });
      else this.startSection({ name });
    } else if ((match = YARN.exec(text))) {
      this.startPrefix(match[1] ?? '', { name: match[2] });
    } else {
      // Ordinary output can look like pnpm's heading, so the line is still read.
      if (text.includes('$ ') && (match = PNPM.exec(text))) {
        this.startPrefix(`${match[1]} ${match[2]}`, { folder: match[1] });
      }
      return false;
    }
    return true;
  }

  private startSection(origin: Origin): void {
    this.plain.end();
    this.plain = this.open(origin);
  }

  private startPrefix(prefix: string, origin: Origin): void {
    if (!this.prefixed.has(prefix) && this.prefixed.size < MOST_PREFIXES) this.prefixed.set(prefix, this.open(origin));
  }

  private open(origin: Origin): Readers {
    if (this.origins.length < MOST_PREFIXES) this.origins.push(origin);
    return new Readers(this.tools, this.results, origin);
  }
}
