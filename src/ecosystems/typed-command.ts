import { ECOSYSTEMS } from './index';
import { anyOf } from './shared/text';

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

const LAUNCHER = new RegExp(`^(?:${anyOf(ECOSYSTEMS.map(({ commands }) => commands?.launchers)).source})$`);

/** One command as it was typed, quotes and all, so that another can be made from it. */
export class TypedCommand {
  readonly line: string;

  constructor(readonly words: readonly string[]) {
    this.line = words.join(' ');
  }

  /** Whether a word names `tool`, with only variables and launchers before it. */
  runs(tool: RegExp): boolean {
    return this.indexOf(tool) !== undefined;
  }

  without(unwanted: RegExp): string {
    return this.words.filter((word) => !unwanted.test(word)).join(' ');
  }

  /** Undefined if it runs another tool, or a word could be either a target or an unknown option's value. */
  read(tool: RegExp, syntax: ToolSyntax): ToolCall | undefined {
    const index = this.indexOf(tool);
    if (index === undefined) return undefined;
    const call: ToolCall = { head: this.words.slice(0, index + 1), options: [], targets: [] };
    let previous = '';
    for (const word of this.words.slice(index + 1)) {
      const plain = word.replace(/['"]/g, '');
      if (plain === '--') return undefined;
      const afterOption = previous.startsWith('-') && !previous.includes('=');
      if (plain.startsWith('-') || (afterOption && syntax.takesValue.test(previous))) call.options.push(word);
      else if (afterOption && !syntax.switches.test(previous)) return undefined;
      else call.targets.push(word);
      previous = plain;
    }
    return call;
  }

  private indexOf(tool: RegExp): number | undefined {
    const plain = this.words.map((word) => word.replace(/['"]/g, ''));
    const index = plain.findIndex(
      (word) => !/^\w+=/.test(word) && tool.test(word.replace(/^.*[\\/]|\.(exe|cmd|bat|js)$/g, '')),
    );
    return index >= 0 && plain.slice(0, index).every((word) => LAUNCHER.test(word)) ? index : undefined;
  }
}
