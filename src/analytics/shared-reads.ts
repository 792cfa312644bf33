// With stored unions a shard needs only a few rows, and sending a query then costs more than reading them. So the shards
// that ask for the same days at the same time share one query. It starts after all have asked, so no shard gets rows that
// are older than its request.

import { setImmediate } from 'node:timers/promises';

/** Rows read from SQL in one query: at most 2 MB. */
export const ROWS_AT_ONCE = 16;
export const SHARDS_IN_QUERY = 4;

/** A query that has not started yet, and that more shards can join. */
interface OpenQuery<Row> {
  shards: number[];
  rows: Promise<Row[]>;
}

export class SharedReads<Row extends { shard: number }> {
  readonly #open = new Map<string, OpenQuery<Row>>();

  /** The shard's rows for some days. `query` must be the same for all who give the same subject and days. */
  async read(
    subject: string,
    shard: number,
    days: readonly number[],
    query: (shards: number[]) => Promise<Row[]>,
  ): Promise<Row[]> {
    const mostShards = Math.min(SHARDS_IN_QUERY, Math.floor(ROWS_AT_ONCE / days.length));
    if (mostShards <= 1) return query([shard]);

    const name = `${subject} ${days}`;
    const shared = this.#open.get(name) ?? this.#schedule(name, query);
    if (shared.shards.push(shard) === mostShards) this.#open.delete(name);
    return (await shared.rows).filter((row) => row.shard === shard);
  }

  #schedule(name: string, query: (shards: number[]) => Promise<Row[]>): OpenQuery<Row> {
    const shared: OpenQuery<Row> = {
      shards: [],
      rows: setImmediate().then(() => {
        if (this.#open.get(name) === shared) this.#open.delete(name);
        return query(shared.shards);
      }),
    };
    this.#open.set(name, shared);
    return shared;
  }
}
