import type { Action } from '../../config/project';
import { Briefer, type Situation } from '../../context/briefing';
import { limitsWithin } from '../../context/limits';
import { READ_TOOLS, runReadTool } from '../../context/read-tools';
import type { Reader } from '../../context/reader';
import { type Emit, scoped } from '../../events/events';
import type { Block, Message, Pin, Role, ToolCall, ToolResult, Usage } from '../../events/messages';
import { ContextOverflowError, type Model, type ModelReply, type ToolDefinition } from '../../model/model';
import { SYSTEM_PROMPTS } from '../../model/prompts';
import type { Budget } from '../budget';
import { RunEnded } from '../ending';
import { type Call, defineTool, parseInput, type ToolName } from './tools';
import { clipToRoom, roomIn } from './window';

export const MOST_TURNS = 20;
const RECAP_LINE_LENGTH = 600;

export interface Brief<Name extends ToolName> {
  role: Role;
  tools: readonly Name[];
  task: string;
  situation: Omit<Situation, 'pins' | 'goal'>;
  signaturesOnly?: boolean;
}

/** What every conversation of one attempt is made from. */
export interface Agent {
  goal?: string;
  actions: readonly Action[];
  budget: Budget;
  signal: AbortSignal;
  emit: Emit;
  nextId(): number;
  model(): Promise<Model>;
  reader(signaturesOnly?: boolean): Reader;
  pins(): Pin[];
  /** All that the user has typed for the model so far. */
  steering(): readonly string[];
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
  private readonly reader: Reader;
  private readonly tools: ToolDefinition[];
  private readonly emit: Emit;

  constructor(
    private readonly agent: Agent,
    private readonly brief: Brief<Name>,
  ) {
    this.reader = agent.reader(brief.signaturesOnly);
    this.briefer = new Briefer(this.reader);
    this.tools = [...READ_TOOLS, ...brief.tools.map((name) => defineTool(name, agent.actions))];
    this.emit = scoped(agent.emit, { conversation: agent.nextId() });
    this.situation = brief.situation;
    this.words = [brief.task];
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
      this.silence = calls.length ? 0 : this.silence + 1;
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
      const { text, isError, description, path } = await runReadTool(call, this.reader, this.agent.signal);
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
    const model = await this.agent.model();
    const { role } = this.brief;
    const system = SYSTEM_PROMPTS[role];
    if (!this.messages.length) {
      this.emit({ type: 'conversation-started', role, model: model.id, system });
      await this.fitWindow(model);
    }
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
      if (!(await this.fitWindow(model)) && this.messages.length === 1)
        throw this.room < Infinity ? new RunEnded('needs-human', error.message) : error;
      this.startOver();
      return this.request();
    }
  }

  /** Sizes what is shown from here on to the model's window. True if that is smaller than was known. */
  private async fitWindow(model: Model): Promise<boolean> {
    const window = await model.window?.(this.agent.signal);
    const fixed = [SYSTEM_PROMPTS[this.brief.role], this.tools, this.brief.task];
    const { bytes, notice } = roomIn(window, model.id, JSON.stringify(fixed).length);
    const isSmaller = bytes < this.room;
    if (isSmaller && notice && this.brief.role === 'builder')
      this.emit({ type: 'notice', level: 'info', text: notice });
    this.room = bytes;
    this.briefer = new Briefer(this.reader, limitsWithin(bytes));
    return isSmaller;
  }

  private async nextBlocks(): Promise<Block[]> {
    const { agent } = this;
    const situation = this.situationIsNew ? this.situation : { failing: [] };
    const { text, items } = await this.briefer.brief({ ...situation, goal: agent.goal, pins: agent.pins() });
    this.situationIsNew = false;
    if (items.length) this.emit({ type: 'context-sent', items });
    for (const words of agent.steering().slice(this.steeringSeen)) this.say(`The user adds: ${words}`);
    this.steeringSeen = agent.steering().length;

    const said = [text, ...this.words].filter((part) => part.trim()).join('\n\n');
    const blocks: Block[] = said ? [...this.results, { type: 'text', text: said.toWellFormed() }] : this.results;
    [this.results, this.words] = [[], []];
    return blocks;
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
