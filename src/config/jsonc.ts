import { parse, printParseErrorCode, visit } from 'jsonc-parser';
import { UserError } from '../events/errors';
import { decodeText } from '../patch/decode';

const MAX_BYTES = 1_000_000;

/** JSON with comments and trailing commas. `file` names it in errors, which never quote its values. */
export function parseJsonc(bytes: Uint8Array, file: string, allow?: { repeatedKeys: boolean }): unknown {
  if (bytes.length > MAX_BYTES) throw new UserError(`${file} is over 1 MB, too large for a settings file. Shorten it.`);
  const text = decodeStrictly(bytes, file);
  if (!text.trim()) throw new UserError(`${file} is empty. Write {} in it, or delete it.`);
  const open: Set<string>[] = [];
  const refuse = (problem: string, line: number, column: number): never => {
    throw new UserError(`${file}:${line + 1}:${column + 1}: ${problem}`);
  };
  let depth = 0;
  const descend = (_offset: number, _length: number, line: number, column: number): void => {
    if (++depth > 50) refuse('this is nested more than 50 levels deep. Flatten it.', line, column);
    open.push(new Set());
  };
  const ascend = (): void => {
    depth--;
    open.pop();
  };
  visit(
    text,
    {
      onObjectBegin: descend,
      onArrayBegin: descend,
      onObjectEnd: ascend,
      onArrayEnd: ascend,
      onObjectProperty(key, _offset, _length, line, column) {
        if (!allow?.repeatedKeys && open.at(-1)?.has(key))
          refuse(`"${key}" is set twice. Keep one of them.`, line, column);
        if (key === '__proto__') refuse('"__proto__" cannot be a key. Remove it.', line, column);
        open.at(-1)?.add(key);
      },
      onError(code, _offset, _length, line, column) {
        const problem = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
        refuse(`this is not valid JSON (${problem.toLowerCase()}). Correct it and run again.`, line, column);
      },
    },
    { allowTrailingComma: true },
  );
  return parse(text, [], { allowTrailingComma: true });
}

function decodeStrictly(bytes: Uint8Array, file: string): string {
  try {
    return decodeText(bytes, { fatal: true });
  } catch {
    throw new UserError(`${file} is not valid UTF-8. Save it again with that encoding.`);
  }
}
