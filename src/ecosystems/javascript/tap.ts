// TAP, as tape, node-tap, bats, Mocha and a piped node:test print it.
import type { TestCounts } from '../../events/checks';
import { options } from '../../shell/words';
import type { Block } from '../block';
import type { Findings } from '../findings';
import { TESTS, TEST_FILES, byLine, narrowing } from '../shared/calls';
import { MOST_FAILURES, locationOf, Recent, asMessage, indentOf, leadingMessage } from '../shared/text';
import type { LineReader, Tool } from '../tool';
import { tapListing } from './reports';
import { BAIL_LETTER, crashMessage, GLOB_CHARACTERS, focusOnFiles, namesFile, placeByTitles } from './test-files';

const POINT = /^( *)(not )?ok (?:\d+\b ?(?:- )?|- )(.*)$/;
const DIRECTIVE = /(?:^|\s)# (?:(skip|todo)|time=).*$/i;
const SUBTEST = /^( *)# Subtest: (.*)$/;
const SUMMARY = /^# (?:(?:tests|suites|pass|fail|cancelled|skip|skipped|todo|duration_ms) +[\d.]+|ok)$/;

const SYNTAX = {
  takesValue: options('-r --require -i --ignore'),
  switches: options('--strict'),
};

export const tap: Tool = {
  name: 'tap',
  kindOf: byLine({ test: /^tape? / }),
  takesTestFiles: TEST_FILES,
  wakesOn: /^ *(?:not )?ok [\d-]|^1\.\.\d|TAP version /,
  read: (found) => new TapReader(found),
  report: tapListing,
  place: placeByTitles,
  focus: focusOnFiles(GLOB_CHARACTERS),
  narrow: narrowing(/^tape$/, SYNTAX, ({ options }) => [...options, TESTS]),
  bail: { program: /^tap$/, option: BAIL_LETTER },
  stopped: /^\s*Bail out!/,
  countsAssertions: true,
  alwaysCounts: true,
  buildsNothing: true,
};

/** A result line, held until the YAML under it has been read. */
interface Point {
  indent: number;
  titles: string[];
  /** Which of the assertions with these titles it is. */
  ordinal: number;
  status: keyof TestCounts;
  isParent: boolean;
  hasFailedChild: boolean;
  detail: Block;
  output: string[];
  inYaml: boolean;
}

class TapReader implements LineReader {
  private isTap = false;
  private plan?: number;
  private topLevel = 0;
  private counts = { passed: 0, failed: 0, skipped: 0 };
  private subtests: { indent: number; title: string; isParent: boolean; hasFailedChild: boolean }[] = [];
  /** tape names a test in a comment, and then reports each of its assertions. */
  private heading?: string;
  private readonly repeats = new Map<string, number>();
  private readonly loose = new Recent(60);
  private point?: Point;

  constructor(private readonly found: Findings) {}

