/** How one tool's command line reads. */
export interface ToolSyntax {
  /** Options whose value is the next word. */
  takesValue: RegExp;
  /** Options known to take none. */
  switches: RegExp;
}

/** A command, split at the tool that it runs. */
export interface ToolCall {
  /** Variables, launchers such as `uv run`, and the tool itself. */
  head: string[];
  options: string[];
  /** The files, folders or patterns that it is given. */
  targets: string[];
}

const LAUNCHER =
  /^(\w+=.*|env|cross-env|node|--experimental-.*|npx|--no-install|pnpm|yarn|bun|bunx|uv|poetry|pipenv|exec|run|--frozen|--locked|-m|-W\w+|(.*[\\/])?(python[\d.]*|py)(\.exe)?)$/;

/** The index of the word that names `tool`, if only variables and launchers come before it. */
export function indexOfTool(words: readonly string[], tool: RegExp): number | undefined {
  const plain = words.map((word) => word.replace(/['"]/g, ''));
  const index = plain.findIndex(
    (word) => !/^\w+=/.test(word) && tool.test(word.replace(/^.*[\\/]|\.(exe|cmd|bat|js)$/g, '')),
  );
  return index >= 0 && plain.slice(0, index).every((word) => LAUNCHER.test(word)) ? index : undefined;
}

/** Undefined if the command runs another tool, or a word could be either a target or an unknown option's value. */
export function readToolCall(words: readonly string[], tool: RegExp, syntax: ToolSyntax): ToolCall | undefined {
  const index = indexOfTool(words, tool);
  if (index === undefined) return undefined;
  const call: ToolCall = { head: words.slice(0, index + 1), options: [], targets: [] };
  let previous = '';
  for (const word of words.slice(index + 1)) {
    if (word === '--') return undefined;
    const afterOption = previous.startsWith('-') && !previous.includes('=');
    if (word.startsWith('-') || (afterOption && syntax.takesValue.test(previous))) call.options.push(word);
    else if (afterOption && !syntax.switches.test(previous)) return undefined;
    else call.targets.push(word);
    previous = word;
  }
  return call;
}

/** Matches exactly the space-separated options; `*` stands for any ending. */
export function options(list: string): RegExp {
  return new RegExp(`^(${list.trim().replaceAll('*', '.*').split(/\s+/).join('|')})$`);
}

/** A line of a package script, made to run outside of one, where installed tools are not on PATH. */
export function outsideScript(line: string, launch: (line: string) => string): string {
  const [, variables = '', rest = ''] = /^((?:\w+=(?:'[^']*'|"[^"]*"|\S)* )*)(.*)$/.exec(line) ?? [];
  return /^(node|npx|npm|pnpm|yarn|bun|bunx|cargo|go|uv|poetry|python3?) |^\S*\//.test(rest)
    ? line
    : variables + launch(rest);
}
