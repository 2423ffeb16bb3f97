/** Questions to a sorted list of paths that copy nothing, as it may hold half a million. */
export class Listing {
  private readonly byExtension = new Map<string, Map<string, string[]>>();

  constructor(readonly paths: readonly string[]) {}

  has(path: string): boolean {
    return this.paths[this.firstFrom(path)] === path;
  }

  /** All that is under a folder, at any depth; `.` is the root. */
  under(folder: string): readonly string[] {
    if (folder === '.' || folder === '') return this.paths;
    // "0" is the character after "/".
    return this.paths.slice(this.firstFrom(`${folder}/`), this.firstFrom(`${folder}0`));
  }

  inside(folder: string): string[] {
    const nameStart = folder === '.' ? 0 : folder.length + 1;
    return this.under(folder).filter((path) => !path.includes('/', nameStart));
  }

  /** The paths with this file name. It takes one pass over the list for each extension, the first time. */
  named(name: string): readonly string[] {
    const extension = name.slice(Math.max(0, name.lastIndexOf('.')));
    let byName = this.byExtension.get(extension);
    if (!byName) {
      this.byExtension.set(extension, (byName = new Map<string, string[]>()));
      for (const path of this.paths) {
        if (!path.endsWith(extension)) continue;
        const own = path.slice(path.lastIndexOf('/') + 1);
        if (!byName.get(own)?.push(path)) byName.set(own, [path]);
      }
    }
    return byName.get(name) ?? [];
  }

  private firstFrom(path: string): number {
    let [low, high] = [0, this.paths.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.paths[middle] ?? '') < path) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
