import type { VNode } from 'preact';
import { Button } from './controls';
import { TextBox } from './fields';
import { keep, keptKeys, recall, useKept } from './host';

const MESSAGE = 'unsent';
const REPLY = 'reply/';

/** Words for the model that have not gone to it. They outlast the run and the window. */
export function useUnsent(): [string, (text: string) => void] {
  return useKept(MESSAGE, '');
}

export function addUnsent(text: string | undefined): void {
  keep(MESSAGE, joined(recall(MESSAGE), text));
}

/** Empties the box, as its words are about to be sent. */
export function takeUnsent(): string | undefined {
  const text = recall<string>(MESSAGE)?.trim();
  keep(MESSAGE, undefined);
  return text || undefined;
}

/** The key for a reason or an answer that is being typed. It must be cleared when that is sent. */
export function replyKey(runId: string | undefined, requestId: string | undefined): string {
  return `${REPLY}${runId}/${requestId}`;
}

/** Adds to the unsent words whatever was being typed for a request that no longer waits. */
export function rescueReplies(waiting?: string): void {
  for (const key of keptKeys().filter((one) => one.startsWith(REPLY) && one !== waiting)) {
    addUnsent(recall(key));
    keep(key, undefined);
  }
}

export function joined(...texts: (string | undefined)[]): string {
  return texts.filter((text) => text?.trim()).join('\n');
}

/** Where no run is there to take them. */
export function Unsent({ onAddToGoal }: { onAddToGoal: (text: string) => void }): VNode | null {
  const [text, setText] = useUnsent();
  if (!text) return null;
  const addToGoal = (): void => {
    setText('');
    onAddToGoal(text);
  };
  return (
    <div class="unsent">
      <TextBox label="Not sent" value={text} onChange={setText} />
      <div class="inline">
        <small class="grows">Not sent</small>
        <Button look="link" title="The next run takes it to the model" does={addToGoal}>
          Add to the goal
        </Button>
        <Button look="link" does={() => setText('')}>
          Discard
        </Button>
      </div>
    </div>
  );
}
