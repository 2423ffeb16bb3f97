import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { DEPENDENCIES } from '../ecosystems/dependencies';

/** The only places outside a workspace that the model may read: where its dependencies' sources are installed. */
export class DependencyCaches {
  private readonly home: string;
  private folders?: Promise<string[]>;

  constructor(
    private readonly root: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {
    this.home = env.HOME ?? env.USERPROFILE ?? homedir();
  }

  /** The real, absolute path with forward slashes, if it exists in one of those places. */
  async resolve(asked: string): Promise<string | undefined> {
    const absolute = /^~[\\/]/.test(asked) ? path.join(this.home, asked.slice(2)) : path.resolve(this.root, asked);
    const real = await realOrNothing(absolute);
    // Go keeps its clones, with their remotes' credentials, beside the sources.
    if (!real || /\/cache\/vcs(\/|$)/.test(real)) return undefined;
    const folders = await (this.folders ??= this.findFolders());
    return folders.some((folder) => `${real}/`.startsWith(`${folder}/`)) ? real : undefined;
  }

  private async findFolders(): Promise<string[]> {
    const { env, home, root } = this;
    const folders = DEPENDENCIES.flatMap((kind) => kind.sources?.({ env, home, root }) ?? []);
    const found = folders.map(async ({ path: folder, isInProject }) => {
      const real = await realOrNothing(folder);
      // A repository can make a link lead anywhere, so one counts only if it ends in a folder of the same name.
      return !isInProject || real?.toLowerCase().endsWith(`/${path.basename(folder)}`) ? real : undefined;
    });
    return (await Promise.all(found)).filter((folder) => folder !== undefined);
  }
}

function realOrNothing(file: string): Promise<string | undefined> {
  return realpath(file).then(
    (real) => real.replaceAll(path.sep, '/'),
    () => undefined,
  );
}
