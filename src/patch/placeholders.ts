const COMMENT = /^(?:\/\/+|#+|--|;+|\{?\/\*+|<!--|\*)\s*(.*?)\s*(?:\*+\/\}?|-->)?$/;
const ELLIPSIS = /^[([]?(?:\.{3}|…)|(?:\.{3}|…)[)\]]?$/;
const CODE =
  '(?:code|file|functions?|methods?|class(?:es)?|implementations?|logic|body|contents?|imports|lines|tests|cases|helpers?|fields|properties|module|component|config(?:uration)?)';
const THE_REST = `(?:(?:all |the )*(?:rest|remainder)(?: of (?:the |this |your )?(?:\\w+ ){0,2}?${CODE})?|(?:all |the |your )*(?:existing|remaining|other|previous|original|unchanged) (?:\\w+ ){0,2}?${CODE}|everything else)`;
const AS_IT_WAS =
  '(?:(?:is |are |remains? |stays? )?(?:unchanged|the same|as before|as is|as above|omitted(?: for brevity)?)|(?:goes |go )?here)';

/** Comments that say nothing but "the code that was here goes on", matched whole so that honest sentences pass. */
const STAND_IN = new RegExp(
  `^(?:(?:keep )?${THE_REST}(?: ${AS_IT_WAS})?|(?:(?:\\w+ )?${CODE} )?(?:unchanged|same as before|(?:omitted|truncated) for brevity)|${CODE} (?:omitted|remains? (?:unchanged|the same)))$`,
);
const HINT = /\b(?:rest|remaining|existing|unchanged|omitted|same|other|previous|more|etc)\b/;

/** The line of `newText` that stands in for code which the edit would drop, if there is one. */
export function findPlaceholder(oldText: string, newText: string): string | undefined {
  const [before, after] = [linesOf(oldText), linesOf(newText)];
  const dropped = [...before].filter((line) => !after.has(line) && !COMMENT.test(line)).length;
  if (!dropped) return undefined;
  const added = [...after].filter((line) => !before.has(line));
  return added.find((line) => line.length < 200 && isPlaceholder(line, dropped > added.length + 1));
}

function isPlaceholder(line: string, shrinks: boolean): boolean {
  const comment = COMMENT.exec(line.replace(/^.*?\s(?=\/\/|\/\*|# )/, ''))?.[1] ?? COMMENT.exec(line)?.[1];
  // Outside a comment, dots are also a spread or a Python stub.
  if (comment === undefined && !/^(?:\.{3}|…)(?:\s|$)/.test(line)) return false;
  const said = comment ?? line;
  const words = (said.toLowerCase().match(/\w+/g) ?? []).join(' ');
  if (!words) return ELLIPSIS.test(said) && shrinks;
  if (ELLIPSIS.test(said)) return STAND_IN.test(words) || (shrinks && HINT.test(words));
  // Without dots, "// other cases" or a trailing "// unchanged" may well be a heading or a remark.
  return STAND_IN.test(words) && (shrinks || (COMMENT.test(line) && /\b(?:rest|remainder|brevity)\b/.test(words)));
}

function linesOf(text: string): Set<string> {
  return new Set(text.split('\n').flatMap((line) => line.trim() || []));
}
