import type { SourceLocation } from '../../events/checks';
import type { Stack } from '../ecosystem';
import { locationOf } from '../shared/text';

export const stack: Stack = {
  frames: [
    /^\s*(?:at:? )?[^(]*? \((.+):(\d+):(\d+)\)(?: \{)?$/,
    /^\s*at:? (?:async )?(.+):(\d+):(\d+)(?: \{)?$/,
    vitestFrame,
    // AVA's, with and without a function's name.
    /^\s*› (?:.* \()?(.+?):(\d+):(\d+)\)?$/,
  ],
  foreign:
    /^[^(]*\(node:\w[\w/]*:\d+:\d+\)|^\s*(?:at |❯ |async )?node:[\w/]+:\d+|^\s*(?:at|❯) .*(?:node_modules[\\/]|\(<anonymous>\)|\(index \d+\))/,
};

/** Vitest puts a function's name before the path, and a path may hold spaces too. */
function vitestFrame(text: string): SourceLocation[] | undefined {
  const [, file, line, column] = /^\s*❯ (.+):(\d+):(\d+)$/.exec(text) ?? [];
  if (!file) return undefined;
  return [...new Set([file, file.slice(file.indexOf(' ') + 1)])].map((it) => locationOf(it, line, column));
}
