import { parseToml, valueAt } from '../shared/data-files';

/** The names of these kinds of target in a Cargo.toml, as Rust code spells them. */
export function namesOf(manifest: string, ...kinds: string[]): string[] {
  const tables = parseToml(manifest);
  return kinds
    .flatMap((kind) => [valueAt(tables, kind)].flat().map((target) => valueAt(target, 'name')))
    .flatMap((name) => (typeof name === 'string' ? name.replaceAll('-', '_') : []));
}

/** Whether a lock file names a package that is not in the workspace. */
export const needsFetching = (lock: string): boolean =>
  [valueAt(parseToml(lock), 'package')].flat().some((it) => valueAt(it, 'source'));
