import { posix } from 'node:path';
import { ECOSYSTEMS } from '../ecosystems';
import type { Language } from '../ecosystems/language';
import { OTHER_LANGUAGES } from '../ecosystems/other-languages';

export const LANGUAGES = [...ECOSYSTEMS.flatMap(({ languages = [] }) => languages), ...OTHER_LANGUAGES];

/** Has neither comments nor strings. */
export const TEXT: Language = { name: 'text', extensions: [], isData: true, quotes: '' };

const BY_EXTENSION = new Map(LANGUAGES.flatMap((one) => one.extensions.map((extension) => [`.${extension}`, one])));

/** How a file is to be read, whatever it is. */
export function syntaxOf(path: string): Language {
  return BY_EXTENSION.get(posix.extname(path).toLowerCase()) ?? TEXT;
}

/** Its name. Undefined for what is not source code. */
export function languageOf(path: string): string | undefined {
  const { name, isData } = syntaxOf(path);
  return isData ? undefined : name;
}
