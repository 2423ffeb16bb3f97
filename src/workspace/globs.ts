import picomatch from 'picomatch';

/** Dot files count, and a plain path matches itself and all under it, whatever characters are in its name. */
export function matcher(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs.map((glob) => glob.replace(/^(\.\/|\/)+|\/+$/g, '')).filter((_, index) => globs[index]);
  if (!patterns.length) return () => false;
  if (patterns.includes('') || patterns.includes('.')) return () => true;
  const plain = patterns.map((pattern) => pattern.replaceAll('\\', '/').replace(/[$()*+.?[\]^{|}]/g, '\\$&'));
  const expressions = [
    new RegExp(`^(?:${plain.join('|')})(?:/|$)`),
    ...patterns
      .filter((pattern) => /[*?[{]|[+@!]\(/.test(pattern))
      .map((pattern) => picomatch.makeRe(pattern, { dot: true, nonegate: true, windows: false })),
  ];
  return (path) => expressions.some((expression) => expression.test(path));
}
