/** Questions to a sorted list of paths that copy nothing, as it may hold half a million. */
export class Listing {
  private readonly byName = new Map<string, string[]>();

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

  /** The paths with this file name. It takes one pass over the list, the first time. */
  named(name: string): readonly string[] {
    const suffix = `/${name}`;
    const found = this.byName.get(name) ?? this.paths.filter((path) => path.endsWith(suffix) || path === name);
    this.byName.set(name, found);
    return found;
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
