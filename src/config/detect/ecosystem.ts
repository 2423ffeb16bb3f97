import type { CheckKind } from '../../events/checks';
import type { Folder } from '../folder';
import type { LeftOut } from '../project';

/** A check that a folder seems to have. */
export interface Candidate {
  name: string;
  kind: CheckKind;
  command: string;
  junit?: string;
  /** Offered, but not run unless the user picks it: nothing shows that the project keeps to it. */
  optional?: boolean;
  /** The project does keep to it, and it is optional only for this reason. */
  leftOut?: LeftOut;
}

export interface Hints {
  env?: NodeJS.ProcessEnv;
  /** The interpreter that the editor's Python extension has selected. */
  pythonInterpreter?: string;
}

export interface Ecosystem {
  name: string;
  /** Files that make a folder a project of this kind. */
  manifests: string[];
  /** Called only for a folder with one of `manifests`. */
  detect(folder: Folder, hints: Hints): Promise<Candidate[]>;
}
