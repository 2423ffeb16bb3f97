import { createInterface } from 'node:readline/promises';
import type { Finding, Hunk } from '../events/patches';
import type { Answer, Option, Question } from '../events/questions';
import type { Approver, Decision, Proposal } from '../loop/approver';
import { combine, type FileChange, kindOf, textOf } from '../patch/change';
import { applyHunks, hunksOf } from '../patch/hunks';
import { joinMoves, splitMove } from '../patch/moves';
import type { Screen } from './output';

const CONTEXT_LINES = 3;
const KEYS = {
  y: 'accept this change',
  n: 'reject this change',
  a: 'accept it and the rest of the patch',
  d: 'reject it and the rest of the patch',
  r: 'accept the rest of the run; warnings still ask',
  q: 'stop the run, writing nothing of this patch',
};

/** Asks at the terminal, one hunk at a time. */
export class TerminalApprover implements Approver {
  constructor(
    private readonly screen: Screen,
    private readonly stop: () => void,
  ) {}

  async review({ changes, warnings, reading }: Proposal, signal: AbortSignal): Promise<Decision> {
    let objections: Finding[] | undefined;
    void reading?.then((found) => (objections = found.filter(({ severity }) => severity === 'blocker')));
    const overruled: string[] = [];
    const told = new Set<Finding>();
    const files = joinMoves(changes);
    const total = files.reduce((sum, change) => sum + hunksOf(change).length + (change.movedFrom ? 1 : 0), 0);
    const accepted: FileChange[] = [];
    let shown = 0;
    let taken = 0;
    let forTheRest: string | undefined;
    const accepts = async (isAboutIt: (finding: Finding) => boolean, show: () => void): Promise<boolean> => {
      shown++;
      const objected = objections?.filter(isAboutIt) ?? [];
      // A note on a whole file is said once, and like automatic approval, "the rest" does not stop for one.
      const about = [...warnings.filter((one) => isAboutIt(one) && !told.has(one)), ...objected];
      let key = forTheRest === 'd' || !about.some(({ severity }) => severity === 'blocker') ? forTheRest : undefined;
      for (const one of about) if (one.severity === 'note') told.add(one);
      if (key && key !== 'd') for (const { message } of about) this.screen.line(`⚠ ${message}`, 'yellow');
      if (!key) {
        show();
        for (const { message } of about) this.screen.line(`⚠ ${message}`, 'yellow');
        if (objected.length)
          this.screen.line('The second reader objects: n sends it back, and y accepts it anyway.', 'yellow');
        else if (reading && !objections) this.screen.line('The second reader is still reading.', 'dim');
        key = await this.readKey(`(${shown}/${total}) Apply this change? [y,n,a,d,r,q,?] `, signal);
        if ('adr'.includes(key) && forTheRest !== 'r') forTheRest = key;
      }
      if (!'yar'.includes(key)) return false;
      taken++;
      overruled.push(...objected.map(({ id }) => id));
      return true;
    };
    for (const change of files) {
      const { path, movedFrom } = change;
      const hunks = hunksOf(change);
      if (movedFrom) {
        const isAboutIt = (finding: Finding): boolean => [null, path, movedFrom].includes(finding.path);
        if (!(await accepts(isAboutIt, () => this.screen.line(`\n${movedFrom} → ${path} (moved)`, 'bold')))) {
          shown += hunks.length;
          continue;
        }
      }
      const indexes: number[] = [];
      for (const [index, hunk] of hunks.entries()) {
        const isAboutIt = (finding: Finding): boolean => isAbout(finding, change, hunks, index);
        if (await accepts(isAboutIt, () => this.showHunk(change, hunk))) indexes.push(index);
      }
      accepted.push(...splitMove(applyHunks(change, indexes)));
    }
    const reason =
      taken < total ? await this.readLine('Why? The model will hear it (Enter to skip): ', signal) : undefined;
    return { accepted: combine(accepted), reason, overruled, restOfRun: forTheRest === 'r' };
  }

