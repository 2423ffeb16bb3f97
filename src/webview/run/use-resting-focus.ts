import { useEffect } from 'preact/hooks';

/**
 * The control that had the focus is gone when a step ends. The focus then rests one Tab before whatever waits for the
 * user, or else on the state. Never on a button, where a stray key could accept.
 */
export function useRestingFocus(step: string): void {
  useEffect(() => {
    rest();
    window.addEventListener('focus', rest);
    return () => window.removeEventListener('focus', rest);
  }, [step]);
}

function rest(): void {
  const heading = document.querySelector<HTMLElement>('.status h2');
  const isIdle = document.activeElement === document.body || document.activeElement === heading;
  if (!isIdle || !document.hasFocus()) return;
  (document.querySelector<HTMLElement>('.request, .next') ?? heading)?.focus({ preventScroll: true });
}
