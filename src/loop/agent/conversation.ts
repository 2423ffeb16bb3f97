import { Briefer, type Briefing, type Situation } from '../../context/briefing';
import { limitsWithin } from '../../context/limits';
import { READ_TOOLS, runReadTool } from '../../context/read-tools';
import type { Reader } from '../../context/reader';
import { type Emit, scoped } from '../../events/events';
import type { Block, Message, ToolCall, ToolResult, Usage } from '../../events/messages';
import { ContextOverflowError, type ModelReply, type ToolDefinition } from '../../model/model';
import { SYSTEM_PROMPTS } from '../../model/prompts';
import { RunEnded } from '../ending';
import type { Agent, Brief } from './agent';
import { type Call, joinPatches, parseInput, type ToolName, toolsFor } from './tools';
import { clipToRoom, roomFor } from './window';

export const MOST_TURNS = 20;
/** A small model can go on asking for what is not there until its turns run out. */
const MOST_FAILED_TURNS = 3;
const RECAP_LINE_LENGTH = 600;

/** What a conversation had yet to send when its run ended. The journal has its messages. */
export interface SavedConversation {
  id: number;
  /** How many messages it had. */
  length: number;
  results: ToolResult[];
  words: string[];
  steeringSeen: number;
}

/** A conversation of an earlier part of the run. */
export interface EarlierConversation extends Omit<SavedConversation, 'length'> {
  model: string;
  messages: Message[];
}

/** One model's side of the work. It only grows, so that the prompt cache holds, until it no longer fits. */
export class Conversation<Name extends ToolName> {
  private silence = 0;
  private messages: Message[] = [];
  private results: ToolResult[] = [];
  private words: string[];
  /** What would be lost by starting over: the calls that did something, and all that the user said. */
  private readonly recap: string[] = [];
  private situation: Brief<Name>['situation'];
  private situationIsNew = true;
  private steeringSeen = 0;
  private turns = 0;
  /** The bytes that the model's window leaves for a briefing. */
  private room = Infinity;
  private briefer: Briefer;
  private readonly id: number;
  private readonly reader: Reader;
  private readonly tools: ToolDefinition[];
  private readonly emit: Emit;

  constructor(
    private readonly agent: Agent,
    private readonly brief: Brief<Name>,
    private readonly earlier?: EarlierConversation,
  ) {
    this.id = earlier?.id ?? agent.nextId();
    this.reader = agent.reader({ signaturesOnly: brief.signaturesOnly });
    this.briefer = new Briefer(this.reader);
    this.tools = toolsFor(brief.tools, agent.actions);
    this.emit = scoped(agent.emit, { conversation: this.id });
    this.situation = brief.situation;
    this.words = earlier ? [...earlier.words] : [brief.task];
    if (earlier)
      [this.messages, this.results, this.steeringSeen] = [earlier.messages, [...earlier.results], earlier.steeringSeen];
  }

  /** The user has said something that the model has not been sent. */
  get hasNewSteering(): boolean {
    return this.agent.steering().length > this.steeringSeen;
  }

  /** What the model said in its latest reply. */
  get lastWords(): string {
    const blocks = this.messages.findLast(({ role }) => role === 'assistant')?.blocks ?? [];
    return blocks
      .flatMap((block) => (block.type === 'text' ? [block.text] : []))
      .join('\n')
      .trim();
  }

  save(): SavedConversation {
    const { id, results, words, steeringSeen } = this;
    return { id, length: this.messages.length, results, words, steeringSeen };
  }

  /** Replies running that called no tool, not even one that reads. */
  get silentReplies(): number {
    return this.silence;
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
    const unsent = this.situationIsNew ? this.situation.changed : undefined;
    this.situation = { ...this.situation, changed: unsent, ...situation };
    this.situationIsNew = true;
  }

  /** The model has got somewhere, so its count of turns starts again. */
  madeProgress(): void {
    this.turns = 0;
  }

