// Packages that ship their tests, and runs of their patch releases: "1.2.0-3" is 1.2.0 to 1.2.3.
import type { Registry } from '../support/packages';

export type Series = [registry: Registry, name: string, runs: string];

/** The rules were adjusted while looking at these. */
export const TUNED_ON: Series[] = [
  ['npm', 'qs', '2.2.0-5 2.3.0-3 2.4.0-2 6.5.0-3 6.9.0-7 6.10.0-5 6.11.0-2 6.12.0-3 6.14.0-2'],
  ['npm', 'minimist', '0.0.0-10 1.1.0-3 1.2.0-8'],
  ['npm', 'shell-quote', '1.4.0-3 1.7.0-4 1.8.0-4'],
  ['npm', 'fast-uri', '3.0.0-6 3.1.0-9'],
  ['npm', 'resolve', '0.6.0-3 1.1.2-7 1.3.0-3 1.12.0-3 1.22.0-10'],
  ['npm', 'fast-json-stringify', '1.15.0-7 2.2.6-10 2.7.0-13'],
  ['pypi', 'sqlparse', '0.2.0-4 0.4.0-4 0.5.0-3'],
  ['pypi', 'tabulate', '0.8.0-10'],
  ['go', 'github.com/tidwall/gjson', '1.14.2-4 1.20.0-7 1.21.0-3'],
  ['go', 'github.com/yuin/goldmark', '1.7.4-8 1.7.10-17'],
  ['cargo', 'semver', '1.0.0-7 1.0.9-20'],
  ['npm', 'find-my-way', '1.15.0-4 2.2.0-5 4.3.0-3 7.6.0-2'],
  ['npm', 'light-my-request', '2.0.0-3 3.6.0-3 3.7.0-4 4.4.1-4 6.8.0-4'],
  ['npm', 'object-inspect', '1.2.0-2 1.10.0-3 1.12.0-3 1.13.0-4'],
  ['npm', 'traverse', '0.5.0-2 0.6.5-11'],
  ['pypi', 'markdown', '3.4.1-4 3.10.1-3'],
  ['pypi', 'parso', '0.8.0-5'],
  ['go', 'github.com/spf13/pflag', '1.0.0-10'],
  ['go', 'github.com/go-chi/chi/v5', '5.0.10-12 5.2.0-5'],
  ['go', 'github.com/mattn/go-runewidth', '0.0.6-10 0.0.12-17'],
  ['cargo', 'anyhow', '1.0.60-75'],
];

/** Chosen last, for being about assertions, comparison or validation. The rule on helpers was corrected for testify. */
export const LIKE_HELPERS: Series[] = [
  ['npm', 'tape', '4.13.2-3 5.5.0-3 5.6.0-6 5.7.0-5'],
  ['npm', 'deep-equal', '2.0.1-5 2.2.0-3'],
  ['npm', 'fast-redact', '3.0.0-2 3.1.0-2'],
  ['pypi', 'voluptuous', '0.12.0-2 0.14.0-2'],
  ['go', 'github.com/stretchr/testify', '1.7.0-5 1.8.0-4'],
  ['go', 'github.com/google/go-cmp', '0.5.0-9'],
];

export function versionsOf(run: string): string[] {
  const [, minor, first, last] = /^(.+)\.(\d+)-(\d+)$/.exec(run);
  return Array.from({ length: last - first + 1 }, (_, index) => `${minor}.${Number(first) + index}`);
}
