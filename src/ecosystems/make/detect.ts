import type { Candidate } from '../detection';
import type { Folder } from '../folder';
import { MAKEFILES } from './makefile';

export async function detect(folder: Folder): Promise<Candidate[]> {
  const rules = (await folder.text(...MAKEFILES)).match(/^\w[\w .-]*(?=::?(?![:=]))/gm) ?? [];
  const targets = new Set(rules.flatMap((rule) => rule.split(' ')));
  const roles = [
    { name: 'test', kind: 'test', names: ['test', 'tests', 'check'] },
    { name: 'lint', kind: 'lint', names: ['lint'] },
    { name: 'types', kind: 'typecheck', names: ['typecheck', 'type-check'] },
  ] as const;
  return roles.flatMap(({ name, kind, names }) => {
    const target = names.find((target) => targets.has(target));
    return target ? [{ name, kind, command: `make -k ${target}` }] : [];
  });
}
