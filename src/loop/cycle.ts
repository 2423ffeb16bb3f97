import { listOf } from '../events/wording';
import type { FileChange } from '../patch/change';
import { runAction } from './actions';
import { announce, type Offer } from './approval';
import { Autofixer } from './autofix';
import { Conversation, MOST_TURNS } from './conversation';
import { changesFor } from './edits';
import { endedAs, RunEnded } from './ending';
import { Keeper } from './keeper';
import { land } from './landing';
import type { Mark } from './ledger';
import { Prober } from './probe';
import type { Referee } from './referee';
import { diagnose } from './second-opinion';
import { StallDetector } from './stall';
import { countOf, shownToModel, type Standing, visibleRegressions } from './standing';
import type { Call, InputOf } from './tools';
import { ProtectedFileRewritten } from './watchman';
import type { Phase } from './workflows';

type Tool = 'propose_patch' | 'ask_human' | 'probe' | 'run_action';

const SUMMARY_LENGTH = 120;

/** The loop: propose, guard, approve, apply, check, until the phase's aim is met or something ends the run. */
export class Cycle {
  private readonly conversation: Conversation<Tool>;
  private readonly stalls: StallDetector;
  private readonly autofixer: Autofixer;
  private readonly prober: Prober;
  private readonly keeper: Keeper;
  private readonly start: Standing;
  private readonly startMark: Mark;

  /** `ready` settles when the files and the machine are free; the model may think before then. */
  constructor(
    private readonly referee: Referee,
    private readonly phase: Phase,
    private readonly ready: Promise<void> = Promise.resolve(),
  ) {
    const { attempt, standing } = referee;
    const { project, person, choices } = attempt.session;
    const tools: Tool[] = ['propose_patch', 'ask_human'];
    if (attempt.canRun && phase.role === 'builder') tools.push('probe');
    if (attempt.canRun && person.present && project.actions.length) tools.push('run_action');
    const changed = attempt.ledger.net().map(({ path }) => path);
    const situation = {
      failing: shownToModel(standing),
      changed,
      ciLog: choices.ciLog,
      patterns: phase.name !== 'fix',
    };
    this.conversation = new Conversation(attempt, {
      role: phase.role,
      tools,
      task: phase.task,
      situation,
      signaturesOnly: phase.testsFirst,
    });
    this.stalls = new StallDetector(attempt.ledger, standing);
    this.autofixer = new Autofixer(referee, phase);
    this.prober = new Prober(referee, phase);
    this.keeper = new Keeper(referee, phase);
    this.start = standing;
    this.startMark = attempt.ledger.mark;
  }

  /** Gathers the first request ahead of its time. Gives the files that it shows. */
  async prepare(): Promise<string[]> {
    return (await this.conversation.gather()).map(({ path }) => path);
  }

  async run(): Promise<void> {
    try {
      await this.turn();
    } catch (error) {
      if (error instanceof ProtectedFileRewritten)
        await this.keeper.takeBack('Undo a patch that rewrote protected files');
      throw endedAs(error, 'over-budget')
        ? new RunEnded(error.outcome, error.message, this.stalls.bestCheckpoint)
        : error;
    }
  }

  private async turn(): Promise<void> {
    const { conversation, phase, stalls } = this;
    while (this.shortfall() !== undefined) {
      const fixed = await this.autofixer.fix(this.ready);
      if (fixed) {
        const undone = await this.check(fixed);
        conversation.say(`The project's own fixer changed some files. ${undone ?? ''}`);
        continue;
      }
      const call = await conversation.next();
      await this.ready;
      if (call === 'too-many-turns')
        throw stalls.stalled(`The model went ${MOST_TURNS} turns without proposing a patch`);
      if (call !== 'no-call') conversation.answer(call, await this.act(call));
      else if (!phase.aim || (await this.userDidIt())) return;
      else if (conversation.silentReplies > 1)
        throw stalls.stalled('The model replied twice without proposing a patch');
      else
        conversation.say(
          'Nothing has changed, and only the checks can end this task. Call propose_patch, or ask_human.',
        );
    }
  }

  private shortfall(): string | undefined {
    if (!this.phase.aim) return 'The checks pass.';
    const changed = this.referee.attempt.ledger.net(this.startMark).map(({ path }) => path);
    return this.phase.aim({ start: this.start, now: this.referee.standing, changed });
  }

