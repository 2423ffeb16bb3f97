import { useEffect, useState } from 'preact/hooks';

let leadMs = 0;

/** In a remote workspace, events are stamped by another machine's clock. `at` is from one that has just happened. */
export function setClock(at: number): void {
  leadMs = at - Date.now();
}

/** The host's time, with a redraw every second while `ticking`. */
export function useNow(ticking = true): number {
  const [, redraw] = useState(0);
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => redraw(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [ticking]);
  return Date.now() + leadMs;
}
