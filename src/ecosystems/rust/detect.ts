import type { Candidate } from '../detection';
import type { Folder } from '../folder';
import { type Fields, fieldsOf, itemsOf, readToml, stringsOf, parseToml, valueAt } from '../shared/data-files';
import { tidyPath } from '../shared/paths';

export async function detect(folder: Folder): Promise<Candidate[]> {
  const manifest = parseToml(await folder.text('Cargo.toml'));
  const workspace = valueAt(manifest, 'workspace');
  const all = workspace ? ' --workspace' : '';
  const clippy =
    [manifest, workspace].some((table) => valueAt(table, 'lints', 'clippy')) ||
    (await folder.find('clippy.toml', '.clippy.toml'));
  const rustfmt = await folder.find('rustfmt.toml', '.rustfmt.toml');
  return [
    { name: 'test', kind: 'test', command: `cargo test${all}${featuresOfTests(manifest)} --no-fail-fast` },
    { name: 'lint', kind: 'lint', command: `cargo clippy${all} --all-targets`, optional: !clippy, isGuess: true },
    { name: 'format', kind: 'lint', command: `cargo fmt${all && ' --all'} --check`, optional: !rustfmt, isGuess: true },
  ];
}

/** Without the features that all of its test targets require, Cargo passes over them in silence. */
function featuresOfTests(manifest: Fields): string {
  const lists = itemsOf(manifest.test).map((target) => stringsOf(fieldsOf(target)['required-features']));
  const shared = (lists[0] ?? []).filter((name) => /^[\w-]+$/.test(name) && lists.every((list) => list.includes(name)));
  return lists.length > 2 && shared.length ? ` --features ${shared.join()}` : '';
}

/** Cargo refuses a crate below a workspace that is neither a member, nor excluded, nor a workspace itself. */
export async function holds(parent: Folder, child: Folder): Promise<boolean> {
  const [{ workspace }, own] = await Promise.all([readToml(parent, 'Cargo.toml'), readToml(child, 'Cargo.toml')]);
  const path = `${parent.pathTo(child.path)}/`;
  const isExcluded = stringsOf(fieldsOf(workspace).exclude).some((name) => path.startsWith(`${tidyPath(name)}/`));
  return !!workspace && !own.workspace && !isExcluded;
}
