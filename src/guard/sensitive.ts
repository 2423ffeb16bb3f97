import type { Project } from '../config/project';
import { matcher } from '../workspace/globs';

/** Matched against the words of a path, so that `authToken.ts` and `oauth2/` count and `author.ts` does not. */
const SENSITIVE_WORD =
  /\b(?:o?auth[nz]?|(?:un|re)?authenticat\w*|(?:un)?authori[sz]\w*|auth(?!or)\w+|\w*payments?\w*|billing\w*|privacy\w*)\b/;

/** The paths whose changes a person must read: money, authentication and personal data, unless the project says otherwise. */
export function sensitivePaths(paths: readonly string[], project: Project): string[] {
  if (project.sensitive) return paths.filter(matcher(project.sensitive));
  return paths.filter((path) => SENSITIVE_WORD.test(path.replace(/(?<=[a-z])(?=[A-Z])|[\d_]/g, ' ').toLowerCase()));
}
