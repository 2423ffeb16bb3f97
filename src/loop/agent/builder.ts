import type { Settings } from '../../config/settings';
import { listOf } from '../../events/wording';
import type { Attempt } from '../attempt';
import { RunEnded } from '../ending';
import type { Person } from '../person';
import type { StallDetector } from '../stalls';
import { countOf, type Evidence, shownToModel, visibleRegressions } from '../verify/evidence';
import type { Phase } from '../workflows';
import { runAction } from './actions';
import { Conversation, MOST_TURNS } from './conversation';
import { Prober } from './probe';
import { diagnose } from './second-opinion';
import type { Call, InputOf } from './tools';

type Tool = 'propose_patch' | 'ask_human' | 'probe' | 'run_action';

const SUMMARY_LENGTH = 120;

export interface BuilderOptions {
  phase: Phase;
  person: Person;
  stalls: StallDetector;
  tester: Settings['tester'];
  ciLog?: string;
  /** Why the phase is not done. Undefined once it is. */
  unmet(): string | undefined;
}

/** The model that works on a phase: it is shown the failures, and each of its calls is carried out and answered. */
export class Builder {
  private readonly conversation: Conversation<Tool>;
  private readonly prober: Prober;
  private shown: Evidence;

  constructor(
    private readonly attempt: Attempt,
    private readonly options: BuilderOptions,
  ) {
    const { agent, canRun, changes, verifier } = attempt;
    const { phase, person, ciLog } = options;
    const tools: Tool[] = ['propose_patch', 'ask_human'];
    if (canRun && phase.role === 'builder') tools.push('probe');
    if (canRun && person.present && agent.actions.length) tools.push('run_action');
    const changed = changes.net().map(({ path }) => path);
    const situation = { failing: shownToModel(verifier.evidence), changed, ciLog, patterns: phase.name !== 'fix' };
    const { role, task, testsFirst: signaturesOnly } = phase;
    this.conversation = new Conversation(agent, { role, tools, task, situation, signaturesOnly });
    this.prober = new Prober(attempt, phase);
    this.shown = verifier.evidence;
  }

  say(text: string): void {
    this.conversation.say(text);
  }

  /** Asks the model for its next call. Undefined if it made none. */
  async query(): Promise<Call<Tool> | undefined> {
    const { evidence } = this.attempt.verifier;
    if (evidence.some((one) => !this.shown.includes(one))) this.conversation.show({ failing: shownToModel(evidence) });
    this.shown = evidence;
    const call = await this.conversation.next();
    if (call === 'too-many-turns')
      throw this.options.stalls.stalled(`The model went ${MOST_TURNS} turns without proposing a patch`);
    return call === 'no-call' ? undefined : call;
  }

  async act(call: Call<Tool> | undefined): Promise<void> {
    if (call) return this.conversation.answer(call, await this.carryOut(call));
    if (await this.isFixedByUser()) return;
    if (this.conversation.silentReplies > 1)
      throw this.options.stalls.stalled('The model replied twice without proposing a patch');
    this.say('Nothing has changed, and only the checks can end this task. Call propose_patch, or ask_human.');
  }

  /** For a call that came too late to be of use. */
  drop(call: Call<Tool> | undefined): void {
    if (call) this.conversation.answer(call, 'Not done: the checks passed meanwhile.');
  }

  private async carryOut(call: Call<Tool>): Promise<string> {
    const { phase, person } = this.options;
    switch (call.name) {
      case 'propose_patch':
        return this.patch(call.input);
      case 'probe':
        return this.prober.probe(call.input);
      case 'run_action': {
        const action = this.attempt.agent.actions.find(({ name }) => name === call.input.name);
        if (!action) return `There is no action "${call.input.name}".`;
        return `${await runAction(action, phase, person, this.attempt)}\n${this.options.unmet() ?? ''}`;
      }
      case 'ask_human':
        return this.ask(call.input.question);
    }
  }

  private async ask(question: string): Promise<string> {
    const answer = await this.options.person.write(question);
    // The answer to "this test looks wrong" is often to go and correct it.
    const isFixed = await this.isFixedByUser();
    if (answer !== undefined) return `The user answers: ${answer}`;
    if (isFixed) return 'The user changed the files meanwhile.';
    throw new RunEnded('needs-human', `The model asks: "${question}" Answer it in the goal, and run again.`);
  }

  /** Checks again if files were edited while the model thought or a person was asked. True if that met the aim. */
  private async isFixedByUser(): Promise<boolean> {
    const { canRun, patcher } = this.attempt;
    return canRun && (await patcher.recheck()) && this.options.unmet() === undefined;
  }

  private async patch(input: InputOf<'propose_patch'>): Promise<string> {
    const { agent, approval, patcher, canRun } = this.attempt;
    const { phase, stalls } = this.options;
    this.conversation.proposed();
    const changes = await this.attempt.changesFor(input.edits);
    const iteration = await agent.budget.startIteration();
    const summary =
      input.summary.replace(/\s+/g, ' ').trim().slice(0, SUMMARY_LENGTH).toWellFormed() || 'Untitled patch';
    const offer = { source: 'model', summary, iteration, unsure: input.unsure } as const;
    if (typeof changes === 'string') {
      approval.refuse({ ...offer, changes: [] }, changes);
      if (!(await this.isFixedByUser())) stalls.refused();
      return changes;
    }
    if (stalls.wasTried(changes)) {
      const { reason = '' } = approval.refuse(
        { ...offer, changes },
        'It leads back to a state that was already tried.',
      );
      if (await this.isFixedByUser()) return reason;
      throw stalls.backInTriedState();
    }

    const stateBefore = this.attempt.changes.net();
    const tried = await patcher.tryPatch({ ...offer, changes }, phase);
    if (!tried.changes.length) {
      if (tried.decision === 'stale') this.conversation.show({ failing: [], changed: changes.map(({ path }) => path) });
      if (!(await this.isFixedByUser()) && tried.decision !== 'rejected') stalls.refused();
      return tried.report;
    }
    if (!canRun)
      throw new RunEnded('proposed', 'A dry run wrote nothing, so this patch is unchecked; try it with git apply.');
    stalls.applied(summary, [...stateBefore, ...tried.changes]);
    return [tried.report, tried.isUndone ? '' : await this.advice()].filter(Boolean).join('\n');
  }

  /** What to tell the model of a patch that stays. It may end the run as stalled. */
  private async advice(): Promise<string> {
    const { agent, changes, emit } = this.attempt;
    const { evidence } = this.attempt.verifier;
    const { phase, stalls, tester } = this.options;
    const unmet = this.options.unmet();
    if (!unmet || !countOf(evidence, 'open')) return unmet ?? '';
    const advice = [unmet];
    const regressions = phase.role === 'builder' ? visibleRegressions(evidence).map(({ name }) => `"${name}"`) : [];
    if (regressions.length) {
      const text = `Regression: ${listOf(regressions)} passed before this patch.`;
      emit({ type: 'notice', level: 'warning', text });
      advice.push(text);
    }
    if (stalls.stillFailing(evidence))
      advice.push('The failure is exactly the same, so the patch missed the cause. Change your approach.');
    if (phase.role === 'builder' && (tester === 'always' || (tester === 'when-stuck' && stalls.repeats === 2)))
      advice.push(await diagnose(agent, changes.net(), evidence));
    return advice.filter(Boolean).join('\n');
  }
}
