// Characters that a model quotes as others that look the same.
import { changedSpans, replaceSpans } from './lines';

const LOOK_ALIKE = /[\u00a0\u00ad\u2000-\u200b\u2018\u2019\u201c\u201d\u202f\u205f\u2060\u3000\ufeff]/g;
const TOKEN = /(?:[\p{L}\p{N}\p{M}_]+|[^])[\p{M}\u00ad\u200b\u2060\ufeff]*/gu;

/** With plain spaces and quotation marks, accents composed, and nothing invisible. The lines stay the same. */
export function plain(text: string): string {
  return text.replace(LOOK_ALIKE, plainCharacter).normalize('NFC');
}

/** `wanted`, with the characters of `real` wherever the two only look different because of how `quote` spelled them. */
export function keepingRealCharacters(real: string, wanted: string, quote: string): string {
  const isSlip = (character: string): boolean => quote.includes(character) && !real.includes(character);
  const meant = wanted.replace(LOOK_ALIKE, (character) => (isSlip(character) ? plainCharacter(character) : character));
  const [old, proposed] = [real.match(TOKEN) ?? [], meant.match(TOKEN) ?? []];
  const spans = changedSpans(old.map(plain), proposed.map(plain));
  // One token between two changes is the same by chance, and an odd space must not wander into code that way.
  const joined = spans.map((span, index) =>
    spans[index + 1]?.oldFrom === span.oldTo + 1 ? { ...span, oldTo: span.oldTo + 1, newTo: span.newTo + 1 } : span,
  );
  return replaceSpans<string, (typeof joined)[number]>(old, joined, ({ newFrom, newTo }) =>
    proposed.slice(newFrom, newTo),
  ).join('');
}

/** Such as "U+00A0", for the first character that is not what it looks like. */
export function firstLookAlike(text: string): string | undefined {
  const code = text.match(LOOK_ALIKE)?.[0]?.charCodeAt(0);
  return code === undefined ? undefined : `U+${code.toString(16).toUpperCase().padStart(4, '0')}`;
}

function plainCharacter(character: string): string {
  if (/[\u2018\u2019]/.test(character)) return "'";
  if (/[\u201c\u201d]/.test(character)) return '"';
  return /\p{Zs}/u.test(character) ? ' ' : '';
}
