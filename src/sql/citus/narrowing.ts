// Narrows statements to one partition, so that the queries in sql/ are the same for every engine.

import {
  type Database,
  type OnConflict,
  type Statement,
  sql,
  type Table,
  type Transaction,
  type Value,
} from '../database.js';
import { SYNC_COMMIT } from '../postgres-settings.js';
import { LOCK_WAIT_SECONDS } from '../server.js';
import { PARTITION_KEYS, partitionedTables } from './schema.js';
import { openLocalShards, type ShardIds, tableToInsertInto } from './shards.js';

const PARTITIONED_NAME = new RegExp(`\\b(${partitionedTables.map(({ name }) => name).join('|')})\\b`);

/** Whether it is about users' rows. No statement is about both those and the tables that all users share. */
export function isPartitioned({ parts }: Statement): boolean {
  return parts.some((part) => PARTITIONED_NAME.test(part));
}

/** Adds to its first `WHERE`, which must have no `OR` outside brackets. Only the SQL is searched, never a value. */
export function narrowed({ parts, values }: Statement, partition: number): Statement {
  const at = parts.findIndex((part) => part.includes('WHERE '));
  const part = parts[at];
  if (part === undefined) throw new Error(`This statement cannot be narrowed to a partition: ${parts.join('?')}`);
  return {
    parts: parts.with(at, part.replace('WHERE ', `WHERE partition_key = ${PARTITION_KEYS[partition]} AND `)),
    values,
  };
}

/** Changes nothing. Citus holds up the move of a partition for a statement that writes, but not for one that locks rows. */
export const HOLD_IN_PLACE = sql`DELETE FROM daybit_partitions WHERE number < 0`;

/**
 * For the session that Citus opens on the partition's worker, which has none of this transaction's settings. Citus's own
 * way to pass a setting on would send the worker every statement of the round trip.
 */
const SET_UP_WORKER = sql([
  `SELECT set_config('lock_timeout', '${LOCK_WAIT_SECONDS}s', true), ${SYNC_COMMIT} FROM daybit_partitions WHERE number >= 0`,
]);

export interface Route {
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
  /** They come with the answer to the first lock. Inserts before that go through Citus. */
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

  all<Row>(statement: Statement): Promise<Row[]> {
    const { partition } = this;
    return this.#base.all(
      partition !== undefined && isPartitioned(statement) ? narrowed(statement, partition) : statement,
    );
  }

  lock<Row>(statement: Statement): Promise<Row[]> {
    return this.#base.lock<Row>(this.#forWriting(statement)).finally(() => this.#opening);
  }

  lockFree<Row>(statement: Statement): Promise<Row[]> {
    return this.#base.lockFree<Row>(this.#forWriting(statement)).finally(() => this.#opening);
  }

  run(statement: Statement): void {
    this.#base.run(this.#forWriting(statement));
  }

  insert(table: Table, rows: readonly (readonly Value[])[], onConflict?: OnConflict): void {
    if (rows.length === 0) return;
    if (!partitionedTables.includes(table)) {
      this.#base.insert(table, rows, onConflict);
      return;
    }
    if (this.partition === undefined) throw new Error(`Rows of ${table.name} must be inserted into their partition.`);
    this.#holdInPlace(this.partition);
    const key = PARTITION_KEYS[this.partition] as number;
    this.#base.insert(
      tableToInsertInto(table, this.#shardIds),
      rows.map((row) => [...row, key]),
      onConflict,
    );
  }

  #forWriting(statement: Statement): Statement {
    if (this.partition === undefined || !isPartitioned(statement)) return statement;
    this.#holdInPlace(this.partition);
    return narrowed(statement, this.partition);
  }

  /** Otherwise the rows could move between a lock and the write, and the lock would stay behind. */
  #holdInPlace(partition: number): void {
    if (this.#held.has(partition)) return;
    this.#held.add(partition);
    this.#base.run(narrowed(HOLD_IN_PLACE, partition));
    if (this.#route.isDirect) this.#opening = this.#openShards(partition);
    else this.#base.run(narrowed(SET_UP_WORKER, partition));
  }

  /** A failure shows at the next read, or at the commit. */
  async #openShards(partition: number): Promise<void> {
    this.#shardIds = await openLocalShards(this.#base, partition).catch(() => ({}));
    // The partition has moved, so this server passes the writes on.
    if (Object.keys(this.#shardIds).length === 0) this.#base.run(narrowed(SET_UP_WORKER, partition));
  }
}
