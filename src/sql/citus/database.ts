// A database whose tables Citus has distributed. Whatever runs outside a partition goes through the coordinator.
import { isDeepStrictEqual } from 'node:util';
import { DaybitError } from '../../plumbing/errors.js';
import { type Database, type Queries, sql, type Transaction } from '../database.js';
import { PARTITIONS, requireEveryServer, selectInPartition, selectOnEveryServer } from '../partitions.js';
import { literal } from '../postgres-rows.js';
import { ServerDatabase } from '../server.js';
import { PartitionDatabase } from './partition.js';
import { ASIDE, citusDriver, ON_COORDINATOR, SLOTS_LOCK, share, WRITES_LOCK } from './settings.js';
import { HOLD_IN_PLACE, PartitionedTransaction } from './transaction.js';
import { readPlacements, Workers } from './workers.js';

type Work<Result> = (tx: Transaction) => Promise<Result>;

/** Finds the locks of a transaction that is prepared to commit, which belong to no process. */
const PREPARED_WRITES = `SELECT 1 FROM pg_locks WHERE pid IS NULL AND strpos(relation::regclass::text, 'daybit_') > 0
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database()) LIMIT 1`;

/** After a crash, a worker can lack its half of a commit until Citus finishes that. Call it while no commit is under way. */
async function requireFinishedCommits(db: Database): Promise<void> {
  // As the argument of a function, the query runs on the partition's worker and not on the coordinator.
  const expression = `query_to_xml(${literal(PREPARED_WRITES)}, false, true, '')::text AS found`;
  if ((await selectOnEveryServer<{ found: string }>(db, expression)).some(({ found }) => found !== ''))
    throw new DaybitError('unavailable', 'Citus has yet to finish a commit on a worker. Try again in a few seconds.');
}

export class CitusDatabase extends ServerDatabase implements Database {
  readonly workers: Workers;
  readonly #aside: ServerDatabase;
  readonly #partitions: Database[];

  private constructor(url: string) {
    super(citusDriver(url, ON_COORDINATOR), url);
    this.#aside = new ServerDatabase(citusDriver(url, ASIDE), url);
    this.workers = new Workers(url, this.#aside);
    const cluster = { whole: this, workers: this.workers, aside: this.#aside };
    this.#partitions = PARTITIONS.map((partition) => new PartitionDatabase(cluster, partition));
  }

  static async open(url: string): Promise<CitusDatabase> {
    const db = new CitusDatabase(url);
    try {
      await db.workers.refresh();
      return db;
    } catch (error) {
      await db.close();
      throw error;
    }
  }

  readonly serverOf = (partition: number): string => this.workers.of(partition).address;

  inPartition(partition: number): Database {
    return this.#partitions[partition] as Database;
  }

  override transaction<Result>(work: Work<Result>): Promise<Result> {
    return super.transaction((tx) => work(this.#overPartitions(tx)));
  }

  /** One that only reads sees one moment on each server. One that writes sees the same moment on all. */
  override async snapshot<Result>(work: Work<Result>, options?: { writes: boolean }): Promise<Result> {
    if (options?.writes) await requireEveryServer(this);
    return super.snapshot(async (tx) => {
      if (options?.writes) {
        await this.#openOnEveryServer(tx);
        await tx.all(sql([share(WRITES_LOCK)]));
        tx.run(HOLD_IN_PLACE);
      }
      return work(this.#overPartitions(tx));
    }, options);
  }

  /** It does not hold up the move of a partition. It fails after one instead, since the new server has no snapshot. */
  override async longSnapshot<Result>(work: (tx: Queries) => Promise<Result>): Promise<Result> {
    await requireEveryServer(this);
    return super.longSnapshot(async (tx) => {
      const placements = await readPlacements(this.#aside);
      await this.#openOnEveryServer(tx);
      const result = await work(this.#overPartitions(tx as Transaction));
      if (isDeepStrictEqual(placements, await readPlacements(this.#aside))) return result;
      throw new DaybitError(
        'unavailable',
        'Citus moved a shard while Daybit was reading it. Try again when all are moved.',
      );
    });
  }

  override migration(work: Work<void>): Promise<void> {
    return super.migration((tx) => work(this.#overPartitions(tx)));
  }

  override async close(): Promise<void> {
    await Promise.all([super.close(), this.#aside.close(), this.workers.close()]);
  }

  #overPartitions(tx: Transaction): Transaction {
    return new PartitionedTransaction(tx, { aside: this.#aside, isDirect: false });
  }

  /** A snapshot begins with its first statement on a server. settings.ts says what the locks are for. */
  #openOnEveryServer(snapshot: Queries): Promise<void> {
    return this.#aside.snapshot(
      async (tx) => {
        await tx.all(sql`SELECT pg_advisory_xact_lock(${WRITES_LOCK}), pg_advisory_xact_lock(${SLOTS_LOCK})`);
        await requireFinishedCommits(this);
        await snapshot.all(selectInPartition('COUNT(*)'));
      },
      { writes: true },
    );
  }
}
