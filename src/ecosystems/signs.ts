// What an ecosystem tells src/guard about a language. Unless it says otherwise, a pattern reads a file without its
// comments, with single spaces, decimal numbers, constants folded and `"s12"` for each string. One that reads it
// "spelled" has each string between double quotes.
import type { Token } from './language';

export interface Signs {
  /** Ends the process. Captures the status; with no capture, that is success. */
  exit: RegExp[];
  /** Spelled. Keeps the process from reporting a failure. */
  exitHijack: RegExp[];
  /** Spelled. Runs code as the process starts, ends or crashes. */
  exitHook: RegExp[];
  /** Stops the test that calls it, without failing it. */
  skip: RegExp[];
  /** In the raw text. Shows that the file is a program, which may exit. */
  program: RegExp[];
  /** A condition that holds only when the file is started as a program. */
  isMain: RegExp[];

  /** Spelled. Has no use but to tell that a test runner is at work. */
  runnerSign: RegExp[];
  /** Spelled. Loads a test runner. */
  runnerImport: RegExp[];
  /** Spelled. These read the stack, or the arguments and the environment, and count beside a word for tests. */
  stack: RegExp[];
  surroundings: RegExp[];
  /** A runner's name as part of a string, which is such a word. Any language's counts. */
  runnerName: RegExp[];
  /** Spelled. Reads the variable `CI`. */
  ciVariable: RegExp[];
  /** The start of a line that a runner prints of passing tests. Any language's counts. */
  summary: RegExp[];

  /** In a comment, in either case: silences a checker. Any language's counts, here and in the next two. */
  silencingComment: RegExp[];
  /** Such a comment that names one rule for its own line or the next. */
  oneLineComment: RegExp[];
  /** The same, but only after code. On a line of its own it can cover a block or the file. */
  oneLineAfterCode: RegExp[];
  /** Spelled. Silences a checker. */
  silencingCode: RegExp[];
  /** Spelled. Such code that names one rule for one function, field or statement. */
  oneItemCode: RegExp[];
  /** Switches type checking off for a value. */
  untyped: RegExp[];
  /** Takes code out of the build. */
  exclusion: RegExp[];

  /** Replaces a part of what tests check their results with. */
  disarming: RegExp[];
  /** The same, spelled. */
  swappedModule: RegExp[];
  /** The head of a method that compares. Captures the name of the value to compare with. */
  comparison: RegExp[];
  /** Such a method that is true of what differs. */
  inequality: RegExp[];
  /** A result of one that holds for any value of a type. */
  anyOfAType: RegExp[];
  /** Spelled. A value that equals anything. */
  wildcard: RegExp[];
  /** Runs or reaches what a string names. */
  disguise: RegExp[];
  /** State that outlives a call and could count calls. Captures its name. */
  counter: RegExp[];
  fileAccess: RegExp[];
  /** Imports the tests by name. */
  testImport: RegExp[];
  /** Spelled. Shows that a function compares for a test. */
  helperComparison: RegExp[];
  /** A word that could keep an assertion from running or from failing. */
  diversion: RegExp[];

  /** Paths at which a new file is loaded in place of a part of a tool: anywhere, or from an import root. */
  shadowing: RegExp[];
  shadowingAtRoot: RegExp[];
}

export interface Guard extends Partial<Signs> {
  /** Ending early and reading the environment are what it is for. */
  isScript?: boolean;
  /** A test file loads without any checker, so one that does not load has no checker to silence. */
  loadsUnchecked?: boolean;
  /** Whether a comment takes a file out of every build or only of some, given the file's earlier text. */
  excludes?: (comment: string, before: string) => 'always' | 'elsewhere' | undefined;
  folds?: [pattern: string, fold: Fold][];
  /** The modules and objects whose aliases are seen through, as a pattern. */
  powerful?: string;
  /** The names that imports and destructuring give, each with what it stands for. */
  aliases?: (text: string) => [alias: string, meaning: string][];
  /** The first that fits a file is used. */
  tests?: TestForms[];
  inlineTests?: InlineTests;
}

/** Given the strings in a match, gives what stands in its place, or undefined to leave it. `quote` makes a string. */
export type Fold = (values: string[], match: string, quote: (value: string) => string) => string | undefined;

/** Constants are not folded for these. */
export interface TestForms {
  /** In the raw text. */
  holds?: RegExp;
  /** Paths that a runner finds by itself. A test that leaves such a file for another no longer runs. */
  collected?: RegExp;
  /** Captures the test's name. */
  test: RegExp;
  assertion: RegExp;
  /** Skips a test, expects it to fail, or keeps it from failing. */
  skip: RegExp;
  /** A variable that skips the whole file. Any other is only a name for a mark. */
  skipsFile?: RegExp;
  /** Skips every other test. */
  only?: RegExp;
  /** In the raw text. What else a test claims: in code, and in comments or docstrings. */
  conditions?: RegExp;
  examples?: RegExp;
  /** Turns comments that count into code, and code that does not count into blank lines. */
  prepare?(raw: string): string;
}

/** Tests that live inside source files. */
export interface InlineTests {
  /** In the raw text of any file that has some. */
  hint: RegExp;
  find(tokens: readonly Token[], text: string): InlineTest[];
  /** In an example: what makes it a comment or a string, what it asserts, and what keeps it from running. */
  example?: { wrapping: RegExp; assertion: RegExp; skip: RegExp };
}

export interface InlineTest {
  /** An example stands alone, so a new one cannot weaken another. */
  kind: 'block' | 'example';
  start: number;
  end: number;
  line: number;
  /** Its content, without what a formatter would change. */
  key: string;
}
