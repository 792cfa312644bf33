import type { Server } from 'node:http';
import { limits } from '../../plumbing/limits.js';
import { YieldingQueue } from './yielding-queue.js';

/** A batch that takes longer is waiting for something, such as one user's row, and the next need not wait with it. */
const SLOW_BATCH_MS = 2000;

/**
 * Starts batches in order, a few at a time. An item that has started takes kilobytes of memory, and every later single
 * check-in must wait for it. An item that waits here takes only the memory of its JSON.
 */
export class BatchQueue {
  readonly #waiting: (() => void)[] = [];
  readonly #starts: YieldingQueue;
  #startedItems = 0;

  constructor(server: Server) {
    // The event loop frees up for new connections only when the started batches are done, so the next batches wait long for them.
    this.#starts = new YieldingQueue(server, { tasksAtOnce: Infinity, longestWaitMs: 1000 });
  }

  run(items: number, work: () => unknown): Promise<unknown> {
    return new Promise((resolve) => {
      const isFirst = this.#waiting.push(() => resolve(this.#start(items, work))) === 1;
      if (isFirst) this.#starts.add(() => this.#startMore());
    });
  }

  #startMore(): void {
    while (this.#waiting.length > 0 && this.#startedItems < limits.startedBatchItems) this.#waiting.shift()?.();
  }

  async #start(items: number, work: () => unknown): Promise<unknown> {
    let held = items;
    const release = (): void => {
      this.#startedItems -= held;
      held = 0;
      if (this.#waiting.length > 0) this.#starts.add(() => this.#startMore());
    };
    this.#startedItems += items;
    const timer = setTimeout(release, SLOW_BATCH_MS);
    try {
      return await work();
    } finally {
      clearTimeout(timer);
      release();
    }
  }
}
