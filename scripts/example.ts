// The red project in examples/cart, and scripted replies that repair it.
import fs from 'node:fs';
import path from 'node:path';
import { PROJECT_ROOT, makeFolder, readText } from '../test/support/folders';
import { replace, useTool } from '../test/support/scripted-anthropic';

const SOURCE = 'src/cart.js';

export const BUGS = [
  {
    summary: 'Multiply by quantity',
    cause: '`subtotal` adds each price once, whatever the quantity.',
    edit: replace(SOURCE, 'sum += item.price;', 'sum += item.price * item.quantity;'),
  },
  {
    summary: 'Ship free from 50.00',
    cause: '`shipping` compares with `>`, so an order of exactly 50.00 still pays.',
    edit: replace(SOURCE, 'amount > FREE_SHIPPING_FROM', 'amount >= FREE_SHIPPING_FROM'),
  },
];

/** A copy that is removed when this process ends. */
export function copyExample() {
  const folder = path.join(makeFolder(), 'cart');
  fs.cpSync(path.join(PROJECT_ROOT, 'examples/cart'), folder, { recursive: true });
  return folder;
}

export function repairOf(bugs: typeof BUGS) {
  const summary = bugs.map((bug, index) => (index ? bug.summary.toLowerCase() : bug.summary)).join(', and ');
  const causes = bugs.length > 1 ? `Two causes:\n\n${bugs.map((bug) => `- ${bug.cause}`).join('\n')}` : bugs[0].cause;
  return useTool('propose_patch', { summary, edits: bugs.map((bug) => bug.edit) }, causes);
}

/** Answers for the files as they are now, so that accepting only one of the two changes works too. */
export function replyFor(folder: string, request) {
  const left = BUGS.filter((bug) => readText(folder, SOURCE).includes(bug.edit.old_text));
  const offers = (name: string) => request.body.tools?.some((tool) => tool.name === name);
  if (offers('submit_review')) return useTool('submit_review', { findings: [] });
  if (left.length && offers('propose_patch')) return repairOf(left);
  return { text: 'These replies are scripted, and the script knows only the two bugs that this example came with.' };
}
