// Finds a setting in JavaScript, JSON, YAML, TOML, INI or Python by its text alone: a config file is never run.
import type { Folder } from '../folder';

/** One that is not closed ends with its line, so that no text is read twice. */
const STRING = String.raw`(["'\x60])((?:\\.|(?!\1)[^\\\n])*)\1?`;
const COMMENT = String.raw`(?<!\S)(?:\/\/.*|\/\*[^]*?(?:\*\/|$)|#.*)`;
const STRING_OR_COMMENT = new RegExp(`${STRING}|${COMMENT}`, 'g');
const TOKEN = new RegExp(`${STRING}|[^]`, 'g');
const LONGEST_TEXT = 200_000;
const LONGEST_VALUE = 20_000;

/** Of a very long text, such as a bundle, only the start. */
export function withoutComments(text: string): string {
  return text.slice(0, LONGEST_TEXT).replace(STRING_OR_COMMENT, (whole, quote) => (quote ? whole : ''));
}

/** The strings in the value of each setting whose name matches `keys`. `text` has no comments. */
export function stringsOfSetting(text: string, keys: string, isCode: boolean): string[] {
  const starts = [
    ...text.matchAll(new RegExp(String.raw`(?<![\w$-])(?:${keys})["']?[ \t]*(?::(?:[^=\n"'[]*\[\w+\] *=)?|\+?=)`, 'g')),
  ];
  return starts.flatMap(({ 0: key, index }) => {
    const rest = text.slice(index + key.length, index + key.length + LONGEST_VALUE);
    return isCode ? stringsInCode(rest, text) : wordsInBlock(rest);
  });
}

/** A value in YAML or INI goes on over list items and indented lines, and needs no quotes. */
function wordsInBlock(rest: string): string[] {
  const [block = ''] = /^.*(?:\n(?:[ \t]*(?:- .*)?(?=\n|$)|[ \t]+(?![\w-]+ *[:=])\S.*))*/.exec(rest) ?? [];
  return block.match(/[^\s,"'[\]]+/g) ?? [];
}

/** An expression ends at a comma or a line's end outside its brackets. A constant in it is looked up in `whole`. */
function stringsInCode(rest: string, whole?: string): string[] {
  const strings: string[] = [];
  let [depth, code] = [0, ''];
  for (const [token, quote, content = ''] of rest.trimStart().matchAll(TOKEN)) {
    if ('([{'.includes(token)) depth++;
    if (')]}'.includes(token) ? --depth < 0 : !depth && ',;\n'.includes(token)) break;
    if (!quote) code += token;
    // The parts in `path.join(__dirname, 'support', 'hooks.js')` are one path.
    else if (/(?:join|resolve)\([^()]*\0,\s*$/.test(code.slice(-200))) strings.push(`${strings.pop()}/${content}`);
    else strings.push(content);
    if (quote) code += '\0';
  }
  // One that a path is joined to is only a folder.
  const names = code.replace(/(?:join|resolve)\([^()]*\0/g, '').match(/[A-Za-z_]\w*/g);
  const constants = [...new Set(names)].flatMap((name) => {
    const declared = whole && new RegExp(String.raw`(?:^|\b(?:const|let|var) +)${name}\b[^=\n]*=`, 'm').exec(whole);
    return declared ? stringsInCode(whole.slice(declared.index + declared[0].length).slice(0, LONGEST_VALUE)) : [];
  });
  return [...strings, ...constants];
}

export interface RunnerConfig {
  /** Relative to the workspace. */
  path: string;
  /** Without comments. Of a manifest, only the runners' sections. */
  text: string;
  /** Where paths in it may start from. */
  bases: Folder[];
}

export const settingIn = ({ path, text }: RunnerConfig, keys: string): string[] =>
  stringsOfSetting(text, keys, !/\.(?:ya?ml|ini|cfg)$/.test(path) && !(/rc$/.test(path) && !/^\s*\{/.test(text)));
