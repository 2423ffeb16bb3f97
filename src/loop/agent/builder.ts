import type { Settings } from '../../config/settings';
import { listOf } from '../../events/wording';
import type { Offer } from '../apply/approval';
import type { Permissions } from '../apply/permissions';
import type { Attempt } from '../attempt';
import { endedAs, RunEnded } from '../ending';
import type { Person } from '../person';
import type { StallDetector } from '../stalls';
import { countOf, type Evidence, shownToModel, visibleRegressions } from '../verify/evidence';
import type { Phase } from '../workflows';
import { Conversation, type EarlierConversation, MOST_TURNS, type SavedConversation } from './conversation';
import { Prober } from './probe';
import type { Reviewer } from './reviewer';
import { diagnose } from './tester';
import type { Call, InputOf } from './tools';

type Tool = 'propose_patch' | 'ask_permission' | 'ask_human' | 'probe' | 'run_command';

/** What the builder has been asked to do though the checks may pass. A patch that stays, or a reply with no call, ends it. */
type Errand = 'user' | 'objection';

const SUMMARY_LENGTH = 120;

export interface SavedBuilder extends SavedConversation {
  /** The call that ended the run for want of a person, and was not carried out. */
  waiting?: Call<Tool>;
  errand?: Errand;
}

export interface BuilderOptions {
  phase: Phase;
  person: Person;
  permissions: Permissions;
  stalls: StallDetector;
  tester: Settings['tester'];
  /** What the model is told of the files that it may edit. */
  limits: string;
  ciLog?: string;
  reviewer?: Reviewer;
  earlier?: EarlierConversation & Pick<SavedBuilder, 'waiting' | 'errand'> & { isNewlyAllowed: boolean };
  /** Why the checks' result does not meet the phase's aim. Undefined once it does. */
  unmet(): string | undefined;
}

/** The model that works on a phase: it is shown the failures, and each of its calls is carried out and answered. */
export class Builder {
  private readonly conversation: Conversation<Tool>;
  private readonly prober: Prober;
  private shown: Evidence;
  private waiting?: Call<Tool>;
  private errand?: Errand;
  private question?: string;

  constructor(
    private readonly attempt: Attempt,
    private readonly options: BuilderOptions,
  ) {
    const { agent, canRun, changes, verifier } = attempt;
    const { phase, ciLog, earlier, permissions } = options;
    const tools: Tool[] = ['propose_patch', 'ask_permission', 'ask_human'];
    if (canRun) tools.push('run_command');
    if (canRun && phase.role === 'builder') tools.push('probe');
    const changed = changes.net().map(({ path }) => path);
    const situation = { failing: shownToModel(verifier.evidence), changed, ciLog, patterns: phase.name !== 'fix' };
    const limits = [options.limits, ...permissions.describe()].join(' ');
    const isIdle = phase.name === 'fix' && !situation.failing.length;
    const task = `${isIdle ? 'The checks pass.' : phase.task}\n${limits}`;
    const brief = { role: phase.role, tools, task, situation, signaturesOnly: phase.testsFirst };
    this.conversation = new Conversation(agent, brief, earlier);
    if (earlier)
      this.say(
        `The run was resumed, and the user may have edited files meanwhile. ${isIdle ? 'The checks pass. ' : ''}${limits}`,
      );
    [this.waiting, this.errand] = [earlier?.waiting, earlier?.errand];
    this.prober = new Prober(attempt, phase);
    this.shown = verifier.evidence;
  }

  /** It has something to do or to hear, whatever the checks say. */
  get hasErrand(): boolean {
    return this.errand !== undefined || this.conversation.hasNewSteering;
  }

  get isOnObjection(): boolean {
    return this.errand === 'objection';
  }

  /** Its answer to an objection. */
  get lastWords(): string {
    return [this.conversation.lastWords, this.question].filter(Boolean).join(' ');
  }

  save(): SavedBuilder {
    return { ...this.conversation.save(), waiting: this.waiting, errand: this.errand };
  }

