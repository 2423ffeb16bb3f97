import { posix } from 'node:path';
import { listOf } from '../../events/wording';
import type { Candidate } from '../detection';
import type { Folder } from '../folder';
import { type Fields, fieldsOf, itemsOf, readToml, stringsOf, parseToml, valueAt } from '../shared/data-files';
import { tidyPath } from '../shared/paths';

const NEEDS_NIGHTLY = /^#!\[(?:cfg_attr\(test, )?feature\(/m;
const FOR_THE_WEB = /^(?=[^]*\ncrate[-_]type *= *\["cdylib"\])[^]*\nwasm-bindgen\b/;
const NIGHTLY_FORMAT =
  /^(?:unstable_features|imports_\w+|group_imports|\w*brace_style|indent_style|overflow_delimited_expr)\b/m;
const MOST_SOURCES = 20;

export async function detect(folder: Folder): Promise<Candidate[]> {
  const manifest = parseToml(await folder.text('Cargo.toml'));
  const workspace = valueAt(manifest, 'workspace');
  const unfit = workspace ? await unfitMembers(folder) : [];
  const all = workspace ? ` --workspace${unfit.map((name) => ` --exclude ${name}`).join('')}` : '';
  const leftOut = {
    what: `${listOf(unfit)} in the workspace`,
    reason: 'Such a crate needs a nightly toolchain or WebAssembly.',
    isTests: false,
  };
  const rest: Candidate = {
    name: 'test',
    kind: 'test',
    command: 'cargo test --workspace',
    optional: true,
    leftOut,
  };
  const clippy =
    [manifest, workspace].some((table) => valueAt(table, 'lints', 'clippy')) ||
    (await folder.find('clippy.toml', '.clippy.toml'));
  const rustfmt = await folder.find('rustfmt.toml', '.rustfmt.toml');
  return [
    {
      name: 'test',
      kind: 'test',
      command: `cargo test${all}${featuresOfTests(manifest)} --no-fail-fast`,
      ...(!(await hasTests(folder)) && { isGuess: true }),
      ...((await isOnlyForWeb(folder)) && { optional: true }),
    },
    ...(unfit.length ? [rest] : []),
    {
      name: 'lint',
      kind: 'lint',
      command: `cargo clippy${all} ${await targetsToLint(folder)}`,
      optional: !clippy,
      isGuess: true,
    },
    {
      name: 'format',
      kind: 'lint',
      command: `cargo fmt${all && ' --all'} --check`,
      optional: !rustfmt || (await formatsWithNightly(folder)),
      isGuess: true,
    },
  ];
}

/** The built-in benchmarks compile only with a nightly toolchain. */
async function targetsToLint(folder: Folder): Promise<string> {
  const benches = (await folder.ownFiles()).filter((file) => /(?:^|\/)benches\/[^/]+\.rs$/.test(file));
  const isUnstable = NEEDS_NIGHTLY.test(await folder.text(...benches.slice(0, MOST_SOURCES)));
  return isUnstable && !(await isOnNightly(folder)) ? '--tests --examples' : '--all-targets';
}

/** A crate that only wraps another, as for WebAssembly, has none, and may not compile for this machine. */
async function hasTests(folder: Folder): Promise<boolean> {
  const sources = (await folder.ownFiles()).filter((file) => file.endsWith('.rs'));
  return !sources.length || sources.length > MOST_SOURCES || /test|```|include_str/.test(await folder.text(...sources));
}

/** Its code is all for WebAssembly, where it cannot be tested, and may not compile for this machine. */
async function isOnlyForWeb(folder: Folder): Promise<boolean> {
  const files = await folder.ownFiles();
  const texts = await Promise.all(files.filter((file) => file.endsWith('Cargo.toml')).map((file) => folder.text(file)));
  const crates = texts.filter((text) => /^\[package\]/m.test(text));
  if (!crates.length || !crates.every((text) => FOR_THE_WEB.test(text))) return false;
  return !/#\[(?:\w+::)?test\b/.test(await folder.text(...files.filter((file) => file.endsWith('.rs'))));
}

/** A stable rustfmt passes over such settings, and then finds fault with what they made. */
const formatsWithNightly = async (folder: Folder): Promise<boolean> =>
  NIGHTLY_FORMAT.test(await folder.text('rustfmt.toml', '.rustfmt.toml')) && !(await isOnNightly(folder));

const isOnNightly = async (folder: Folder): Promise<boolean> =>
  /nightly/.test(await folder.text('rust-toolchain', 'rust-toolchain.toml'));

/** The members that need a nightly compiler or WebAssembly, in a workspace that does not. */
async function unfitMembers(folder: Folder): Promise<string[]> {
  if (await isOnNightly(folder)) return [];
  const homes = (await folder.ownFiles())
    .filter((file) => /(?:^|\/)Cargo\.toml$/.test(file))
    .map((file) => folder.at(posix.dirname(file)));
  const names: string[] = [];
  for (const home of homes) {
    const isUnstable = NEEDS_NIGHTLY.test(await home.text('src/lib.rs', 'src/main.rs'));
    if (isUnstable && home.path === folder.path) return [];
    const isForWeb =
      home.path !== folder.path && FOR_THE_WEB.test(await home.text('Cargo.toml')) && !(await hasTests(home));
    const tests = (await home.list()).filter((file) => home.path !== folder.path && /^tests\/[^/]+\.rs$/.test(file));
    if (!isUnstable && !isForWeb && !NEEDS_NIGHTLY.test(await home.text(...tests.slice(0, MOST_SOURCES)))) continue;
    if (await holds(folder, home))
      names.push(...stringsOf(valueAt(await readToml(home, 'Cargo.toml'), 'package', 'name')));
  }
  return names.length <= homes.length / 2 ? names.filter((name) => /^[\w-]+$/.test(name)) : [];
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
