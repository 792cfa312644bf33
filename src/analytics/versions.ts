// The days and unions that SQL has now, with their versions. A scan lists them before it reads any bits, which tells it what
// there is to read and which cached bitmaps are out of date. One query lists several shards, and the scan keeps the answer.

import type { SetName } from '../formats/effects.js';
import { UNION_DAYS } from '../formats/unions.js';
import { groupBy } from '../plumbing/collections.js';
import { readVersions, type ShardVersion } from '../sql/bitmaps.js';
import type { Queries } from '../sql/database.js';
import { listUnions, type UnionVersion } from '../sql/unions.js';
import { type DayRange, plus } from '../time/days.js';

/** A set of users for each day, such as those who were active in one source. */
export type Sets = Omit<SetName, 'day'>;

const ROWS_IN_QUERY = 1024;
const ROWS_KEPT = 200_000;

export class Versions {
  readonly #queries: Queries;
  readonly #listed = new Map<string, Promise<Map<number, unknown[]>>>();
  #rows = 0;

  constructor(queries: Queries) {
    this.#queries = queries;
  }

  /** The days of the range that have users, in order. */
  async days(sets: Sets, shard: number, range: DayRange): Promise<ShardVersion[]> {
    if (range.from > range.to) return [];
    return this.#list(`${sets.kind} ${sets.source}`, shard, range, async (shards) =>
      (await readVersions(this.#queries, sets, range, shards)).sort((a, b) => a.day - b.day),
    );
  }

  /** The unions that lie wholly in the range, in order. */
  async unions({ source, kind }: Sets, shard: number, range: DayRange): Promise<UnionVersion[]> {
    const firstDays = { from: range.from, to: plus(range.to, 1 - UNION_DAYS) };
    if (kind !== 'active' || firstDays.from > firstDays.to) return [];
    return this.#list(`unions ${source}`, shard, firstDays, async (shards) =>
      (await listUnions(this.#queries, source, firstDays, shards)).sort((a, b) => a.firstDay - b.firstDay),
    );
  }

  async #list<Row extends { shard: number }>(
    subject: string,
    shard: number,
    range: DayRange,
    read: (shards: { from: number; to: number }) => Promise<Row[]>,
  ): Promise<Row[]> {
    const shardsAtOnce = Math.ceil(ROWS_IN_QUERY / (range.to - range.from + 1));
    const from = shard - (shard % shardsAtOnce);
    const name = `${subject} ${range.from} ${range.to} ${from}`;
    let listed = this.#listed.get(name);
    if (!listed) {
      if (this.#rows > ROWS_KEPT) {
        this.#listed.clear();
        this.#rows = 0;
      }
      listed = read({ from, to: from + shardsAtOnce - 1 }).then((rows) => {
        this.#rows += rows.length;
        return groupBy(rows, (row) => row.shard);
      });
      this.#listed.set(name, listed);
    }
    return ((await listed).get(shard) ?? []) as Row[];
  }
}
