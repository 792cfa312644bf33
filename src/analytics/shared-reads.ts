// A query costs a new process more than the few rows that a shard needs once it has unions. So shards that ask for the
// same days in one turn of the event loop share a query. It starts after all have asked, so none gets older rows for it.

import { setImmediate as nextTurn } from 'node:timers/promises';

/** Rows read from SQL in one query: at most 2 MB. */
export const ROWS_AT_ONCE = 16;
export const SHARDS_IN_QUERY = 4;

interface Gathering<Row> {
  shards: number[];
  rows: Promise<Row[]>;
}

export class SharedReads<Row extends { shard: number }> {
  readonly #gathering = new Map<string, Gathering<Row>>();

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
    const gathering = this.#gathering.get(name) ?? this.#gather(name, query);
    if (gathering.shards.push(shard) === mostShards) this.#gathering.delete(name);
    return (await gathering.rows).filter((row) => row.shard === shard);
  }

  #gather(name: string, query: (shards: number[]) => Promise<Row[]>): Gathering<Row> {
    const gathering: Gathering<Row> = {
      shards: [],
      rows: nextTurn().then(() => {
        if (this.#gathering.get(name) === gathering) this.#gathering.delete(name);
        return query(gathering.shards);
      }),
    };
    this.#gathering.set(name, gathering);
    return gathering;
  }
}
