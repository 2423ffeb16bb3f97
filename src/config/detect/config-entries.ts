import type { CheckEntry } from '../schema';
import type { Detected } from './detected';

/** As the config file would hold it. */
export function toEntry({ name, kind, command, cwd, junit, env, when }: Detected): CheckEntry {
  return {
    name: cwd === '.' ? name : `${cwd}:${name}`,
    kind,
    command,
    ...(cwd !== '.' && { cwd }),
    ...(junit && { junit }),
    ...(env && { env }),
    ...(when && { when }),
  };
}

/** A second `test` becomes `test-2`. */
export function withUniqueNames<T extends { name: string }>(entries: readonly T[]): T[] {
  const taken = new Set<string>();
  return entries.map((entry) => {
    let name = entry.name;
    for (let count = 2; taken.has(name); count++) name = `${entry.name}-${count}`;
    taken.add(name);
    return { ...entry, name };
  });
}
