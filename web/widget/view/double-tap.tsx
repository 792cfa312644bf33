// A tap can change what lies under the finger. The second tap of a double tap must not act on what is there by then.
import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

/** The longest pause within a double tap or click, as systems set it by default. */
const DOUBLE_TAP_MS = 500;

/** False for the length of a double tap after each new `shown`. It guards what appears under the finger. */
export function useIsArmed(shown: object | undefined): boolean {
  const [armedFor, setArmedFor] = useState<object>();
  useLayoutEffect(() => {
    const timer = setTimeout(() => setArmedFor(shown), DOUBLE_TAP_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  return shown !== undefined && armedFor === shown;
}

/**
 * Guards what a tap uncovers, which can be any part of the host's page. `cover` lays the invisible `shield` over the
 * spot that was tapped, for the length of a double tap.
 */
export function useTapShield(): { shield: VNode; cover(tap: MouseEvent): void } {
  const element = useRef<HTMLDivElement>(null);
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined);

  function cover({ detail, clientX, clientY }: MouseEvent): void {
    const shield = element.current;
    const isByKeyboard = detail === 0;
    if (!shield || isByKeyboard) return;
    Object.assign(shield.style, { display: 'block', left: `${clientX}px`, top: `${clientY}px` });
    // A popover lies above all of the page. The oldest supported browsers have none, and make do with its z-index.
    shield.togglePopover?.(true);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => {
      shield.style.display = '';
      shield.togglePopover?.(false);
    }, DOUBLE_TAP_MS);
  }

  // Cancelling the press leaves the focus where it is.
  const swallow = (event: Event): void => {
    event.preventDefault();
    event.stopPropagation();
  };
  useLayoutEffect(() => () => clearTimeout(timer.current), []);
  const shield = (
    <div ref={element} class="shield" popover="manual" aria-hidden="true" onMouseDown={swallow} onClick={swallow} />
  );
  return { shield, cover };
}
