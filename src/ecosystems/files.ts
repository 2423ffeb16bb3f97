export interface FileInfo {
  kind: 'file' | 'folder';
  size: number;
  mode: number;
  writable: boolean;
  /** Changes whenever the content may have, and costs no read. */
  stamp: string;
}

/** The files of one project. Paths are relative to `root`, with forward slashes, and never lead out of it. */
export interface Files {
  /** Absolute, with symlinks resolved. */
  readonly root: string;
  /** The path with `..` and symlinks resolved; it need not exist. Throws a `UserError` if it leads outside. */
  resolve(path: string): Promise<string>;
  /** Null if there is no such file. */
  read(path: string): Promise<Uint8Array | null>;
  stat(path: string): Promise<FileInfo | null>;
  /** Every file that is not ignored, sorted. The listing is kept until a write changes it, or `fresh` is asked for. */
  list(options?: { fresh?: boolean }): Promise<readonly string[]>;
  /** The files of a fresh listing that match, in any order. It takes about half as long, and is not kept. */
  find(matches: (path: string) => boolean): Promise<string[]>;
}
