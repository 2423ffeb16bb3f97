import type { ParsedOutput, Origin } from '../ecosystems/findings';
import { ECOSYSTEMS } from '../ecosystems/index';
import type { Tool } from '../ecosystems/tool';
import { Readers } from './readers';

const MOST_PREFIXES = 2000;
const WITH_HEADINGS = ECOSYSTEMS.filter((ecosystem) => 'heading' in ecosystem);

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
    for (const ecosystem of WITH_HEADINGS) {
      const heading = ecosystem.heading?.(text, this.previous);
      if (!heading) continue;
      const { origin, prefix } = heading;
      if (heading.isReplayed && origin.name) this.replayed.add(origin.name);
      if (heading.startsSection) this.startSection(origin);
      if (prefix !== undefined) this.startPrefix(prefix, { ...origin });
      return !heading.isGuess;
    }
    return false;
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
