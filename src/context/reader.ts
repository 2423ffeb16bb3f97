import { readFile, stat } from 'node:fs/promises';
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { UserError, codeOf } from '../events/errors';
import { isNotebook, withoutBulk } from '../patch/bulk';
import { matcher } from '../workspace/globs';
import type { Mask } from '../workspace/masking';
import { isSecretPath } from '../workspace/secrets';
import { resolveAnyForm } from '../workspace/spelling';
import type { Workspace } from '../workspace/workspace';
import { languageOf } from '../syntax/languages';
import { loadGrammars } from '../syntax/parser';
import { publicSignatures } from '../syntax/signatures';
import { DependencyCaches } from './dependency-caches';
import { LIMITS } from './limits';
import { Listing } from './listing';
import { decode } from './text';

interface ReaderOptions {
  /** Globs of excluded and held-out files. */
  hidden: string[];
  mask: Mask;
  env: NodeJS.ProcessEnv;
  /** Files of which only the public signatures are shown. */
  signaturesOnly?: (path: string) => boolean;
}

/** A file as the model sees it: masked, without bulk data, and with plain line endings. */
export interface SourceFile {
  path: string;
  text: string;
  /** The text is a digest, whose line numbers are not the file's. */
  signaturesOnly: boolean;
}

export interface Entry {
  /** With symlinks resolved. Absolute for a dependency outside the workspace. */
  path: string;
  isFolder: boolean;
  isOutside: boolean;
  size: number;
}

/** The one door to files for all that is sent to a model. A refusal is a `UserError` that gives the reason. */
export class Reader {
  readonly root: string;
  readonly mask: Mask;
  private readonly isHidden: (path: string) => boolean;
  private readonly caches: DependencyCaches;

  constructor(
    /** Nothing that is read from it may be sent except through `show`. */
    readonly workspace: Workspace,
    private readonly options: ReaderOptions,
  ) {
    this.root = workspace.root;
    this.mask = options.mask;
    this.isHidden = matcher(options.hidden);
    this.caches = new DependencyCaches(workspace.root, options.env);
  }

  /** Goes by the name alone. `locate` also looks at where it leads. */
  allows(path: string): boolean {
    return this.refusal(path) === undefined;
  }

  /** Hidden files are in it too: pass a path through `find` or `read` before showing even its name. */
  async listing(): Promise<Listing> {
    return new Listing(await this.workspace.list());
  }

  async locate(asked: string): Promise<Entry> {
    if (asked.includes('\0')) throw new UserError('A path cannot hold a NUL character.');
    const named = relative(this.root, resolve(this.root, asked)).replaceAll(sep, '/');
    if (named && !named.startsWith('..') && !isAbsolute(named)) this.demandAllowed(asked, named);
    const entry = await explainingFaults(asked, () => this.follow(asked));
    if (!entry) throw new UserError(`${asked} does not exist.`);
    return entry;
  }

  async read(asked: string, mostBytes: number = LIMITS.fileBytes): Promise<SourceFile> {
    const { path, isFolder, isOutside, size } = await this.locate(asked);
    if (isFolder) throw new UserError(`${asked} is a folder, not a file.`);
    const tooLarge = (): UserError =>
      new UserError(`${asked} is too large: ${inKb(size)}, and the limit is ${inKb(mostBytes)}.`);
    // Code may be small once the data in it is left out.
    if (size > (isNotebook(path) || languageOf(path) ? LIMITS.fileBytes : mostBytes)) throw tooLarge();
    const bytes = await explainingFaults(asked, () => (isOutside ? readFile(path) : this.workspace.read(path)));
    if (!bytes) throw new UserError(`${asked} does not exist.`);
    const text = decode(bytes);
    if (text === undefined) throw new UserError(`${asked} is a binary file.`);
    if (size > mostBytes && Buffer.byteLength(withoutBulk(path, text)) > mostBytes) throw tooLarge();
    await loadGrammars([path]);
    return this.show(path, text, isOutside);
  }

  /** A text of a file that is allowed, such as an earlier one, in the form in which it may be sent. */
  show(path: string, text: string, isOutside = false): SourceFile {
    const masked = withoutBulk(path, this.mask(text));
    const signatures = !isOutside && this.options.signaturesOnly?.(path) ? publicSignatures(path, masked) : undefined;
    return { path, text: (signatures ?? masked).toWellFormed(), signaturesOnly: signatures !== undefined };
  }

  /** `locate`, giving undefined for a refusal. */
  find(path: string): Promise<Entry | undefined> {
    return this.locate(path).catch(ignoreRefusal);
  }

  /** `read`, giving undefined for a refusal. */
  tryRead(path: string, mostBytes?: number): Promise<SourceFile | undefined> {
    return this.read(path, mostBytes).catch(ignoreRefusal);
  }

  private async follow(asked: string): Promise<Entry | undefined> {
    if (/^~[\\/]/.test(asked)) return this.followOutside(asked);
    const path = await resolveAnyForm(this.workspace, asked).catch(ignoreRefusal);
    if (path === undefined) return this.followOutside(asked);
    if (path === '' || path === '.') return { path: '.', isFolder: true, isOutside: false, size: 0 };
    this.demandAllowed(asked, path);
    const info = await this.workspace.stat(path);
    return info ? { path, isFolder: info.kind === 'folder', isOutside: false, size: info.size } : undefined;
  }

  private async followOutside(asked: string): Promise<Entry | undefined> {
    const path = await this.caches.resolve(asked);
    if (!path) throw new UserError(`${asked} is outside the workspace, and is not an installed dependency's file.`);
    // A cache may be set to a folder inside the workspace, or around it, and must not be a way past the globs.
    const inside = relative(this.root, path).replaceAll(sep, '/');
    if (!inside.startsWith('..')) this.demandAllowed(asked, inside);
    this.demandAllowed(asked, path.replace(/^[^/]*\//, ''));
    const info = await stat(path);
    if (!info.isFile() && !info.isDirectory()) return undefined;
    return { path, isFolder: info.isDirectory(), isOutside: true, size: info.size };
  }

  private demandAllowed(asked: string, path: string): void {
    const refusal = this.refusal(path);
    if (refusal) throw new UserError(`${asked} ${refusal}, so it is never sent to a model.`);
  }

  private refusal(path: string): string | undefined {
    if (/(^|\/)\.git(\/|$)/i.test(path)) return "is git's own data";
    if (isSecretPath(path)) return 'may hold secrets';
    return this.isHidden(path) ? 'is excluded or held out' : undefined;
  }
}

export function ignoreRefusal(error: unknown): undefined {
  if (error instanceof UserError) return undefined;
  throw error;
}

export function inKb(bytes: number): string {
  return `${Math.ceil(bytes / 1000).toLocaleString('en')} KB`;
}

async function explainingFaults<T>(asked: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const code = codeOf(error);
    throw code ? new UserError(`${asked} cannot be read (${code}).`) : error;
  }
}
