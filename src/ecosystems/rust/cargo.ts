import { posix } from 'node:path';
import { options } from '../../shell/words';
import type { Block } from '../block';
import type { Findings, SeenTest } from '../findings';
import type { Places } from '../places';
import { TESTS, byLine } from '../shared/calls';
import { leadingMessage, tally } from '../shared/text';
import type { LineReader, Tool } from '../tool';
import { namesOf } from './manifest';

const TARGET = /^ +Running (?:unittests )?(.+\.rs) \(.*[\\/](\w+)-[\da-f]+(?:\.exe)?\)$/;
const RESULT = /^test (.+?)(?: - should panic| - compile(?: fail)?)? \.\.\. (?:(ok)|(ignored)(?:,.*)?|FAILED)$/;
const OUTPUT = /^---- (.+) stdout ----$/;
const PANIC = /^thread '(.+?)'(?: \(\d+\))? panicked at /;
const SUMMARY = /^test result: (?:ok|FAILED)\. (.*)$/;
const RERUN = /^error: (?:doc)?test failed, to rerun pass `(?:-p (\S+) )?--(\w+)(?: (\S+))?`/;
const DOCTEST = /^(.+\.(?:rs|md)) - (.*?) ?\(line (\d+)\)$/;

const SYNTAX = {
  takesValue: options('-p --package -F --features --test --bin --target --manifest-path --exclude -j --jobs --profile'),
  switches: options('--offline --locked --frozen -q --quiet'),
};

export const cargo: Tool = {
  name: 'cargo',
  kindOf: byLine({ test: /^cargo (?:\+\S+ )?(?:test|nextest run) / }),
  picksPart: ({ args }) =>
    options(args.includes('--workspace') && !args.includes('--exclude') ? '--test -p' : '--test'),
  wakesOn: /^(?: +Running |running \d|error: (?:doc)?test failed)/,
  read,
  place,
  message(lines) {
    const panic = lines.findIndex((line) => PANIC.test(line));
    // Before Rust 1.73 the message was on the same line.
    const start = panic < 0 || lines[panic]?.endsWith(':') ? panic + 1 : panic;
    return leadingMessage(lines.slice(start).filter((line) => !line.startsWith('note: run with')));
  },
  focus: (failures) =>
    failures.every(({ kind, name }) => kind === 'test' && !name.includes(' '))
      ? failures.map(({ name }) => name)
      : undefined,
  narrow: (command) =>
    command.read(/^cargo$/, SYNTAX)?.targets.join(' ') === 'test' ? `${command.line} -- ${TESTS}` : undefined,
  alwaysCounts: true,
  goesOn: ({ args }) => args.includes('--no-fail-fast'),
};

function read(found: Findings): LineReader {
  /** The crate's name and the target's root file, with a space between. */
  let group: string | undefined;
  let isRunning = false;
  let isListing = false;
  let open: Block | undefined;
  const failed = new Map<string, SeenTest & { detail: Block }>();
  let lastWords: string[] = [];

  function identify(printed: string): Pick<SeenTest, 'name' | 'at' | 'group'> {
    const [, file, item, line] = DOCTEST.exec(printed) ?? [];
    return file
      ? { name: `doctest of ${item || 'the module'}`, at: { file, line: Number(line) } }
      : { name: printed, group };
  }

  function fail(printed: string): Block {
    const test = failed.get(printed) ?? found.failure(identify(printed));
    failed.set(printed, test);
    return test.detail;
  }

  /** With --quiet this line is the only one to name the target; after a crash it is the only sign of one. */
  function rerun([, crate = '', kind, target]: RegExpExecArray): void {
    const root = kind === 'lib' ? 'src/lib.rs' : kind === 'bin' ? 'src/main.rs' : `${kind}s/${target}.rs`;
    group ??= `${crate.replaceAll('-', '_')} ${root}`;
    for (const test of failed.values()) if (!test.at) test.group ??= group;
    if (isRunning) open = found.failure({ name: '', group, isLoad: true }).detail.addAll(lastWords);
    [isRunning, group] = [false, undefined];
  }

  return {
    line(text) {
      let match: RegExpExecArray | null;
      if ((match = TARGET.exec(text))) [group, open] = [`${match[2]} ${match[1]?.replaceAll('\\', '/')}`, undefined];
      else if (/^running \d+ tests?$/.test(text)) {
        [isRunning, isListing, open, lastWords] = [true, false, undefined, []];
        failed.clear();
      } else if ((match = RERUN.exec(text))) rerun(match);
      else if (!isRunning) {
        if (text.startsWith('error')) open = undefined;
        open?.add(text);
      } else if ((match = SUMMARY.exec(text))) {
        const summary = match[1] ?? '';
        found.count({
          passed: tally(summary, 'passed'),
          failed: tally(summary, 'failed'),
          skipped: tally(summary, 'ignored|filtered'),
        });
        [isRunning, open] = [false, undefined];
      } else if (text === 'failures:' || text === 'successes:') [isListing, open] = [text === 'failures:', undefined];
      else if (isListing && (match = OUTPUT.exec(text))) open = fail(match[1] ?? '');
      else if (isListing && !open && text.startsWith('    ')) fail(text.trim());
      else if (!isListing && (match = RESULT.exec(text))) {
        if (match[2] || match[3]) found.test({ ...identify(match[1] ?? ''), status: match[2] ? 'passed' : 'skipped' });
        else fail(match[1] ?? '');
      } else if (open) open.add(text);
      else if (text) lastWords = [...lastWords.slice(-20), text];
    },
  };
}

async function place(tests: SeenTest[], places: Places): Promise<void> {
  const crates = await places.readEach(await places.endingWith('Cargo.toml'), (text, path) => ({
    folder: posix.dirname(path),
    names: namesOf(text, 'package', 'lib', 'bin', 'test', 'example', 'bench'),
  }));
  const roots = new Map<string, string | undefined>();
  let previous = places.check.cwd;
  for (const test of tests) {
    if (!test.group) continue;
    const [name = '', target = ''] = test.group.split(/ (.*)/);
    // An integration test's binary is not named after its crate, but runs after the crate's other targets.
    const key = crates.some((it) => it.names.includes(name)) ? test.group : `${test.group} ${previous}`;
    if (!roots.has(key)) {
      const folders = [...crates.filter((it) => it.names.includes(name)), { folder: previous }, ...crates];
      roots.set(
        key,
        await firstFile(
          folders.map(({ folder }) => posix.join(folder, target)),
          places,
        ),
      );
    }
    const root = roots.get(key);
    if (!root) continue;
    test.base = previous = root.slice(0, -target.length - 1) || '.';
    test.owner = root;
    test.file = await firstFile(
      [...moduleFiles(posix.dirname(root), test.name.split('::').slice(0, -1)), root],
      places,
    );
  }
}

function moduleFiles(folder: string, modules: string[]): string[] {
  if (!modules.length) return [];
  const path = posix.join(folder, ...modules);
  return [`${path}.rs`, `${path}/mod.rs`, ...moduleFiles(folder, modules.slice(0, -1))];
}

async function firstFile(paths: string[], places: Places): Promise<string | undefined> {
  for (const path of paths) if (await places.isOwnFile(path)) return path;
  return undefined;
}
