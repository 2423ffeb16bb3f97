import type { Folder } from '../folder';
import { isTable, parseToml, valueAt } from '../shared/data-files';

const LISTS_PACKAGES = /dependenc|^requires$|^(?:dev-)?packages$/;

/** A tool's table in the folder's pyproject.toml. */
export async function toolTable(folder: Folder, tool: string): Promise<unknown> {
  return valueAt(parseToml(await folder.text('pyproject.toml')), 'tool', tool);
}

/** As PyPI compares names. */
export const normalised = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '-');

/** The packages that a pyproject.toml or a Pipfile asks for, in any group and for any manager. */
export function packagesIn(toml: string): string[] {
  return requirementsIn(parseToml(toml), false)
    .flatMap((text) => /^\s*([\w.-]+)/.exec(text)?.[1] ?? [])
    .map(normalised);
}

/** A list holds requirements. A table holds groups of them, or else has the packages for its keys. */
function requirementsIn(value: unknown, isListing: boolean): string[] {
  if (Array.isArray(value)) return isListing ? value.filter((it) => typeof it === 'string') : [];
  return Object.entries(isTable(value) ? value : {}).flatMap(([key, inner]) => {
    if (!isListing) return requirementsIn(inner, LISTS_PACKAGES.test(key));
    return Array.isArray(inner) && !inner.every(isTable) ? requirementsIn(inner, true) : [key];
  });
}
