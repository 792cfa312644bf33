export interface Pace {
  perTurn: number;
  /** The longest that tasks stand back for new connections at a time. */
  standBackMs: number;
}

/**
 * Runs tasks in order, a few in each turn of the event loop, to keep the turns short. A write needs several turns, and
 * Node accepts only one new connection in each. For that reason tasks also stand back while connections keep coming:
 * a health check's would otherwise wait a busy turn for each of the thousands ahead of it.
 */
export class Pacer {
  readonly #pace: Pace;
  readonly #countConnections: () => number;
  readonly #tasks: (() => void)[] = [];

  /** `countConnections` gives how many the server has ever accepted. */
  constructor(pace: Pace, countConnections: () => number) {
    this.#pace = pace;
    this.#countConnections = countConnections;
  }

  add(task: () => void): void {
    if (this.#tasks.push(task) === 1) this.#schedule(performance.now());
  }

  #schedule(sinceMs: number): void {
    const connections = this.#countConnections();
    // The second turn makes sure that Node has looked for connections in between.
    setImmediate(() =>
      setImmediate(() => {
        const isAccepting = this.#countConnections() > connections;
        if (isAccepting && performance.now() - sinceMs < this.#pace.standBackMs) this.#schedule(sinceMs);
        else this.#runSome();
      }),
    );
  }

  #runSome(): void {
    const tasks = this.#tasks.splice(0, this.#pace.perTurn);
    if (this.#tasks.length > 0) this.#schedule(performance.now());
    for (const task of tasks) task();
  }
}
