// A server often compiles its built front end in, and does not compile before that is built.
import { posix } from 'node:path';
import type { Call } from '../call';

const EMBED = /^\/\/go:embed +(.+)/gm;
const MOST_FRONT_ENDS = 8;

export async function lackedBy({ program, args, folder }: Call): Promise<string[]> {
  if (program !== 'go' || args[0] !== 'test') return [];
  const files = await folder.ownFiles();
  const frontEnds = files.filter((file) => posix.basename(file) === 'package.json').slice(0, MOST_FRONT_ENDS);
  // A pattern leads only downwards, so few files can hold one that matters.
  const places = new Set(
    frontEnds.flatMap((file) =>
      folder
        .at(posix.dirname(file))
        .lineage()
        .map(({ path }) => path),
    ),
  );
  const lacked: string[] = [];
  for (const file of places.size ? files.filter((it) => it.endsWith('.go')) : []) {
    const place = folder.at(posix.dirname(file));
    if (!places.has(place.path)) continue;
    for (const [, patterns = ''] of (await folder.text(file)).matchAll(EMBED))
      for (const pattern of patterns.match(/[^\s"`]+/g) ?? []) {
        const path = pattern.replace(/^all:|\/?[^/]*\*.*/g, '');
        if (path && !(await place.find(path)))
          lacked.push(place.at(posix.extname(path) ? path : `${path}/index.html`).path);
      }
  }
  return lacked;
}
