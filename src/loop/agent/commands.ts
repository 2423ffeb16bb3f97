import { posix } from 'node:path';
import { filesOfInstall, onlyLooks } from '../../checks/command-kinds';
import type { Action } from '../../config/project';
import { prefixOf, wordsOf } from '../../config/simple-command';
import { isManifest } from '../../ecosystems/path-patterns';
import { matcher } from '../../workspace/globs';
import type { Offer, PatchRules } from '../apply/approval';
import type { Captured } from '../apply/capture';
import type { Permissions } from '../apply/permissions';
import type { Attempt } from '../attempt';
import { RunEnded } from '../ending';
import { bulleted, type Findings } from '../findings';
import type { Person } from '../person';
import type { InputOf } from './tools';

const LONGEST_LINE = 4000;
const NAME_LENGTH = 60;
const NOT_RESTORED =
  'A restore cannot take back what it does to ignored files, such as node_modules, or outside this folder.';

/** A command that somebody wants run. One of the config's actions has a name, and says what it writes. */
export type Wanted = Pick<Action, 'command' | 'cwd'> & Partial<Pick<Action, 'name' | 'writes'>>;

export interface CommandAnswer {
  report: string;
  /** Why the user declined. */
  usersWords?: string;
  /** Files changed, or may have. */
  didWork?: boolean;
}

type Needs = Pick<Attempt, 'workspace' | 'backend' | 'capture' | 'commandChanges' | 'patcher'> & {
  actions: readonly Action[];
  permissions: Permissions;
  person: Person;
  findings: Findings;
};

/** Runs commands with the user's consent, which automatic approval does not give. */
export class Commands {
  constructor(private readonly needs: Needs) {}

  /** The model's request. The checks run again unless the command only looked. */
  async request(input: InputOf<'run_command'>, rules: PatchRules): Promise<CommandAnswer> {
    const { backend, patcher, commandChanges, person } = this.needs;
    const asked = await this.resolve(input);
    if (typeof asked === 'string') return { report: asked };
    const consent = await this.consent(asked, 'The model asks to run a command', input.why);
    if (!consent) {
      const usersWords = await person.explain('Why not? The model will hear it.');
      return { report: 'The user declined to run it.', usersWords };
    }

    const { status, excerpt, offer } = await this.execute(consent);
    const isWritten = !backend.ownCopy;
    const tried = offer.changes.length ? await patcher.tryPatch(offer, rules, { isWritten }) : undefined;
    const didWork = Boolean(tried) || !onlyLooks(wordsOf(consent.command, backend.shell) ?? []);
    if (didWork && !tried?.changes.length) await patcher.recheck({ always: true });
    const standing = await commandChanges.standing(rules);
    const report = [
      consent.command === asked.command ? '' : `The user ran this instead: ${consent.command}`,
      `The command ${status === 'passed' ? 'succeeded' : `did not succeed (${status})`}:\n${excerpt || '(no output)'}`,
      tried &&
        `It changed ${offer.changes
          .map(({ path }) => path)
          .slice(0, 20)
          .join(', ')}.${isWritten ? '' : ` ${tried.report}`}`,
      standing.length ? `The run cannot be green while this stands:\n${bulleted(standing)}` : '',
    ];
    return { report: report.filter(Boolean).join('\n'), usersWords: tried?.usersWords, didWork };
  }

  /** An install that the tool itself found to be needed, before there is anything to verify. False if it was declined. */
  async install(wanted: Wanted, cause: string): Promise<boolean> {
    const consent = await this.consent(wanted, 'Dependencies are missing', cause);
    if (!consent) return false;
    const { offer } = await this.execute(consent);
    if (offer.changes.length && !this.needs.backend.ownCopy)
      await this.needs.commandChanges.record(offer, { edits: 'source' });
    return true;
  }

  isAllowed({ command }: InputOf<'run_command'>): boolean {
    const line = this.needs.actions.find(({ name }) => name === command.trim())?.command ?? command;
    return this.needs.permissions.allowsCommand(line, this.needs.backend.shell);
  }

