import { Header, Pax } from 'tar';

/** A file's bytes or a link's target, as it goes to the VM. */
export type Content = { bytes: Uint8Array; executable: boolean } | { link: string };

const BLOCK = 512;

/** A tar archive made in memory, since the bytes of a patch under rehearsal are on no disk. */
export function archiveOf(entries: ReadonlyMap<string, Content>): Buffer {
  const blocks = [...entries].flatMap(([path, content]) => {
    const bytes = 'bytes' in content ? content.bytes : new Uint8Array();
    const linkpath = 'link' in content ? content.link : undefined;
    const mode = 'bytes' in content && !content.executable ? 0o644 : 0o755;
    const type = linkpath ? 'SymbolicLink' : 'File';
    const header = new Header({ path, linkpath, type, mode, size: bytes.length, mtime: new Date(0), uid: 0, gid: 0 });
    const block = Buffer.alloc(BLOCK);
    const longNames = header.encode(block) ? [new Pax({ path, linkpath }).encode()] : [];
    return [...longNames, block, bytes, Buffer.alloc((BLOCK - (bytes.length % BLOCK)) % BLOCK)];
  });
  return Buffer.concat([...blocks, Buffer.alloc(2 * BLOCK)]);
}
