import type { SourceLocation } from '../events/checks';
import { ECOSYSTEMS } from './index';
import { anyOf, locationOf } from './shared/text';

const STACKS = ECOSYSTEMS.flatMap(({ stack }) => stack ?? []);
const FRAMES = STACKS.flatMap(({ frames = [] }) => frames);
const FOREIGN_FRAME = anyOf(STACKS.map(({ foreign }) => foreign));

/** Where a line of a stack trace may point. The paths are as printed, and need not exist. */
export function framesOf(text: string): SourceLocation[] {
  if (text.length > 600 || !/[:(]\d|line \d/.test(text)) return [];
  for (const frame of FRAMES) {
    const found = typeof frame === 'function' ? frame(text) : captured(frame, text);
    if (found) return found;
  }
  return [];
}

function captured(pattern: RegExp, text: string): SourceLocation[] | undefined {
  const [, file, line, column] = pattern.exec(text) ?? [];
  return file ? [locationOf(file, line, column)] : undefined;
}

/** A frame of the runtime or of a dependency, which costs tokens and says little. */
export const isForeignFrame = (line: string): boolean => FOREIGN_FRAME.test(line);

export function innermostFirst(frames: SourceLocation[]): SourceLocation[] {
  const isReversed = STACKS.some(({ outermostFirst }) => frames.every(({ file }) => outermostFirst?.test(file)));
  return isReversed ? frames.toReversed() : frames;
}
