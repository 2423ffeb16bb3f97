// CI says which checks matter and how they are called. What is plainly one is run; the rest is offered and named.
import type { Hints } from '../../ecosystems/detection';
import type { Folder } from '../../ecosystems/folder';
import { toolOf } from '../../ecosystems/tools';
import type { LeftOut } from '../../events/checks';
import { isMadeBy } from '../commands/same-calls';
import type { Detected } from '../detect/detected';
import { itemOfName, itemsOf } from './left-out/items';
import { ciLeftOut } from './left-out/lines';
import { emptySubmodules, meetNeeds, oldestDependencies, servicesAround } from './left-out/needs';
import { remainderOf } from './left-out/remainder';
import { type Entry, entryOf, runningOf } from './merge/entry';
import { fitted } from './merge/fit-tests';
import { withoutGuesses } from './merge/guesses';
import { Merger } from './merge/merger';
import { jobOf, OTHER_SYSTEM, type Step, UNREAD_CI } from './read/step';
import { ciSteps } from './read/steps';
import { workOf } from './work/jobs';

interface WithCi {
  found: Detected[];
  /** What of CI's is not run, if these builds are run too. */
  leftOut: (builds?: readonly Detected[]) => Promise<LeftOut[]>;
}

const distanceOf = ({ needs, line, followsBuild }: Step): number =>
  needs ? 3 : /\b(?:win32|windows|darwin)\b/.test(line) ? 2 : Number(!!followsBuild);

/** With `isFixed`, as for a config's own list, nothing is added to what runs. */
export async function withCi(
  found: readonly Detected[],
  root: Folder,
  hints: Hints,
  { isFixed = false } = {},
): Promise<WithCi> {
  const steps = await ciSteps(root);
  if (!steps.length) return { found: [...found], leftOut: () => Promise.resolve([]) };
  const { checks, names } = await workOf(steps, root);
  const entries: Entry[] = [];
  for (const check of found) {
    const entry = await entryOf(check, root);
    const fit = isFixed ? [check] : await fitted(check, entry.calls, checks, root, hints);
    // A script that was split no longer stands for its parts.
    for (const one of fit)
      entries.push(fit.length > 1 && one.optional ? { check: one, calls: [] } : await entryOf(one, root));
  }
  const merger = new Merger(entries, root, hints, isFixed);
  // What can run here goes first, as it may be the same as what cannot.
  for (const check of checks.sort((a, b) => distanceOf(a.step) - distanceOf(b.step))) await merger.take(check);
  const taken = new Set(steps.filter((step) => step.isName && merger.takeName(step)));
  const unknown = names.filter((step) => (!taken.has(step) || step.hasOptions) && step.line !== UNREAD_CI);
  const unread = steps.flatMap(({ line, origin }) =>
    line === UNREAD_CI ? { what: `any other checks in ${origin}`, reason: 'They are not read.' } : [],
  );
  const unmet = [...(await emptySubmodules(root)), ...oldestDependencies(steps), ...servicesAround(steps)];
  for (const entry of entries) {
    if (!isFixed) unmet.push(...(await meetNeeds(entry, checks, steps, root, hints.env ?? process.env)));
    const uses = checks.filter(({ calls }) =>
      calls.some((call) => (toolOf(call) ?? call.script) && isMadeBy(entry.calls, call)),
    );
    if (uses.length && uses.every(({ step }) => step.followsBuild))
      entry.check = { ...entry.check, followsBuild: true };
  }
  return {
    found: [...(await withoutGuesses(entries, isFixed ? [] : checks, steps)), ...merger.offers.checks],
    async leftOut(builds = []) {
      const built = await Promise.all(builds.filter(({ optional }) => !optional).map((it) => entryOf(it, root)));
      const offered = merger.offers.leftOut(
        runningOf(entries),
        built.flatMap(({ calls }) => calls),
      );
      const named = [...offered.map(({ step }) => step), ...unknown];
      const items = [
        ...itemsOf(offered),
        ...unknown.map((step) => itemOfName(step, taken.has(step))),
        ...(await remainderOf(steps, checks, named, entries, root)),
      ];
      const begun = new Set(steps.filter((step) => taken.has(step) || merger.offers.isDone(step)).map(jobOf));
      const hasOurSystem = checks.some(({ kind, step }) => kind === 'test' && step.needs !== OTHER_SYSTEM);
      return [...unmet, ...ciLeftOut(items, begun, hasOurSystem), ...unread];
    },
  };
}
