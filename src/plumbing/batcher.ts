import { added, getOrAdd, groupBy } from './collections.js';
import { DaybitError, LockTimeout } from './errors.js';
import { limits } from './limits.js';

/**
 * A call that waits for its batch. Settling it a second time does nothing. It is a class for speed: V8 learns to
 * allocate a long-lived object literal in its old generation, where each call would keep its answer alive until a full
 * garbage collection.
 */
export class Call<Item, Result> {
  readonly item: Item;
  isSettled = false;
  readonly #resolve: (result: Result) => void;
  readonly #reject: (error: unknown) => void;

  constructor(item: Item, resolve: (result: Result) => void, reject: (error: unknown) => void) {
    this.item = item;
    this.#resolve = resolve;
    this.#reject = reject;
  }

  resolve(result: Result): void {
    this.isSettled = true;
    this.#resolve(result);
  }

  reject(error: unknown): void {
    this.isSettled = true;
    this.#reject(error);
  }
}

/**
 * Takes calls out of their batch, so that what they wait for holds up nobody else. Once `ready` resolves, those that
 * are still open join a later batch; if it rejects, they fail. Later calls with the same keys stay behind them.
 */
export type PutOff<Item, Result> = (calls: Call<Item, Result>[], ready: Promise<unknown>) => void;

/**
 * Splits the waiting calls into lines, such as one for each partition. A batch takes its calls from one line. The lines of
 * one server are served in rotation, and do not wait for those of another server.
 */
export interface Lines<Item> {
  lineOf(item: Item): number;
  serverOf(line: number): string;
}

const ONE_LINE: Lines<unknown> = { lineOf: () => 0, serverOf: () => '' };

interface BatcherOptions<Item, Result> {
  /** Settles or puts off every call. If it throws, the calls that are still open fail with that error. */
  run(calls: Call<Item, Result>[], putOff: PutOff<Item, Result>): Promise<void>;
  maxCalls: number;
  /** How many batches may run at once on each server. */
  maxInFlight: number;
  lines?: Lines<Item>;
  /** Calls with the same key run in order, never in two batches at once. */
  keyOf?(item: Item): string;
}

/**
 * Lets calls that arrive together share one round trip. The next batch gathers while one is in flight, so an idle
 * system adds no wait; a further batch starts beside it only when it is full.
 */
export class Batcher<Item, Result> {
  readonly #options: BatcherOptions<Item, Result>;
  readonly #lines: Lines<Item>;
  /** The lines in which calls wait, in the order in which they are served. */
  readonly #queues = new Map<number, Call<Item, Result>[]>();
  readonly #inFlight = new Set<{ line: number; server: string; done: Promise<void> }>();
  readonly #putOff = new Set<Promise<void>>();
  /** For each key, how many of its calls are in flight or put off. */
  readonly #busyKeys = new Map<string, number>();
  /** By key: the calls that have left their line because that key is busy, oldest first. */
  readonly #parked = new Map<string, Call<Item, Result>[]>();
  /** All the calls that are in no batch: in a line, parked or put off. */
  #waiting = 0;
  #scheduled = false;

  constructor(options: BatcherOptions<Item, Result>) {
    this.#options = options;
    this.#lines = options.lines ?? ONE_LINE;
  }

  get waiting(): number {
    return this.#waiting;
  }

  submit(item: Item): Promise<Result> {
    if (this.waiting >= limits.waitingCalls) {
      const message = `${limits.waitingCalls} calls are already waiting, so this one was not taken. Try again shortly.`;
      return Promise.reject(new DaybitError('overloaded', message));
    }
    return new Promise((resolve, reject) => {
      this.#queueOf(this.#lines.lineOf(item)).push(new Call(item, resolve, reject));
      this.#waiting++;
      this.#schedule();
    });
  }

  /** Resolves once every call so far has been settled. */
  async drain(): Promise<void> {
    while (this.waiting > 0 || this.#inFlight.size > 0) {
      this.#startBatches();
      await Promise.all([...[...this.#inFlight].map(({ done }) => done), ...this.#putOff]);
    }
  }

  #queueOf(line: number): Call<Item, Result>[] {
    return this.#queues.get(line) ?? added(this.#queues, line, []);
  }

  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    setImmediate(() => {
      this.#scheduled = false;
      this.#startBatches();
    });
  }

  #startBatches(): void {
    // A line that still has calls is deleted and set again. That moves it to the end of the map, where this loop meets it again.
    for (const [line, queue] of this.#queues) {
      const server = this.#lines.serverOf(line);
      if (!this.#mayStart(line, server, queue.length)) continue;
      const calls = this.#take(queue);
      this.#queues.delete(line);
      if (queue.length > 0) this.#queues.set(line, queue);
      if (calls.length === 0) continue;
      this.#waiting -= calls.length;
      const done = this.#run(calls, server).then(() => {
        this.#inFlight.delete(batch);
        if (this.#queues.size > 0) this.#schedule();
      });
      const batch = { line, server, done };
      this.#inFlight.add(batch);
    }
  }

