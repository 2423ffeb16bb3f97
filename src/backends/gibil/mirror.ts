import type { Workspace } from '../../workspace/workspace';
import type { Content } from './archive';
import { contentOf, signatureOf, type LocalFile } from './local-tree';
import type { RemoteTree } from './remote-tree';

const BATCH_BYTES = 16 * 2 ** 20;
const BYTES_PER_ENTRY = 1024;

/** What we know a file on the VM to hold, and the local stamp that it was last found equal to. */
interface Mirrored {
  signature: string;
  stamp?: string;
}

/** Keeps the VM's files equal to a workspace's, sending only what differs. */
export class Mirror {
  private mirrored?: Map<string, Mirrored>;
  private readonly spoiled = new Set<string>();

  constructor(private readonly tree: RemoteTree) {}

  /** The next update puts these back as the workspace has them, or deletes them if it has none. */
  spoil(paths: readonly string[]): void {
    for (const path of paths) this.spoiled.add(path);
  }

  signatureOf(path: string): string | undefined {
    return this.mirrored?.get(path)?.signature;
  }

  async update(workspace: Workspace, files: ReadonlyMap<string, LocalFile>, signal: AbortSignal): Promise<void> {
    if (this.mirrored) this.spoil(await this.tree.drifted());
    this.mirrored ??= new Map([...(await this.tree.inventory())].map(([path, signature]) => [path, { signature }]));
    const { mirrored } = this;
    const unwanted = [...this.spoiled, ...[...mirrored.keys()].filter((path) => !files.has(path))];
    if (unwanted.length) {
      await this.tree.outwait(unwanted);
      await this.tree.remove(unwanted);
      await this.tree.record([]);
      for (const path of unwanted) mirrored.delete(path);
      this.spoiled.clear();
    }

    const batch = new Map<string, Content & Mirrored>();
    let batchBytes = 0;
    const flush = async (): Promise<void> => {
      await this.tree.outwait([...batch.keys()].filter((path) => mirrored.has(path)));
      await this.tree.write(batch);
      await this.tree.record([...batch.keys()]);
      for (const [path, { signature, stamp }] of batch) mirrored.set(path, { signature, stamp });
      batch.clear();
      batchBytes = 0;
    };
    for (const [path, file] of files) {
      signal.throwIfAborted();
      const known = mirrored.get(path);
      const content = known?.stamp === file.stamp ? undefined : await contentOf(workspace, path, file);
      if (!content) continue;
      const now = { signature: signatureOf(content), stamp: file.stamp };
      if (known?.signature === now.signature) mirrored.set(path, now);
      else {
        batch.set(path, { ...content, ...now });
        batchBytes += file.size + BYTES_PER_ENTRY;
        if (batchBytes >= BATCH_BYTES) await flush();
      }
    }
    if (batch.size) await flush();
  }
}
