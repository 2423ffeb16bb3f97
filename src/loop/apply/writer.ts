import type { Emit } from '../../events/events';
import { isBlocker } from '../../guard/objection';
import { combine, type FileChange } from '../../patch/change';
import { fillPlaceholder } from '../../shell/shell';
import { StaleFileError } from '../../workspace/workspace';
import { diffText } from '../agent/diff-text';
import { bulleted, type Findings } from '../findings';
import type { Approval, Offer, PatchRules } from './approval';
import type { Captured, CommandCapture } from './capture';
import type { ChangeLog } from './change-log';

export interface WriterNeeds {
  changes: ChangeLog;
  capture: CommandCapture;
  approval: Approval;
  findings: Findings;
  emit: Emit;
  /** The project's formatter. Absent where it could not see the patch. */
  afterEdit?: string;
  shell: 'sh' | 'cmd';
}

export interface Written {
  changes: FileChange[];
  /** What the model should know of `afterEdit`. */
  report: string;
}

/** Writes an approved patch as one checkpoint, with what `afterEdit` makes of the model's. Its trouble never costs the patch. */
export async function writePatch(offer: Offer, rules: PatchRules, needs: WriterNeeds): Promise<Written> {
  const { afterEdit, capture, shell } = needs;
  const about = { summary: offer.summary, kind: 'patch', iteration: offer.iteration, source: offer.source } as const;
  let isWriting = false;
  const write = async (formatted: Written): Promise<Written> => {
    isWriting = true;
    const changes = combine([...offer.changes, ...formatted.changes]);
    await needs.changes.apply(changes, about);
    return { changes, report: formatted.report };
  };
  const unformatted = { changes: [], report: '' };
  const own = offer.changes.filter(({ after }) => after).map(({ path }) => path);
  if (!afterEdit || !own.length || offer.source !== 'model') return write(unformatted);

  const command = { name: 'afterEdit', line: fillPlaceholder(afterEdit, 'files', own, shell), cwd: '.', env: {} };
  try {
    return await capture.asPatch(command, { own, edits: offer.changes }, async (captured) => {
      const formatted = await admit(captured, rules, needs);
      return { ...(await write(formatted)), wasWritten: formatted.changes.length > 0 };
    });
  } catch (error) {
    // The run is ending, and what was approved stays.
    if (!isWriting && !(error instanceof StaleFileError)) await write(unformatted).catch(() => undefined);
    throw error;
  }
}

async function admit(
  { status, excerpt, changes }: Captured,
  rules: PatchRules,
  { approval, findings, emit }: WriterNeeds,
): Promise<Written> {
  if (!changes.length) {
    const report = status === 'passed' ? '' : `afterEdit did not succeed (${status}):\n${excerpt}`;
    if (report) emit({ type: 'notice', level: 'warning', text: report });
    return { changes, report };
  }
  const blockers = (await approval.inspect({ changes, source: 'formatter' }, rules)).filter(isBlocker);
  if (blockers.length) {
    findings.recordAll(blockers, 'refused');
    const report = `What afterEdit wrote was left out:\n${bulleted(blockers)}`;
    approval.refuse({ source: 'formatter', summary: 'What afterEdit wrote', changes }, report);
    return { changes: [], report };
  }
  return { changes, report: `The project's formatter then changed:\n${diffText(changes)}` };
}
