// A transaction on Citus. In a partition, it gives that partition's key to statements and to inserted rows, and keeps
// Citus from moving the partition while it writes.

import {
  type Database,
  IN_PARTITION,
  isOnUserRows,
  type OnConflict,
  type Statement,
  type Table,
  type Transaction,
  userSql,
  type Value,
} from '../database.js';
import { partitionedTables, partitionTables } from '../partition-tables.js';
import { selectInPartition } from '../partitions.js';
import { SYNC_COMMIT } from '../postgres.js';
import { LOCK_WAIT_SECONDS } from '../server.js';
import { PARTITION_KEYS } from './schema.js';
import { openLocalShards, type ShardIds, tableToInsertInto } from './shards.js';

/** The statement, with its `IN_PARTITION` standing for this partition. */
export function boundTo(partition: number, statement: Statement): Statement {
  return { ...statement, partitionKey: PARTITION_KEYS[partition] };
}

/** Changes nothing. Citus holds up the move of a partition for a statement that writes, but not for one that locks rows. */
export const HOLD_IN_PLACE = userSql`DELETE FROM ${partitionTables.partitions} WHERE ${IN_PARTITION} AND number < 0`;

/**
 * For the session that Citus opens on the partition's worker, which has none of this transaction's settings. Citus's own
 * way to pass a setting on would send the worker every statement of the round trip.
 */
const SET_UP_WORKER = selectInPartition(`set_config('lock_timeout', '${LOCK_WAIT_SECONDS}s', true), ${SYNC_COMMIT}`);

interface Route {
  /** The coordinator, on connections that never wait for another. */
  aside: Database;
  /** Whether the transaction runs on the partition's own worker. */
  isDirect: boolean;
}

/** A transaction over all partitions, or over one. */
export class PartitionedTransaction implements Transaction {
  readonly partition: number | undefined;
  readonly #base: Transaction;
  readonly #route: Route;
  /** The partitions that cannot move until the transaction ends. */
  readonly #held: Set<number>;
  /** These arrive with the answer to the first lock. Until then, inserts go to the distributed tables. */
  #shardIds: ShardIds = {};
  #opening: Promise<void> | undefined;

  constructor(base: Transaction, route: Route, partition?: number, held = new Set<number>()) {
    this.partition = partition;
    this.#base = base;
    this.#route = route;
    this.#held = held;
  }

  inPartition(partition: number): Transaction {
    if (partition === this.partition) return this;
    if (this.partition !== undefined) throw new Error('A transaction of one partition was used for another.');
    return new PartitionedTransaction(this.#base, this.#route, partition, this.#held);
  }

  aside<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result> {
    return this.#route.aside.transaction(work);
  }

  /** It holds for the shared tables alone. */
  setLockWait(seconds: number): void {
    this.#base.setLockWait?.(seconds);
  }

  all<Row>(statement: Statement): Promise<Row[]> {
    return this.#base.all(this.partition === undefined ? statement : boundTo(this.partition, statement));
  }

  lock<Row>(statement: Statement): Promise<Row[]> {
    return this.#base.lock<Row>(this.#forLocking(statement)).finally(() => this.#opening);
  }

  lockFree<Row>(statement: Statement): Promise<Row[]> {
    return this.#base.lockFree<Row>(this.#forLocking(statement)).finally(() => this.#opening);
  }

  run(statement: Statement): void {
    this.#base.run(this.#forWriting(statement));
  }

  insert(table: Table, rows: readonly (readonly Value[])[], onConflict?: OnConflict): void {
    if (rows.length === 0) return;
    if (partitionedTables.includes(table)) {
      if (this.partition === undefined) throw new Error(`Rows of ${table.name} must be inserted into their partition.`);
      this.#holdInPlace(this.partition);
      const key = PARTITION_KEYS[this.partition] as number;
      const keyed = rows.map((row) => [...row, key]);
      this.#base.insert(tableToInsertInto(table, this.#shardIds), keyed, onConflict);
    } else this.#base.insert(table, rows, onConflict);
  }

  #forLocking(statement: Statement): Statement {
    if (this.partition === undefined && isOnUserRows(statement))
      throw new Error("Users' rows must be locked in their partition.");
    return this.#forWriting(statement);
  }

  #forWriting(statement: Statement): Statement {
    if (this.partition === undefined || !isOnUserRows(statement)) return statement;
    this.#holdInPlace(this.partition);
    return boundTo(this.partition, statement);
  }

  /** Otherwise Citus could move the rows between a lock and the write, and the lock would stay behind. */
  #holdInPlace(partition: number): void {
    if (this.#held.has(partition)) return;
    this.#held.add(partition);
    this.#base.run(boundTo(partition, HOLD_IN_PLACE));
    if (this.#route.isDirect) this.#opening = this.#openShards(partition);
    else this.#base.run(boundTo(partition, SET_UP_WORKER));
  }

  /** A failure shows at the next read, or at the commit. */
  async #openShards(partition: number): Promise<void> {
    this.#shardIds = await openLocalShards(this.#base, partition).catch(() => ({}));
    // Without local shards the partition has moved, and this server passes the writes on to its new one.
    if (Object.keys(this.#shardIds).length === 0) this.#base.run(boundTo(partition, SET_UP_WORKER));
  }
}
