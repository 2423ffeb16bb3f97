// What an ecosystem tells src/syntax about a language.
import type { Node } from '@vscode/tree-sitter-wasm';
import type { Guard } from './signs';

export interface Language {
  /** Dialects that import each other share a name. */
  name: string;
  extensions: string[];
  /** Settings or data, and not source code. */
  isData?: boolean;
  grammar?: Grammar;
  /** For text that no grammar reads: what starts a line comment. `//` brings block comments with it. */
  comment?: string;
  /** For the same text: the characters that quote a string. Both kinds of quote, unless given. */
  quotes?: string;
  /** Whether a line's indentation is part of what it says. */
  indentationCounts?: boolean;
  /** Whether spacing within a line may be data, as it is in markup. */
  spacingCounts?: boolean;
  /** A body follows a colon, and a string that opens it is documentation. */
  hasDocstrings?: boolean;
  /** What ends a body, if not a brace. */
  closer?: string;
  /** Comments that a compiler or a runner acts on. */
  directives?: RegExp;
  /** The paths in which any comment may be one. */
  commentsCountIn?: RegExp;
  tests?: TestOpenings;
  /** What a test writer may see of each of the blocks in a file, or in `parent`. */
  exposure?: (blocks: Entry[], parent?: Entry) => Exposure[];
  /** The project's own files that a file depends on. */
  imports?: (source: Source, files: ProjectFiles) => Import[] | Promise<Import[]>;
  guard?: Guard;
}

/** A tree-sitter grammar, and the types of its nodes by the part that they play. */
export interface Grammar {
  /** As in `tree-sitter-NAME.wasm`. The build ships those that `GRAMMARS` in esbuild.mjs lists. */
  name: string;
  /** What starts code, if the grammar takes all before it for markup. */
  opener?: string;
  /** The parts of a file that are in this language, if not all of it is. */
  embedded?: RegExp;
  comments: string[];
  strings: string[];
  regexes?: string[];
  /** Code inside a string. */
  holes?: string[];
  /** What holds statements, members or elements. */
  bodies: string[];
  /** What holds them without being a level of its own, as `#if` does. */
  transparent?: string[];
  decorators?: string[];
  /** What stands around a definition, as `export` does. */
  wrappers?: string[];
  containers: string[];
  functions: string[];
  /** What gives a name to a value. */
  values: string[];
  mentions?: (root: Node, text: string) => Mention[];
}

/** These read code without its comments, in which each string is an opening quote and spaces. */
export interface TestOpenings {
  /** The first line of a test or a suite in a test file. A group called `name` overrides the function's name. */
  inTestFile?: RegExp;
  /** The same, where it cannot be anything else. */
  anywhere?: RegExp;
  decorator?: RegExp;
  /** Whether a runner ignores a test inside a test. */
  isFlat?: boolean;
}

export interface Entry {
  /** That of its node, inside any wrappers. Absent where the file was read by its indentation. */
  type?: string;
  name?: string;
  kind: 'container' | 'function' | 'test' | 'statement';
  /** Without decorators, comments or the insides of strings. */
  code: string;
}

/** `members` shows a statement as if it were a class. */
export type Exposure = 'hidden' | 'signature' | 'members' | 'whole';

/** What a file says of other files, or offers to them. */
export interface Mention {
  role: 'import' | 'package' | 'declaration';
  target: string;
  /** What holds the target, if that may be only a member of it. */
  from?: string;
  names: string[];
}

export interface Source {
  path: string;
  isTest: boolean;
  text: string;
  /** Without comments or the insides of strings. */
  code: string;
  mentions: readonly Mention[];
}

/** One of the project's files that another depends on. */
export interface Import {
  path: string;
  /** What it is imported as, and for. Empty when that cannot be told, as with a wildcard. */
  names: string[];
  /** It is loaded with no import, and is seldom where a fault is. */
  isSetUp?: boolean;
  /** It is seen with no import, as part of the same package. */
  isNeighbour?: boolean;
}

/** The files that imports are resolved against. */
export interface ProjectFiles {
  has(path: string): boolean;
  first(paths: readonly string[]): string | undefined;
  inside(folder: string): readonly string[];
  /** The paths with this file name. */
  named(name: string): readonly string[];
  manifest(path: string): Promise<string | undefined>;
  manifests(name: string): Promise<{ path: string; text: string }[]>;
  /** Those of each file. Undefined if there are too many to read. */
  mentionsIn(paths: readonly string[]): Promise<(readonly Mention[])[] | undefined>;
}

export interface Token {
  kind: 'comment' | 'string' | 'regex' | 'number' | 'word' | 'mark';
  text: string;
  start: number;
  line: number;
}
