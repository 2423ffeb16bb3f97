import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Answer, Option } from '../../events/questions';
import { Button } from '../controls';
import { Checkbox, TextBox } from '../fields';
import { useKept } from '../host';

const FILTER_FROM = 8;
/** All and None still reach those that are not drawn. */
const MOST_DRAWN = 1000;
const KEY_STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: 10,
  PageUp: -10,
  End: Infinity,
  Home: -Infinity,
};

export function Ticks(props: { id: string; options: readonly Option[]; onAnswer: (answer: Answer) => void }): VNode {
  const { id, options, onAnswer } = props;
  const [untickedIds, setUntickedIds] = useKept<string[]>(id, []);
  const [filter, setFilter] = useKept(`${id}/filter`, '');
  const [focused, setFocused] = useState(0);

  const unticked = new Set(untickedIds);
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  const matching = options.filter(({ label, detail = '' }) =>
    words.every((word) => `${label} ${detail}`.toLowerCase().includes(word)),
  );
  const tickedAmong = (some: readonly Option[]): string[] => some.map(({ id }) => id).filter((id) => !unticked.has(id));
  const [ticked, tickedAndShown] = [tickedAmong(options), tickedAmong(matching)];
  const hidesSome = ticked.length > tickedAndShown.length;
  const drawn = matching.slice(0, MOST_DRAWN);
  const tick = (some: readonly Option[], value: boolean): void => {
    for (const option of some) unticked[value ? 'delete' : 'add'](option.id);
    setUntickedIds([...unticked]);
  };
  // The list is one tab stop, however long it is.
  const onKeyDown = (event: KeyboardEvent & { currentTarget: HTMLElement }): void => {
    const step = KEY_STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    const boxes = [...event.currentTarget.querySelectorAll('input')];
    const next = Math.max(0, Math.min(boxes.length - 1, boxes.indexOf(event.target as HTMLInputElement) + step));
    boxes[next]?.focus();
    setFocused(next);
  };

  return (
    <>
      {options.length >= FILTER_FROM && (
        <TextBox label="Filter" placeholder="Filter" value={filter} onChange={setFilter} onSubmit={() => {}} />
      )}
      <div class="inline">
        <small class="grows" role="status">
          {ticked.length} of {options.length} ticked
        </small>
        <Button look="link" does={() => tick(matching, true)}>
          {words.length ? `Tick ${matching.length}` : 'All'}
        </Button>
        <Button look="link" does={() => tick(matching, false)}>
          {words.length ? `Untick ${matching.length}` : 'None'}
        </Button>
      </div>
      <div class="ticks" role="group" aria-label="Options" onKeyDown={onKeyDown}>
        {drawn.map((option, index) => (
          <Checkbox
            key={option.id}
            label={option.label}
            hint={option.detail}
            tabIndex={index === Math.min(focused, drawn.length - 1) ? 0 : -1}
            value={!unticked.has(option.id)}
            onChange={(value) => tick([option], value)}
          />
        ))}
        {matching.length > drawn.length && <small>{matching.length - drawn.length} more: filter to find them.</small>}
        {matching.length === 0 && <small>Nothing matches.</small>}
      </div>
      <Button look="primary" disabled={tickedAndShown.length === 0} does={() => onAnswer(tickedAndShown)}>
        Continue with {hidesSome ? `the ${tickedAndShown.length} shown` : ticked.length}
      </Button>
      {hidesSome && <Button does={() => onAnswer(ticked)}>Continue with all {ticked.length} ticked</Button>}
    </>
  );
}
