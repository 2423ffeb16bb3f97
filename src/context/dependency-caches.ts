import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';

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
    const cargo = env.CARGO_HOME || path.join(home, '.cargo');
    const goPath = env.GOPATH?.split(path.delimiter)[0] || path.join(home, 'go');
    const virtualenvs = [env.VIRTUAL_ENV, path.join(root, '.venv'), path.join(root, 'venv')].filter(
      (folder): folder is string => !!folder && existsSync(path.join(folder, 'pyvenv.cfg')),
    );
    const found = await Promise.all(
      [
        path.join(cargo, 'registry/src'),
        path.join(cargo, 'git/checkouts'),
        env.GOMODCACHE || path.join(goPath, 'pkg/mod'),
      ].map(realOrNothing),
    );
    // A repository can make these links lead anywhere, so they count only if they end in a folder of the same name.
    const linked = await Promise.all(
      [
        ...virtualenvs.map((folder) => path.join(folder, 'lib')),
        ...ancestors(root).map((folder) => path.join(folder, 'node_modules')),
      ].map(async (folder) => {
        const real = await realOrNothing(folder);
        return real?.toLowerCase().endsWith(`/${path.basename(folder)}`) ? real : undefined;
      }),
    );
    return [...found, ...linked].filter((folder) => folder !== undefined);
  }
}

function ancestors(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}

function realOrNothing(file: string): Promise<string | undefined> {
  return realpath(file).then(
    (real) => real.replaceAll(path.sep, '/'),
    () => undefined,
  );
}
