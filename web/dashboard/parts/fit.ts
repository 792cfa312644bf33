// A table takes the first layout in which all of it can be seen, so that none hides columns on a phone.
import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

/** As it is; with narrow gaps and wrapped headings; and with each row as a list of its cells. See data.css. */
const LAYOUTS = ['roomy', 'tight', 'stacked'];

function chooseLayout(box: HTMLElement): void {
  const { scrollTop } = box;
  // The layouts that are tried are shorter, and a page that shrinks for a moment loses its place.
  box.style.minHeight = `${box.offsetHeight}px`;
  for (const layout of LAYOUTS) {
    box.dataset.layout = layout;
    if (box.scrollWidth <= box.clientWidth) break;
  }
  box.style.minHeight = '';
  box.scrollTop = scrollTop;
}

/** The ref is for an empty element beside the table. Unlike their box, it changes size only when the room does. */
export function useFit(): RefObject<HTMLDivElement | null> {
  const ruler = useRef<HTMLDivElement>(null);
  const refit = (): void => {
    if (ruler.current?.parentElement) chooseLayout(ruler.current.parentElement);
  };
  useLayoutEffect(refit);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(refit);
    if (ruler.current) observer.observe(ruler.current);
    return () => observer.disconnect();
  }, []);
  return ruler;
}
