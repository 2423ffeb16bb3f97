import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { WithFileLinks } from './file-links';

interface FieldProps<T> {
  label: string;
  value: T;
  onChange: (value: T) => void;
}

interface TextBoxProps extends FieldProps<string> {
  placeholder?: string;
  look?: 'tall' | 'code' | 'line';
  /** Enter submits, and Shift+Enter starts a new line. In a tall box it takes Ctrl+Enter. */
  onSubmit?: () => void;
  onEscape?: () => void;
  takesFocus?: boolean;
}

export function TextBox(props: TextBoxProps): VNode {
  const { label, value, onChange, placeholder, look, onSubmit, onEscape, takesFocus } = props;
  const box = useRef<HTMLTextAreaElement>(null);
  useEffect(() => void (takesFocus && box.current?.focus()), [takesFocus]);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing) return;
    if (event.key === 'Escape') onEscape?.();
    const submits = event.ctrlKey || event.metaKey || (look !== 'tall' && !event.shiftKey);
    if (event.key !== 'Enter' || !submits || !onSubmit) return;
    event.preventDefault();
    onSubmit();
  };
  return (
    <textarea
      ref={box}
      class={look}
      rows={1}
      spellcheck={look === 'line' ? false : undefined}
      aria-label={label}
      placeholder={placeholder}
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
      onKeyDown={onKeyDown}
    />
  );
}

export function Select<T extends string>(props: FieldProps<T> & { options: Record<T, string> }): VNode {
  const { label, value, onChange, options } = props;
  return (
    <span class="select">
      <select aria-label={label} value={value} onChange={(event) => onChange(event.currentTarget.value as T)}>
        {Object.entries<string>(options).map(([id, text]) => (
          <option value={id}>{text}</option>
        ))}
      </select>
    </span>
  );
}

export function Checkbox(props: FieldProps<boolean> & { hint?: string; tabIndex?: number }): VNode {
  const { label, value, onChange, hint, tabIndex } = props;
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        checked={value}
        tabIndex={tabIndex}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <span>
        {label}{' '}
        {hint && (
          <small>
            <WithFileLinks text={hint} tabIndex={tabIndex} />
          </small>
        )}
      </span>
    </label>
  );
}

export function Captioned({ caption, children }: { caption: string; children: ComponentChildren }): VNode {
  return (
    <label class="captioned">
      <small>{caption}</small>
      {children}
    </label>
  );
}
