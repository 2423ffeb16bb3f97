// A resumed conversation still holds its earlier briefings, so what has not changed need not be paid for again.
import type { Message } from '../events/messages';

const SUBJECT = /^<[\w-]+ path=("(?:[^"\\]|\\.)*")|^<[\w-]+/;

/** Tells whether a tagged part of a briefing is in these messages, with nothing said of its file or tag since. */
export function sentBefore(messages: readonly Message[]): (part: string) => boolean {
  const said = messages
    .flatMap(({ blocks }) => blocks)
    .map((block) => (block.type === 'tool-call' ? JSON.stringify(block.input) : block.text))
    .join('\n');
  return (part) => {
    const [tag, path] = SUBJECT.exec(part) ?? [];
    const at = said.lastIndexOf(part);
    return tag !== undefined && at >= 0 && !said.includes(path ?? tag, at + part.length);
  };
}
