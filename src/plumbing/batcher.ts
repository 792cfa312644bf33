import { getOrAdd } from './collections.js';
import { DaybitError, LockTimeout } from './errors.js';
import { limits } from './limits.js';

/**
 * A call that waits for its batch. Settling it a second time does nothing. It is a class because V8 would come to put
 * a literal straight into the old generation, from where it keeps each answer alive until a full collection.
 */
export class Call<Item, Result> {
  readonly item: Item;
  readonly resolve: (result: Result) => void;
  readonly reject: (error: unknown) => void;

  constructor(item: Item, resolve: (result: Result) => void, reject: (error: unknown) => void) {
    this.item = item;
    this.resolve = resolve;
    this.reject = reject;
  }
}

/**
 * Takes calls out of their batch, so that what they wait for holds up nobody else. They join a later batch once `ready`
 * resolves, and fail if it rejects. Later calls with the same keys stay behind them.
 */
export type PutOff<Item, Result> = (calls: Call<Item, Result>[], ready: Promise<unknown>) => void;

export interface BatcherOptions<Item, Result> {
  /** Settles or puts off every call. If it throws, the calls that are still open fail with that error. */
  run(calls: Call<Item, Result>[], putOff: PutOff<Item, Result>): Promise<void>;
  maxCalls: number;
  maxInFlight: number;
  /** Calls with the same key run in order, never in two batches at once. */
  keyOf?(item: Item): string;
}

/**
 * Lets calls that arrive together share one round trip. The next batch gathers while one is in flight, so an idle
 * system adds no wait; a further batch starts beside it only when it is full.
 */
export class Batcher<Item, Result> {
  readonly #options: BatcherOptions<Item, Result>;
  #waiting: Call<Item, Result>[] = [];
  readonly #inFlight = new Set<Promise<void>>();
  readonly #putOff = new Set<Promise<void>>();
  /** For each key, how many of its calls are in flight or put off. */
  readonly #busyKeys = new Map<string, number>();
  /** The calls that wait for their key to be free, oldest first. */
  readonly #parked = new Map<string, Call<Item, Result>[]>();
  /** Those and the calls that are put off. */
  #asideCalls = 0;
  #scheduled = false;

  constructor(options: BatcherOptions<Item, Result>) {
    this.#options = options;
  }

  get waiting(): number {
    return this.#waiting.length + this.#asideCalls;
  }

  submit(item: Item): Promise<Result> {
    if (this.waiting >= limits.waitingCalls) {
      const message = `${limits.waitingCalls} calls are already waiting, so this one was not taken. Try again shortly.`;
      return Promise.reject(new DaybitError('overloaded', message));
    }
    return new Promise((resolve, reject) => {
      this.#waiting.push(new Call(item, resolve, reject));
      this.#schedule();
    });
  }

  /** Resolves once every call so far has been settled. */
  async drain(): Promise<void> {
    while (this.waiting > 0 || this.#inFlight.size > 0) {
      this.#startBatches();
      await Promise.all([...this.#inFlight, ...this.#putOff]);
    }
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
    const { maxCalls, maxInFlight } = this.#options;
    while (this.#inFlight.size < maxInFlight && this.#waiting.length >= (this.#inFlight.size > 0 ? maxCalls / 2 : 1)) {
      const calls = this.#take();
      if (calls.length === 0) return;
      const batch = this.#run(calls).then(() => {
        this.#inFlight.delete(batch);
        if (this.#waiting.length > 0) this.#schedule();
      });
      this.#inFlight.add(batch);
    }
  }

  /** The calls at the front whose keys are free. The others are parked. */
  #take(): Call<Item, Result>[] {
    const { maxCalls, keyOf } = this.#options;
    if (!keyOf || this.#busyKeys.size === 0) return this.#waiting.splice(0, maxCalls);
    const calls: Call<Item, Result>[] = [];
    let seen = 0;
    for (; seen < this.#waiting.length && calls.length < maxCalls; seen++) {
      const call = this.#waiting[seen] as Call<Item, Result>;
      const key = keyOf(call.item);
      if (this.#busyKeys.has(key)) this.#park(key, call);
      else calls.push(call);
    }
    this.#waiting.splice(0, seen);
    return calls;
  }

  #park(key: string, call: Call<Item, Result>): void {
    getOrAdd(this.#parked, key, () => []).push(call);
    this.#asideCalls++;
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
    let front = returning;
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
      front = front.concat(parked);
    }
    if (front.length === 0) return;
    this.#asideCalls -= front.length;
    this.#waiting = front.concat(this.#waiting);
    this.#schedule();
  }

  #putOffCalls(calls: Call<Item, Result>[], ready: Promise<unknown>): void {
    const keys = this.#hold(calls);
    this.#asideCalls += calls.length;
    const returned: Promise<void> = ready
      .then(
        () => this.#comeBack(calls, keys),
        (error) => {
          for (const call of calls) call.reject(error);
          this.#asideCalls -= calls.length;
          this.#release(keys);
        },
      )
      .finally(() => this.#putOff.delete(returned));
    this.#putOff.add(returned);
  }

  /** The calls are older than any that are parked under their keys, so they go before those. */
  #comeBack(calls: Call<Item, Result>[], keys: readonly string[]): void {
    for (const [index, key] of [...keys.entries()].reverse())
      getOrAdd(this.#parked, key, () => []).unshift(calls[index] as Call<Item, Result>);
    this.#release(keys, keys.length === 0 ? calls : []);
  }

  async #run(calls: Call<Item, Result>[]): Promise<void> {
    const keys = this.#hold(calls);
    let outage: DaybitError | undefined;
    const gone = new Set<Call<Item, Result>>();
    try {
      await this.#options.run(calls, (later, ready) => {
        for (const call of later) gone.add(call);
        this.#putOffCalls(later, ready);
      });
    } catch (error) {
      for (const call of calls) if (!gone.has(call)) call.reject(error);
      if (error instanceof DaybitError && error.code === 'unavailable' && !(error instanceof LockTimeout))
        outage = error;
    }
    this.#release(keys);
    // Those who wait would each sit through the same failure in turn.
    if (outage) for (const call of this.#waiting.splice(0)) call.reject(outage);
  }
}

/** A batcher for a function that gives one result for each item, in order. A result that is an error fails its call alone. */
export function batched<Item, Result>(
  maxCalls: number,
  maxInFlight: number,
  answer: (items: Item[]) => Promise<(Result | DaybitError)[]>,
): Batcher<Item, Result> {
  return new Batcher({
    maxCalls,
    maxInFlight,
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
