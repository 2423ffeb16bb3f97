import type { Call } from '../call';
import type { Candidate, Survey } from '../detection';
import type { Folder } from '../folder';
import { checksAmong } from '../shared/recipes';
import { MAKEFILES } from './makefile';

const COMPILER = /^(?:g?cc|[gc]\+\+|clang(?:\+\+)?)$/;

export async function detect(folder: Folder, survey: Survey): Promise<Candidate[]> {
  const rules = (await folder.text(...MAKEFILES)).match(/^\w[\w .-]*(?=::?(?![:=]))/gm) ?? [];
  const found = checksAmong(new Set(rules.flatMap((rule) => rule.split(' '))), 'make -k');
  const [test] = found;
  if (test?.kind !== 'test' || !onlyCompiles(await survey.callsOf(test.command, folder))) return found;
  const reason = 'It compiles the tests and starts none. Add a check that does in .fix-until-green.json.';
  return [{ ...test, optional: true, leftOut: { what: `\`${test.command}\``, reason } }, ...found.slice(1)];
}

/** It would pass whatever the tests find. */
function onlyCompiles([, ...calls]: readonly Call[]): boolean {
  const working = calls.filter(({ program }) => !/^(?:test|mkdir|echo|ar)$/.test(program));
  return (
    working.length > 0 &&
    working.every(({ program, args }) => COMPILER.test(program) && args.some((word) => /^-[co]$/.test(word)))
  );
}
