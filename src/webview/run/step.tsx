import type { ComponentChildren, VNode } from 'preact';
import { Icon } from '../controls';
import type { Mark } from '../labels';

/** What every entry knows of the run around it. */
export interface Surroundings {
  runId: string;
  live: boolean;
}

/** One stop on the timeline: a mark on the rail, and its content beside it. */
export function Step({ children, ...mark }: Mark & { children: ComponentChildren }): VNode {
  return (
    <li class="step">
      <Icon {...mark} />
      <div>{children}</div>
    </li>
  );
}