  #mayStart(line: number, server: string, calls: number): boolean {
    const { maxCalls, maxInFlight } = this.#options;
    let onServer = 0;
    for (const batch of this.#inFlight) {
      if (batch.line === line && calls < maxCalls / 2) return false;
      if (batch.server === server) onServer++;
    }
    return onServer < maxInFlight;
  }

  /** The calls at the front whose keys are free. The others are parked. */
  #take(queue: Call<Item, Result>[]): Call<Item, Result>[] {
    const { maxCalls, keyOf } = this.#options;
    if (!keyOf || this.#busyKeys.size === 0) return queue.splice(0, maxCalls);
    const calls: Call<Item, Result>[] = [];
    let seen = 0;
    for (; seen < queue.length && calls.length < maxCalls; seen++) {
      const call = queue[seen] as Call<Item, Result>;
      const key = keyOf(call.item);
      if (this.#busyKeys.has(key)) getOrAdd(this.#parked, key, () => []).push(call);
      else calls.push(call);
    }
    queue.splice(0, seen);
    return calls;
  }

  /** Makes the calls' keys busy, and gives them. */
  #hold(calls: readonly Call<Item, Result>[]): string[] {
    const { keyOf } = this.#options;
    const keys = keyOf ? calls.map(({ item }) => keyOf(item)) : [];
    for (const key of keys) this.#busyKeys.set(key, (this.#busyKeys.get(key) ?? 0) + 1);
    return keys;
  }

  /** Frees the keys. `returning` calls go to the front, followed by those that were parked behind them. */
  #release(keys: readonly string[], returning: Call<Item, Result>[] = []): void {
    for (const key of keys) {
      const holders = (this.#busyKeys.get(key) ?? 1) - 1;
      if (holders > 0) {
        this.#busyKeys.set(key, holders);
        continue;
      }
      this.#busyKeys.delete(key);
      const parked = this.#parked.size > 0 && this.#parked.get(key);
      if (!parked) continue;
      this.#parked.delete(key);
      for (const call of parked) returning.push(call);
    }
    if (returning.length === 0) return;
    for (const [line, calls] of groupBy(returning, ({ item }) => this.#lines.lineOf(item)))
      this.#queues.set(line, calls.concat(this.#queues.get(line) ?? []));
    this.#schedule();
  }

  #putOffCalls(calls: Call<Item, Result>[], ready: Promise<unknown>): void {
    const keys = this.#hold(calls);
    this.#waiting += calls.length;
    const returned: Promise<void> = ready
      .catch((error) => {
        for (const call of calls) call.reject(error);
      })
      .then(() => {
        this.#comeBack(calls, keys);
        this.#putOff.delete(returned);
      });
    this.#putOff.add(returned);
  }

  /** The calls are older than any that are parked under their keys, so they go before those. */
  #comeBack(calls: Call<Item, Result>[], keys: readonly string[]): void {
    const { keyOf } = this.#options;
    const open = calls.filter(({ isSettled }) => !isSettled);
    this.#waiting -= calls.length - open.length;
    if (keyOf) for (const call of open.reverse()) getOrAdd(this.#parked, keyOf(call.item), () => []).unshift(call);
    this.#release(keys, keyOf ? [] : open);
  }

  async #run(calls: Call<Item, Result>[], server: string): Promise<void> {
    const keys = this.#hold(calls);
    let outage: DaybitError | undefined;
    const gone: Call<Item, Result>[][] = [];
    try {
      await this.#options.run(calls, (later, ready) => {
        gone.push(later);
        this.#putOffCalls(later, ready);
      });
    } catch (error) {
      const putOff = new Set(gone.flat());
      for (const call of calls) if (!putOff.has(call)) call.reject(error);
      if (error instanceof DaybitError && error.code === 'unavailable' && !(error instanceof LockTimeout))
        outage = error;
    }
    this.#release(keys);
    if (outage) this.#failWaiting(server, outage);
  }

  /** Fails all the calls that wait for a server that is down. Otherwise batch after batch would wait for the same timeout. */
  #failWaiting(server: string, outage: DaybitError): void {
    for (const [line, queue] of this.#queues) {
      if (this.#lines.serverOf(line) !== server) continue;
      this.#queues.delete(line);
      this.#waiting -= queue.length;
      for (const call of queue) call.reject(outage);
    }
  }
}

/** A batcher for a function that gives one result for each item, in order. A result that is an error fails its call alone. */
export function batched<Item, Result>(
  maxCalls: number,
  maxInFlight: number,
  answer: (items: Item[]) => Promise<(Result | DaybitError)[]>,
  lines?: NoInfer<Lines<Item>>,
): Batcher<Item, Result> {
  return new Batcher({
    maxCalls,
    maxInFlight,
    lines,
    async run(calls) {
      const results = await answer(calls.map(({ item }) => item));
      for (const [index, call] of calls.entries()) {
        const result = results[index];
        if (result instanceof DaybitError) call.reject(result);
        else call.resolve(result as Result);
      }
    },
  });
}
