// The route, the key and the preferences live outside the components. When one changes, the whole app is drawn again.
import { useLayoutEffect, useState } from 'preact/hooks';

export function redraw(): void {
  dispatchEvent(new Event('daybit-redraw'));
}

export function useRedraw(): void {
  const [, setCount] = useState(0);
  useLayoutEffect(() => {
    const listening = new AbortController();
    for (const type of ['daybit-redraw', 'hashchange'])
      addEventListener(type, () => setCount((count) => count + 1), { signal: listening.signal });
    return () => listening.abort();
  }, []);
}
