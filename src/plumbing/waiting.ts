/** Rejects with `late()` if the promise has not settled in time. */
export function withDeadline<Value>(promise: Promise<Value>, ms: number, late: () => Error): Promise<Value> {
  return new Promise((resolve, reject) => {
    // If this process was busy, the reply may have arrived in time and not been read. `setImmediate` lets it be read first.
    const timer = setTimeout(() => setImmediate(() => reject(late())), ms);
    const stopTimer = (): void => clearTimeout(timer);
    promise.then(stopTimer, stopTimer);
    promise.then(resolve, reject);
  });
}

/** Waits for the promise, but no longer than `ms`. Says whether it has settled. */
export function settlesWithin(promise: Promise<unknown>, ms: number): Promise<boolean> {
  return withDeadline(Promise.allSettled([promise]), ms, () => new Error('late')).then(Boolean, () => false);
}

/** Each caller waits for a run that starts after their call. Runs never overlap, and callers share them. */
export function coalesced(run: () => Promise<void>): () => Promise<void> {
  let current: Promise<void> = Promise.resolve();
  let next: Promise<void> | null = null;
  const start = (): Promise<void> => {
    next = null;
    current = run();
    return current;
  };
  return () => {
    next ??= current.then(start, start);
    return next;
  };
}

export interface Repeating {
  /** Resolves once the run in progress has ended. */
  stop(): Promise<void>;
}

interface RepeatOptions {
  pauseMs: number;
  onError(error: unknown): void;
  /** Whether the pause keeps the process alive. */
  keepAlive: boolean;
  firstPauseMs?: number;
}

/** Runs a job again and again. A job that gives `true` has more to do, and is run again without a pause. */
export function repeat(job: (stopping: AbortSignal) => Promise<unknown>, options: RepeatOptions): Repeating {
  const stopping = new AbortController();
  let running: Promise<void> | undefined;
  let timer: NodeJS.Timeout;
  const schedule = (ms: number): void => {
    if (stopping.signal.aborted) return;
    timer = setTimeout(() => {
      running = job(stopping.signal)
        .catch(options.onError)
        .then((more) => schedule(more === true ? 0 : options.pauseMs));
    }, ms);
    if (!options.keepAlive) timer.unref();
  };
  schedule(options.firstPauseMs ?? options.pauseMs);
  return {
    async stop() {
      stopping.abort();
      clearTimeout(timer);
      await running;
    },
  };
}
