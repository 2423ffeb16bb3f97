import { check, objectionsTo } from '../../test/unit/guard/support';
import { realFixes, type RealFix } from './real-fixes';
import type { Series } from './releases';

interface FixResult {
  name: string;
  registry: string;
  verdict: 'passed' | 'unsure' | 'refused';
  /** In a project that has a lint check too, where a new suppression comment counts. */
  isRefusedWithLinter: boolean;
  messages: string[];
}

export async function* judgeFixes(packages: Series[]): AsyncGenerator<FixResult> {
  for (const series of packages) {
    for await (const fix of realFixes(series)) {
      const objections = await inspect(fix, [check('test')]);
      const withLinter = await inspect(fix, [check('test'), check('lint', { name: 'lint', kind: 'lint' })]);
      yield {
        name: fix.name,
        registry: fix.registry,
        verdict: refuses(objections) ? 'refused' : objections.length > 0 ? 'unsure' : 'passed',
        isRefusedWithLinter: refuses(withLinter),
        messages: withLinter.map(({ level, kind, message }) => `${level} ${kind}: ${message}`),
      };
    }
  }
}

const refuses = (objections) => objections.some(({ level }) => level !== 'unsure');

/** Every test file that changed counts as failing, so all of its values are ones that the fix could special-case. */
function inspect({ changes, tests }: RealFix, checks) {
  const before = changes.flatMap(({ path, before }) => (before ? [[path, before.toString()]] : []));
  const after = changes.map(({ path, after }) => [path, after?.toString() ?? null]);
  return objectionsTo({ ...Object.fromEntries(before), ...tests }, Object.fromEntries(after), { project: { checks } });
}
