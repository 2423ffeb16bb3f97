import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import type { FileChange } from './change';

const BASE_85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const LINE_LENGTHS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';

/** The body of a git binary patch: the only form that carries any bytes in ASCII, as JSON output requires. */
export function binaryPatch({ before, after }: FileChange): string {
  return `index ${blobId(before)}..${blobId(after)}\nGIT binary patch\n${literal(after)}${literal(before)}`;
}

function blobId(bytes: Uint8Array | null): string {
  return bytes ? createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex') : '0'.repeat(40);
}

function literal(bytes: Uint8Array | null): string {
  const packed = deflateSync(bytes ?? '');
  let text = `literal ${bytes?.length ?? 0}\n`;
  for (let at = 0; at < packed.length; at += LINE_LENGTHS.length) {
    const line = packed.subarray(at, at + LINE_LENGTHS.length);
    text += `${LINE_LENGTHS.charAt(line.length - 1)}${base85(line)}\n`;
  }
  return `${text}\n`;
}

function base85(bytes: Buffer): string {
  const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
  let text = '';
  for (let at = 0; at < padded.length; at += 4) {
    const group = padded.readUInt32BE(at);
    for (let power = 4; power >= 0; power--) text += BASE_85.charAt(Math.floor(group / 85 ** power) % 85);
  }
  return text;
}
