// Tests whose code shows no way to end differently from one run to the next.
import type { Failure } from '../events/checks';
import { languageOf } from './code/language';
import { Tree } from './imports/import';
import { javascriptDependencies } from './imports/javascript';
import { LIMITS } from './limits';
import { isTestPath } from './paths';
import type { Reader } from './reader';

const MOST_FILES = 20;
const TEST_LIBRARY = /^((node:)?assert(\/strict)?|node:test|vitest|@jest\/globals|mocha|chai|tape|ava)$/;
/** The clock, chance, the machine, or anything that waits. Comments count too: a doubt costs only time. */
const WAY_OUT =
  /[rR]andom|\b(Date|Temporal|performance|crypto|process|Deno|Bun|global\w*|window|document|navigator|fetch|XMLHttpRequest|WebSocket|\w+Storage|set(Timeout|Interval|Immediate)|Promise|async|await|WeakRef|eval|Function|import\.meta)\b/;
const COMPUTED_IMPORT = /\b(require|import)\b(?!\s+[\w${*'"]|\s*\(\s*(['"])[^'"]+\2\s*\))/;
const RAN_OUT_OF_TIME = /time(d )?out/i;

/**
 * The files of these failing JavaScript tests and all that they import, if they use nothing but each other and the test
 * library. It is a hint that they will fail again, and no verdict.
 */
export async function selfContainedFiles(failures: readonly Failure[], reader: Reader): Promise<string[] | undefined> {
  const paths = new Set<string>();
  for (const { kind, file, message } of failures) {
    if (kind !== 'test' || !file || !isTestPath(file) || RAN_OUT_OF_TIME.test(message)) return undefined;
    paths.add(file);
  }
  const tree = new Tree(await reader.listing(), reader);
  for (const path of paths) {
    const isScript = languageOf(path) === 'javascript';
    if (paths.size > MOST_FILES || !(isScript || path.endsWith('.json'))) return undefined;
    const file = await reader.tryRead(path, LIMITS.rankedFileBytes);
    if (!file) return undefined;
    if (!isScript) continue;
    if (WAY_OUT.test(file.text) || COMPUTED_IMPORT.test(file.text)) return undefined;
    for (const { specifier, path: own } of await javascriptDependencies(path, file.text, tree)) {
      if (own) paths.add(own);
      else if (!TEST_LIBRARY.test(specifier)) return undefined;
    }
  }
  return paths.size ? [...paths] : undefined;
}
