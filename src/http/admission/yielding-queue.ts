import type { Server } from 'node:http';

/**
 * Runs tasks in order, but lets writes and new connections go first.
 *
 * A write takes several iterations of the event loop, so it is quick only while the iterations are short. For that reason
 * only a few tasks run in each. Node also accepts just one connection in an iteration, so a health check could wait a busy
 * iteration for each of thousands of connections ahead of it. For that reason no task runs while connections keep coming.
 */
export class YieldingQueue {
  readonly #tasksAtOnce: number;
  readonly #longestWaitMs: number;
  readonly #tasks: (() => void)[] = [];
  #hasNewConnection = false;

  /** After `longestWaitMs`, some tasks run although connections are still coming. */
  constructor(server: Server, { tasksAtOnce, longestWaitMs }: { tasksAtOnce: number; longestWaitMs: number }) {
    this.#tasksAtOnce = tasksAtOnce;
    this.#longestWaitMs = longestWaitMs;
    server.on('connection', () => {
      this.#hasNewConnection = true;
    });
  }

  add(task: () => void): void {
    if (this.#tasks.push(task) === 1) this.#schedule(performance.now());
  }

  #schedule(sinceMs: number): void {
    this.#hasNewConnection = false;
    // Only between two immediates is Node sure to have looked for connections.
    setImmediate(() =>
      setImmediate(() => {
        if (this.#hasNewConnection && performance.now() - sinceMs < this.#longestWaitMs) this.#schedule(sinceMs);
        else this.#runSome();
      }),
    );
  }

  #runSome(): void {
    const tasks = this.#tasks.splice(0, this.#tasksAtOnce);
    if (this.#tasks.length > 0) this.#schedule(performance.now());
    for (const task of tasks) task();
  }
}