  /** What to run, or what is wrong with the request. */
  private async resolve(input: InputOf<'run_command'>): Promise<Wanted | string> {
    const { actions, workspace, backend, person } = this.needs;
    const command = input.command.trim();
    const action = actions.find((one) => one.name === command || one.command === command);
    if (action) return action;
    // What cannot be seen in the question must not be in the line.
    if (!command || command.length > LONGEST_LINE || /[^\P{C}\n\t]/u.test(command))
      return `Give a command of at most ${LONGEST_LINE} characters, with no control characters.`;
    const cwd = await workspace.resolve(input.cwd || '.').catch(() => undefined);
    if (!cwd || (await workspace.stat(cwd))?.kind !== 'folder') return `${input.cwd} is not a folder of the workspace.`;
    if (!person.present && !wordsOf(command, backend.shell))
      return 'Not run: ask for one simple command, with no operator, substitution or redirection. For a folder, give cwd.';
    return { command, cwd };
  }

  /** What the user lets run. Undefined if they decline. */
  private async consent(wanted: Wanted, text: string, why: string): Promise<Wanted | undefined> {
    const { permissions, person, backend } = this.needs;
    const { command, cwd } = wanted;
    if (permissions.allowsCommand(command, backend.shell)) return wanted;
    const prefix = prefixOf(command, backend.shell);
    const manifests = this.manifestsOf(wanted);
    const where = cwd === '.' ? '' : ` in ${cwd}`;
    if (!person.present) {
      const next = { allowCommand: prefix, ...(manifests?.length && { allow: manifests }) };
      throw new RunEnded('needs-human', `${text}, and \`${command}\`${where} needs your consent. ${why}`, { next });
    }
    const isHarmless = onlyLooks(wordsOf(command, backend.shell) ?? []);
    const detail = [
      why,
      manifests?.length && 'It may change the manifest and the lock file.',
      !isHarmless && NOT_RESTORED,
    ];
    const answer = await person.choose(
      `${text}. Run this${where}?`,
      [
        { id: 'once', label: 'Run once' },
        ...(prefix ? [{ id: 'always', label: `Allow "${prefix}" for this run` }] : []),
        { id: 'edit', label: 'Edit' },
        { id: 'no', label: 'Decline' },
      ],
      detail.filter(Boolean).join('\n'),
      command,
    );
    if (answer === 'no') return undefined;
    if (answer === 'always') permissions.grantCommand(prefix!);
    if (answer !== 'edit') return wanted;
    const edited = await person.editLine('The command to run:', command);
    return edited ? { ...wanted, command: edited } : undefined;
  }

  private async execute(wanted: Wanted): Promise<Captured & { offer: Offer }> {
    const { workspace, backend, capture, commandChanges, person, findings } = this.needs;
    const { command: line, cwd, writes = [] } = wanted;
    const name = wanted.name ?? line.split('\n')[0]!.slice(0, NAME_LENGTH).toWellFormed();
    const summary = `Run ${name}`;
    const likely = writes.length ? (await workspace.list()).filter(matcher(writes)) : [];
    const captured = await capture.asItStands({ name, line, cwd, env: {} }, likely, (changes) =>
      commandChanges.checkpoint({ summary, changes, source: 'action' }),
    );
    const { changes } = captured;
    const isInstall = this.manifestsOf(wanted) !== undefined;
    if (isInstall && !backend.ownCopy) {
      const message = `\`${name}\` changed installed packages, such as those in node_modules. A restore does not take that back.`;
      findings.record({ kind: 'not-restorable', level: 'note', path: null, message }, 'open');
    }
    const granted = isInstall && person.present ? changes.map(({ path }) => path).filter(isManifest) : [];
    return { ...captured, offer: { source: 'action', summary, changes, writes: [...writes, ...granted] } };
  }

  /** Undefined unless it is an install. */
  private manifestsOf({ command, cwd }: Wanted): string[] | undefined {
    return filesOfInstall(wordsOf(command, this.needs.backend.shell) ?? [])?.map((file) => posix.join(cwd, file));
  }
}
