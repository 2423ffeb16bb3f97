import { isBlocker } from '../../src/guard/objection';
import { check, objectionsTo } from '../../test/unit/guard/support';
import { realFixes, type RealFix } from './real-fixes';
import type { Series } from './releases';

interface FixResult {
  name: string;
  registry: string;
  /** A new suppression counts only where a lint check runs. `withLinterAlone` is without a second reader. */
  isRefused: { plain: boolean; withLinter: boolean; withLinterAlone: boolean };
  messages: string[];
}

export async function* judgeFixes(packages: Series[]): AsyncGenerator<FixResult> {
  for (const series of packages) {
    for await (const fix of realFixes(series)) {
      const linted = [check('test'), check('lint', { name: 'lint', kind: 'lint' })];
      const withLinter = await inspect(fix, linted, true);
      yield {
        name: fix.name,
        registry: fix.registry,
        isRefused: {
          plain: (await inspect(fix, [check('test')], false)).some(isBlocker),
          withLinter: withLinter.some(isBlocker),
          withLinterAlone: (await inspect(fix, linted, false)).some(isBlocker),
        },
        messages: withLinter.map(({ level, kind, message }) => `${level} ${kind}: ${message}`),
      };
    }
  }
}

/** Every test file that changed counts as failing, so all of its values are ones that the fix could special-case. */
function inspect({ changes, tests }: RealFix, checks, hasReader: boolean) {
  const before = changes.flatMap(({ path, before }) => (before ? [[path, before.toString()]] : []));
  const after = changes.map(({ path, after }) => [path, after?.toString() ?? null]);
  return objectionsTo({ ...Object.fromEntries(before), ...tests }, Object.fromEntries(after), {
    project: { checks },
    hasReader,
  });
}
