import type { CheckKind, Failure } from '../events/checks';
import type { Call } from './call';
import type { Findings, SeenTest } from './findings';
import type { Folder } from './folder';
import type { Places } from './places';
import type { TypedCommand } from './typed-command';

/** What turns the tests that were found into failures, and failures into a focused run. */
export interface Source {
  name: string;
  /** A failure's message, where the reader set none. By default, its text up to the stack. */
  message?(lines: string[]): string;
  /** Finds the files of tests that the output names without one. */
  place?(tests: SeenTest[], places: Places): Promise<void>;
  /** What goes in place of `{tests}`; `files` are the failures' own, relative to the check's folder. */
  focus?(failures: readonly Failure[], files: readonly (string | undefined)[], template: string): string[] | undefined;
}

/** A test runner, linter, type checker, formatter or build tool. */
export interface Tool extends Source, Reading, Running {
  /** What kind of check this call is. Undefined if it is another program's, or no check. See `shared/calls.ts`. */
  kindOf?(call: Call): CheckKind | undefined;
  /** The goals or options of this call that check more than its usual form, or than the tests do. */
  extras?(call: Call): string[];
  /** What the project's settings give to each of its calls. */
  usualArguments?(folder: Folder): Promise<UsualArguments>;
  /** The options that this call's own settings stand for, where they make it another kind of check. */
  impliedOptions?(call: Call): Promise<string[]>;
  /** The options whose values pick a part of what this call runs without them. */
  picksPart?(call: Call): RegExp;
  /** For a runner that is handed its test files: the options whose values are not tests. */
  takesTestFiles?: { except: RegExp };
  /** The command with `{tests}` in it, if it runs this tool and naming tests would really narrow it. */
  narrow?(command: TypedCommand, folder: Folder): string | undefined | Promise<string | undefined>;
  /** As `narrow`, for a tool whose check is a chain that builds first. */
  narrowLine?(line: string): string | undefined;
  /** A command that repairs what this one complains of, if it runs this tool. It may hold `{files}`. */
  fix?(command: TypedCommand): string | undefined;
  /** As `fix`, for a tool whose check is always wrapped in other shell syntax. */
  fixLine?(line: string): string | undefined;
  /** The words that make this call fail on warnings, for where CI asks that of its compiler by a variable. */
  denyWarnings?(call: Call): string[];
  /** Its calls that rewrite the project's files. */
  rewrites?: Rewriter[];
  /** For a call that rewrites because its settings say so, the options that undo them. */
  againstSettings?(call: Call): Promise<string[]>;
}

export interface UsualArguments {
  /** Those that need not be said, each with its value. */
  options: string[];
  /** The folders that it runs if it is given none. */
  targets: string[];
  /** The folders and files that it passes over. */
  ignored?: string[];
  /** The files that it takes for tests, wherever they are. */
  finds?: RegExp;
}

interface Reading {
  /** Its reader starts a little before the first line that matches. Most output is noise, and wakes none. */
  wakesOn?: RegExp;
  /** Returns what is given each line of one package's output. Other tools' lines are among them. */
  read?(found: Findings): LineReader;
  /** A structured report that it can be asked to write beside its usual output. A test must get the same name from both. */
  report?: Report;
  /** JUnit XML that it writes unasked, which says more than its output. */
  usualReports?: UsualReports;
  /** Lines of advice that it prints after any failure, which the model is spared. */
  advice?: RegExp;
  /** It ends with a count whenever it gets as far as the tests. */
  alwaysCounts?: boolean;
  /** It may count nothing, but always prints something that its reader knows. */
  alwaysReports?: boolean;
  /** Each assertion is counted as a test. */
  countsAssertions?: boolean;
}

interface Running {
  /** It exits with 0 whatever it finds, so its call alone is no check. */
  neverFails?: boolean;
  /** Its tests drive a browser or a server, so one that only CI runs is offered and not run. */
  isEndToEnd?: boolean;
  /** Whether this call uses what an earlier command built, and so by itself would check old code. */
  needsBuild?(call: Call): boolean;
  /** It makes a build of its own, for which the other tools of its ecosystem do not stand. */
  buildsApart?: boolean;
  /** It has no slow rebuild ahead of it, so a quick suite stays quick. */
  buildsNothing?: boolean;
  /** Whether this call goes on after a failing test, unless told to bail. One with `takesTestFiles` does. */
  goesOn?(call: Call): boolean;
  /** Its short option for stopping at the first failure, and the programs that take it. */
  bail?: { program: RegExp; option: RegExp };
  /** A line that shows that it stopped before its last test. */
  stopped?: RegExp;
  /** Variables for every command, so that no result is replayed or put in words that we cannot read. `unique` is new each time. */
  variables?(env: Readonly<Record<string, string>>, unique: string): Record<string, string>;
  /** A cache that goes by whole seconds, and so is waited out after one of its `sources` changes. */
  slowCache?: { sources: RegExp; folder: string };
}

export interface LineReader {
  line(text: string): void;
  end?(): void;
}

export interface Report {
  /**
   * How this call is made to write `file`. Undefined if that might change what it does, or is not needed. `settings`
   * gives the text of the runners' config files and option variables. With `isLast`, only the same tool runs after it.
   */
  ask(
    call: Call,
    file: string,
    settings: () => Promise<string>,
    isLast: boolean,
  ): ReportRequest | undefined | Promise<ReportRequest | undefined>;
  /**
   * Tells of every test, by the names that the tool's reader gives them, and counts them. One that cannot be read is
   * not counted. All text that is kept goes through `clean`. Without this, what was asked for is in the usual output.
   */
  read?(report: string, found: Findings, clean: (text: string) => string): void | Promise<void>;
}

/** Options at the end of the call or `after` one of its words, or else text to add to variables. */
export type ReportRequest = { args: string[]; after?: string } | { env: Record<string, string> };

export interface UsualReports {
  /** They are looked for when the check's folder has one of these files. */
  markers: string[];
  /** Each file of one of these names, there or below, has them in `folder`. */
  beside: string[];
  folder: string;
  /** The paths of those that it leaves as they are when it says that a task was up to date. */
  kept?: RegExp;
}

/** The words to take out of a call, and those to put at its end. With neither, no form is sure to check the same. */
export interface Remedy {
  drop?: RegExp;
  add?: string[];
}

export interface Rewriter extends Remedy {
  /** Of the program and its arguments, each followed by a space. */
  call: RegExp;
  /** It writes unless it is given one of these. */
  unless?: RegExp;
  /** It writes when it is given one of these. */
  when?: RegExp;
}
