import { posix } from 'node:path';
import type { SourceLocation } from '../events/checks';
import { UserError } from '../events/errors';
import { textOf } from '../patch/change';
import { isInstalledDependency } from './dependencies';
import type { Files } from './files';
import type { Origin } from './findings';
import { ancestors, isUnder } from './shared/paths';

const READS_AT_ONCE = 32;
const ABSOLUTE = /^(?:\/|[a-z]:\/)/i;

/** Maps paths, as a check printed them, to files of the workspace. */
export class Places {
  private readonly roots: [prefix: string, folder: string][];
  private readonly answers = new Map<string, Promise<unknown>>();

  constructor(
    readonly workspace: Files,
    backendRoot: string,
    readonly check: { cwd: string; command: string; pathMap: Record<string, string>; env?: Record<string, string> },
  ) {
    const roots = Object.entries({ [workspace.root]: '.', [backendRoot]: '.', ...check.pathMap });
    this.roots = roots.map(([prefix, folder]) => [slashed(prefix).replace(/\/$/, ''), folder]);
    this.roots.sort(([a], [b]) => b.length - a.length);
  }

  /** The project's own file that `printed` names, tried from the tool's `base` and then from its package. */
  file(printed: string, origin: Origin = {}, base?: string): Promise<string | undefined> {
    return this.once(`place ${origin.name} ${origin.folder} ${base} ${printed}`, () =>
      this.find(printed, origin, base),
    );
  }

  private async find(printed: string, origin: Origin, base?: string): Promise<string | undefined> {
    const path = slashed(printed);
    if (isInstalledDependency(path) && !ABSOLUTE.test(path)) return undefined;
    const mapped = this.mapped(path);
    if (mapped !== undefined || ABSOLUTE.test(path))
      return mapped && (await this.isOwnFile(mapped)) ? mapped : undefined;

    const folder = await this.folder(origin);
    const said = base && (this.mapped(slashed(base)) ?? (ABSOLUTE.test(slashed(base)) ? undefined : base));
    const folders = [...(said && !isUnder(folder, said) ? [said] : []), ...ancestors(folder)];
    for (const candidate of [...folders.map((it) => posix.join(it, path)), ...this.fromOutside(path)]) {
      if (await this.isOwnFile(candidate)) return candidate;
    }
    const alike = await this.endingWith(posix.normalize(path));
    const near = alike.filter((it) => isUnder(it, folders[0] ?? '.'));
    return [near, alike].find((files) => files.length === 1)?.[0];
  }

  async frames(printed: readonly SourceLocation[], origin?: Origin, base?: string): Promise<SourceLocation[]> {
    const frames = new Map<string, SourceLocation>();
    for (const frame of printed) {
      const file = await this.file(frame.file, origin, base);
      if (file) frames.set(`${file}:${frame.line}`, { ...frame, file });
    }
    return [...frames.values()];
  }

  /** The folder of a package that a workspace tool named; the check's own if it cannot be told. */
  folder({ name, folder }: Origin): Promise<string> {
    const { cwd } = this.check;
    return this.once(`folder ${name} ${folder}`, async () => {
      if (folder) {
        const path = slashed(folder);
        // pnpm shortens a long folder from the left.
        if (path.startsWith('...')) {
          const manifests = (await this.endingWith('package.json')).filter((it) =>
            posix.dirname(it).endsWith(path.slice(3)),
          );
          return posix.dirname(manifests[0] ?? posix.join(cwd, 'package.json'));
        }
        return this.mapped(path) ?? (ABSOLUTE.test(path) ? cwd : posix.join(cwd, path));
      }
      if (!name || nameIn(await this.text(posix.join(cwd, 'package.json'))) === name) return cwd;
      const named = (await this.packages()).filter((it) => it.name === name);
      const folders = [...new Set(named.map((it) => it.folder))];
      return (folders.length === 1 && folders[0]) || cwd;
    });
  }

  list(): Promise<readonly string[]> {
    return this.workspace.list();
  }

  /** As `list`, without the dependencies that the project keeps in its tree. */
  ownFiles(): Promise<string[]> {
    return this.once('own files', async () => (await this.list()).filter((file) => !isInstalledDependency(file)));
  }

  /** The listed files whose paths end with these whole segments. */
  async endingWith(path: string): Promise<string[]> {
    const name = posix.basename(path);
    const named = await this.once(`named ${name}`, async () =>
      (await this.list()).filter((file) => file.endsWith(name) && !isInstalledDependency(file)),
    );
    return named.filter((file) => file === path || file.endsWith(`/${path}`));
  }

  /** Empty for a file that is not there. */
  async text(path: string): Promise<string> {
    return textOf(await this.workspace.read(path).catch(unlessRefused));
  }

  async readEach<T>(paths: readonly string[], use: (text: string, path: string) => T): Promise<T[]> {
    const results: T[] = [];
    for (let from = 0; from < paths.length; from += READS_AT_ONCE) {
      const batch = paths.slice(from, from + READS_AT_ONCE);
      results.push(...(await Promise.all(batch.map(async (path) => use(await this.text(path), path)))));
    }
    return results;
  }

  isOwnFile(path: string): Promise<boolean> {
    return this.once(`file ${path}`, async () => {
      if (path.startsWith('../') || isInstalledDependency(path)) return false;
      // What is printed need not be a path that the file system accepts at all.
      return (await this.workspace.stat(path).catch(() => null))?.kind === 'file';
    });
  }

  /** Does `work` once for each `key` in this execution. */
  once<T>(key: string, work: () => Promise<T>): Promise<T> {
    if (!this.answers.has(key)) this.answers.set(key, work());
    return this.answers.get(key) as Promise<T>;
  }

  private packages(): Promise<{ name: string | undefined; folder: string }[]> {
    return this.once('packages', async () => {
      const manifests = [...(await this.endingWith('package.json')), ...(await this.endingWith('project.json'))];
      return this.readEach(manifests, (text, path) => ({ name: nameIn(text), folder: posix.dirname(path) }));
    });
  }

  /** From a build elsewhere, a path leads up to some folder above the project and down again. */
  private fromOutside(path: string): string[] {
    const down = path.replace(/^(?:\.\.\/)+/, '');
    const above = (root: string): string[] => [...root.matchAll(/\//g)].map(({ index }) => root.slice(0, index));
    return down === path
      ? []
      : this.roots.flatMap(([root]) => above(root).flatMap((it) => this.mapped(`${it}/${down}`) ?? []));
  }

  private mapped(path: string): string | undefined {
    const root = this.roots.find(([prefix]) => `${path}/`.startsWith(`${prefix}/`));
    return root && posix.join(root[1], `.${path.slice(root[0].length)}`);
  }
}

const nameIn = (manifest: string): string | undefined => /"name"\s*:\s*"([^"]+)"/.exec(manifest)?.[1];

function unlessRefused(error: unknown): null {
  if (error instanceof UserError) return null;
  throw error;
}

/** A path or file URL with forward slashes and, on Windows, a capital drive letter. */
function slashed(printed: string): string {
  const path = printed.startsWith('file://') ? decoded(printed.slice('file://'.length).replace(/\?.*/, '')) : printed;
  return path.replaceAll('\\', '/').replace(/^\/?([a-z]):\//i, (_, drive: string) => `${drive.toUpperCase()}:/`);
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
