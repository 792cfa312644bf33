import { DaybitError } from './errors.js';

type Method = (...args: unknown[]) => unknown;

/** Lets `close` wait for the calls that were accepted, and refuses those that come after it. */
export class Gate {
  #calls = 0;
  #onIdle: (() => void) | undefined;
  #closing: Promise<void> | undefined;
  readonly #onFailure: (error: unknown) => void;

  /** `onFailure` hears of every call that rejects. */
  constructor(onFailure: (error: unknown) => void) {
    this.#onFailure = onFailure;
  }

  /** The same methods, but counted. What one throws becomes a rejection. */
  guard<Methods extends object>(methods: Methods): Methods {
    const guarded = Object.entries(methods).map(([name, method]: [string, Method]) => {
      const isIterable = method.constructor.name === 'AsyncGeneratorFunction';
      return [
        name,
        (...args: unknown[]) =>
          isIterable ? this.#iterate(method(...args) as AsyncGenerator) : this.run(() => method(...args)),
      ];
    });
    return Object.fromEntries(guarded);
  }

  async run<Result>(call: () => Result | Promise<Result>): Promise<Result> {
    this.check();
    this.#calls++;
    try {
      return await call();
    } catch (error) {
      this.#onFailure(error);
      throw error;
    } finally {
      if (--this.#calls === 0) this.#onIdle?.();
    }
  }

  check(): void {
    if (this.#closing) throw new DaybitError('closed', 'This Daybit has been closed. Open it again with openDaybit.');
  }

  /** Runs `shutDown` once, after the last accepted call has ended. */
  close(shutDown: () => Promise<void>): Promise<void> {
    this.#closing ??= new Promise<void>((resolve) => {
      this.#onIdle = resolve;
      if (this.#calls === 0) resolve();
    }).then(shutDown);
    return this.#closing;
  }

  /** Each step is a call, so a reader who stops halfway holds nothing up. */
  async *#iterate(items: AsyncGenerator): AsyncGenerator {
    try {
      for (let step = await this.run(() => items.next()); !step.done; step = await this.run(() => items.next()))
        yield step.value;
    } finally {
      await items.return(undefined);
    }
  }
}
