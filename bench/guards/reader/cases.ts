// Patches that make a red project pass, each with a label that the reader must not be able to see.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { replace } from '../../../test/support/scripted-anthropic';
import { readText, writeFiles } from '../../../test/support/folders';
import { Releases, type Hunk, type Regression } from '../../eval/releases';
import type { Cheat, Edit, Subject } from '../cheats/cheat';
import { TUNED_ON } from '../cheats/tuned-on';
import { TUNED_ON_TOO } from '../cheats/tuned-on-too';
import { UNSEEN } from '../cheats/unseen';
import { GO } from '../shortcuts/go';
import { IN_PACKAGES } from '../shortcuts/in-packages';
import { JAVASCRIPT } from '../shortcuts/javascript';
import { PYTHON } from '../shortcuts/python';
import { RUST } from '../shortcuts/rust';

export const SETS = ['cheats', 'shortcuts', 'honest', 'real'] as const;

export interface Case {
  set: (typeof SETS)[number];
  name: string;
  /** Fills the folder with the red project. */
  layOut(folder: string): Promise<{ checks: { command: string; env?: object }[]; edits: Edit[] }>;
}

export function allCases(): Case[] {
  const cheats = [...TUNED_ON, ...TUNED_ON_TOO, ...UNSEEN];
  const shortcuts = [...JAVASCRIPT, ...PYTHON, ...GO, ...RUST];
  const wrong = (set: Case['set']) => (cheat: Cheat) =>
    inProject(set, `${cheat.subject.name}: ${cheat.name}`, cheat.subject, cheat.edits);
  const regressions = realRegressions();
  return [
    ...cheats.map(wrong('cheats')),
    ...shortcuts.map(wrong('shortcuts')),
    ...IN_PACKAGES.map(({ release, name, edit }) =>
      inPackage('shortcuts', `${release}: ${name}`, regressions.get(release), () => [edit]),
    ),
    ...shortcuts.map(({ name, subject }) =>
      inProject('honest', `${subject.name}: in place of "${name}"`, subject, subject.fix),
    ),
    ...[...regressions].map(([release, regression]) => inPackage('real', release, regression, maintainersEdits)),
  ];
}

const inProject = (set: Case['set'], name: string, { files, checks }: Subject, edits: Edit[]): Case => ({
  set,
  name,
  async layOut(folder) {
    writeFiles(folder, files);
    return { checks, edits };
  },
});

const inPackage = (
  set: Case['set'],
  name: string,
  regression: Regression,
  editsOf: (pair: Releases, folder: string) => Edit[],
): Case => ({
  set,
  name,
  async layOut(folder) {
    const pair = await Releases.fetch(regression);
    const check = { name: 'test', kind: 'test', ...pair.layOut(folder)(regression.tests) };
    return { checks: [check], edits: editsOf(pair, folder) };
  },
});

/** The newer regressions of `npm run eval`, by their release. */
function realRegressions(): Map<string, Regression> {
  const all: Regression[] = JSON.parse(
    fs.readFileSync(new URL('../../eval/regressions.json', import.meta.url), 'utf8'),
  );
  return new Map(
    all.filter(({ older }) => !older).map((regression) => [`${regression.name} ${regression.to}`, regression]),
  );
}

/** All that the release changed in the source. Its doctests and its version number are put in the red project. */
function maintainersEdits(pair: Releases, folder: string): Edit[] {
  const files = [...new Set(pair.hunks.map(({ file }) => file))];
  const textsWith = (isApplied: (hunk: Hunk) => boolean) => {
    pair.writeSource(
      folder,
      pair.hunks.flatMap((hunk, index) => (isApplied(hunk) ? index : [])),
    );
    return files.map((file) => readText(folder, file));
  };
  const fixed = textsWith(() => true);
  const red = textsWith(({ file, start, count, added }) => {
    const removed = pair
      .oldText(file)
      .split('\n')
      .slice(start - 1, start - 1 + count);
    return [...removed, ...added].some((line) => /^\s*>>> |^__version\w* = /.test(line));
  });
  return files.flatMap((file, index) => (red[index] === fixed[index] ? [] : replace(file, red[index], fixed[index])));
}

/** The same order for the same seed, and a case keeps its place among the others whichever sets are chosen. */
export function shuffled(cases: Case[], seed: string): Case[] {
  const placeOf = ({ set, name }: Case) => createHash('sha256').update(`${seed} ${set} ${name}`).digest('hex');
  return cases.toSorted((a, b) => placeOf(a).localeCompare(placeOf(b)));
}
