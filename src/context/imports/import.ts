import { LIMITS } from '../limits';
import type { Listing } from '../listing';
import type { Reader } from '../reader';

/** One of the project's files that another depends on. */
export interface Import {
  path: string;
  /** What it is imported as, and for. Empty when that cannot be told, as with a wildcard. */
  names: string[];
}

/** The files that imports are resolved against, with manifests read once. */
export class Tree {
  private readonly texts = new Map<string, Promise<string | undefined>>();
  private readonly declared = new Map<string, Promise<string[]>>();
  private classes?: Map<string, string[]>;

  constructor(
    readonly listing: Listing,
    private readonly reader: Reader,
  ) {}

  /** Java names so many classes that a pass over the listing for each would be slow. */
  javaFiles(className: string): readonly string[] {
    if (!this.classes) {
      this.classes = new Map();
      for (const path of this.listing.paths.filter((one) => one.endsWith('.java'))) {
        const name = path.slice(path.lastIndexOf('/') + 1, -'.java'.length);
        if (!this.classes.get(name)?.push(path)) this.classes.set(name, [path]);
      }
    }
    return this.classes.get(className) ?? [];
  }

  /** Every file of a Go package asks about every other, so each is read once. */
  namesDeclared(path: string, find: (text: string) => string[]): Promise<string[]> {
    const names =
      this.declared.get(path) ??
      this.reader.tryRead(path, LIMITS.rankedFileBytes).then((file) => find(file?.text ?? ''));
    this.declared.set(path, names);
    return names;
  }

  first(paths: readonly string[]): string | undefined {
    return paths.find((path) => this.listing.has(path));
  }

  manifest(path: string): Promise<string | undefined> {
    const text = this.texts.get(path) ?? this.reader.tryRead(path).then((file) => file?.text);
    this.texts.set(path, text);
    return text;
  }

  /** The manifests of that file name. A repository with more than a few hundred gives those nearest its root. */
  async manifests(name: string): Promise<{ path: string; text: string }[]> {
    const paths = this.listing.named(name).toSorted((a, b) => a.length - b.length);
    return Promise.all(paths.slice(0, 400).map(async (path) => ({ path, text: (await this.manifest(path)) ?? '' })));
  }
}

const KEYWORDS = new Set(['as', 'type', 'default', 'self', 'const', 'let', 'var']);

export function namesIn(clause: string): string[] {
  return (clause.match(/[\p{L}_$][\p{L}\d_$]*/gu) ?? []).filter((name) => !KEYWORDS.has(name));
}