  say(text: string): void {
    this.conversation.say(text);
  }

  sendBack(objection: string): void {
    this.say(objection);
    this.errand = 'objection';
  }

  giveUpErrand(): void {
    this.errand = undefined;
  }

  /** The model's next call. Undefined if it made none. */
  async query(): Promise<Call<Tool> | undefined> {
    const { conversation } = this;
    const waiting = this.takeWaiting();
    if (waiting) return waiting;
    const { evidence } = this.attempt.verifier;
    if (evidence.some((one) => !this.shown.includes(one))) conversation.show({ failing: shownToModel(evidence) });
    [this.shown, this.question] = [evidence, undefined];
    if (conversation.hasNewSteering) this.errand = 'user';
    const call = await conversation.next();
    if (call === 'too-many-turns')
      throw this.options.stalls.stalled(`The model went ${MOST_TURNS} turns without proposing a patch`);
    return call === 'no-call' ? undefined : call;
  }

  async act(call: Call<Tool> | undefined): Promise<void> {
    if (!call) return this.takeSilence();
    const { steps } = this.attempt.changes.mark;
    try {
      this.conversation.answer(call, await this.carryOut(call));
    } catch (error) {
      const wasNotDone = this.attempt.changes.mark.steps === steps && call.name !== 'probe';
      if (wasNotDone && endedAs(error, 'needs-human')) this.waiting = call;
      throw error;
    }
  }

  /** For a call that came too late to be of use. */
  drop(call: Call<Tool> | undefined): void {
    if (call) this.conversation.answer(call, 'Not done: the checks passed meanwhile.');
  }

  /** The call that an earlier part of the run ended on, if it is now to be carried out without asking the model again. */
  private takeWaiting(): Call<Tool> | undefined {
    const { waiting: call, conversation } = this;
    if (!call) return undefined;
    this.waiting = undefined;
    const isAnswered =
      call.name === 'run_command'
        ? conversation.hasNewSteering && !this.attempt.commands.isAllowed(call.input)
        : conversation.hasNewSteering || (call.name === 'ask_permission' && this.options.earlier?.isNewlyAllowed);
    if (!isAnswered) return call;
    const isQuestion = call.name === 'ask_human' || call.name === 'ask_permission';
    const words = isQuestion ? "The user's answer follows." : "Not done. The user's words follow.";
    conversation.answer(call, conversation.hasNewSteering ? words : this.options.permissions.describe().join(' '));
    return undefined;
  }

  private async takeSilence(): Promise<void> {
    this.errand = undefined;
    if (!this.options.unmet() || (await this.isFixedByUser())) return;
    if (this.conversation.silentReplies > 1)
      throw this.options.stalls.stalled('The model replied twice without proposing a patch');
    this.say('Nothing has changed, and only the checks can end this task. Call propose_patch, or ask_human.');
  }

  private async carryOut(call: Call<Tool>): Promise<string> {
    const { phase, permissions } = this.options;
    switch (call.name) {
      case 'propose_patch':
        return this.patch(call.input);
      case 'probe':
        return this.prober.probe(call.input, (words) => this.passOn(words));
      case 'ask_permission':
        return permissions.request(call.input.paths, call.input.why);
      case 'run_command': {
        const { report, usersWords, didWork } = await this.attempt.commands.request(call.input, phase);
        this.passOn(usersWords);
        return didWork ? `${report}\n${this.options.unmet() ?? 'The checks pass.'}` : report;
      }
      case 'ask_human':
        return this.ask(call.input.question);
    }
  }

  /** The user's words go in a turn of their own, never inside a tool's result. */
  private passOn(usersWords: string | undefined): void {
    if (usersWords) this.say(`The user says: ${usersWords}`);
  }

