import type { Folder } from '../../../ecosystems/folder';
import { asLine } from '../../../shell/shell';
import { constantsIn, wordsOf } from './nox-words';
import { type Step, UNKNOWN, WHOLE_JOB } from './step';

const FILE = 'noxfile.py';
const SESSION = /^@(?:nox\.)?session\b([^]*?)^def (\w+)\(([^]*?)(?=^[@\w]|(?![^]))/gm;
const FUNCTION = /^def (\w+)\(([^]*?)(?=^[@\w]|(?![^]))/gm;
const RUN = /\bsession\.run\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)/g;

/** The commands of the sessions that `asked` names, or else of the default ones. The file is read, never run. */
export async function noxSteps(root: Folder, asked: string): Promise<Step[]> {
  const text = await root.text(FILE);
  const sessions = [...text.matchAll(SESSION)].map(([, options = '', name = '', body = '']) => ({
    name: /\bname ?= ?["']([\w-]+)/.exec(options)?.[1] ?? name,
    isDefault: !/\bdefault ?= ?False/.test(options),
    body,
  }));
  const namedIn = (words: string): typeof sessions =>
    sessions.filter(({ name }) =>
      words.split(/[^\w-]+/).some((word) => word.replace(/-(?:\d+|pypy\d*)?$/, '') === name),
    );
  const listed = /^nox\.options\.sessions ?= ?[[(]([^\])]*)/m.exec(text)?.[1];
  const defaults = listed ? namedIn(listed) : sessions.filter(({ isDefault }) => isDefault);
  const functions = new Map([...text.matchAll(FUNCTION)].map(([, name = '', body = '']) => [name, body]));
  const constants = constantsIn(text);
  // CI may work the names out.
  const chosen = new Set([...namedIn(asked), ...(namedIn(asked).length && !/-s \S*\$/.test(asked) ? [] : defaults)]);
  return [...chosen].flatMap(({ name, body: own }): Step[] => {
    const body = withHelpers(own, functions);
    const common = { cwd: '.', origin: FILE, job: name, jobWord: 'session' } as const;
    // Its commands are those of another project, which depends on this one.
    if (/\bclone\b|\bchdir\((?!\s*["'])/.test(body)) return [{ ...common, line: WHOLE_JOB, isName: true }];
    return [...body.matchAll(RUN)].flatMap(([, given = '']) => {
      // A word that is worked out stays in the line as a variable, so that the line is never run.
      const line = wordsOf(given, constants)
        .map((word) => (word === undefined ? UNKNOWN : asLine([word])))
        .join(' ');
      return /^\w/.test(line) ? [{ ...common, line, script: body }] : [];
    });
  });
}

/** A session's text, with that of the functions and the sessions which it calls. */
function withHelpers(body: string, functions: ReadonlyMap<string, string>): string {
  const texts = new Set([body]);
  for (const text of texts)
    for (const [, called, notified] of text.matchAll(/(\w+)\(\s*session\b|\.notify\(["'](\w+)/g))
      texts.add(functions.get(called ?? notified ?? '') ?? body);
  return [...texts].join('\n');
}
