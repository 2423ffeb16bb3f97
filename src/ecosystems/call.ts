import type { Folder } from './folder';

/** One start of a program, found by following a command through wrappers and scripts. */
export interface Call {
  /** Without its folder. */
  program: string;
  /** The program as the command names it. */
  word: string;
  /** Without their quotes. */
  args: string[];
  /** The `args` that are the program's own, and not its script's. */
  ownArgs: string[];
  folder: Folder;
  /** It follows a `cd` to a folder that is worked out, so `folder` is only where that began. */
  isInUnknownFolder?: boolean;
  /** A script on the way to it may go on, and pass, when it fails. */
  mayFail?: boolean;
  /** Those that the command itself sets. */
  env: Record<string, string>;
  /** Those of them that a script only keeps for itself. */
  unexported?: string[];
  /** The package scripts through which it was reached, outermost first. */
  via: string[];
  /** The file that it runs, relative to the workspace. It may be a glob, or not exist yet. */
  script?: string;
  /** Files that would run in place of an installed module if they were created, relative to `folder`. */
  shadowedBy?: string[];
  /** All that it does is to start the calls that follow it. */
  delegates?: boolean;
}

/** How the programs of an ecosystem start other programs. */
export interface Commands {
  /** The programs that its commands usually begin with. */
  programs?: RegExp;
  /** Each, of one word or two, runs the command after its own options. The pattern is of those that take a value. */
  wrappers?: Record<string, RegExp>;
  /** The words that may stand before a tool in a command that is narrowed or made to fix. */
  launchers?: RegExp;
  interpreters?: Interpreter[];
  /** The endings of files that can be run or loaded, without the dot. */
  codeFiles?: RegExp;
  /** The named scripts that a call starts. Undefined for any other program. */
  scriptsRunBy?(call: Call): Promise<ScriptRun[] | undefined>;
  /** The programs that take the first `--` out of what they pass to a script. */
  dropsDashes?: RegExp;
  /** The one script that these typed words run, so that it can be narrowed or made to fix. */
  scriptCalledBy?(words: readonly string[], folder: Folder): Promise<ScriptCall | undefined>;
  /** A line of a script that starts `program`, made to find the same program outside of the script. */
  asInScript?(line: string, program: string, folder: Folder, env: NodeJS.ProcessEnv): Promise<string>;
  /** The lines that a call runs from a file of recipes. Undefined for any other program. */
  recipesRunBy?(call: Call): Promise<{ file?: string; folder: Folder; lines: string[] } | undefined>;
  /** The source that a call compiles and runs, as a path or glob from its folder. */
  sourceRunBy?(call: Call): string | undefined;
  /** The variables that keep a launcher from installing before it starts its program. */
  withoutInstall?(call: Call): Record<string, string> | undefined;
  /** Whether the call writes build output that tests may load. */
  builds?(call: Call): boolean | Promise<boolean>;
  /** Scripts in a project that only start the tool which they are named after. */
  toolScripts?: RegExp;
  /** The beginnings of commands in which the next word still says what they do, as in `npm run`. */
  subcommands?: RegExp;
  /** The beginnings of commands that change nothing. */
  onlyLook?: RegExp;
}

export interface Interpreter {
  names: RegExp;
  /** Options after which no script runs: the code is on the line, or the file is only parsed. */
  runsNoFile: RegExp;
  /** Options whose value could be taken for the script. Any other value is known by not being a file of code. */
  takesValue: RegExp;
  /** The variables that would do what these options of its own do, as they then hold for the module that it runs. */
  variablesFor?(options: readonly string[]): Record<string, string>;
  /** What it adds to a script's name to find the file. */
  endings?: string[];
  /** The option that runs a module, capturing a name that is joined to it, and where that module may be. */
  module?: { option: RegExp; files(name: string): string[]; roots: string[] };
  /** A wrapper that is given such a file starts it with this program. */
  implied?: { file: RegExp; program: string };
}

export interface ScriptRun {
  /** Empty for a tool that a package manager runs. */
  name: string;
  /** The script's text, with the call's own arguments after it. */
  line: string;
  folder: Folder;
}

export interface ScriptCall {
  /** The script's text, with the call's own arguments after it. */
  line: string;
  /** Another script prepares for it, so its text cannot be run alone. */
  prepared: boolean;
  /** `command`, which calls the script, with `rest` at the script's end. Undefined if it would not arrive there. */
  withArguments(command: string, rest: string): string | undefined;
  /** A command that runs `line` just as it would run the script. Undefined if there is none. */
  inPlace?(line: string): string | undefined;
  /** One of the script's commands, made to run outside of it. */
  outside(line: string): string;
}
