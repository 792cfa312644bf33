import { limits } from '../../plumbing/limits.js';
import type { Pacer } from './pacer.js';

/** A batch that takes longer is waiting for something, such as one user's row, and the next need not wait with it. */
const TURN_MS = 2000;

/**
 * Starts batches in order, a few at a time. An item that has started takes kilobytes of memory and stands ahead of
 * every later single check-in; one that waits here takes only its JSON.
 */
export class BatchLine {
  readonly #waiting: (() => void)[] = [];
  readonly #pacer: Pacer;
  #startedItems = 0;

  constructor(pacer: Pacer) {
    this.#pacer = pacer;
  }

  run(items: number, work: () => unknown): Promise<unknown> {
    return new Promise((resolve) => {
      const isFirst = this.#waiting.push(() => resolve(this.#takeTurn(items, work))) === 1;
      if (isFirst) this.#pacer.add(() => this.#startMore());
    });
  }

  #startMore(): void {
    while (this.#waiting.length > 0 && this.#startedItems < limits.startedBatchItems) this.#waiting.shift()?.();
  }

  async #takeTurn(items: number, work: () => unknown): Promise<unknown> {
    let held = items;
    const endTurn = (): void => {
      this.#startedItems -= held;
      held = 0;
      if (this.#waiting.length > 0) this.#pacer.add(() => this.#startMore());
    };
    this.#startedItems += items;
    const timer = setTimeout(endTurn, TURN_MS);
    try {
      return await work();
    } finally {
      clearTimeout(timer);
      endTurn();
    }
  }
}
