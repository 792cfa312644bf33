// Reads and writes as components see them.
import { useEffect, useState } from 'preact/hooks';

const REFRESH_MS = 15_000;

export interface Load<Data> {
  /** The answer to the present inputs, and never to earlier ones. */
  data?: Data;
  /** The latest answer to any inputs, for a part that must stay on the page while the next is on its way. */
  last?: Data;
  error?: Error;
  /** Drops `data`, and reads again. */
  reload(): void;
}

interface LoadOptions {
  /** Waits for typing to pause. */
  delayMs?: number;
  /** Reads again at each refresh. */
  live?: boolean;
}

const refreshes = new EventTarget();

/** Makes every live load read again. They all read together, so that no figure on a page is older than its neighbour. */
export function refresh(): void {
  if (!document.hidden) refreshes.dispatchEvent(new Event('refresh'));
}

export function startRefreshing(): void {
  setInterval(refresh, REFRESH_MS);
  document.addEventListener('visibilitychange', refresh);
}

/** Runs `read` whenever `inputs` change as JSON. */
export function useLoad<Data>(read: () => Promise<Data>, inputs: unknown, options: LoadOptions = {}): Load<Data> {
  const [round, setRound] = useState(0);
  const [answer, setAnswer] = useState<{ to?: string; last?: Data; error?: Error }>({});
  const question = JSON.stringify([inputs, round]);
  useEffect(() => {
    const asking = new AbortController();
    let [isWaiting, isDue] = [false, false];
    const ask = async (): Promise<void> => {
      // A refresh during a slow read waits for that read, and then reads again, since a write may have caused the refresh.
      isDue = isWaiting;
      if (isWaiting) return;
      isWaiting = true;
      const outcome = await read().then(
        (last) => ({ last }),
        (error: Error) => ({ error }),
      );
      isWaiting = false;
      if (asking.signal.aborted) return;
      setAnswer(({ last }) => ({ to: question, last, ...outcome }));
      if (isDue) await ask();
    };
    const first = setTimeout(ask, options.delayMs);
    if (options.live) refreshes.addEventListener('refresh', ask, { signal: asking.signal });
    return () => {
      asking.abort();
      clearTimeout(first);
      // If the same inputs come back later, this answer must not pass for a current one.
      setAnswer(({ last }) => ({ last }));
    };
  }, [question]);
  const isCurrent = answer.to === question;
  return {
    data: isCurrent && !answer.error ? answer.last : undefined,
    last: answer.last,
    error: isCurrent ? answer.error : undefined,
    reload: () => setRound((last) => last + 1),
  };
}

export interface Action {
  busy: boolean;
  error?: Error;
  /** Does nothing while the last run goes on. */
  run(work: () => Promise<unknown>): Promise<void>;
}

export function useAction(): Action {
  const [state, setState] = useState<{ busy: boolean; error?: Error }>({ busy: false });
  // A handler sees new state only after the next render, and the second click of a double click can come sooner.
  const [lock] = useState({ held: false });
  const run: Action['run'] = async (work) => {
    if (lock.held) return;
    lock.held = true;
    setState({ busy: true });
    const error = await work().then(
      () => undefined,
      (failure: Error) => failure,
    );
    lock.held = false;
    setState({ busy: false, error });
  };
  return { ...state, run };
}
