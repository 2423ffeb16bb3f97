import { existsSync } from 'node:fs';
import path from 'node:path';

export function isOnPath(name: string, env: NodeJS.ProcessEnv): boolean {
  const folders = (env.PATH ?? env.Path ?? '').split(path.delimiter).filter(Boolean);
  return folders.some((folder) => ['', '.exe', '.cmd'].some((ending) => existsSync(path.join(folder, name + ending))));
}