  /** Lets the model read until it calls one of the brief's tools, which must then be answered. */
  async next(): Promise<Call<Name> | 'no-call' | 'too-many-turns'> {
    let failedTurns = 0;
    while (this.turns++ < MOST_TURNS) {
      const reply = await this.request();
      if (reply.cutOff) {
        this.words.push('Your reply hit the length limit, and nothing in it was used. Send a smaller one.');
        continue;
      }
      const calls = reply.blocks.filter((block) => block.type === 'tool-call');
      this.silence = calls.length ? 0 : this.silence + 1;
      if (!calls.length) return 'no-call';
      let chosen: Call<Name> | undefined;
      for (const call of this.withPatchesJoined(calls))
        chosen = (await this.take(call, chosen !== undefined)) ?? chosen;
      if (chosen) return chosen;
      const hasFailed = calls.every(isRead) && this.results.every(({ isError }) => isError);
      failedTurns = hasFailed ? failedTurns + 1 : 0;
      if (failedTurns >= MOST_FAILED_TURNS)
        this.words.push(
          `Your last reads found nothing. Work from what you were shown, and call ${this.brief.tools[0]}.`,
        );
    }
    return 'too-many-turns';
  }

  /** Several patch calls in one reply are meant as one patch, and are applied whole or not at all. */
  private withPatchesJoined(calls: ToolCall[]): ToolCall[] {
    const [first, ...later] = calls.filter(({ name }) => name === 'propose_patch');
    if (!first || !later.length || !this.brief.tools.includes('propose_patch' as Name)) return calls;
    for (const { id } of later)
      this.results.push({ type: 'tool-result', callId: id, text: 'Taken together with the first patch call.' });
    const input = joinPatches([first, ...later].map((call) => call.input));
    return calls.flatMap((call) => (call === first ? [{ ...first, input }] : later.includes(call) ? [] : [call]));
  }

  private async take(call: ToolCall, hasOne: boolean): Promise<Call<Name> | undefined> {
    const reply = (text: string, isError: boolean): undefined => {
      this.results.push({ type: 'tool-result', callId: call.id, text: text.toWellFormed(), isError });
    };
    if (isRead(call)) {
      const { text, isError, description, path } = await runReadTool(
        call,
        this.reader,
        this.agent.signal,
        this.agent.outputs,
      );
      this.emit({ type: 'tool-used', tool: call.name, description, path });
      return reply(clipToRoom(text, this.room), isError);
    }
    const name = this.brief.tools.find((known) => known === call.name);
    if (!name) return reply(`There is no such tool. Use ${this.tools.map((tool) => tool.name).join(', ')}.`, true);
    if (hasOne) return reply('Not done: only the first such call of a reply is taken.', true);
    const input = parseInput(name, call.input);
    return typeof input === 'string' ? reply(input, true) : ({ id: call.id, name, input } as Call<Name>);
  }

  private async request(): Promise<ModelReply> {
    const { budget, signal } = this.agent;
    await budget.allow(
      ...(this.brief.tools.includes('propose_patch' as Name) ? (['iterations'] as const) : []),
      'costUsd',
      'minutes',
    );
    const { role } = this.brief;
    const model = await this.agent.model(role);
    const system = SYSTEM_PROMPTS[role];
    if (!this.messages.length) this.emit({ type: 'conversation-started', role, model: model.id, system });
    if (!this.messages.length || this.messages === this.earlier?.messages) await this.fitWindow();
    // Another model would refuse the first one's signed reasoning.
    if (this.earlier && this.earlier.model !== model.id) this.dropReasoningOf(this.earlier.messages);
    this.append({ role: 'user', blocks: await this.nextBlocks() });
    this.emit({ type: 'model-requested' });
    try {
      const reply = await budget.withinTime(signal, (limited) =>
        model.reply(
          { system, tools: this.tools, messages: this.messages },
          {
            signal: limited,
            onDelta: (kind, text) => this.emit({ type: 'model-delta', kind, text }),
            onRetry: (retry) => this.emit({ type: 'model-retrying', ...retry }),
            onWasted: (usage, estimated) => this.count(usage, estimated),
            onWarning: (text) => this.emit({ type: 'notice', level: 'warning', text }),
            beforeRetry: () => budget.allow('costUsd'),
          },
        ),
      );
      this.count(reply.usage, reply.costEstimated);
      // Providers reject an assistant's turn that says nothing.
      const speaks = reply.blocks.some(({ type }) => type !== 'opaque');
      this.append({
        role: 'assistant',
        blocks: speaks ? reply.blocks : [...reply.blocks, { type: 'text', text: '…' }],
      });
      return reply;
    } catch (error) {
      if (!(error instanceof ContextOverflowError)) throw error;
      if (!(await this.fitWindow()) && this.messages.length === 1)
        throw this.room < Infinity ? new RunEnded('needs-human', error.message) : error;
      this.startOver();
      return this.request();
    }
  }

