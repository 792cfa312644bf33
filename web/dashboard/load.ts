import { useEffect, useState } from 'preact/hooks';

export interface Load<Data> {
  /** The last answer stays while the next is on its way. */
  data?: Data;
  error?: Error;
  loading: boolean;
  reload(): void;
}

interface LoadOptions {
  /** Waits for typing to pause. */
  delayMs?: number;
  /** Asks again this often while the tab is in view. */
  everyMs?: number;
}

/** Runs `read` whenever `inputs` change as JSON. An answer to older inputs is dropped. */
export function useLoad<Data>(read: () => Promise<Data>, inputs: unknown, options: LoadOptions = {}): Load<Data> {
  const [round, setRound] = useState(0);
  const [answer, setAnswer] = useState<{ to?: string; data?: Data; error?: Error }>({});
  const question = JSON.stringify([inputs, round]);
  useEffect(() => {
    let isCurrent = true;
    const ask = () =>
      read().then(
        (data) => isCurrent && setAnswer({ to: question, data }),
        (error) => isCurrent && setAnswer({ to: question, error }),
      );
    const first = setTimeout(ask, options.delayMs);
    const again = options.everyMs && setInterval(() => document.hidden || ask(), options.everyMs);
    return () => {
      isCurrent = false;
      clearTimeout(first);
      clearInterval(again);
    };
  }, [question]);
  const loading = answer.to !== question;
  return {
    data: answer.data,
    error: loading ? undefined : answer.error,
    loading,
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
  // State reaches a handler only with the next drawing, which a double click can outrun.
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
