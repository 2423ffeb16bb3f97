// What make, just and Task have in common: named recipes that need each other.
import type { Candidate } from '../detection';

const ROLES = [
  { name: 'test', kind: 'test', names: ['test', 'tests', 'check'] },
  { name: 'lint', kind: 'lint', names: ['lint'] },
  { name: 'types', kind: 'typecheck', names: ['typecheck', 'type-check'] },
] as const;

/** The recipes whose names say that they are checks, each run as `program NAME`. */
export function checksAmong(recipes: { has(name: string): boolean }, program: string): Candidate[] {
  return ROLES.flatMap(({ name, kind, names }) => {
    const recipe = names.find((one) => recipes.has(one));
    return recipe ? [{ name, kind, command: `${program} ${recipe}` }] : [];
  });
}

export interface Recipe {
  needs: string[];
  lines: string[];
}

/** The lines of these recipes, after those of the recipes that they need. */
export function linesOf(
  recipes: ReadonlyMap<string, Recipe>,
  names: readonly string[],
  seen = new Set<string>(),
): string[] {
  return names.flatMap((name) => {
    const recipe = seen.has(name) ? undefined : recipes.get(name);
    seen.add(name);
    return recipe ? [...linesOf(recipes, recipe.needs, seen), ...recipe.lines] : [];
  });
}
