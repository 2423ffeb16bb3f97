import type { Backend } from '../backends/backend';
import { type Emit, scoped } from '../events/events';
import { Commands } from '../loop/agent/commands';
import { Approval } from '../loop/apply/approval';
import { CommandCapture } from '../loop/apply/capture';
import { ChangeLog } from '../loop/apply/change-log';
import { CommandChanges } from '../loop/apply/command-changes';
import { changesFor } from '../loop/apply/edits';
import { temporaryEdits } from '../loop/apply/temporary-edits';
import { Patcher } from '../loop/apply/try-patch';
import { writePatch } from '../loop/apply/writer';
import type { Attempt } from '../loop/attempt';
import { CheckRunner } from '../loop/verify/check-runner';
import { visibleFailures } from '../loop/verify/evidence';
import { FlakyPasses } from '../loop/verify/flaky-passes';
import { Grader } from '../loop/verify/grader';
import { Verifier } from '../loop/verify/verifier';
import { combine } from '../patch/change';
import { Overlay } from '../workspace/overlay';
import type { SharedParts } from './parts';

const NOTHING = (): Promise<void> => Promise.resolve();

/** Wires up the parts for the user's own files or, `from` another attempt, for an overlay on top of that. */
export function createAttempt(
  shared: SharedParts,
  backend: Backend,
  from?: { attempt: Attempt; number: number },
): Attempt {
  const { project, store, files, policy, person, findings, budget, mask, signal, nextId, host } = shared;
  const { outputs, backup, protectedFiles, baseline, flakes, isProtected, permissions } = shared;
  const isTentative = from !== undefined;
  const canRun = !isTentative || backend.ownCopy;
  const workspace = from ? new Overlay(from.attempt.workspace) : files.workspace;
  const emit: Emit = scoped(shared.emit, { attempt: from?.number });
  const { shell } = backend;
  const changes = new ChangeLog(workspace, isTentative ? undefined : store, isTentative ? [] : shared.earlierSteps);
  const commands = shared.commandsOn(backend, emit);

  const runner = new CheckRunner({ backend, commands, files, outputs, backup, protectedFiles, isProtected });
  const readLog = (execution: number): Promise<string | undefined> => store.readWholeLog(execution);
  const grader = from?.attempt.grader.copy() ?? new Grader({ baseline, flakes, runner, isProtected, readLog });
  const verifier = new Verifier(
    {
      ...{
        checks: from?.attempt.verifier.checks ?? project.checks,
        workspace,
        files,
        runner,
        grader,
        changes,
        budget,
        shell,
        signal,
        emit,
      },
      beforeChecks: isTentative ? NOTHING : host.beforeChecks,
      sync: () => backend.sync(workspace, signal),
    },
    from?.attempt.verifier.evidence,
  );

  const failures = (): ReturnType<typeof visibleFailures> => visibleFailures(verifier.evidence);
  const approval = new Approval({
    permissions,
    workspace,
    policy,
    changes,
    person,
    findings,
    mask,
    emit,
    isTentative,
    hasReader: shared.hasReader,
    nextId,
    failures,
  });
  const withEdits = temporaryEdits({ workspace, backend, store, files, runner, signal });
  const { isOnlyWriter } = host;
  const capture = new CommandCapture({
    backend,
    commands,
    files,
    backup,
    store,
    budget,
    withEdits,
    signal,
    emit,
    isOnlyWriter,
  });
  const commandChanges = new CommandChanges({ approval, changes, workspace, policy, permissions, findings });
  const afterEdit = canRun ? project.afterEdit : undefined;
  const patcher = new Patcher({
    ...{ approval, commandChanges, changes, verifier, grader, policy, findings, mask, canVerify: canRun },
    flakyPasses: new FlakyPasses(changes, runner, flakes, emit),
    write: (offer, rules) => writePatch(offer, rules, { changes, capture, approval, findings, emit, afterEdit, shell }),
    beforeWrite: isTentative ? NOTHING : host.beforeWrite,
    afterPatch: isTentative ? NOTHING : host.afterPatch,
  });

  return {
    ...{ workspace, backend, emit, isTentative, canRun, runner, grader, verifier },
    ...{ changes, approval, patcher, capture, commandChanges, withEdits },
    changesFor: (edits) => changesFor(edits, { workspace, policy, findings, mask }),
    agent: {
      ...shared.agent,
      emit,
      reader: (how) => shared.reader(how?.files ?? workspace, how?.signaturesOnly),
      outputs: {
        checks: project.checks.filter(({ heldOut }) => !heldOut.length),
        async outputOf(name) {
          const latest = verifier.evidence.find(({ check }) => check.name === name);
          return latest && store.readLog(latest.execution);
        },
      },
      background: () => ({
        ownChanges: combine([...(from?.attempt.changes.net() ?? []), ...changes.net()]),
        baseCommit: backup.commit,
        versions: shared.versions,
      }),
    },
    commands: new Commands({
      workspace,
      backend,
      capture,
      commandChanges,
      patcher,
      actions: project.actions,
      permissions,
      person,
      findings,
    }),
  };
}
