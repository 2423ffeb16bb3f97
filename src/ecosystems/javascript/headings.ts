// How npm, pnpm, Yarn, Turborepo and Nx say which package's output follows.
import type { Heading } from '../ecosystem';

const SCRIPT = /^> ((?:@[^\s@]+\/)?[^\s@]+)@\S* [\w:.-]+(?: (\S.*))?$/;
const NX = /^(?:::group::)?(?:\S+ +)?> nx run ([^\s:]+):\S+(.*)$/;
const PNPM = /^(\S.*?) ([\w:.-]+)\$ \S/;
const TURBO = /^(?:(([^\s:]+):\S+): )?cache (hit|miss|bypass)\b.*, (?:replaying|executing|suppressing|force)/;
const TURBO_GROUP = /^(?:::group::)?([^\s:]+):\S+$/;
const YARN = /^(\[(\S+)\]): Process started$/;

export function heading(text: string, previous: string): Heading | undefined {
  let match: RegExpExecArray | null;
  if (text.includes('> ') && (match = NX.exec(text))) {
    const [, name = '', note = ''] = match;
    return { origin: { name }, startsSection: true, prefix: name, isReplayed: note.includes('cache') };
  }
  if ((match = SCRIPT.exec(text))) return { origin: { name: match[1], folder: match[2] }, startsSection: true };
  if (text.includes('cache ') && (match = TURBO.exec(text))) {
    const [, prefix, name = TURBO_GROUP.exec(previous)?.[1], outcome] = match;
    return { origin: { name }, startsSection: !prefix, prefix, isReplayed: outcome === 'hit' };
  }
  if ((match = YARN.exec(text))) return { origin: { name: match[2] }, prefix: match[1] };
  if (text.includes('$ ') && (match = PNPM.exec(text)))
    return { origin: { folder: match[1] }, prefix: `${match[1]} ${match[2]}`, isGuess: true };
  return undefined;
}
