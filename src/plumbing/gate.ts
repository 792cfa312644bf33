import { DaybitError } from './errors.js';

function closed(): DaybitError {
  return new DaybitError('closed', 'This Daybit has been closed. Open it again with openDaybit.');
}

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

  /**
   * Counts a call until it has settled. What it throws becomes a rejection. This is not an async function, because every
   * waiting call would then hold a frame, which slows the garbage collector.
   */
  run<Result>(call: () => Result | Promise<Result>): Promise<Result> {
    if (this.#closing) return Promise.reject(closed());
    this.#calls++;
    try {
      return Promise.resolve(call()).then(this.#succeed, this.#fail);
    } catch (error) {
      return Promise.reject(error).catch(this.#fail);
    }
  }

  check(): void {
    if (this.#closing) throw closed();
  }

  /** Runs `shutDown` once, after the last accepted call has ended. */
  close(shutDown: () => Promise<void>): Promise<void> {
    this.#closing ??= new Promise<void>((resolve) => {
      this.#onIdle = resolve;
      if (this.#calls === 0) resolve();
    }).then(shutDown);
    return this.#closing;
  }

  readonly #succeed = <Result>(result: Result): Result => {
    this.#leave();
    return result;
  };

  readonly #fail = (error: unknown): never => {
    this.#onFailure(error);
    this.#leave();
    throw error;
  };

  #leave(): void {
    if (--this.#calls === 0) this.#onIdle?.();
  }

  /** Counts each step as a call of its own, so that `close` does not wait for a reader who has stopped halfway. */
  async *iterate(start: () => AsyncGenerator): AsyncGenerator {
    const items = start();
    try {
      for (let step = await this.run(() => items.next()); !step.done; step = await this.run(() => items.next()))
        yield step.value;
    } finally {
      await items.return(undefined);
    }
  }
}
