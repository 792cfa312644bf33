// A transaction that runs on a worker, where the tables that all users share do not exist.
import {
  isOnUserRows,
  type OnConflict,
  type Queries,
  type Statement,
  type Table,
  type Transaction,
  type Value,
} from '../database.js';

/** The transaction writes or locks a shared table, so it must be run again through the coordinator. */
export class NeedsCoordinator extends Error {}

/** It asks the coordinator for the shared tables that it reads. All its statements still run in the order of the calls. */
export class WorkerTransaction implements Transaction {
  readonly #worker: Transaction;
  readonly #coordinator: Queries;
  /** Each resolves once the reads that were sent there have been answered. */
  #workerIsDone: Promise<unknown> = Promise.resolve();
  #coordinatorIsDone: Promise<unknown> = Promise.resolve();
  #needsCoordinator = false;

  private constructor(worker: Transaction, coordinator: Queries) {
    this.#worker = worker;
    this.#coordinator = coordinator;
  }

  static async run<Result>(
    worker: Transaction,
    coordinator: Queries,
    work: (tx: Transaction) => Promise<Result>,
  ): Promise<Result> {
    const tx = new WorkerTransaction(worker, coordinator);
    const result = await work(tx);
    // Writes wait behind reads of the coordinator. They must all have reached the worker's transaction before its commit.
    await tx.#coordinatorIsDone;
    if (tx.#needsCoordinator) throw new NeedsCoordinator();
    return result;
  }

  all<Row>(statement: Statement): Promise<Row[]> {
    if (isOnUserRows(statement)) return this.#read(() => this.#worker.all(statement));
    const rows = this.#workerIsDone.then(() => this.#coordinator.all<Row>(statement));
    this.#coordinatorIsDone = Promise.all([this.#coordinatorIsDone, rows.catch(() => {})]);
    return rows;
  }

  lock<Row>(statement: Statement): Promise<Row[]> {
    return isOnUserRows(statement) ? this.#read(() => this.#worker.lock(statement)) : this.#refuse();
  }

  lockFree<Row>(statement: Statement): Promise<Row[]> {
    return isOnUserRows(statement) ? this.#read(() => this.#worker.lockFree(statement)) : this.#refuse();
  }

  run(statement: Statement): void {
    this.#write(isOnUserRows(statement), () => this.#worker.run(statement));
  }

  insert(table: Table, rows: readonly (readonly Value[])[], onConflict?: OnConflict): void {
    this.#write('partition_key' in table.columns, () => this.#worker.insert(table, rows, onConflict));
  }

  #read<Row>(send: () => Promise<Row[]>): Promise<Row[]> {
    const rows = this.#coordinatorIsDone.then(send);
    this.#workerIsDone = rows.catch(() => {});
    return rows;
  }

  #write(isOnWorker: boolean, send: () => void): void {
    if (isOnWorker) void this.#coordinatorIsDone.then(send);
    else this.#needsCoordinator = true;
  }

  #refuse(): Promise<never> {
    this.#needsCoordinator = true;
    return Promise.reject(new NeedsCoordinator());
  }
}
