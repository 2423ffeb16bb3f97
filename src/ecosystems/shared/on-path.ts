import { existsSync } from 'node:fs';
import path from 'node:path';

export function findOnPath(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const folders = (env.PATH ?? env.Path ?? '').split(path.delimiter).filter(Boolean);
  return folders.flatMap((folder) => ['', '.exe', '.cmd'].map((it) => path.join(folder, name + it))).find(existsSync);
}

export const isOnPath = (name: string, env: NodeJS.ProcessEnv): boolean => !!findOnPath(name, env);
