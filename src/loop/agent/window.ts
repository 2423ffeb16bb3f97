import { LIMITS } from '../../context/limits';
import { SYSTEM_PROMPTS } from '../../model/prompts';
import { RunEnded } from '../ending';
import type { Agent, Brief } from './agent';
import { type ToolName, toolsFor } from './tools';

/** Code has more tokens for its size than prose. */
const BYTES_PER_TOKEN = 3;
const BYTES_PER_TOKEN_OF_PROSE = 4;
/** Of what the prompt and the tools leave. The rest is for replies and later turns. */
const BRIEFING_SHARE = 0.6;
const LEAST_BYTES = 1500;

/** The bytes that the model's window leaves for a first briefing, and what to say if they are few. */
export async function roomFor(
  agent: Agent,
  { role, tools, task }: Pick<Brief<ToolName>, 'role' | 'tools' | 'task'>,
): Promise<{ bytes: number; notice?: string }> {
  const model = await agent.model(role);
  const window = await model.window?.(agent.signal);
  if (!window) return { bytes: Infinity };
  const fixedBytes = JSON.stringify([SYSTEM_PROMPTS[role], toolsFor(tools, agent.actions), task]).length;
  const bytes = Math.floor((window.tokens - fixedBytes / BYTES_PER_TOKEN_OF_PROSE) * BYTES_PER_TOKEN * BRIEFING_SHARE);
  const has = `${model.id} has a context of ${window.tokens} tokens`;
  if (bytes < LEAST_BYTES) throw new RunEnded('needs-human', `${has}, too few to show it a failure. ${window.advice}`);
  if (bytes >= LIMITS.briefingBytes / 2) return { bytes };
  return { bytes, notice: `${has}, so it is shown less of the code. ${window.advice}` };
}

/** A tool's result that filled the window would be lost at once, with the rest of the conversation. */
export function clipToRoom(text: string, room: number): string {
  if (text.length <= room / 2) return text;
  return `${text.slice(0, room / 2)}\n[Cut short to fit your context. Ask for fewer lines.]`;
}
