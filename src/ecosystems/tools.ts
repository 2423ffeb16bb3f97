// What the tools of all ecosystems say about a call.
import type { CheckKind } from '../events/checks';
import { operandsOf } from '../shell/words';
import type { Call } from './call';
import type { Ecosystem } from './ecosystem';
import { ECOSYSTEMS } from './index';
import type { Tool } from './tool';

/** Any check may run any of these. */
export const TOOLS: readonly Tool[] = ECOSYSTEMS.flatMap(({ tools = [] }) => tools);

/** The tool that this call starts as a check, and the kind of that check. */
export function toolOf(call: Call): { tool: Tool; kind: CheckKind } | undefined {
  for (const tool of TOOLS) {
    const kind = tool.kindOf?.(call);
    if (kind) return { tool, kind };
  }
  return undefined;
}

export function ownerOf(call: Call): Ecosystem | undefined {
  const tool = toolOf(call)?.tool;
  return tool && ECOSYSTEMS.find(({ tools }) => tools?.includes(tool));
}

export const toolsNamed = (names: readonly string[]): Tool[] => TOOLS.filter(({ name }) => names.includes(name));

function testFilesOf(call: Call): Tool['takesTestFiles'] {
  const found = toolOf(call);
  return found?.kind === 'test' ? found.tool.takesTestFiles : undefined;
}

/** Whether it starts a runner that is handed its test files. */
export const runsTests = (call: Call): boolean => !!testFilesOf(call);

/** The files, folders and patterns that such a runner is handed. */
export function testOperands(call: Call): string[] {
  const except = testFilesOf(call)?.except;
  return except ? operandsOf(call.args, except).map((word) => word.replace(/::.*/s, '')) : [];
}
