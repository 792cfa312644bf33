// What SQL has now, which is how the cache notices a change. One query serves several shards of a scan.

import { type SetName, setKey, UNDATED } from '../formats/effects.js';
import { UNION_DAYS } from '../formats/unions.js';
import { groupBy } from '../plumbing/collections.js';
import { readVersions, type ShardVersion } from '../sql/bitmaps.js';
import type { Queries } from '../sql/database.js';
import { listUnions, type UnionVersion } from '../sql/unions.js';
import { type DayRange, plus } from '../time/days.js';

/** One kind of set of one source, over all its days. */
export type Sets = Omit<SetName, 'day'>;

/** Versions listed in one query, and kept at once. */
const LISTED_AT_ONCE = 1024;
const LISTED_KEPT = 200_000;

export class Listing {
  readonly #queries: Queries;
  readonly #listed = new Map<string, Promise<Map<number, unknown[]>>>();
  #rows = 0;

  constructor(queries: Queries) {
    this.#queries = queries;
  }

  /** The days of the range that have users, in order. */
  async days(sets: Sets, shard: number, range: DayRange): Promise<ShardVersion[]> {
    if (range.from > range.to) return [];
    return this.#list(`${setKey({ ...sets, day: UNDATED })}`, shard, range, async (shards) =>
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
    const shardsAtOnce = Math.ceil(LISTED_AT_ONCE / (range.to - range.from + 1));
    const from = shard - (shard % shardsAtOnce);
    const name = `${subject} ${range.from} ${range.to} ${from}`;
    let listed = this.#listed.get(name);
    if (!listed) {
      if (this.#rows > LISTED_KEPT) {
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
