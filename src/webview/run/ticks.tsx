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
  const ticked = options.map((option) => option.id).filter((option) => !unticked.has(option));
  const wanted = filter.trim().toLowerCase();
  const matching = options.filter(({ label, detail = '' }) => `${label} ${detail}`.toLowerCase().includes(wanted));
  const matchingIds = new Set(matching.map((option) => option.id));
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
          {wanted ? `Tick ${matching.length}` : 'All'}
        </Button>
        <Button look="link" does={() => tick(matching, false)}>
          {wanted ? `Untick ${matching.length}` : 'None'}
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
      {wanted && matching.length > 0 && ticked.some((each) => !matchingIds.has(each)) && (
        <Button does={() => onAnswer([...matchingIds])}>Only the {matching.length} shown</Button>
      )}
      <Button look="primary" disabled={ticked.length === 0} does={() => onAnswer(ticked)}>
        Continue with {ticked.length}
      </Button>
    </>
  );
}
