// Patterns and globs from a model run on RE2, whose time is linear in the text, so that none can hang a run.
import { UserError } from '../../events/errors';
import { LIMITS } from '../limits';

const MOST_INSTRUCTIONS = 5_000;
const GLOB_TOKEN = /\*\*\/|\*\*|\[[^\]/]+\]|[^]/gu;

export type Test = (text: string) => boolean;

export function compilePattern(pattern: string): Promise<Test> {
  demandShort(pattern);
  return compile(pattern, 'The pattern is not valid RE2, which has no lookaround or backreferences');
}

/** Takes `*`, `**`, `?`, `[a-z]` and `{a,b}`. A glob that matches a folder matches all under it. */
export async function compileGlob(glob: string): Promise<Test> {
  demandShort(glob);
  const { RE2JS } = await import('re2js');
  let depth = 0;
  const source = glob.replace(GLOB_TOKEN, (token) => {
    if (token === '{') depth++;
    if (token === '}' && depth) return (depth--, ')');
    if (token === ',' && depth) return '|';
    // Folders such as [id] are common, so brackets also match themselves.
    if (token.length > 2 && token.startsWith('[')) return `(?:${RE2JS.quote(token)}|${token.replace('[!', '[^')})`;
    return { '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]', '{': '(?:' }[token] ?? RE2JS.quote(token);
  });
  return compile(`^${source}${glob.endsWith('*') ? '' : '(?:/.*)?'}$`, 'The glob is not valid');
}

function demandShort(pattern: string): void {
  if (pattern.length > LIMITS.patternLength) {
    throw new UserError(`A pattern or glob may have ${LIMITS.patternLength} characters at most.`);
  }
}

async function compile(source: string, complaint: string): Promise<Test> {
  const { RE2JS, RE2JSException } = await import('re2js');
  try {
    const compiled = RE2JS.compile(source);
    if (compiled.programSize() > MOST_INSTRUCTIONS) throw new UserError('The pattern repeats too much. Simplify it.');
    return (text) => compiled.test(text);
  } catch (error) {
    throw error instanceof RE2JSException ? new UserError(`${complaint}: ${error.message}`) : error;
  }
}
