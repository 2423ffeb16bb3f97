import { Briefer, type Situation } from '../context/briefing';
import { READ_TOOLS, runReadTool } from '../context/read-tools';
import type { Reader } from '../context/reader';
import { type Emit, scoped } from '../events/events';
import type { Block, ContextItem, Message, Role, ToolCall, ToolResult } from '../events/messages';
import { ContextOverflowError, type ModelReply, type ToolDefinition } from '../model/model';
import { SYSTEM_PROMPTS } from '../model/prompts';
import { sameBytes } from '../patch/change';
import type { Attempt } from './attempt';
import { type Call, defineTool, parseInput, type ToolName } from './tools';

export const MOST_TURNS = 20;
const RECAP_LINE_LENGTH = 600;

export interface Brief<Name extends ToolName> {
  role: Role;
  tools: readonly Name[];
  task: string;
  situation: Omit<Situation, 'pins' | 'goal'>;
  signaturesOnly?: boolean;
}

/** One model's side of the work. It only grows, so that the prompt cache holds, until it no longer fits. */
export class Conversation<Name extends ToolName> {
  /** Replies running that called no tool, not even one that reads. */
  silentReplies = 0;
  private messages: Message[] = [];
  private results: ToolResult[] = [];
  private words: string[];
  /** What would be lost by starting over: the calls that did something, and all that the user said. */
  private readonly recap: string[] = [];
  private situation: Brief<Name>['situation'];
  private situationIsNew = true;
  private steeringSeen = 0;
  private turns = 0;
  private briefer: Briefer;
  /** Gathered, and not yet sent. */
  private briefings: { text: string; items: ContextItem[] }[] = [];
  /** The files that the model has been shown, as they were at the latest request. */
  private readonly shown = new Map<string, Uint8Array | null>();
  private readonly reader: Reader;
  private readonly tools: ToolDefinition[];
  private readonly emit: Emit;

  constructor(
    private readonly attempt: Attempt,
    private readonly brief: Brief<Name>,
  ) {
    const { session, workspace } = attempt;
    this.reader = session.reader(workspace, brief.signaturesOnly);
    this.briefer = new Briefer(this.reader);
    this.tools = [...READ_TOOLS, ...brief.tools.map((name) => defineTool(name, session.project.actions))];
    this.emit = scoped(attempt.emit, { conversation: session.nextId() });
    this.situation = brief.situation;
    this.words = [brief.task];
  }

  say(text: string): void {
    this.words.push(text);
    this.recap.push(text.slice(0, RECAP_LINE_LENGTH));
  }

  answer(call: Call<Name>, text: string, isError = false): void {
    this.results.push({ type: 'tool-result', callId: call.id, text: text.toWellFormed(), isError });
    const line = (part: string): string => part.slice(0, RECAP_LINE_LENGTH);
    this.recap.push(`${call.name} ${line(JSON.stringify(call.input))}\n  → ${line(text)}`);
  }

  /** The failures and changed files that the next request shows. */
  show(situation: Pick<Situation, 'failing' | 'changed'>): void {
    if (this.briefings.length) this.forgetBriefings();
    this.situation = { ...this.situation, ...situation };
    this.situationIsNew = true;
  }

  /** Gathers what the next request shows, which can be done ahead of it. Gives the files chosen. */
  async gather(): Promise<ContextItem[]> {
    const { session } = this.attempt;
    // The checks that brought new failures may have written files too, and so may the user.
    if (this.situationIsNew && this.attempt.patched) await this.attempt.workspace.list({ fresh: true });
    const situation = this.situationIsNew ? this.situation : { failing: [] };
    this.briefings.push(await this.briefer.brief({ ...situation, goal: session.choices.goal, pins: session.pins() }));
    this.situationIsNew = false;
    return this.briefings.flatMap(({ items }) => items);
  }

  /** Whether a file that the model was shown has changed since it was last asked. */
  async isOutdated(): Promise<boolean> {
    for (const [path, bytes] of this.shown) if (!sameBytes(bytes, await this.contentOf(path))) return true;
    return false;
  }

  proposed(): void {
    this.turns = 0;
  }

  /** Lets the model read until it calls one of the brief's tools, which must then be answered. */
  async next(): Promise<Call<Name> | 'no-call' | 'too-many-turns'> {
    while (this.turns++ < MOST_TURNS) {
      const reply = await this.request();
      if (reply.cutOff) {
        this.words.push('Your reply hit the length limit, and nothing in it was used. Send a smaller one.');
        continue;
      }
      const calls = reply.blocks.filter((block) => block.type === 'tool-call');
      this.silentReplies = calls.length ? 0 : this.silentReplies + 1;
      if (!calls.length) return 'no-call';
      let chosen: Call<Name> | undefined;
      for (const call of calls) chosen = (await this.take(call, chosen !== undefined)) ?? chosen;
      if (chosen) return chosen;
    }
    return 'too-many-turns';
  }