  /** Sizes what is shown from here on to the model's window. True if that is smaller than was known. */
  private async fitWindow(): Promise<boolean> {
    const { bytes, notice } = await roomFor(this.agent, this.brief);
    const isSmaller = bytes < this.room;
    if (isSmaller && notice && this.brief.role === 'builder')
      this.emit({ type: 'notice', level: 'info', text: notice });
    this.room = bytes;
    this.briefer = new Briefer(this.reader, limitsWithin(bytes));
    return isSmaller;
  }

  private async nextBlocks(): Promise<Block[]> {
    const { agent } = this;
    const { text, items } = await this.nextBriefing();
    this.situationIsNew = false;
    if (items.length) this.emit({ type: 'context-sent', items });
    for (const words of agent.steering().slice(this.steeringSeen)) this.say(`The user adds: ${words}`);
    this.steeringSeen = agent.steering().length;

    const said = [text, ...this.words].filter((part) => part.trim()).join('\n\n');
    const results = [...this.results, ...this.unanswered()];
    const blocks: Block[] = said ? [...results, { type: 'text', text: said.toWellFormed() }] : results;
    [this.results, this.words] = [[], []];
    return blocks;
  }

  private async nextBriefing(): Promise<Briefing> {
    const { agent, brief, situationIsNew } = this;
    if (brief.briefing) return situationIsNew ? brief.briefing : { text: '', items: [] };
    const situation = situationIsNew ? this.situation : { failing: [] };
    const whole = { ...situation, ...agent.background(), goal: agent.goal, pins: agent.pins() };
    return this.briefer.brief(whole, this.messages);
  }

  /** Every call needs a result, also one that the end of an earlier part of the run cut short. */
  private unanswered(): ToolResult[] {
    const last = this.messages.at(-1);
    const calls = last?.role === 'assistant' ? last.blocks.filter((block) => block.type === 'tool-call') : [];
    const text = 'The run was interrupted here. The files and failures as they are now follow.';
    return calls
      .filter(({ id }) => !this.results.some(({ callId }) => callId === id))
      .map(({ id }) => ({ type: 'tool-result', callId: id, text }));
  }

  private dropReasoningOf(messages: readonly Message[]): void {
    this.messages = this.messages.map((message) =>
      messages.includes(message)
        ? { ...message, blocks: message.blocks.filter(({ type }) => type !== 'opaque') }
        : message,
    );
  }

  /** A fresh briefing brings back the goal, the pins and the current failures; the recap stands in for the rest. */
  private startOver(): void {
    this.emit({ type: 'notice', level: 'info', text: 'The conversation outgrew the model’s context, and was shrunk.' });
    this.messages = [];
    this.situationIsNew = true;
    const recap = this.recap.join('\n').slice(-this.room / 3);
    this.words = [this.brief.task, ...(recap ? [`Earlier in this run:\n${recap}`] : [])];
  }

  private count(usage: Usage, estimated: boolean): void {
    this.agent.budget.spend(usage.costUsd);
    this.emit({ type: 'usage', usage, estimated });
  }

  private append(message: Message): void {
    this.messages = [...this.messages, message];
    this.emit({ type: 'message', message });
  }
}

const isRead = (call: ToolCall): boolean => READ_TOOLS.some(({ name }) => name === call.name);

/** A short conversation that exists to make one call. Undefined if the model will not make it. */
export async function consult<Name extends ToolName>(
  agent: Agent,
  brief: Brief<Name>,
  { insist = true } = {},
): Promise<Call<Name> | undefined> {
  const conversation = new Conversation(agent, brief);
  let call = await conversation.next();
  if (call === 'no-call' && insist) {
    conversation.say(`Finish by calling ${brief.tools.join(' or ')}.`);
    call = await conversation.next();
  }
  return typeof call === 'string' ? undefined : call;
}
