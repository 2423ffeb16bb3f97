// Many small models write a tool call into their text, and not every server turns it into a real one.
import { randomBytes } from 'node:crypto';
import type { Block, ToolCall } from '../events/messages';
import type { ToolDefinition } from './model';
import { parseToolInput, sendableInput } from './tool-input';

const THINKING = /^[^]*<\/think>/;
/** Marks that can only mean a call, of which there may be several. */
const TAGGED = /<(tool_call|function_call|tools)>([^]*?)<\/\1>|<function=[^]*?<\/function>|\[TOOL_CALLS\]([^]*)/g;
const OPENS_TAG = /<(tool_call|function_call|function=)/;
const FENCED = /^```\w*[ \t]*\r?\n([^]*?)^```/gm;
const BARE = /^(?:<\|python_tag\|>)?([{[]\s*\{?\s*"[^]*)/m;
const FUNCTION = /^<function=([\w-]+)>((?:\s*<parameter=[\w-]+>[^]*?<\/parameter>)*)\s*<\/function>$/;

/** Nine letters and digits, the only kind that Mistral takes. */
export const newCallId = (): string => randomBytes(5).toString('hex').slice(1);

/** The text and the calls written in it. Undefined unless each is whole and of a tool on offer, with no doubt which is meant. */
export function callsWrittenIn(reply: string, tools: readonly ToolDefinition[]): Block[] | undefined {
  const text = reply.replace(THINKING, '');
  const found = piecesOf(text, tools);
  const calls = found.flatMap(({ source }) => callsOf(source.trim(), tools));
  const rest = found.reduce((left, { whole }) => left.replace(whole, ''), text);
  if (!calls.length || !calls.every((call) => call !== undefined)) return undefined;
  if (OPENS_TAG.test(rest) || mentionsCall(rest, tools)) return undefined;
  return [{ type: 'text', text: rest.replace('</tool_call>', '').trim() }, ...calls];
}

/** Whether the text holds at least the start of a call. */
export function mentionsCall(text: string, tools: readonly ToolDefinition[]): boolean {
  const names = [...text.matchAll(/"name"\s*:\s*"([\w-]+)"|<function=([\w-]+)>/g)].map((it) => it[1] ?? it[2]);
  return tools.some(({ name }) => names.includes(name));
}

function piecesOf(text: string, tools: readonly ToolDefinition[]): { whole: string; source: string }[] {
  const tagged = [...text.matchAll(TAGGED)].map((it) => ({ whole: it[0], source: it[2] ?? it[3] ?? it[0] }));
  if (tagged.length) return tagged;
  // A second call outside tags may be an example or an alternative. It stays in the text, and so spoils the first.
  const plain = [...text.matchAll(FENCED)].find((it) => mentionsCall(it[0], tools)) ?? BARE.exec(text);
  return plain ? [{ whole: plain[0], source: plain[1] ?? '' }] : [];
}

function callsOf(source: string, tools: readonly ToolDefinition[]): (ToolCall | undefined)[] {
  return [fromTags(source, tools) ?? parseToolInput(source)].flat().map((written) => {
    const outer: Record<string, unknown> = { ...sendableInput(written) };
    const fields: Record<string, unknown> = { ...outer, ...sendableInput(outer.function) };
    const given = fields.arguments ?? fields.parameters ?? fields.input;
    const input = typeof given === 'string' ? parseToolInput(given) : given;
    const name = tools.find((tool) => tool.name === fields.name)?.name;
    return name && input === sendableInput(input) ? { type: 'tool-call', id: newCallId(), name, input } : undefined;
  });
}

/** Qwen's form, in which only the tool's schema tells a string from JSON. */
function fromTags(source: string, tools: readonly ToolDefinition[]): object | undefined {
  const [, name, body] = FUNCTION.exec(source) ?? [];
  if (body === undefined) return undefined;
  const schema = tools.find((tool) => tool.name === name)?.inputSchema.properties as Record<string, { type?: unknown }>;
  const values = [...body.matchAll(/<parameter=([\w-]+)>\n?([^]*?)\n?<\/parameter>/g)].map(
    ([, key = '', value = '']) => [key, schema?.[key]?.type === 'string' ? value : parseToolInput(value)] as const,
  );
  return { name, arguments: Object.fromEntries(values) };
}
