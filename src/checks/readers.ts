import { Findings, type ParsedOutput, type Origin } from '../ecosystems/findings';
import { anyOf, Recent } from '../ecosystems/shared/text';
import type { LineReader, Tool } from '../ecosystems/tool';

const LINES_REPLAYED = 200;

/** The readers of one package's output. One pattern stands in for all that are asleep, so noise costs little. */
export class Readers {
  private readonly awake: LineReader[] = [];
  private readonly recent = new Recent(LINES_REPLAYED);
  private alarm: RegExp;

  constructor(
    private asleep: readonly Tool[],
    private readonly results: ParsedOutput,
    private readonly origin: Origin,
  ) {
    this.alarm = alarmFor(asleep);
  }

  line(text: string): void {
    if (this.alarm.test(text)) this.wake(this.asleep.filter((tool) => tool.wakesOn?.test(text)));
    for (const reader of this.awake) reader.line(text);
    this.recent.add(text);
  }

  end(): void {
    for (const reader of this.awake) reader.end?.();
  }

  private wake(tools: Tool[]): void {
    for (const tool of tools) {
      const reader = tool.read?.(new Findings(this.results, tool, this.origin));
      if (!reader) continue;
      for (const text of this.recent.peek()) reader.line(text);
      this.awake.push(reader);
    }
    this.asleep = this.asleep.filter((tool) => !tools.includes(tool));
    this.alarm = alarmFor(this.asleep);
  }
}

const alarmFor = (tools: readonly Tool[]): RegExp => anyOf(tools.map(({ wakesOn }) => wakesOn));
