import { UserError } from '../events/errors';
import type { ToolCall } from '../events/messages';
import type { ToolDefinition } from '../model/model';
import { frame, frameFile } from './frame';
import { LIMITS } from './limits';
import type { Reader } from './reader';
import { clipLine, linesOf, takeWithin } from './text';
import { listFiles } from './tools/list-files';
import { type CheckOutputs, readOutput } from './tools/read-output';
import { search } from './tools/search';

interface ToolOutcome {
  text: string;
  isError: boolean;
  /** For a person: "Read src/cart.js". */
  description: string;
  path?: string;
}
type Answer = Omit<ToolOutcome, 'isError'>;

const STRING = { type: 'string' };
const INTEGER = { type: 'integer' };

export const READ_TOOLS: ToolDefinition[] = [
  {
    name: 'read_file',
    description: 'Read a file of the project or of an installed dependency.',
    inputSchema: {
      type: 'object',
      properties: { path: STRING, start_line: INTEGER, end_line: INTEGER },
      required: ['path'],
    },
  },
  {
    name: 'search',
    description: 'Find lines by regular expression (RE2). Covers installed dependencies only if glob starts in one.',
    inputSchema: { type: 'object', properties: { pattern: STRING, glob: STRING }, required: ['pattern'] },
  },
  {
    name: 'list_files',
    description: 'List files.',
    inputSchema: { type: 'object', properties: { glob: STRING } },
  },
  {
    name: 'read_output',
    description: "Page or search a check's whole latest output.",
    inputSchema: {
      type: 'object',
      properties: { check: STRING, pattern: STRING, start_line: INTEGER },
      required: ['check'],
    },
  },
];

/** A bad call or a refusal comes back as text for the model. Throws only when cancelled. */
export async function runReadTool(
  call: ToolCall,
  reader: Reader,
  signal: AbortSignal,
  outputs?: CheckOutputs,
): Promise<ToolOutcome> {
  signal.throwIfAborted();
  try {
    const answer = await dispatch(call, reader, signal, outputs);
    return { ...answer, description: answer.description.toWellFormed(), isError: false };
  } catch (error) {
    if (!(error instanceof UserError) || signal.aborted) throw error;
    const text = clipLine(error.message, 1_000).toWellFormed();
    return { text, isError: true, description: `${call.name}: ${clipLine(text, 200)}` };
  }
}

async function dispatch(
  { name, input }: ToolCall,
  reader: Reader,
  signal: AbortSignal,
  outputs?: CheckOutputs,
): Promise<Answer> {
  const fields: Record<string, unknown> = { ...(typeof input === 'object' ? input : {}) };
  if (name === 'read_file') {
    return readFile(reader, required(fields, 'path'), lineNumber(fields, 'start_line'), lineNumber(fields, 'end_line'));
  }
  if (name === 'read_output') {
    const [check, pattern] = [required(fields, 'check'), optional(fields, 'pattern')];
    const text = await readOutput({ check, pattern, start: lineNumber(fields, 'start_line') }, outputs, reader, signal);
    return {
      text,
      description: pattern ? `Searched the output of ${check} for ${pattern}` : `Read the output of ${check}`,
    };
  }
  const glob = optional(fields, 'glob');
  if (name === 'list_files') {
    return { text: await listFiles(reader, glob, signal), description: `Listed ${glob ?? 'all files'}` };
  }
  if (name !== 'search') throw new UserError(`There is no tool named ${name}.`);
  const pattern = required(fields, 'pattern');
  const text = await search(reader, pattern, glob, signal);
  return { text, description: `Searched ${glob ? `${glob} ` : ''}for ${pattern}` };
}

async function readFile(reader: Reader, path: string, from?: number, to?: number): Promise<Answer> {
  const file = await reader.read(path);
  const lines = linesOf(file.text);
  const start = from ?? 1;
  if (start > Math.min(to ?? start, Math.max(lines.length, 1))) {
    throw new UserError(`${path} has no lines ${start}-${to ?? ''}; it has ${lines.length}.`);
  }
  const wanted = lines.slice(start - 1, to);
  const shown = takeWithin(wanted.slice(0, LIMITS.readLines), LIMITS.readBytes);
  const about = { path: file.path, description: `Read ${file.path}` };
  if (shown.length === lines.length) return { ...about, text: frameFile(file) };
  if (!shown.length) {
    const opening = frame('file', { path: file.path }, clipLine(wanted[0] ?? '', 4_000));
    return { ...about, text: `${opening}\nLine ${start} is too long to show whole.` };
  }
  const end = start + shown.length - 1;
  const more = shown.length < wanted.length ? `\nCut short. Go on with start_line ${end + 1}.` : '';
  return {
    ...about,
    description: `${about.description}:${start}-${end}`,
    text: frameFile(file, [{ start, end }]) + more,
  };
}

function optional(fields: Record<string, unknown>, key: string): string | undefined {
  const value = fields[key] ?? '';
  if (typeof value !== 'string') throw new UserError(`${key} must be a string.`);
  return value || undefined;
}

function required(fields: Record<string, unknown>, key: string): string {
  const value = optional(fields, key);
  if (value === undefined) throw new UserError(`${key} is required.`);
  return value;
}

function lineNumber(fields: Record<string, unknown>, key: string): number | undefined {
  if (fields[key] === undefined || fields[key] === null) return undefined;
  const value = Number(fields[key]);
  if (!Number.isInteger(value) || value < 0) throw new UserError(`${key} must be a line number, counted from 1.`);
  return Math.max(value, 1);
}
