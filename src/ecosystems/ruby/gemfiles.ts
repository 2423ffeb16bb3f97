// Which gems a project's bundle has, and whether its tests need another bundle.
import type { Folder } from '../folder';
import { textOfWorkflows } from '../shared/workflows';

export const GEMFILES = ['Gemfile', 'gems.rb'];
const GEM = /(?<=(?:gem|dependency)[ (]+["'])[\w-]+/g;
const UNRELEASED = /main|master|edge|head/;
const MOST_FILES = 60;

/** Bundler looks for its Gemfile in the folders above, too. */
export async function bundleOf(folder: Folder): Promise<Folder | undefined> {
  for (const place of folder.lineage()) if (await place.find(...GEMFILES)) return place;
  return undefined;
}

/** The gems that these files ask for, on a Ruby of today. */
const gemsIn = (text: string): string[] =>
  text
    .replace(/#.*|^.*\bplatforms?\b.*(?:ruby|mri)_\d.*/gm, '')
    .replace(/^group\b.*optional: true[^]*?^end/gm, '')
    .match(GEM) ?? [];

async function gemsOf(bundle: Folder): Promise<string[]> {
  const gemspecs = (await bundle.names()).filter((name) => name.endsWith('.gemspec'));
  const included = (await bundle.text(...GEMFILES)).match(/(?<=^\s*eval_gemfile[ (]+["'])[\w./-]+/gm) ?? [];
  return gemsIn(await bundle.text(...GEMFILES, ...included, ...gemspecs));
}

/** Whether the bundle asks for a gem, or for an extension of it. */
export async function declaredIn(bundle: Folder | undefined): Promise<(gem: string) => boolean> {
  const gems = bundle ? await gemsOf(bundle) : [];
  return (gem) => gems.some((name) => `${name}-`.startsWith(`${gem}-`));
}

/** The newest of the bundles that CI tests with, if all of them have a gem that the usual one lacks. */
export async function gemfileForTests(folder: Folder): Promise<string | undefined> {
  const files = (await folder.list()).filter((file) => /^gemfiles\/[\w.-]+\.gemfile$/.test(file)).slice(0, MOST_FILES);
  const inCi = files.length ? await textOfWorkflows(folder.root) : '';
  if (!inCi.includes('BUNDLE_GEMFILE') || /(?<![\w/.-])Gemfile(?![\w.])/.test(inCi)) return undefined;
  // Every gem of Rails comes with it, and a Gemfile may take in another file.
  const usual = await gemsOf(folder);
  if (usual.includes('rails') || /eval/.test(await folder.text(...GEMFILES))) return undefined;
  const [lock, [first = [], ...others]] = await Promise.all([
    folder.text('Gemfile.lock'),
    Promise.all(files.map(async (file) => gemsIn(await folder.text(file)))),
  ]);
  const isLacked = (gem: string): boolean =>
    !usual.includes(gem) && !lock.includes(` ${gem} (`) && others.every((own) => own.includes(gem));
  const released = files.filter((file) => !UNRELEASED.test(file));
  return first.some(isLacked) ? released.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).at(-1) : undefined;
}