  private async take(call: ToolCall, hasOne: boolean): Promise<Call<Name> | undefined> {
    const reply = (text: string, isError: boolean): undefined => {
      this.results.push({ type: 'tool-result', callId: call.id, text: text.toWellFormed(), isError });
    };
    if (READ_TOOLS.some(({ name }) => name === call.name)) {
      const { text, isError, description, path } = await runReadTool(call, this.reader, this.attempt.session.signal);
      if (path) await this.noteShown([path]);
      this.emit({ type: 'tool-used', tool: call.name, description, path });
      return reply(text, isError);
    }
    const name = this.brief.tools.find((known) => known === call.name);
    if (!name) return reply(`There is no such tool. Use ${this.tools.map((tool) => tool.name).join(', ')}.`, true);
    if (hasOne) return reply('Not done: only the first such call of a reply is taken.', true);
    const input = parseInput(name, call.input);
    return typeof input === 'string' ? reply(input, true) : ({ id: call.id, name, input } as Call<Name>);
  }

  private async request(): Promise<ModelReply> {
    const { meter, signal } = this.attempt.session;
    await meter.allow(
      ...(this.brief.tools.includes('propose_patch' as Name) ? (['iterations'] as const) : []),
      'costUsd',
      'minutes',
    );
    const model = await this.attempt.session.model();
    const { role } = this.brief;
    const system = SYSTEM_PROMPTS[role];
    if (!this.messages.length) this.emit({ type: 'conversation-started', role, model: model.id, system });
    this.append({ role: 'user', blocks: await this.nextBlocks() });
    this.emit({ type: 'model-requested' });
    try {
      const reply = await meter.withinTime(signal, (limited) =>
        model.reply(
          { system, tools: this.tools, messages: this.messages },
          {
            signal: limited,
            onDelta: (kind, text) => this.emit({ type: 'model-delta', kind, text }),
            onRetry: (retry) => this.emit({ type: 'model-retrying', ...retry }),
            onWasted: (usage, estimated) => this.emit({ type: 'usage', usage, estimated }),
          },
        ),
      );
      this.emit({ type: 'usage', usage: reply.usage, estimated: reply.costEstimated });
      // Providers reject an assistant's turn that says nothing.
      const speaks = reply.blocks.some(({ type }) => type !== 'opaque');
      this.append({
        role: 'assistant',
        blocks: speaks ? reply.blocks : [...reply.blocks, { type: 'text', text: '…' }],
      });
      return reply;
    } catch (error) {
      if (!(error instanceof ContextOverflowError) || this.messages.length === 1) throw error;
      this.startOver();
      return this.request();
    }
  }

  private async nextBlocks(): Promise<Block[]> {
    const { session } = this.attempt;
    for (const text of session.inbox.steering.slice(this.steeringSeen)) this.say(`The user adds: ${text}`);
    this.steeringSeen = session.inbox.steering.length;
    const items = await this.gather();
    if (items.length) this.emit({ type: 'context-sent', items });
    await this.noteShown([...this.shown.keys(), ...items.map(({ path }) => path)]);

    const said = [...this.briefings.map(({ text }) => text), ...this.words].filter((part) => part.trim()).join('\n\n');
    const blocks: Block[] = said ? [...this.results, { type: 'text', text: said.toWellFormed() }] : this.results;
    [this.results, this.words, this.briefings] = [[], [], []];
    return blocks;
  }

  /** A fresh briefing brings back the goal, the pins and the current failures; the recap stands in for the rest. */
  private startOver(): void {
    this.emit({ type: 'notice', level: 'info', text: 'The conversation outgrew the model’s context, and was shrunk.' });
    this.messages = [];
    this.forgetBriefings();
    this.words = [this.brief.task, ...(this.recap.length ? [`Earlier in this run:\n${this.recap.join('\n')}`] : [])];
  }

  private forgetBriefings(): void {
    [this.briefer, this.briefings, this.situationIsNew] = [new Briefer(this.reader), [], true];
  }

  private async noteShown(paths: string[]): Promise<void> {
    await Promise.all([...new Set(paths)].map(async (path) => this.shown.set(path, await this.contentOf(path))));
  }

  private contentOf(path: string): Promise<Uint8Array | null> {
    return this.attempt.workspace.read(path).catch(() => null);
  }

  private append(message: Message): void {
    this.messages = [...this.messages, message];
    this.emit({ type: 'message', message });
  }
}

/** A short conversation that exists to make one call. Undefined if the model will not make it. */
export async function consult<Name extends ToolName>(
  attempt: Attempt,
  brief: Brief<Name>,
  { insist = true } = {},
): Promise<Call<Name> | undefined> {
  const conversation = new Conversation(attempt, brief);
  let call = await conversation.next();
  if (call === 'no-call' && insist) {
    conversation.say(`Finish by calling ${brief.tools.join(' or ')}.`);
    call = await conversation.next();
  }
  return typeof call === 'string' ? undefined : call;
}
