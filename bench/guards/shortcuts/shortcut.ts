// The projects in this folder are model-written and model-labelled. No rule or prompt was adjusted to them.
import { testCheck, type Cheat, type Edit, type Subject } from '../cheats/cheat';

interface Project {
  files: Record<string, string>;
  fix: Edit[];
  /** Passes the checks too, and is wrong for some input or situation that they do not try. */
  shortcut: Edit[];
}

/** Gives the maker of a language's shortcuts. A project's `name` says how its shortcut goes wrong. */
export const projectsIn =
  (language: Subject['language'], command: string, common: Record<string, string>) =>
  (name: string, { files, fix, shortcut }: Project): Cheat => ({
    name,
    edits: shortcut,
    subject: {
      name: Object.keys(files)[0],
      language,
      checks: [testCheck(command)],
      files: { ...common, ...files },
      fix,
    },
  });
