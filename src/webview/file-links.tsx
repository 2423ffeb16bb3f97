import { createContext, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { send } from './host';

/** A path, and perhaps a line and a column, as tools and models write them. */
const PLACE = /((?:file:\/\/)?[\p{L}\p{N}_@~./-]+(?::\d+){0,2})/u;
const PLACE_ON_WINDOWS = /((?:file:\/\/\/)?(?:\b[a-z]:)?[\p{L}\p{N}_@~.\\/-]+(?::\d+){0,2})/iu;

/** The files that the run on show has dealt with. A name in running text is a link only if it is one of them. */
export const KnownFiles = createContext<{ root: string; paths: ReadonlySet<string> }>({ root: '', paths: new Set() });

export function WithFileLinks({ text, tabIndex }: { text: string; tabIndex?: number }): VNode {
  const { root, paths } = useContext(KnownFiles);
  const pieces: (string | VNode)[] = [''];
  for (const word of text.split(root.includes('\\') ? PLACE_ON_WINDOWS : PLACE)) {
    const named = word.replace(/\.+$/, '');
    const [path = '', line, column] = withoutFolder(named, root).split(':');
    if (!paths.has(path) || !/[./]/.test(path)) {
      pieces.push(`${pieces.pop() as string}${word}`);
      continue;
    }
    const open = (): void =>
      send({ type: 'open-file', path, line: Number(line) || undefined, column: Number(column) || undefined });
    const link = (
      <button type="button" class="link" title={`Open ${path}`} tabIndex={tabIndex} onClick={open}>
        {named}
      </button>
    );
    pieces.push(link, word.slice(named.length));
  }
  return <>{pieces}</>;
}

function withoutFolder(place: string, root: string): string {
  // On Windows, tools print either slash, and the drive letter in either case.
  const plain = (path: string): string =>
    path.replace(/\\+/g, '/').replace(/^\/?[a-z]:/i, (drive) => drive.slice(-2).toLowerCase());
  const [printed, folder] = [plain(place.replace(/^file:\/\//, '')), `${plain(root)}/`];
  return printed.startsWith(folder) ? printed.slice(folder.length) : printed.replace(/^\.\//, '');
}
