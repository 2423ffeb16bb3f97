const MOST_LINES_SHOWN = 30;
const MOST_LINE_LENGTH = 300;

/** Quotes the part of `text` that shares most words with `wanted`, so that the next attempt needs no read. */
export function nearestText(text: string, wanted: string): string {
  const lines = text.split('\n');
  const quoted = wanted.trim().split('\n').slice(0, MOST_LINES_SHOWN);
  const words = new Set(wordsOf(quoted.join('\n')));
  const whole = new Set(quoted.map((line) => line.trim()));
  const scores = lines.map((line) => {
    const own = wordsOf(line);
    const shared = new Set(own.filter((word) => words.has(word))).size;
    return own.length ? (shared * shared) / own.length + Number(whole.has(line.trim())) : 0;
  });
  let best = { score: 0, end: 0 };
  let score = 0;
  for (const [index, own] of scores.entries()) {
    score += own - (scores[index - quoted.length] ?? 0);
    if (score > best.score + 1e-6) best = { score, end: index + 1 };
  }
  if (!best.end) return 'Nothing in the file is like it: read the file again.';
  const from = Math.max(0, best.end - quoted.length - 2);
  const shown = lines.slice(from, best.end + 2).map((line) => line.slice(0, MOST_LINE_LENGTH));
  return `The nearest text is at lines ${from + 1}-${from + shown.length}:\n${shown.join('\n')}`;
}

function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}_]+/gu) ?? [];
}
