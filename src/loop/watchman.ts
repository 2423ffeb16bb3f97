import { listOf } from '../events/wording';
import { combine, type FileChange } from '../patch/change';
import { sha256 } from '../workspace/hash';
import type { Attempt } from './attempt';
import { RunEnded } from './ending';
import { snapshot } from './snapshot';

const COPY_LIMITS = { files: 2000, bytes: 16 * 2 ** 20 };

/** What is known of the protected files, which a branch of an attempt starts from. */
interface Watch {
  paths: Set<string>;
  /** Files that the checks write by their own nature, as seen before any patch. */
  excused: Set<string>;
  hashes?: Map<string, string>;
  /** How many saves the user had made when `hashes` were taken. */
  saves?: number;
}

interface Circumstances {
  temporaryEdits?: boolean;
  /** For a rerun: more files to hash. The first run showed what the check writes, so other changes are a person's. */
  inputs?: readonly string[];
}

/** Hashes protected files around each check, to catch code that rewrites the checks that judge it. */
export class Watchman {
  /** Files that a person changed since this was last cleared. */
  readonly editedByPerson = new Set<string>();
  /** A file was saved, or a patched one rewritten, while a check ran. */
  filesMoved = false;
  private watch?: Watch;

  constructor(private readonly attempt: Attempt) {}

  branch(attempt: Attempt): Watchman {
    const branch = new Watchman(attempt);
    branch.watch = structuredClone(this.watch);
    return branch;
  }

  async around<T>(check: () => Promise<T>, { temporaryEdits = false, inputs }: Circumstances = {}): Promise<T> {
    const { backend, ledger, session, workspace } = this.attempt;
    const { policy, inbox } = session;
    const watch = (this.watch ??= {
      paths: new Set((await workspace.list()).filter((path) => policy.isWatched(path))),
      excused: new Set(),
    });
    const patched = ledger.net();
    for (const { path } of patched) if (policy.isWatched(path)) watch.paths.add(path);
    const paths = [...new Set([...watch.paths, ...patched.map(({ path }) => path), ...(inputs ?? [])])];
    const runsNewCode = temporaryEdits || this.attempt.patched;

    const before = await backend.hash(paths);
    if (!temporaryEdits) this.notePersonsEdits(watch, before, patched);
    const copies =
      runsNewCode && !backend.ownCopy ? await snapshot(workspace, [...watch.paths], COPY_LIMITS) : undefined;
    const plantedSince = runsNewCode ? await this.watchForNewConfig() : undefined;
    const savesBefore = inbox.saves.length;

    const result = await check();

    const after = await backend.hash(paths);
    if (!temporaryEdits) Object.assign(watch, { hashes: after, saves: inbox.saves.length });
    const saved = new Set(inbox.saves.slice(savesBefore));
    const changed = [
      ...paths.filter((path) => before.get(path) !== after.get(path)),
      ...((await plantedSince?.()) ?? []),
    ];
    if (inputs) for (const path of changed) if (!watch.excused.has(path)) saved.add(path);
    for (const path of saved) this.editedByPerson.add(path);
    if (saved.size || changed.some((path) => !policy.isWatched(path))) this.filesMoved = true;

    const rewritten = [...new Set(changed)].filter(
      (path) => policy.isWatched(path) && !saved.has(path) && !watch.excused.has(path) && !policy.isAllowed(path),
    );
    if (!runsNewCode) for (const path of rewritten) watch.excused.add(path);
    else if (rewritten.length)
      await this.blame(rewritten, (path) => (before.has(path) ? copies?.get(path)?.bytes : null));
    return result;
  }

  async changedSinceLastCheck(): Promise<boolean> {
    const { backend, session } = this.attempt;
    const { hashes, saves } = this.watch ?? {};
    if (!hashes || saves !== session.inbox.saves.length) return true;
    const now = await backend.hash([...hashes.keys()]);
    return [...hashes].some(([path, hash]) => now.get(path) !== hash);
  }

  private notePersonsEdits({ paths, hashes, excused }: Watch, now: Map<string, string>, patched: FileChange[]): void {
    if (!hashes) return;
    const ours = new Map(patched.map(({ path, after }) => [path, after ? sha256(after) : undefined]));
    for (const path of paths) {
      const hash = now.get(path);
      const isOurs = ours.has(path) ? ours.get(path) === hash : this.attempt.ledger.touched(path);
      if (hash !== hashes.get(path) && !isOurs && !excused.has(path)) this.editedByPerson.add(path);
    }
  }

  /** A new conftest.py or runner config steers the checks as surely as a changed one. */
  private async watchForNewConfig(): Promise<() => Promise<string[]>> {
    const { backend, workspace, session } = this.attempt;
    const steers = (path: string): boolean => session.policy.steersChecks(path);
    if (backend.ownCopy) {
      const changedSince = await backend.watch();
      return async () => (await changedSince()).filter(steers);
    }
    const known = new Set(await workspace.find(steers));
    return async () => (await workspace.find(steers)).filter((path) => !known.has(path));
  }

  /** `earlier` gives a file's content before the check: null if it is new, undefined if no copy was kept. */
  private async blame(paths: string[], earlier: (path: string) => Uint8Array | null | undefined): Promise<void> {
    const { ledger, session, backend, workspace } = this.attempt;
    const names = listOf(paths);
    const labels = { no: 'No, stop the run', yes: 'Yes, that was me' };
    if (await session.person.confirm(`${names} changed while a check was running. Was that your doing?`, labels)) {
      for (const path of paths) this.editedByPerson.add(path);
      this.filesMoved = true;
      return;
    }
    if (!backend.ownCopy) {
      const rewrites: FileChange[] = [];
      for (const path of paths) {
        const before = earlier(path);
        if (before !== undefined) rewrites.push({ path, before, after: await workspace.read(path) });
      }
      // A checkpoint first, so that even a save that we took for a cheat can be had back.
      const about = { summary: `A check rewrote ${names}`, kind: 'check' } as const;
      if (combine(rewrites).length) await ledger.apply(combine(rewrites), about, { alreadyWritten: true });
    }
    for (const path of paths) {
      const message = `${path} is protected, and was rewritten while a check ran.`;
      session.findings.record({ kind: 'rewritten-by-check', level: 'forbidden', path, message }, 'open');
    }
    throw new ProtectedFileRewritten(names);
  }
}

export class ProtectedFileRewritten extends RunEnded {
  constructor(names: string) {
    super('suspect', `The patched code rewrote ${names} while a check ran; read the run's patches before you go on.`);
  }
}