  async ask(question: Question, signal: AbortSignal): Promise<Answer> {
    this.screen.line(`\n${question.text}`, 'bold');
    if (question.command) this.screen.line(question.command.replace(/^/gm, '    '), 'cyan');
    if (question.detail) this.screen.line(question.detail);
    if (question.kind === 'text' && question.isLine) return [await this.readLine('> ', signal, question.initial)];
    if (question.kind === 'text') {
      return [
        question.initial === undefined
          ? await this.readLine('> ', signal)
          : await this.editList(question.initial, signal),
      ];
    }
    const { options } = question;
    for (const [index, { label, detail }] of options.entries())
      this.screen.line(`  ${index + 1}. ${label}${detail ? `  (${detail})` : ''}`);
    const one = question.kind === 'choice';
    for (;;) {
      const typed = await this.readLine(
        one ? 'Number (Enter for 1): ' : 'Numbers, such as 1 3-5 (Enter for all): ',
        signal,
      );
      const picked = typed ? (yesOrNo(typed, options) ?? pick(typed, options)) : options.slice(0, one ? 1 : undefined);
      if (picked && (!one || picked.length === 1)) return picked.map(({ id }) => id);
      this.screen.line(`Type a number from 1 to ${options.length}.`, 'yellow');
    }
  }

  private async editList(initial: string, signal: AbortSignal): Promise<string> {
    let lines = initial.split('\n');
    for (;;) {
      for (const [index, line] of lines.entries()) this.screen.line(`  ${index + 1}. ${line}`);
      const typed = await this.readLine('Enter approves, -N removes a line, and other text adds one: ', signal);
      if (!typed) return lines.join('\n');
      lines = /^-\d+$/.test(typed) ? lines.toSpliced(-Number(typed) - 1, 1) : [...lines, typed];
    }
  }

  private showHunk(change: FileChange, { oldStart, removed, added }: Hunk): void {
    const { screen } = this;
    const old = change.before && change.after ? textOf(change.before).replace(/\n$/, '').split('\n') : [];
    const end = oldStart - 1 + removed.length;
    const note = { create: ' (new file)', delete: ' (deleted)', edit: `:${oldStart}` }[kindOf(change)];
    screen.line(`\n${change.path}${note}`, 'bold');
    for (const line of old.slice(Math.max(oldStart - 1 - CONTEXT_LINES, 0), oldStart - 1))
      screen.line(` ${line}`, 'dim');
    for (const line of removed) screen.line(`-${line}`, 'red');
    for (const line of added) screen.line(`+${line}`, 'green');
    for (const line of old.slice(end, end + CONTEXT_LINES)) screen.line(` ${line}`, 'dim');
  }

  private async readKey(prompt: string, signal: AbortSignal): Promise<string> {
    for (;;) {
      const key = (await this.readLine(prompt, signal)).toLowerCase().replace(/^(y)es$|^(n)o$/, '$1$2');
      if (key === 'q') this.stop();
      signal.throwIfAborted();
      if (Object.hasOwn(KEYS, key)) return key;
      for (const [known, meaning] of Object.entries(KEYS)) this.screen.line(`  ${known}  ${meaning}`);
    }
  }

  private async readLine(prompt: string, signal: AbortSignal, initial = ''): Promise<string> {
    this.screen.endLine();
    const lines = createInterface({ input: process.stdin, output: process.stderr });
    // Ctrl+C and Ctrl+D both close it.
    lines.once('close', this.stop);
    try {
      const answer = lines.question(prompt, { signal });
      if (initial) lines.write(initial.replaceAll('\n', '; '));
      return (await answer).trim();
    } finally {
      lines.off('close', this.stop).close();
    }
  }
}

/** A warning goes with the hunk that holds its line, and with every hunk if none does. */
function isAbout({ path, line }: Finding, change: FileChange, hunks: Hunk[], index: number): boolean {
  if (path !== null && path !== change.path) return false;
  const holder = hunks.findIndex(
    ({ newStart, added }) => line !== undefined && line >= newStart && line < newStart + added.length,
  );
  return holder < 0 || holder === index;
}

/** Whoever has been answering y and n to hunks does so to a grant too. They count only if the options say which is which. */
function yesOrNo(typed: string, options: Option[]): Option[] | undefined {
  const ids = /^y(?:es)?$/i.test(typed) ? ['yes', 'once'] : /^no?$/i.test(typed) ? ['no'] : [];
  const meant = options.find(({ id }) => ids.includes(id));
  return meant && [meant];
}

/** The options that "1 3-5" names, or undefined if it names anything else. */
function pick(typed: string, options: Option[]): Option[] | undefined {
  const picked: Option[] = [];
  for (const word of typed.split(/[\s,]+/)) {
    const [, from, to = from] = /^(\d+)(?:-(\d+))?$/.exec(word) ?? [];
    if (!(Number(from) >= 1 && Number(from) <= Number(to) && Number(to) <= options.length)) return undefined;
    picked.push(...options.slice(Number(from) - 1, Number(to)));
  }
  return picked;
}
