// Without -v, Go names only the tests that fail and counts nothing.
import { posix } from 'node:path';
import type { Block } from '../block';
import type { Findings, SeenTest } from '../findings';
import type { Places } from '../places';
import { TESTS, byLine } from '../shared/calls';
import { MOST_FAILURES, Recent, leadingMessage } from '../shared/text';
import type { LineReader, Tool } from '../tool';
import { COMPILE_ERROR } from './go-compiler';

const EVENT = /^=== (RUN|CONT|NAME|PAUSE) +(\S*)/;
const RESULT = /--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$/;
const PACKAGE = /^(ok {2}|FAIL|\? {3})\t(\S+)(.*)$/;
const STATUSES = { PASS: 'passed', FAIL: 'failed', SKIP: 'skipped' } as const;
const MOST_RUNNING = 2000;
const MOST_HELD = 2 * MOST_FAILURES;

export const goTest: Tool = {
  name: 'go',
  kindOf: byLine({ test: /^go (?:-C \S+ )?test / }),
  extras: ({ args }) => args.filter((word) => /^--?bench(?:=|$)/.test(word)),
  wakesOn: /^(?:=== |(?:ok {2}|FAIL|\? {3})\t)|--- [PFS]|\.go:\d/,
  read: (found) => new GoReader(found),
  place,
  message: (lines) => leadingMessage(lines.map((line) => line.replace(/^(\s*)\S+\.go:\d+: ?/, '$1'))),
  focus(failures) {
    const names = [...new Set(failures.map(({ name }) => name.split('/')[0]))];
    return failures.every(({ kind }) => kind === 'test') ? [`^(${names.join('|')})$`] : undefined;
  },
  narrow(command) {
    const { line } = command;
    if (!command.runs(/^go$/)) return undefined;
    return /\bgo test\b/.test(line) && !/ --?run\b/.test(line)
      ? line.replace(/\bgo test\b/, `$& -run ${TESTS}`)
      : undefined;
  },
  alwaysReports: true,
  goesOn: () => true,
  // A panic ends the tests of its package.
  stopped: /^\s*panic: /,
  // Go keys each cached result on GODEBUG, and ignores settings there that it does not know. `-count=1` in GOFLAGS
  // would hide the flags of `go env -w`, and break `go build $(GOFLAGS)`.
  variables: ({ GODEBUG }, unique) => ({ GODEBUG: `${GODEBUG ? `${GODEBUG},` : ''}fixuntilgreen=${unique}` }),
};

class GoReader implements LineReader {
  /** Results wait for the line that names their package. */
  private results: { name: string; status: SeenTest['status']; detail?: Block }[] = [];
  private readonly running = new Map<string, Block>();
  private open?: Block;
  private readonly loose = new Recent(200);
  private isVerbose = false;
  private hasCompileErrors = false;
  private readonly ran = new Set<string>();
  private packages = { all: 0, empty: 0 };

  constructor(private readonly found: Findings) {}

  line(text: string): void {
    let match: RegExpExecArray | null;
    if ((match = EVENT.exec(text))) this.event(match[1], match[2] ?? '');
    else if (text.endsWith('s)') && (match = RESULT.exec(text)))
      this.result(match[1] as keyof typeof STATUSES, match[2] ?? '');
    else if ((match = PACKAGE.exec(text))) this.package(match[2] ?? '', match[1] === 'FAIL', match[3] ?? '');
    else if (text.includes('.go:') && COMPILE_ERROR.test(text)) this.hasCompileErrors = true;
    else if (text === 'FAIL' || text === 'PASS') this.open = undefined;
    else {
      this.open?.add(text);
      this.loose.add(text);
    }
  }

  end(): void {
    this.report(undefined);
    const { all, empty } = this.packages;
    if (all && all === empty) this.found.count({ passed: 0, failed: 0, skipped: 0 });
  }

  private event(kind: string | undefined, name: string): void {
    this.isVerbose = true;
    if (kind === 'RUN' && this.running.size < MOST_RUNNING) this.running.set(name, this.found.block());
    this.open = this.running.get(name);
  }

  private result(word: keyof typeof STATUSES, name: string): void {
    this.open = word === 'FAIL' ? (this.running.get(name) ?? this.found.block()) : undefined;
    this.running.delete(name);
    this.results.push({ name, status: STATUSES[word], detail: this.open });
    if (this.results.length > MOST_HELD) this.report(undefined);
  }

  private package(group: string, hasFailed: boolean, note: string): void {
    this.found.recognise();
    this.packages.all++;
    if (note.includes('[no test')) this.packages.empty++;
    // Backends switch the cache off, but a command that sets its own environment, as a container does, undoes that.
    if (!note.includes('(cached)')) this.ran.add(group);
    else if (!this.ran.has(group))
      this.found.distrust(
        `Go replayed a cached result for ${group} instead of testing it; add -count=1 to \`go test\`.`,
      );
    const output = this.loose.take();
    const isExplained = note.includes('failed]') ? this.hasCompileErrors : this.results.some((it) => it.detail);
    if (hasFailed && !isExplained) {
      const crash = output.findIndex((line) => /^(?:panic|fatal error): /.test(line));
      this.found
        .failure({ name: '', group, isLoad: true })
        .detail.addAll(crash < 0 ? output.slice(-20) : output.slice(crash));
    }
    this.report(group);
  }

  private report(group: string | undefined): void {
    const counts = { passed: 0, failed: 0, skipped: 0 };
    const failedParents = new Set(this.results.filter((it) => it.detail).map(({ name }) => posix.dirname(name)));
    for (const { name, status, detail } of this.results) {
      counts[status]++;
      const isOwnFailure = detail && (!failedParents.has(name) || detail.lines.some(Boolean));
      if (isOwnFailure) this.found.failure({ name, group, detail });
      else this.found.test({ name, group, status });
    }
    if (this.isVerbose && group) this.found.count(counts);
    [this.results, this.open] = [[], undefined];
    this.running.clear();
  }
}

async function place(tests: SeenTest[], places: Places): Promise<void> {
  if (!tests.length) return;
  const modules = await places.readEach(await places.endingWith('go.mod'), (text, path) => ({
    name: /^module\s+"?([^\s"]+)/m.exec(text)?.[1] ?? '',
    folder: posix.dirname(path),
  }));
  modules.sort((a, b) => b.name.length - a.name.length);
  const testFiles = (await places.list()).filter((path) => path.endsWith('_test.go'));
  for (const test of tests) {
    const module = modules.find(({ name }) => `${test.group}/`.startsWith(`${name}/`));
    const folder = module ? posix.join(module.folder, `.${test.group?.slice(module.name.length)}`) : places.check.cwd;
    const files = await places.once(`go tests ${folder}`, async () => {
      const own = testFiles.filter((path) => posix.dirname(path) === folder);
      const declared = await places.readEach(own, (text, path) =>
        [...text.matchAll(/^func (\S+?)\(/gm)].map(([, name]) => [name, path] as const),
      );
      return new Map(declared.flat());
    });
    test.base = folder;
    test.owner = test.group;
    test.file = files.get(test.name.split('/')[0]);
  }
}