  private async act(call: Call<Tool>): Promise<string> {
    switch (call.name) {
      case 'propose_patch':
        return this.patch(call.input);
      case 'probe':
        return this.prober.probe(call.input);
      case 'run_action': {
        const { report, ran } = await runAction(this.referee, this.phase, call.input.name);
        return ran ? `${report}\n${(await this.check(`Run ${call.input.name}`)) ?? this.shortfall() ?? ''}` : report;
      }
      case 'ask_human':
        return this.ask(call.input.question);
    }
  }

  private async ask(question: string): Promise<string> {
    const answer = await this.referee.attempt.session.person.write(question);
    if (answer === undefined)
      throw new RunEnded('needs-human', `The model asks: "${question}" Answer it in the goal, and run again.`);
    // The answer to "this test looks wrong" is often to go and correct it.
    await this.userDidIt();
    return `The user answers: ${answer}`;
  }

  /** Checks again if files were edited while the model thought or a person was asked. True if that met the aim. */
  private async userDidIt(): Promise<boolean> {
    const { referee, conversation } = this;
    if (!referee.attempt.canRun || !((await conversation.isOutdated()) || (await referee.isOutdated()))) return false;
    await this.check('Take in your edits');
    return this.shortfall() === undefined;
  }

  private async patch(input: InputOf<'propose_patch'>): Promise<string> {
    const { referee, phase, stalls } = this;
    const { attempt } = referee;
    const { meter, store } = attempt.session;
    this.conversation.proposed();
    const changes = await changesFor(attempt, input.edits);
    await meter.allow('iterations');
    const summary =
      input.summary.replace(/\s+/g, ' ').trim().slice(0, SUMMARY_LENGTH).toWellFormed() || 'Untitled patch';
    const offer: Offer = {
      source: 'model',
      summary,
      changes: [],
      iteration: store.state.iterations + 1,
      unsure: input.unsure,
    };
    if (typeof changes === 'string' || stalls.wasTried(changes)) return this.turnDown(offer, changes);

    const landing = await land(referee, phase, { ...offer, changes });
    if (!landing.changes.length) {
      if (landing.decision === 'stale')
        this.conversation.show({ failing: [], changed: changes.map(({ path }) => path) });
      if (!(await this.userDidIt()) && landing.decision !== 'rejected') stalls.refused();
      return landing.report;
    }
    if (!attempt.canRun)
      throw new RunEnded('proposed', 'A dry run wrote nothing, so this patch is unchecked; try it with git apply.');
    stalls.applied(summary);
    const undone = await this.check(summary);
    return [landing.report, undone ?? (await this.advice())].join('\n');
  }

  private async turnDown(offer: Offer, changes: FileChange[] | string): Promise<string> {
    const repeated = typeof changes !== 'string';
    const reason = repeated ? 'It leads back to a state that was already tried.' : changes;
    announce(this.referee, { ...offer, changes: repeated ? changes : [] }).rule({
      decision: 'refused',
      by: 'tool',
      reason,
    });
    if (await this.userDidIt()) return reason;
    if (repeated) throw this.stalls.backInTriedState();
    this.stalls.refused();
    return reason;
  }

  /** Returns why what was just applied was taken back, if it was. */
  private async check(summary: string): Promise<string | undefined> {
    const undone = await this.keeper.check(summary);
    this.conversation.show({ failing: shownToModel(this.referee.standing), changed: undefined });
    return undone;
  }

  /** What to tell the model of a patch that stays. It may end the run as stalled. */
  private async advice(): Promise<string> {
    const { referee, stalls, phase } = this;
    const shortfall = this.shortfall();
    if (!shortfall || !countOf(referee.standing, 'open')) return shortfall ?? '';
    const advice = [shortfall];
    const regressions =
      phase.role === 'builder' ? visibleRegressions(referee.standing).map(({ name }) => `"${name}"`) : [];
    if (regressions.length) {
      const text = `Regression: ${listOf(regressions)} passed before this patch.`;
      referee.attempt.emit({ type: 'notice', level: 'warning', text });
      advice.push(text);
    }
    if (stalls.stillFailing(referee.standing))
      advice.push('The failure is exactly the same, so the patch missed the cause. Change your approach.');
    const { tester } = referee.attempt.session.settings;
    if (phase.role === 'builder' && (tester === 'always' || (tester === 'when-stuck' && stalls.repeats === 2)))
      advice.push(await diagnose(referee));
    return advice.filter(Boolean).join('\n');
  }
}
