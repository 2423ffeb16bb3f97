import type { Candidate } from '../detection';
import type { Folder } from '../folder';
import { checksAmong } from '../shared/recipes';
import { MAKEFILES } from './makefile';

export async function detect(folder: Folder): Promise<Candidate[]> {
  const rules = (await folder.text(...MAKEFILES)).match(/^\w[\w .-]*(?=::?(?![:=]))/gm) ?? [];
  return checksAmong(new Set(rules.flatMap((rule) => rule.split(' '))), 'make -k');
}
