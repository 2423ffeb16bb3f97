import * as z from 'zod/mini';
import type { Action } from '../../config/project';
import { READ_TOOLS } from '../../context/read-tools';
import type { ToolDefinition } from '../../model/model';
import { edits } from './edit-input';

/** The tools that hand something to the loop. Those that only read are in context/. */
const TOOLS = {
  propose_patch: {
    description:
      'Propose one patch, applied whole or not at all. Each edit replaces old_text with new_text, creates a file (empty old_text), or moves or deletes one. summary: a short imperative line. unsure: anything a reviewer should double-check.',
    input: z.object({ summary: z.string(), edits, unsure: z.optional(z.string()) }),
    example: {
      summary: 'What the patch does',
      edits: [{ path: 'the file to fix', old_text: 'its wrong line, copied exactly', new_text: 'the corrected line' }],
    },
  },
  ask_human: {
    description: 'Ask the user, when only they can decide, or the task cannot be done honestly.',
    input: z.object({ question: z.string() }),
  },
  probe: {
    description:
      'Add temporary logging, run one failing test (by name) and see its output. The edits are always reverted. Only when reading is not enough.',
    input: z.object({ edits, test: z.string() }),
  },
  ask_permission: {
    description: 'Ask to edit protected files for the rest of the run. paths: globs.',
    input: z.object({ paths: z.array(z.string()).check(z.minLength(1)), why: z.string() }),
  },
  run_command: {
    description:
      'Ask to run one command, such as an install, a codemod, a generator or git log, and see its output. Not for running the checks.',
    input: z.object({ command: z.string(), why: z.string(), cwd: z.optional(z.string()) }),
  },
  propose_tests: {
    description: 'Propose the list of tests, one line each, for the user to approve.',
    input: z.object({ tests: z.array(z.string()).check(z.minLength(1)) }),
  },
  propose_note: {
    description: 'Propose one sentence for the notes file.',
    input: z.object({ note: z.string() }),
  },
  submit_review: {
    description: 'End with your findings. severity is "blocker" or "note".',
    input: z.object({
      findings: z.array(
        z.object({
          path: z.optional(z.nullable(z.string())),
          line: z.optional(z.nullable(z.number())),
          severity: z.string(),
          message: z.string(),
        }),
      ),
    }),
    // A small model may copy this as it stands, which must not count as a pass.
    example: { findings: [{ path: 'the file', severity: 'blocker', message: 'what goes wrong, for which input' }] },
  },
};

export type ToolName = keyof typeof TOOLS;
export type InputOf<Name extends ToolName> = z.infer<(typeof TOOLS)[Name]['input']>;
/** A call whose input has been checked. */
export type Call<Name extends ToolName> = { [N in Name]: { id: string; name: N; input: InputOf<N> } }[Name];

/** These tools, after those that only read. */
export function toolsFor(names: readonly ToolName[], actions: readonly Action[]): ToolDefinition[] {
  return [...READ_TOOLS, ...names.map((name) => defineTool(name, actions))];
}

function defineTool(name: ToolName, actions: readonly Action[]): ToolDefinition {
  const { description, input, ...more } = TOOLS[name];
  const inputSchema: Record<string, unknown> = z.toJSONSchema(input, { io: 'input' });
  delete inputSchema.$schema;
  const offered =
    name === 'run_command'
      ? actions.map(
          ({ command, description }) => `\nThe project has \`${command}\`${description ? `: ${description}` : ''}`,
        )
      : [];
  return { name, description: description + offered.join(''), inputSchema, ...more };
}

/** The checked input, or what is wrong with it. */
export function parseInput<Name extends ToolName>(name: Name, input: unknown): InputOf<Name> | string {
  const parsed = z.safeParse(TOOLS[name].input, input);
  if (parsed.success) return parsed.data as InputOf<Name>;
  const problems = parsed.error.issues.map((issue) => {
    const problem = issue.code === 'invalid_type' ? `expected ${issue.expected}` : issue.message;
    return `${issue.path.join('.') || 'input'}: ${problem}`;
  });
  return `The input does not fit the schema of ${name} (${problems.join('; ')}). Call it again.`;
}

/** One input for several calls of propose_patch. If one of them is faulty, that is the one given. */
export function joinPatches(inputs: readonly unknown[]): unknown {
  const parsed = inputs.map((input) => parseInput('propose_patch', input));
  const patches = parsed.filter((one) => typeof one !== 'string');
  if (patches.length < parsed.length) return inputs[parsed.findIndex((one) => typeof one === 'string')];
  const joined = (parts: (string | undefined)[]): string => [...new Set(parts.filter(Boolean))].join('; ');
  return {
    summary: joined(patches.map(({ summary }) => summary)),
    edits: patches.flatMap((patch) => patch.edits),
    unsure: joined(patches.map(({ unsure }) => unsure)) || undefined,
  };
}
