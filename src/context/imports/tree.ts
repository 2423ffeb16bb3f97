import { posix } from 'node:path';
import type { Mention, ProjectFiles } from '../../ecosystems/language';
import { groupBy } from '../../events/group-by';
import { Outline } from '../../syntax/outline';
import { LIMITS } from '../limits';
import type { Listing } from '../listing';
import type { Reader } from '../reader';

/** The files that imports are resolved against, with each read once. */
export class Tree implements ProjectFiles {
  private readonly texts = new Map<string, Promise<string | undefined>>();
  private readonly mentions = new Map<string, Promise<readonly Mention[]>>();
  private readonly byExtension = new Map<string, Map<string, string[]>>();

  constructor(
    private readonly listing: Listing,
    private readonly reader: Reader,
  ) {}

  has(path: string): boolean {
    return this.listing.has(path);
  }

  inside(folder: string): readonly string[] {
    return this.listing.inside(folder);
  }

  /** A file names so many classes that a pass over the listing for each would be slow. */
  named(name: string): readonly string[] {
    const extension = posix.extname(name);
    if (!extension) return this.listing.named(name);
    const byName =
      this.byExtension.get(extension) ??
      groupBy(
        this.listing.paths.filter((path) => path.endsWith(extension)),
        (path) => path.slice(path.lastIndexOf('/') + 1),
      );
    this.byExtension.set(extension, byName);
    return byName.get(name) ?? [];
  }

  async mentionsIn(paths: readonly string[]): Promise<(readonly Mention[])[] | undefined> {
    if (paths.length > LIMITS.rankedFiles) return undefined;
    const read = async (path: string): Promise<readonly Mention[]> =>
      new Outline(path, (await this.reader.tryRead(path, LIMITS.rankedFileBytes))?.text ?? '').mentions;
    return Promise.all(
      paths.map((path) => {
        const found = this.mentions.get(path) ?? read(path);
        this.mentions.set(path, found);
        return found;
      }),
    );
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
