import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { PanelIntent } from '../events/panel';
import { send, useKept } from './host';
import type { Mark } from './labels';

/** An intent for the host, or something that the panel does itself. */
type Action = PanelIntent | (() => void);
const handler = (action: Action): (() => void) => (typeof action === 'function' ? action : () => send(action));

export function Icon({ icon, tone }: Mark): VNode {
  const spin = icon === 'loading' ? 'codicon-modifier-spin' : '';
  return <span class={`codicon codicon-${icon} ${spin} ${tone ?? ''}`} aria-hidden="true" />;
}

interface ButtonProps {
  does: Action;
  look?: 'primary' | 'secondary' | 'link' | 'quiet';
  icon?: string;
  title?: string;
  disabled?: boolean;
  children: ComponentChildren;
}

export function Button({ does, look = 'secondary', icon, children, ...rest }: ButtonProps): VNode {
  // The second half of a double click would land on whatever has taken the button's place.
  const onClick = ({ detail }: MouseEvent): void => (detail > 1 ? undefined : handler(does)());
  return (
    <button type="button" class={look} onClick={onClick} {...rest}>
      {icon && <Icon icon={icon} />}
      <span>{children}</span>
    </button>
  );
}

export function IconButton(props: { does: Action; icon: string; label: string; disabled?: boolean }): VNode {
  const { does, icon, label, disabled } = props;
  return (
    <button type="button" class="tool" title={label} aria-label={label} disabled={disabled} onClick={handler(does)}>
      <Icon icon={icon} />
    </button>
  );
}

export function FileLink(props: { path: string; line?: number; column?: number; suffix?: string }): VNode {
  const { path, line, column, suffix = line } = props;
  return (
    <Button look="link" title={`Open ${path}`} does={{ type: 'open-file', path, line, column }}>
      {suffix ? `${path}:${suffix}` : path}
    </Button>
  );
}

interface FoldProps {
  /** The key under which the user's choice is kept. */
  id: string;
  title: ComponentChildren;
  open?: boolean;
  look?: 'section';
  children: ComponentChildren;
}

/** What is folded away is not drawn at all. */
export function Fold({ id, title, open = false, look, children }: FoldProps): VNode {
  const [isOpen, setOpen] = useKept(id, open);
  return (
    <div class={`fold ${look ?? ''}`}>
      <button type="button" class="fold-title" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <Icon icon={isOpen ? 'chevron-down' : 'chevron-right'} />
        {title}
      </button>
      {isOpen && <div class="fold-body">{children}</div>}
    </div>
  );
}

const PAGE = 100;

/** The first few of a list that may be very long, and more on request. */
export function List<T>(props: {
  items: readonly T[];
  first?: number;
  children: (item: T, index: number) => ComponentChildren;
}): VNode {
  const { items, first = 5, children } = props;
  const [shown, setShown] = useState(first);
  const rest = items.length - shown;
  return (
    <ul class="list">
      {items.slice(0, shown).map((item, index) => (
        <li>{children(item, index)}</li>
      ))}
      {rest > 0 && (
        <li class="more">
          <Button look="link" does={() => setShown(shown + PAGE)}>
            {rest > PAGE ? `Show ${PAGE} more of ${rest}` : `Show ${rest} more`}
          </Button>
        </li>
      )}
    </ul>
  );
}
