import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { keep, recall } from '../host';

const POSITION = 'run/scroll';
const SLACK_PX = 8;

interface Following {
  scroller: RefObject<HTMLElement>;
  following: boolean;
  follow: () => void;
}

/**
 * Keeps the newest entry in view, or the report with any last words of the model's, until the user scrolls up or opens something.
 * Scrolling back to the end follows again, and so does settling what the run was `waitingFor`.
 */
export function useFollowing(waitingFor: string | undefined): Following {
  const scroller = useRef<HTMLElement>(null);
  const [following, setFollowing] = useState(true);
  const waited = useRef(waitingFor);
  const follow = useRef(() => {});

  useLayoutEffect(() => {
    const element = scroller.current!;
    // Kept only while the user holds a place of their own.
    const held = (): number | undefined => recall(POSITION);
    const isAtEnd = (): boolean => element.scrollHeight - element.scrollTop - element.clientHeight < SLACK_PX;
    let placed = 0;
    const place = (top: number): void => {
      element.scrollTop = top;
      placed = element.scrollTop;
    };
    const newest = (): number => {
      const report = element.querySelector<HTMLElement>('.report');
      const lastWords = element.querySelector<HTMLElement>(
        ':scope > div > .steps > :last-child:has(> div > .markdown)',
      );
      return report ? (lastWords ?? report).offsetTop - SLACK_PX : element.scrollHeight;
    };
    const holdUnlessAtEnd = (): void => {
      keep(POSITION, isAtEnd() ? undefined : element.scrollTop);
      setFollowing(isAtEnd());
      placed = element.scrollTop;
    };
    const onScroll = (): void => {
      if (element.scrollTop !== placed) holdUnlessAtEnd();
    };
    const onResize = (): void => {
      // A scroll is reported a frame late, so look for one before overriding it.
      if (element.scrollTop < placed) onScroll();
      if (held() === undefined) place(newest());
    };
    // The browser pulls a timeline that shrinks back, which would pass for the user's scrolling once it grows again.
    const onRedraw = (): void => {
      const furthest = element.scrollHeight - element.clientHeight;
      if (placed > furthest) place(furthest);
    };
    follow.current = () => {
      keep(POSITION, undefined);
      setFollowing(true);
      place(newest());
    };

    place(held() ?? newest());
    setFollowing(held() === undefined);
    element.addEventListener('scroll', onScroll);
    // A frame callback runs once the click has been drawn, and before the observer hears of it.
    element.addEventListener('click', () => requestAnimationFrame(holdUnlessAtEnd));
    const sizes = new ResizeObserver(onResize);
    sizes.observe(element);
    sizes.observe(element.firstElementChild!);
    const redraws = new MutationObserver(onRedraw);
    redraws.observe(element.parentElement!, { subtree: true, childList: true, characterData: true });
    return () => [sizes, redraws].forEach((observer) => observer.disconnect());
  }, []);

  useLayoutEffect(() => {
    if (waited.current !== undefined) follow.current();
    waited.current = waitingFor;
  }, [waitingFor]);

  return { scroller, following, follow: () => follow.current() };
}