  private async ask(question: string): Promise<string> {
    const { person } = this.options;
    if (this.isOnObjection && !person.present && !this.options.unmet()) {
      [this.errand, this.question] = [undefined, question];
      return 'Nobody is there. Both sides will be put to the user.';
    }
    const answer = await person.write(question);
    this.passOn(answer);
    // The answer to "this test looks wrong" is often to go and correct it.
    const isFixed = await this.isFixedByUser();
    if (answer !== undefined) return "The user's answer follows.";
    if (isFixed) return 'The user changed the files meanwhile.';
    throw new RunEnded('needs-human', `The model asks: "${question}"`, { next: { message: 'answer' } });
  }

  /** Checks again if files were edited while the model thought or a person was asked. True if that met the aim. */
  private async isFixedByUser(): Promise<boolean> {
    const { canRun, patcher } = this.attempt;
    return canRun && (await patcher.recheck()) && this.options.unmet() === undefined;
  }

  private async patch(input: InputOf<'propose_patch'>): Promise<string> {
    const { agent, approval } = this.attempt;
    const { stalls } = this.options;
    this.conversation.madeProgress();
    const changes = await this.attempt.changesFor(input.edits);
    const iteration = await agent.budget.startIteration();
    const summary =
      input.summary.replace(/\s+/g, ' ').trim().slice(0, SUMMARY_LENGTH).toWellFormed() || 'Untitled patch';
    const about = { source: 'model', summary, iteration, unsure: input.unsure } as const;
    if (typeof changes === 'string') {
      approval.refuse({ ...about, changes: [] }, changes);
      if (!(await this.isFixedByUser())) stalls.refused();
      return changes;
    }
    // The user may well ask to have a patch taken back.
    if (this.errand === 'user' || !stalls.wasTried(changes)) return this.tryPatch({ ...about, changes });
    const { reason = '' } = approval.refuse({ ...about, changes }, 'It leads back to a state that was already tried.');
    if (await this.isFixedByUser()) return reason;
    throw stalls.backInTriedState();
  }

  private async tryPatch(offer: Offer): Promise<string> {
    const { patcher, canRun, changes: log, verifier, agent, runner } = this.attempt;
    const { phase, stalls } = this.options;
    const reviewer = phase.isReadAtOnce && canRun && !agent.budget.isExhausted ? this.options.reviewer : undefined;
    const stateBefore = log.net();
    const startReading: Offer['startReading'] = reviewer && ((notes) => reviewer.readAhead(offer.changes, notes));
    const readDuringChecks: Offer['readDuringChecks'] =
      reviewer && ((notes) => runner.besideNextCheck(() => void reviewer.readAhead([], notes)));
    const tried = await patcher
      .tryPatch({ ...offer, startReading, readDuringChecks }, phase)
      .finally(() => runner.besideNextCheck(undefined));
    this.passOn(tried.usersWords);
    const stays = tried.changes.length > 0 && !tried.isUndone;
    // A failure that a fixer will see to is no reason to read the patch again.
    const mayPass = verifier.evidence.every(({ open, check }) => !open.length || check.fix);
    if (stays && mayPass && tried.decision === 'accepted') reviewer?.patchWasWritten();
    else await reviewer?.drop();

    if (!tried.changes.length) {
      if (tried.decision === 'stale')
        this.conversation.show({ failing: [], changed: offer.changes.map(({ path }) => path) });
      if (!(await this.isFixedByUser()) && tried.decision !== 'rejected') stalls.refused();
      return tried.report;
    }
    if (!canRun)
      throw new RunEnded('proposed', 'A dry run wrote nothing, so this patch is unchecked; try it with git apply.');
    if (stays) this.errand = undefined;
    stalls.applied(offer.summary, [...stateBefore, ...tried.changes]);
    return [tried.report, stays ? await this.advice() : ''].filter(Boolean).join('\n');
  }

  /** What to tell the model of a patch that stays. It may end the run as stalled. */
  private async advice(): Promise<string> {
    const { agent, changes, emit } = this.attempt;
    const { evidence } = this.attempt.verifier;
    const { phase, stalls, tester } = this.options;
    const unmet = this.options.unmet();
    if (!unmet || !countOf(evidence, 'open')) return unmet ?? 'The checks pass.';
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
