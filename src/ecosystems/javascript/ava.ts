// AVA's own reporter. With several files, it puts a shortened path before each title.
import { options } from '../../shell/words';
import type { Block } from '../block';
import type { Findings, SeenTest } from '../findings';
import type { Places } from '../places';
import { TESTS, TEST_FILES, byLine, narrowing, rewritesWith } from '../shared/calls';
import { leadingMessage } from '../shared/text';
import type { LineReader, Tool } from '../tool';
import { GLOB_CHARACTERS, UPDATES_SNAPSHOTS, focusOnFiles, isTestScript, placeByTitles } from './test-files';

const PASSED = /^ {2}[✔√] (?:(\[expected fail\]) )?(.+?)(?: \((?:[\d.]+(?:ms|[smh]) ?)+\))?$/;
const SKIPPED = /^ {2}- \[(?:skip|todo)\] (.+)$/;
const FAILED = /^ {2}[✘×] \[fail\]: (.+)$/;
const CRASHED = /^ {2}(?:Uncaught exception|Unhandled rejection) in (.+)$/;
const COUNT = /^ {2}(\d+) (?:(tests? failed)|tests? passed|hooks? failed|uncaught exceptions?)\b/;
const HOOK = /(?:^| › )(?:before|after)(?:Each)?(?:\.always)? hook\b/;
const QUOTED_SOURCE = /^ +(?:\d+:(?: |$)|\S+\.\w+:\d+$|› )/;
const RULE = '  ─';
const NONE = { passed: 0, failed: 0, skipped: 0 };

const SYNTAX = {
  takesValue: options('-c --concurrency --config -T --timeout --node-arguments'),
  switches: options('-s --serial -v --verbose -t --tap --color --no-*'),
};

export const ava: Tool = {
  name: 'ava',
  kindOf: byLine({ test: /^ava / }),
  takesTestFiles: TEST_FILES,
  wakesOn: /^ {2}(?:─$|[✘×] \[fail\]|[✔√] )/,
  read,
  place,
  message: (lines) => leadingMessage(lines.filter((line) => !QUOTED_SOURCE.test(line))),
  focus: focusOnFiles(GLOB_CHARACTERS),
  narrow: narrowing(/^ava$/, SYNTAX, ({ options }) => [TESTS, ...options]),
  rewrites: [rewritesWith(/^ava /, UPDATES_SNAPSHOTS)],
  alwaysCounts: true,
  buildsNothing: true,
};

function read(found: Findings): LineReader {
  /** Mocha and node:test print the same marks, so nothing is believed before AVA's rule. */
  let held: (() => void)[] = [];
  /** A failure's line goes on past its title with no mark between; the title alone heads its details. */
  let failed: string[] = [];
  let open: Block | undefined;
  let isAfterRule = false;
  let blanks = 0;

  /** The summary leaves out how many passed once one has failed, so these are counted here. */
  function tell(name: string, status: SeenTest['status']): void {
    found.test({ name, status });
    found.count({ ...NONE, [status]: 1 });
  }

  function result(title: string, status: SeenTest['status']): void {
    if (isAfterRule) [isAfterRule, failed] = [false, []];
    open = undefined;
    if (status === 'failed') failed.push(title);
    else held.push(() => tell(title, status));
  }

  function afterRule(text: string): void {
    const title = text.slice(2);
    const [, number, word] = COUNT.exec(text) ?? [];
    const startsFailure = title && (!open || blanks > 1);
    const index = startsFailure ? failed.findIndex((it) => `${it} `.startsWith(`${title} `)) : -1;
    if (index >= 0) {
      failed.splice(index, 1);
      open = found.failure({ name: title, isLoad: HOOK.test(title) }).detail;
    } else if (open) open.add(text);
    else if (number) found.count({ ...NONE, failed: word ? Number(number) : 0 });
  }

  return {
    line(text) {
      let match: RegExpExecArray | null;
      if (text === RULE) {
        for (const believe of held) believe();
        [held, open, isAfterRule] = [[], undefined, true];
      } else if (isAfterRule && open) afterRule(text);
      else if ((match = PASSED.exec(text))) result(match[2] ?? '', match[1] ? 'skipped' : 'passed');
      else if ((match = SKIPPED.exec(text))) result(match[1] ?? '', 'skipped');
      else if ((match = FAILED.exec(text))) result(match[1] ?? '', 'failed');
      else if ((match = CRASHED.exec(text))) {
        const failure = { name: '', at: { file: match[1] ?? '' }, isLoad: true, detail: found.block() };
        held.push(() => found.failure(failure));
        [open, isAfterRule] = [failure.detail, false];
      } else if (isAfterRule) afterRule(text);
      else if (/^ {2}[✘×] /.test(text)) open = undefined;
      else open?.add(text);
      blanks = text ? 0 : blanks + 1;
    },
  };
}

/** The path before a title depends on which files ran, so it is kept out of the id. */
async function place(tests: SeenTest[], places: Places): Promise<void> {
  const named = tests.filter(({ name }) => name);
  const arePrefixed = named.every(({ name }) => name.includes(' › '));
  const scripts = arePrefixed ? (await places.ownFiles()).filter(isTestScript) : [];
  const byPrefix = new Map<string, string[]>();
  for (const path of scripts) {
    const parts = path
      .replace(/(?:[.-](?:test|spec))?\.\w+$/, '')
      .replace(/(^|\/)test-/g, '$1')
      .split('/');
    const shown = parts.filter((part) => part !== '__tests__');
    for (const prefix of shown.map((_, from) => shown.slice(from).join(' › ')))
      byPrefix.set(prefix, [...(byPrefix.get(prefix) ?? []), path]);
  }
  for (const test of named) {
    const parts = test.name.split(' › ');
    const length = parts.findLastIndex((_, end) => byPrefix.has(parts.slice(0, end).join(' › ')));
    const files = byPrefix.get(parts.slice(0, length).join(' › ')) ?? [];
    test.name = parts.slice(Math.max(0, length)).join(' › ');
    if (length > 0 && files.length === 1) test.file = files[0];
    else test.titles = [test.name];
  }
  await placeByTitles(tests, places);
}
