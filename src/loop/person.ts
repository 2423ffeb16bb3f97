import type { ApprovalMode, Emit } from '../events/events';
import type { Answer, Option, Question } from '../events/questions';
import type { Approver, Decision, Proposal } from './approver';
import type { Clock } from './clock';

type Unnumbered<T> = T extends unknown ? Omit<T, 'id'> : never;

/** The user, who may not be there. They get one thing to answer at a time, and every answer is recorded. */
export class Person {
  private asked = 0;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly approver: Approver | undefined,
    private mode: ApprovalMode,
    private readonly clock: Clock,
    private readonly emit: Emit,
    private readonly signal: AbortSignal,
  ) {}

  get approval(): ApprovalMode {
    return this.mode;
  }

  get present(): boolean {
    return this.approver !== undefined;
  }

  /** Following each step, and so open to offers that the run could do without. */
  get engaged(): boolean {
    return this.present && this.approval === 'ask';
  }

  async review(proposal: Proposal): Promise<Decision | undefined> {
    const decision = await this.inTurn((approver) => {
      this.emit({ type: 'review-requested', patchId: proposal.patchId });
      return approver.review(proposal, this.signal);
    });
    if (decision?.restOfRun) {
      this.mode = 'auto';
      this.emit({ type: 'approval-changed', approval: 'auto' });
    }
    return decision;
  }

  /** False when nobody is there. */
  async confirm(text: string, labels: { yes: string; no: string }, detail?: string): Promise<boolean> {
    const options = Object.entries(labels).map(([id, label]) => ({ id, label }));
    return (await this.choose(text, options, detail)) === 'yes';
  }

  async choose(text: string, options: Option[], detail?: string, command?: string): Promise<string | undefined> {
    return (await this.ask({ kind: 'choice', text, options, detail, command }))?.[0];
  }

  async write(text: string, initial?: string): Promise<string | undefined> {
    return (await this.ask({ kind: 'text', text, initial }))?.join('\n');
  }

  /** A reason, which they need not give. */
  async explain(text: string): Promise<string | undefined> {
    return (await this.ask({ kind: 'text', text, isOptional: true }))?.join('\n').trim() || undefined;
  }

  async editLine(text: string, initial: string): Promise<string | undefined> {
    return (await this.ask({ kind: 'text', text, initial, isLine: true }))?.join('\n').trim();
  }

  tick(text: string, options: Option[], detail?: string): Promise<string[] | undefined> {
    return this.ask({ kind: 'ticks', text, options, detail });
  }

  private ask(unnumbered: Unnumbered<Question>): Promise<Answer | undefined> {
    return this.inTurn(async (approver) => {
      const question = { ...unnumbered, id: `q${++this.asked}` };
      this.emit({ type: 'question-asked', question });
      const answer = await approver.ask(question, this.signal);
      this.emit({ type: 'question-answered', questionId: question.id, answer });
      return answer;
    });
  }

  private async inTurn<T>(wait: (approver: Approver) => Promise<T>): Promise<T | undefined> {
    const { approver } = this;
    if (!approver) return undefined;
    const turn = this.queue.then(() => {
      this.signal.throwIfAborted();
      return this.clock.stoppedDuring(() => wait(approver));
    });
    this.queue = turn.catch(() => undefined);
    return turn;
  }
}
