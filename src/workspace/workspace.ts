import type { Files } from '../ecosystems/files';
import { UserError } from '../events/errors';
import type { FileChange } from '../patch/change';

/** The files of one project, to read and to write. */
export interface Workspace extends Files {
  /**
   * Makes all of the changes or none. Throws a `StaleFileError` if a file is not as its `before` says. On disk,
   * `lastCheck` can still stop it by throwing once the slow part is done.
   */
  write(changes: readonly FileChange[], lastCheck?: () => Promise<void>): Promise<void>;
}

export class StaleFileError extends UserError {
  constructor(readonly path: string) {
    super(`${path} changed after the patch was made, so nothing was written.`);
  }
}
