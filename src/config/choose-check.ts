import { applyEdits, type JSONPath, modify, parse } from 'jsonc-parser';
import type { CheckSummary } from '../events/checks';
import { UserError } from '../events/errors';
import type { Workspace } from '../workspace/workspace';
import { withUniqueNames } from './detect/config-entries';
import { loadProject, type LoadOptions } from './load';
import { configText, isSameCheck, offerChecks } from './offers';
import { CONFIG_FILE } from './project';

export interface CheckChoice extends Pick<CheckSummary, 'command' | 'cwd'> {
  isOn: boolean;
}

/** The config's text with one check added or taken out. `text` is undefined where there is no config yet. */
export async function configWith(
  choice: CheckChoice,
  text: string | undefined,
  workspace: Workspace,
  options?: LoadOptions,
): Promise<string> {
  const [project, offers] = await Promise.all([loadProject(workspace, options), offerChecks(workspace, options)]);
  const edited = (path: JSONPath, value: unknown): string =>
    applyEdits(text!, modify(text!, path, value, { formattingOptions: { insertSpaces: true, tabSize: 2 } }));
  const offer = offers.find(({ check }) => isSameCheck(check, choice));
  const running = project.checks.find((check) => isSameCheck(check, choice));
  if (choice.isOn ? running || !offer : !running)
    throw new UserError('The checks have changed meanwhile. Choose again.');

  if (project.source === 'detected') {
    const entries = offers.filter((one) => (one === offer ? choice.isOn : one.picked)).map(({ entry }) => entry);
    return text === undefined ? configText(entries) : edited(['checks'], entries);
  }
  if (offer && choice.isOn) return edited(['checks', -1], withUniqueNames([...project.checks, offer.entry]).at(-1));
  const { checks = [] } = parse(text!) as { checks?: { name: string }[] };
  const index = checks.findIndex(({ name }) => name === running?.name);
  if (index < 0)
    throw new UserError(`"${running?.name}" comes from a file that ${CONFIG_FILE} extends. Remove it there.`);
  return edited(['checks', index], undefined);
}
