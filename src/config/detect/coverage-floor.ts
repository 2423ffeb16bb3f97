// Only a run that measures coverage can fail for too little of it.
import type { Folder } from '../../ecosystems/folder';
import { lineOf } from '../../ecosystems/shared/calls';
import type { LeftOut } from '../../events/checks';
import { callsOf } from '../commands/calls';
import { type Detected, hasTests } from './detected';

export async function unmeasuredFloors(checks: readonly Detected[], root: Folder): Promise<LeftOut[]> {
  const each = checks.map(async (check): Promise<LeftOut[]> => {
    const floor = hasTests([check]) ? check.ecosystem?.coverageFloor : undefined;
    if (!floor) return [];
    const folder = root.at(check.cwd);
    const files = (await folder.list()).filter((file) => floor.files.test(file));
    const texts = await Promise.all(files.map((file) => folder.text(file)));
    const file = files.find((_, index) => floor.isSet.test(texts[index]!));
    if (!file) return [];
    const lines = (await callsOf(check.command, folder)).map(lineOf);
    if (floor.inCommand?.test(lines.join('\n')) || floor.inSettings?.test(texts.join('\n'))) return [];
    const what = `the least coverage that ${folder.at(file).path} asks for`;
    return [{ what, reason: 'The tests run without measuring it.' }];
  });
  return (await Promise.all(each)).flat();
}
