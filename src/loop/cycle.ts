import { Builder, type BuilderOptions } from './agent/builder';
import type { Mark } from './apply/change-log';
import type { Attempt } from './attempt';
import { endedAs, RunEnded } from './ending';
import { Autofixer } from './extras/autofix';
import type { Rehearsal } from './extras/rehearsal';
import { StallDetector } from './stalls';
import type { Evidence } from './verify/evidence';

export interface CycleOptions extends Omit<BuilderOptions, 'stalls' | 'unmet'> {
  /** Settles when the files and the machine are free. The model may think before then. */
  ready?: Promise<void>;
  /** Takes the model's place, if patches are worked out elsewhere first. */
  rehearsal?: Rehearsal;
}

/** The loop, for one phase of one attempt: propose a patch and try it, until the aim is met or something ends the run. */
export class Cycle {
  readonly stalls: StallDetector;
  private readonly builder: Builder;
  private readonly autofixer?: Autofixer;
  private readonly start: { evidence: Evidence; mark: Mark };
  /** In a phase without an aim, the model has said that it is done. */
  private modelIsDone = false;

  constructor(
    private readonly attempt: Attempt,
    private readonly options: CycleOptions,
  ) {
    const { verifier, changes, patcher, agent } = attempt;
    const { phase, person } = options;
    patcher.keepAll();
    this.start = { evidence: verifier.evidence, mark: changes.mark };
    this.stalls = new StallDetector(changes, verifier.evidence);
    this.builder = new Builder(attempt, { ...options, stalls: this.stalls, unmet: () => this.unmet() });
    if (attempt.canRun && phase.edits === 'source')
      this.autofixer = new Autofixer(attempt, phase, person, agent.budget);
  }

  async run(): Promise<void> {
    try {
      while (this.unmet() !== undefined) await this.step();
    } catch (error) {
      throw endedAs(error, 'over-budget')
        ? new RunEnded(error.outcome, error.message, this.stalls.bestCheckpoint)
        : error;
    }
  }

  private async step(): Promise<void> {
    const { autofixer, builder } = this;
    const { ready, rehearsal, phase } = this.options;
    if (rehearsal || autofixer?.due) await ready;
    if (this.unmet() === undefined) return;
    if (rehearsal) return rehearsal.offerFix();
    if (autofixer?.due) {
      const news = await autofixer.fix(autofixer.due);
      return news ? builder.say(news) : undefined;
    }
    const call = await builder.query();
    await ready;
    if (!call && !phase.aim) this.modelIsDone = true;
    await (this.unmet() === undefined ? builder.drop(call) : builder.act(call));
  }

  /** Why the phase is not done, in words for the model. Undefined once it is. */
  private unmet(): string | undefined {
    const { verifier, changes } = this.attempt;
    const { aim } = this.options.phase;
    if (!aim) return this.modelIsDone ? undefined : 'The checks pass.';
    const changed = changes.net(this.start.mark).map(({ path }) => path);
    return aim({ start: this.start.evidence, now: verifier.evidence, changed });
  }
}
