// Tests that live inside source files, such as a test module or an example in a doc comment.
import type { InlineTest } from '../ecosystems/signs';
import { blank } from '../ecosystems/shared/patterns';
import { syntaxOf } from '../syntax/languages';
import { tokenize } from '../syntax/tokens';

export function inlineTests(path: string, text: string): InlineTest[] {
  const language = syntaxOf(path);
  const forms = language.guard?.inlineTests;
  return forms?.hint.test(text) ? forms.find(tokenize(text, language), text) : [];
}

/** The text with the tests blanked out, or with all but the tests, so that lines keep their numbers. */
export function splitTests(text: string, tests: readonly InlineTest[]): { source: string; tests: string } {
  const parts = { source: '', tests: '' };
  let position = 0;
  for (const { start, end } of tests.toSorted((a, b) => a.start - b.start)) {
    if (start < position) continue;
    parts.source += text.slice(position, start) + blank(text.slice(start, end));
    parts.tests += blank(text.slice(position, start)) + text.slice(start, end);
    position = end;
  }
  return { source: parts.source + text.slice(position), tests: parts.tests };
}
