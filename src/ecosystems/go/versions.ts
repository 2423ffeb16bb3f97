import type { Versions } from '../ecosystem';
import { type Place, ask, foldersUp, labelled, textAt } from '../shared/programs';

export const versions: Versions = {
  of: async (call, lookup) => (call.program === 'go' ? [await lookup.ask(call, call.word, goAt)] : []),
};

async function goAt(file: string, place: Place): Promise<string | undefined> {
  if (!/^(?:auto|local|)$/.test(place.env.GOTOOLCHAIN ?? '')) return undefined;
  const version = /\bgo(\d[\w.]*)/.exec(await ask(file, ['version'], place, { GOTOOLCHAIN: 'local' }))?.[1];
  const modules = await Promise.all(
    foldersUp(place.cwd).flatMap((folder) => ['go.work', 'go.mod'].map((name) => textAt(folder, name))),
  );
  // For a module that wants a newer one, Go fetches and uses that.
  const wantsNewer = [...modules.join('\n').matchAll(/^(?:go |toolchain go)(\d[\w.]*)/gm)].some(
    ([, wanted = '']) => wanted.localeCompare(version ?? '', 'en', { numeric: true }) > 0,
  );
  return wantsNewer && place.env.GOTOOLCHAIN !== 'local' ? undefined : labelled('go', version);
}
