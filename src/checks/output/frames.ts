import type { SourceLocation } from '../../events/checks';

const JAVA = /^\s*at (?:\S*\/)?((?:[\w$]+\.)*)[\w$]+\.[^.(]+\(([\w$]+\.(?:java|kt|scala|groovy)):(\d+)\)/;
/** Each captures a path, a line and perhaps a column. */
const FRAMES = [
  /^\s*(?:at:? )?[^(]*? \((.+):(\d+):(\d+)\)(?: \{)?$/,
  /^\s*at:? (?:async )?(.+):(\d+):(\d+)(?: \{)?$/,
  /^\s*(?:❯|-->) (.+):(\d+):(\d+)$/,
  /^\s*(?:E\s+)?File "(.+)", line (\d+)/,
  /^(\S.*?\.py):(\d+):(?: in \S+| [\w.]+)?$/,
  /^\s+(\S.*?\.go):(\d+)(?:$|: | \+0x)/,
  /(?:panicked|as expected) at (?:'.*', )?(.+\.rs):(\d+):(\d+)/,
  /^\s*((?:file:|\/|[A-Za-z]:\\).+\.\w+):(\d+)(?::(\d+))?$/,
];

/** Where a line of a stack trace may point. The paths are as printed, and need not exist. */
export function framesOf(text: string): SourceLocation[] {
  if (text.length > 600 || !/:\d|line \d/.test(text)) return [];
  const java = JAVA.exec(text);
  if (java) return [{ file: `${java[1]?.replaceAll('.', '/')}${java[2]}`, line: Number(java[3]) }];
  for (const pattern of FRAMES) {
    const [, file, line, column] = pattern.exec(text) ?? [];
    if (!file) continue;
    // Vitest puts a function's name before the path, and a path may hold spaces too.
    const files = text.includes('❯') && file.includes(' ') ? [file, file.slice(file.indexOf(' ') + 1)] : [file];
    return files.map((it) => locationOf(it, line, column));
  }
  return [];
}

export function locationOf(file: string, line?: string, column?: string): SourceLocation {
  return { file, ...(line && { line: Number(line) }), ...(column && { column: Number(column) }) };
}
