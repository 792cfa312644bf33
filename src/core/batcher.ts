import { DaybitError } from './errors.js';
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

export interface BatcherOptions<Item, Result> {
  /** Settles every call. If it throws, the calls that are still open fail with that error. */
  run(calls: Call<Item, Result>[]): Promise<void>;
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
  readonly #busyKeys = new Set<string>();
  #scheduled = false;

  constructor(options: BatcherOptions<Item, Result>) {
    this.#options = options;
  }

  get waiting(): number {
    return this.#waiting.length;
  }

  submit(item: Item): Promise<Result> {
    if (this.#waiting.length >= limits.waitingCalls) {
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
    while (this.#waiting.length > 0 || this.#inFlight.size > 0) {
      this.#startBatches();
      await Promise.all(this.#inFlight);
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

  /** The calls at the front, up to the first whose key is in flight. */
  #take(): Call<Item, Result>[] {
    const { maxCalls, keyOf } = this.#options;
    const front = this.#waiting.slice(0, maxCalls);
    const busy = keyOf && this.#busyKeys.size > 0 ? front.findIndex(({ item }) => this.#busyKeys.has(keyOf(item))) : -1;
    return this.#waiting.splice(0, busy < 0 ? maxCalls : busy);
  }

  async #run(calls: Call<Item, Result>[]): Promise<void> {
    const { keyOf, run } = this.#options;
    const keys = keyOf ? calls.map(({ item }) => keyOf(item)) : [];
    for (const key of keys) this.#busyKeys.add(key);
    try {
      await run(calls);
    } catch (error) {
      for (const call of calls) call.reject(error);
      // Those who wait would each sit through the same failure in turn.
      if (error instanceof DaybitError && error.code === 'unavailable') {
        for (const call of this.#waiting.splice(0)) call.reject(error);
      }
    } finally {
      for (const key of keys) this.#busyKeys.delete(key);
    }
  }
}

/** A batcher for a function that gives one result for each item, in order. */
export function batched<Item, Result>(
  maxCalls: number,
  maxInFlight: number,
  answer: (items: Item[]) => Promise<Result[]>,
): Batcher<Item, Result> {
  return new Batcher({
    maxCalls,
    maxInFlight,
    async run(calls) {
      const results = await answer(calls.map(({ item }) => item));
      calls.forEach((call, index) => void call.resolve(results[index] as Result));
    },
  });
}
