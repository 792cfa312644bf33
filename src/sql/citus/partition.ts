// The database as one partition's users need it. Its calls go straight to the worker that holds the partition.
import {
  type Database,
  type Engine,
  isOnUserRows,
  type Queries,
  type Statement,
  type Transaction,
} from '../database.js';
import type { ServerDatabase } from '../server.js';
import { boundTo, PartitionedTransaction } from './transaction.js';
import { NeedsCoordinator, WorkerTransaction } from './worker-transaction.js';
import type { Workers } from './workers.js';

type Work<Result> = (tx: Transaction) => Promise<Result>;

interface Cluster {
  whole: Database;
  workers: Workers;
  aside: Database;
}

export class PartitionDatabase implements Database {
  readonly engine: Engine = 'postgres';
  readonly address: string;
  readonly partition: number;
  /** Its transactions go through the coordinator, which has the shared tables. */
  readonly withSharedTables: Database;
  readonly #cluster: Cluster;

  constructor(cluster: Cluster, partition: number, isRelayed = false) {
    this.address = cluster.whole.address;
    this.partition = partition;
    this.#cluster = cluster;
    this.withSharedTables = isRelayed ? this : new PartitionDatabase(cluster, partition, true);
  }

  inPartition(partition: number): Queries {
    return partition === this.partition ? this : (this.#cluster.whole.inPartition?.(partition) as Queries);
  }

  all<Row>(statement: Statement): Promise<Row[]> {
    if (!isOnUserRows(statement)) return this.#cluster.aside.all(statement);
    const worker = this.#cluster.workers.of(this.partition);
    const ask = (db: Database): Promise<Row[]> => db.all(boundTo(this.partition, statement));
    return worker.detour ? worker.relayed(ask) : worker.directly(ask);
  }

  transaction<Result>(work: Work<Result>): Promise<Result> {
    const checked: Work<Result> = async (tx) => {
      const result = await work(tx);
      this.#cluster.whole.beforeCommit?.();
      return result;
    };
    return this.#session((db, inSession) => db.transaction(inSession), checked);
  }

  /** Only the users' rows are read at one moment. Shared tables are read as they are when it asks, which may be later. */
  snapshot<Result>(work: Work<Result>, options?: { writes: boolean }): Promise<Result> {
    if (options?.writes) return this.#cluster.whole.snapshot((tx) => work(this.#ownPartOf(tx)), options);
    return this.#session((db, inSession) => db.snapshot(inSession), work);
  }

  longSnapshot<Result>(work: (tx: Queries) => Promise<Result>): Promise<Result> {
    return this.#cluster.whole.longSnapshot((tx) => work(this.#ownPartOf(tx)));
  }

  migration(work: Work<void>): Promise<void> {
    return this.#cluster.whole.migration((tx) => work(this.#ownPartOf(tx)));
  }

  /** Its connections belong to the whole database, which closes them. */
  async close(): Promise<void> {}

  #ownPartOf<Scope extends Queries>(tx: Scope): Scope {
    return tx.inPartition?.(this.partition) as Scope;
  }

  async #session<Result>(
    begin: (db: ServerDatabase, inSession: Work<Result>) => Promise<Result>,
    work: Work<Result>,
  ): Promise<Result> {
    const { workers, aside } = this.#cluster;
    const worker = workers.of(this.partition);
    const inPartition = (tx: Transaction, isDirect: boolean): Promise<Result> =>
      work(new PartitionedTransaction(tx, { aside, isDirect }, this.partition));
    const onWorker: Work<Result> = (tx) => WorkerTransaction.run(tx, aside, (routed) => inPartition(routed, true));
    if (this.withSharedTables !== this && !worker.detour) {
      try {
        return await worker.directly((db) => begin(db, onWorker));
      } catch (error) {
        if (!(error instanceof NeedsCoordinator)) throw error;
      }
    }
    return worker.relayed((db) => begin(db, (tx) => inPartition(tx, false)));
  }
}
