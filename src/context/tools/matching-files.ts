import { readdir } from 'node:fs/promises';
import { resolve, sep } from 'node:path';
import { isInstalledDependency } from '../../ecosystems/dependencies';
import { UserError } from '../../events/errors';
import { LIMITS } from '../limits';
import type { Entry, Reader } from '../reader';
import type { Clock } from './clock';
import { compileGlob } from './pattern';

/** The paths that a glob names, judged by name alone: pass each through the reader before showing it. */
export async function matchingFiles(reader: Reader, asked: string | undefined, clock: Clock): Promise<string[]> {
  const glob = normalize(asked ?? '**', reader.root);
  const segments = glob.split('/');
  const firstWild = segments.findIndex((segment) => /[*?[{]/.test(segment));
  const fixed = firstWild === -1 ? segments.length : firstWild;
  const base = segments.slice(0, fixed).join('/');
  const namesDependency = /^(\/|~\/|\.\.|\w:)/.test(glob) || isInstalledDependency(`${base}/file`);
  if (namesDependency) return walk(reader, await reader.locate(base || '/'), base, segments.slice(fixed), clock);

  const listing = await reader.listing();
  // As in ripgrep, a glob without a folder matches in any.
  const anywhere = segments.length === 1 && !listing.has(glob) && (!base || !listing.under(base).length);
  const matches = glob === '**' ? () => true : await compileGlob(anywhere ? `**/${glob}` : glob);
  const found: string[] = [];
  for (const path of anywhere ? listing.paths : listing.has(base) ? [base] : listing.under(base)) {
    if (clock.isTired && !(await clock.rest())) break;
    if (matches(path) && reader.allows(path) && !isInstalledDependency(path)) found.push(path);
  }
  return found;
}

function normalize(asked: string, root: string): string {
  const glob = asked.replaceAll(sep, '/');
  const prefix = `${root.replaceAll(sep, '/')}/`;
  const inside = `${glob}/`.startsWith(prefix) ? glob.slice(prefix.length) : glob;
  const plain = inside.replace(/^(\.(\/|$))+|(?<=.)\/$/g, '').replace(/^\*\*\/(?=node_modules\/)/, '');
  return plain || '**';
}

/** Installed dependencies are ignored files, so no listing has them. */
async function walk(reader: Reader, start: Entry, base: string, rest: string[], clock: Clock): Promise<string[]> {
  if (!start.isFolder) return [base];
  const matches = await compileGlob(rest.join('/') || '**');
  // Until a `**` or a brace, each segment must match the name at its own depth, which spares most of a large cache.
  const open = rest.findIndex((segment) => /\*\*|[{}]/.test(segment));
  const steps = await Promise.all(rest.slice(0, open === -1 ? undefined : open).map(compileGlob));
  const found: string[] = [];
  const visited = new Set([start.path]);
  const queue = [{ folder: start.path, trail: [] as string[] }];
  let seen = 0;
  for (const { folder, trail } of queue) {
    if (!(await clock.rest())) break;
    for (const child of await readdir(resolve(reader.root, folder), { withFileTypes: true }).catch(() => [])) {
      if (++seen > LIMITS.walkedEntries) throw new UserError(`${base} holds too many files. Name one package.`);
      if (steps[trail.length]?.(child.name) === false) continue;
      const inner = [...trail, child.name].join('/');
      const entry = child.isFile() ? undefined : await reader.find(`${base}/${inner}`);
      if (!entry?.isFolder) {
        if (matches(inner) && reader.allows(`${base}/${inner}`)) found.push(`${base}/${inner}`);
      } else if (!visited.has(entry.path)) {
        visited.add(entry.path);
        queue.push({ folder: entry.path, trail: [...trail, child.name] });
      }
    }
  }
  return found.sort();
}
