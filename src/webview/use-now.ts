import { useEffect, useState } from 'preact/hooks';

/** The time, with a redraw every second while `ticking`. */
export function useNow(ticking = true): number {
  const [, redraw] = useState(0);
  useEffect(() => {
    if (!ticking) return;
    const timer = setInterval(() => redraw(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [ticking]);
  return Date.now();
}