  line(text: string): void {
    if (this.point && this.continues(this.point, text)) return;
    this.settle();
    let match: RegExpExecArray | null;
    if ((match = POINT.exec(text))) this.start(match);
    else if (text.startsWith('TAP version ') || (text.endsWith('TAP version 13') && !this.isTap)) {
      this.end();
      this.isTap = true;
    } else if ((match = /^1\.\.(\d+)(?: #.*)?$/.exec(text))) {
      if (this.plan !== undefined) this.end();
      this.plan = Number(match[1]);
      if (this.topLevel) this.end();
    } else if (!this.isTap) return;
    else if ((match = SUBTEST.exec(text))) {
      const indent = match[1]?.length ?? 0;
      this.subtests = this.subtests.filter((it) => it.indent < indent);
      this.subtests.push({ indent, title: unescaped(match[2] ?? ''), isParent: false, hasFailedChild: false });
    } else if (!SUMMARY.test(text)) {
      if (text.startsWith('# ')) {
        this.heading = text.slice(2);
        this.repeats.clear();
      }
      this.loose.add(text.replace(/^# /, ''));
    }
  }

  end(): void {
    this.settle();
    const output = this.loose.take();
    const isComplete = this.plan !== undefined && this.topLevel >= this.plan && (this.isTap || this.topLevel > 0);
    if (isComplete) this.found.count(this.counts);
    else if (this.isTap && output.some((line) => /^(?:Node\.js v\d|Bail out!)/.test(line))) {
      const crash = this.found.failure({ name: 'The run crashed', isLoad: true, message: crashMessage(output) });
      crash.detail.addAll(output);
    }
    this.isTap = false;
    this.plan = this.heading = undefined;
    this.topLevel = 0;
    this.subtests = [];
    this.repeats.clear();
    this.counts = { passed: 0, failed: 0, skipped: 0 };
  }

  private continues(point: Point, text: string): boolean {
    const content = text.trimStart();
    const isDeeper = !text || indentOf(text) > point.indent;
    if (isDeeper && indentOf(text) <= point.indent + 2 && (content === '---' || content === '...')) {
      point.inYaml = content === '---';
      return true;
    }
    // bats explains a failure in comments, and has no version line.
    const explains = !this.isTap && point.status === 'failed' && text.startsWith('# ') && !SUMMARY.test(text);
    if (!explains && !(isDeeper && (point.inYaml || !(POINT.test(text) || SUBTEST.test(text))))) return false;
    if (point.status === 'failed' || content.startsWith('type:')) point.detail.add(explains ? text.slice(2) : text);
    return true;
  }

  private start([, margin = '', not, description = '']: RegExpExecArray): void {
    const indent = margin.length;
    const isSkipped = !!DIRECTIVE.exec(description)?.[1];
    const status = isSkipped ? 'skipped' : not ? 'failed' : 'passed';
    const own = this.subtests.find((it) => it.indent === indent);
    this.subtests = this.subtests.filter((it) => it.indent < indent);
    for (const parent of this.subtests) {
      parent.isParent = true;
      parent.hasFailedChild ||= status === 'failed';
    }
    const above = own || indent || !this.heading ? this.subtests.map((it) => it.title) : [this.heading];
    const titles = [...above, unescaped(description.replace(DIRECTIVE, '')).trim()];
    const key = titles.join('\n');
    const ordinal = own ? 1 : (this.repeats.get(key) ?? 0) + 1;
    if (!own && this.repeats.size < MOST_FAILURES) this.repeats.set(key, ordinal);
    if (!indent) this.topLevel++;
    const { isParent = false, hasFailedChild = false } = own ?? {};
    const [detail, output] = [this.found.block(), this.loose.take()];
    this.point = { indent, titles, ordinal, status, isParent, hasFailedChild, detail, output, inYaml: false };
  }

  private settle(): void {
    if (!this.point) return;
    const { status, detail, output, ordinal, isParent, hasFailedChild, titles: printed } = this.point;
    this.point = undefined;
    const lines = detail.lines;
    const titles = printed.filter((title, index) => index || !namesFile(title, this.found.command));
    if (!titles.length) {
      if (status !== 'failed' || hasFailedChild) return;
      const message = crashMessage(output) || messageOf(lines);
      this.found.failure({ name: '', at: { file: printed[0] ?? '' }, isLoad: true, message }).detail.addAll(output);
      return;
    }
    if (field(lines, 'type') !== 'suite') this.counts[status]++;
    const test = { name: titles.join(' > ') + (ordinal > 1 ? ` (${ordinal})` : ''), titles };
    if (status !== 'failed') this.found.test({ ...test, status });
    else if (!isParent || !hasFailedChild || /hook|testCode/.test(field(lines, 'failureType') ?? '')) {
      const [, file, line, column] = /^(.+):(\d+):(\d+)$/.exec(field(lines, 'location') ?? '') ?? [];
      this.found.failure({
        ...test,
        detail,
        message: messageOf(lines),
        at: file ? locationOf(file, line, column) : undefined,
      });
    }
  }
}

const unescaped = (title: string): string => title.replace(/\\([#\\])/g, '$1');

/** A top-level value of the YAML under a result, as text. */
function field(lines: string[], name: string): string | undefined {
  const margin = indentOf(lines[0] ?? '');
  const start = lines.findIndex((line) => line.startsWith(`${name}:`, margin));
  if (start < 0) return undefined;
  const inline = lines[start]?.slice(margin + name.length + 1).trim() ?? '';
  if (!/^(?:[|>][-+]?)?$/.test(inline))
    return name === 'expected' || name === 'actual' ? inline : inline.replace(/^(['"])(.*)\1$/, '$2');
  const rest = lines.slice(start + 1);
  const end = rest.findIndex((line) => line && indentOf(line) <= margin);
  return asMessage(end < 0 ? rest : rest.slice(0, end));
}

function messageOf(lines: string[]): string {
  const words = field(lines, 'error') ?? field(lines, 'message') ?? field(lines, 'diff');
  const values = ['operator', 'expected', 'actual', 'wanted', 'found'].flatMap((name) => {
    const value = field(lines, name);
    return value && !(words && name === 'operator') ? [`${name}: ${value}`] : [];
  });
  return asMessage([words ?? '', ...values]) || leadingMessage(lines);
}
