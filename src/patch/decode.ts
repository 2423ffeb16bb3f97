/** UTF-8, or UTF-16 as Windows PowerShell writes it. A byte-order mark is dropped. */
export function decodeText(bytes: Uint8Array, options?: { fatal: boolean }): string {
  const mark = ((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0);
  return new TextDecoder({ 0xfffe: 'utf-16le', 0xfeff: 'utf-16be' }[mark] ?? 'utf-8', options).decode(bytes);
}
