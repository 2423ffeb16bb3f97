import { Builder, type BuilderOptions, type SavedBuilder } from './agent/builder';
import type { Tally } from './aims';
import type { Mark } from './apply/change-log';
import type { Attempt } from './attempt';
import { endedAs } from './ending';
import { Autofixer } from './extras/autofix';
import type { Rehearsal } from './extras/rehearsal';
import { StallDetector } from './stalls';

export interface CycleOptions extends Omit<BuilderOptions, 'stalls' | 'unmet'> {
  /** The tests and the files as the phase found them. */
  start: { tests: Tally; mark: Mark };
  /** Settles when the files and the machine are free. The model may think before then. */
  ready?: Promise<void>;
  /** Takes the model's place, if patches are worked out elsewhere first. */
  rehearsal?: Rehearsal;
  /** Called once the aim is met, with the builder's last words. Gives what it must still work on, if anything. */
  objectToResult?(buildersAnswer: string): Promise<string | undefined>;
}

/** The loop, for one phase of one attempt: propose a patch and try it, until the work is done or something ends the run. */
export class Cycle {
  readonly stalls: StallDetector;
  private readonly builder: Builder;
  private readonly autofixer?: Autofixer;
  /** In a phase without an aim, the model has said that it is done. */
  private modelIsDone = false;

  constructor(
    private readonly attempt: Attempt,
    private readonly options: CycleOptions,
  ) {
    const { verifier, changes, patcher, agent } = attempt;
    const { phase, person } = options;
    patcher.keepAll();
    this.stalls = new StallDetector(changes, verifier.evidence);
    this.builder = new Builder(attempt, { ...options, stalls: this.stalls, unmet: () => this.unmet() });
    if (attempt.canRun && phase.edits === 'source')
      this.autofixer = new Autofixer(attempt, phase, person, agent.budget);
  }

  async run(): Promise<void> {
    while (!(await this.isDone())) await this.step().catch((error: unknown) => this.recover(error));
  }

  hasWork(): boolean {
    return this.unmet() !== undefined || this.builder.hasErrand;
  }

  /** Ends a phase that has no aim of its own before the model says so. */
  cutShort(): void {
    this.modelIsDone = true;
    this.builder.giveUpErrand();
  }

  save(): SavedBuilder {
    return this.builder.save();
  }

  private async isDone(): Promise<boolean> {
    if (this.hasWork()) return false;
    const objection = await this.options.objectToResult?.(this.builder.lastWords);
    if (objection) this.builder.sendBack(objection);
    return !this.hasWork();
  }

  private async step(): Promise<void> {
    const { autofixer, builder } = this;
    const { ready, rehearsal, phase } = this.options;
    if (rehearsal || autofixer?.due) await ready;
    if (!this.hasWork()) return;
    if (rehearsal && this.unmet()) return rehearsal.offerFix();
    if (autofixer?.due) {
      const news = await autofixer.fix(autofixer.due);
      return news ? builder.say(news) : undefined;
    }
    const call = await builder.query();
    await ready;
    if (!call && !phase.aim) this.modelIsDone = true;
    await (this.hasWork() ? builder.act(call) : builder.drop(call));
  }

  /** A builder that gets nowhere with an objection has disagreed with it, and that is for the verdict. */
  private recover(error: unknown): void {
    if (endedAs(error, 'stalled') && this.builder.isOnObjection && !this.unmet()) return this.builder.giveUpErrand();
    throw endedAs(error, 'over-budget') ? error.with({ bestCheckpoint: this.stalls.bestCheckpoint }) : error;
  }

  /** Why the aim is not met, in words for the model. Undefined once it is. */
  private unmet(): string | undefined {
    const { verifier, changes } = this.attempt;
    const { phase, start } = this.options;
    if (!phase.aim) return this.modelIsDone ? undefined : 'The checks pass.';
    const changed = changes.net(start.mark).map(({ path }) => path);
    return phase.aim({ start: start.tests, now: verifier.evidence, changed });
  }
}
