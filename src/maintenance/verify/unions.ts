// Checks the stored unions of one shard against the stored days from which they were made.

import { daysOfUnion, inUnion, UNION_DAYS } from '../../formats/unions.js';
import { isDamage } from '../../plumbing/errors.js';
import { Pacer } from '../../plumbing/pacer.js';
import { FOREVER } from '../../rules/boards/board-rule.js';
import { readShards, type ShardBytes, type ShardName } from '../../sql/bitmaps.js';
import type { Queries } from '../../sql/database.js';
import { listUnions, readUnions, type UnionVersion } from '../../sql/unions.js';
import { addStored, Bitmap } from '../../store/bitmap.js';
import { type EpochDay, FIRST_DAY, formatDay, plus } from '../../time/days.js';

export interface UnionFault {
  /** One of the union's days. Writing that day again deletes the union, and makes every process drop it from its cache. */
  day: ShardName;
  detail: string;
}

/** `queries` must be a snapshot. The unions of a `wrong` day are passed over, since the repair of that day deletes them. */
export async function* unionFaults(
  queries: Queries,
  source: number,
  shard: number,
  wrong: readonly ShardName[],
): AsyncGenerator<UnionFault> {
  const series = { source, kind: 'active', shard } as const;
  const wrongDays = wrong.filter((name) => name.source === source && name.kind === 'active');
  const always = { from: plus(FIRST_DAY, -UNION_DAYS), to: FOREVER };
  const unions = await listUnions(queries, source, always, { from: shard, to: shard });
  const pacer = new Pacer();
  // Unions overlap, so the days of one are kept for the next.
  let days: ShardBytes[] = [];
  let readTo = -Infinity;
  for (const union of unions.sort((a, b) => a.firstDay - b.firstDay)) {
    if (inUnion(union.firstDay, wrongDays).length > 0) continue;
    const { from, to } = daysOfUnion(union.firstDay);
    const unread: EpochDay[] = [];
    for (let day = from; day <= to; day = plus(day, 1)) if (day > readTo) unread.push(day);
    days = [...inUnion(from, days), ...(await readShards(queries, series, unread))];
    readTo = to;

    const [stored] = await readUnions(queries, source, [from], [shard]);
    const wrongUsers = stored?.bits ? countWrong(union, stored.bits, days) : null;
    if (wrongUsers !== 0) {
      const fault = wrongUsers === null ? 'cannot be read' : `is wrong for ${wrongUsers} users`;
      yield {
        day: { ...series, day: days[0]?.day ?? to },
        detail: `The union of ${formatDay(from)} to ${formatDay(to)}, shard ${shard}, ${fault}.`,
      };
    }
    await pacer.pause();
  }
}

/** Counts the users for whom a report would go wrong. Like a report, it adds the `recent` of newer days. Null if it cannot be read. */
function countWrong({ version }: UnionVersion, bits: Buffer, days: readonly ShardBytes[]): number | null {
  const [found, expected] = [new Bitmap(), new Bitmap()];
  try {
    addStored(found, { bits });
    for (const day of days) {
      addStored(expected, day);
      if (day.version > version) addStored(found, { recent: day.recent });
    }
    return found.xorCardinality(expected);
  } catch (error) {
    if (isDamage(error)) return null;
    throw error;
  } finally {
    found.clear();
    expected.clear();
  }
}
