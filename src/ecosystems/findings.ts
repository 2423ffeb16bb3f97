import type { SourceLocation, TestCounts } from '../events/checks';
import { Block } from './block';
import { MOST_FAILURES, detached } from './shared/text';
import type { Source } from './tool';

const FAILURES_IN_FULL = 300;
const FAILURES_IN_BRIEF = 10_000;
const MOST_OTHER_TESTS = 100_000;

/** The package that a workspace tool says a line came from. */
export interface Origin {
  name?: string;
  folder?: string;
}

interface Seen {
  tool: Source;
  origin: Origin;
  /** As printed. */
  at?: SourceLocation;
  /** The folder that the tool says its paths start from. */
  base?: string;
  message?: string;
  detail?: Block;
}

export interface SeenTest extends Seen {
  name: string;
  status: keyof TestCounts;
  /** Not a test, but a file, package or hook that kept tests from running. */
  isLoad?: boolean;
  /** Its suites' titles and its own, for finding it in the source. */
  titles?: string[];
  /** The package, class or build target that the runner puts it in. */
  group?: string;
  /** Set by `Source.place`: its file in the workspace, and what its id starts with if not that file. */
  file?: string;
  owner?: string;
}

export interface SeenDiagnostic extends Seen {
  at: SourceLocation;
  message: string;
  rule?: string;
  /** From a compiler, so that in a test check it stands for tests that did not run. */
  stopsBuild?: boolean;
  /** In a form that ordinary output has too: believed only for a real file, when nothing else failed. */
  isGuess?: boolean;
}

type Told<T> = Omit<T, 'tool' | 'origin'>;

const added = (sum: TestCounts, { passed, failed, skipped }: TestCounts): TestCounts => ({
  passed: sum.passed + Math.max(0, passed),
  failed: sum.failed + Math.max(0, failed),
  skipped: sum.skipped + Math.max(0, skipped),
});

/** All that the readers of one execution found. */
export class ParsedOutput {
  readonly tests: SeenTest[] = [];
  readonly diagnostics: SeenDiagnostic[] = [];
  readonly guesses: SeenDiagnostic[] = [];
  readonly tools = new Set<Source>();
  readonly unreadable: string[] = [];
  readonly countsByTool = new Map<Source, TestCounts>();
  /** These three count what was seen, which past a limit is more than is listed. */
  failures = 0;
  guessed = 0;
  otherTests = 0;
  /** The build tool said that it had no need to run some of its tasks again. */
  hasUpToDateTasks = false;

  constructor(readonly command: string) {}

  /** Null if no summary came. */
  get counts(): TestCounts | null {
    return this.countsByTool.size ? [...this.countsByTool.values()].reduce(added) : null;
  }

  get unlisted(): number {
    return Math.max(0, this.failures - MOST_FAILURES);
  }

  get unlistedGuesses(): number {
    return this.guessed - this.guesses.length;
  }
}

/** Where one reader puts what it finds. What is returned may be filled in as more lines come. */
export class Findings {
  constructor(
    private readonly results: ParsedOutput,
    private readonly tool: Source,
    private readonly origin: Origin,
  ) {}

  get command(): string {
    return this.results.command;
  }

  recognise(): void {
    this.results.tools.add(this.tool);
  }

  sawUpToDateTasks(): void {
    this.results.hasUpToDateTasks = true;
  }

  /** See `CheckResult.unreadable`. */
  distrust(sentence: string): void {
    this.results.unreadable.push(sentence);
  }

  count(counts: TestCounts): void {
    this.recognise();
    const { countsByTool } = this.results;
    countsByTool.set(this.tool, added(countsByTool.get(this.tool) ?? { passed: 0, failed: 0, skipped: 0 }, counts));
  }

  /** A test by name and status alone. */
  test(told: Told<SeenTest>): SeenTest {
    const test = { ...told, name: detached(told.name), tool: this.tool, origin: this.origin };
    if (++this.results.otherTests <= MOST_OTHER_TESTS) this.results.tests.push(test);
    return test;
  }

  failure(told: Omit<Told<SeenTest>, 'status'>): SeenTest & { detail: Block } {
    this.recognise();
    const detail = told.detail ?? this.block();
    const test = { ...told, detail, status: 'failed' as const, tool: this.tool, origin: this.origin };
    if (++this.results.failures <= MOST_FAILURES) this.results.tests.push(test);
    return test;
  }

  diagnostic(told: Told<SeenDiagnostic>): SeenDiagnostic {
    const diagnostic = { ...told, tool: this.tool, origin: this.origin };
    if (told.isGuess) {
      if (++this.results.guessed <= MOST_FAILURES) this.results.guesses.push(diagnostic);
    } else {
      this.recognise();
      if (++this.results.failures <= MOST_FAILURES) this.results.diagnostics.push(diagnostic);
    }
    return diagnostic;
  }

  /** For failures that a reader had no room to hold, once it has told of `MOST_FAILURES` others. */
  countUnlisted(count: number): void {
    this.results.failures += count;
  }

  block(): Block {
    const { failures } = this.results;
    return new Block(failures < FAILURES_IN_FULL ? undefined : failures < FAILURES_IN_BRIEF ? 600 : 200);
  }
}
