// A stored union holds everyone who was active in 16 days, so that a long report reads few bitmaps. This makes the ones that
// are missing, each step in a short transaction. Progress is not stored: the next run sees what is still missing.

import { LAST_SLOT, shardOf } from '../formats/slots.js';
import { daysOfUnion, inUnion, UNION_DAYS, unionsWithin } from '../formats/unions.js';
import { groupBy } from '../plumbing/collections.js';
import { isDamage } from '../plumbing/errors.js';
import { Pacer } from '../plumbing/pacer.js';
import { todayOf } from '../rules/member/member.js';
import { latestDay, readShards, readVersions, type ShardVersion } from '../sql/bitmaps.js';
import { lockCounter, readCounters, setCounters } from '../sql/counters.js';
import { listUnions, type UnionVersion, writeUnions } from '../sql/unions.js';
import { type DayRange, type EpochDay, earlier, plus } from '../time/days.js';
import { Bitmap, bitmapOf, bytesOf } from './bitmap.js';
import type { Store } from './store.js';

/** No union is made of fewer days with users than this, since those are read just as fast one by one. */
const FEWEST_DAYS = 4;
/** The days of one step, which hold eight unions: at most 4 MB to read and 1 MB to write. */
const STEP_DAYS = 30;
const ALL_SHARDS = { from: 0, to: shardOf(LAST_SLOT) };

/** Some unions of one shard, and the days that they hold. */
interface Step {
  source: number;
  shard: number;
  firstDays: EpochDay[];
  days: ShardVersion[];
}

type NewUnion = UnionVersion & { bits: Buffer };

/** Newest first, since those are the days that most reports ask about. */
async function* stepsOf({ db }: Store, source: number, through: EpochDay, pacer: Pacer): AsyncGenerator<Step> {
  const sets = { source, kind: 'active' } as const;
  for (let end = through; ; ) {
    const latest = await latestDay(db, sets, end);
    await pacer.pause();
    if (latest === null) return;
    const to = earlier(end, plus(latest, UNION_DAYS - 1));
    const range: DayRange = { from: plus(to, 1 - STEP_DAYS), to };
    const stored = groupBy(await listUnions(db, source, range, ALL_SHARDS), ({ shard }) => shard);
    for (const [shard, days] of groupBy(await readVersions(db, sets, range, ALL_SHARDS), ({ shard }) => shard)) {
      const firstDays = unionsWithin(range).filter(
        (firstDay) =>
          !stored.get(shard)?.some((union) => union.firstDay === firstDay) &&
          inUnion(firstDay, days).length >= FEWEST_DAYS,
      );
      if (firstDays.length > 0)
        yield { source, shard, firstDays, days: [...new Set(firstDays.flatMap((first) => inUnion(first, days)))] };
    }
    // The last day of the newest union that starts before this range.
    end = plus(range.from, UNION_DAYS - 2);
  }
}

/** Leaves out the unions of a day that cannot be read, which waits for a repair. */
async function unionsOf({ db }: Store, { source, shard, firstDays, days }: Step, pacer: Pacer): Promise<NewUnion[]> {
  const bitmaps = new Map<EpochDay, Bitmap>();
  try {
    const wanted = days.map(({ day }) => day);
    for (const row of await readShards(db, { source, kind: 'active', shard }, wanted)) {
      await pacer.pause();
      try {
        bitmaps.set(row.day, bitmapOf(row));
      } catch (error) {
        if (!isDamage(error)) throw error;
      }
    }
    const made: NewUnion[] = [];
    for (const firstDay of firstDays) {
      const own = inUnion(firstDay, days);
      const parts = own.flatMap(({ day }) => bitmaps.get(day) ?? []);
      if (parts.length < own.length) continue;
      const union = Bitmap.orMany(parts);
      made.push({ firstDay, shard, version: Math.max(...own.map(({ version }) => version)), bits: bytesOf(union) });
      union.clear();
      await pacer.pause();
    }
    return made;
  } finally {
    for (const bitmap of bitmaps.values()) bitmap.clear();
  }
}

/** The days were read without a lock, so that folds go on. A union is stored only if none of its days has changed since. */
function storeIfCurrent({ db, catalogs }: Store, { source, shard, firstDays }: Step, made: NewUnion[]): Promise<void> {
  const range = { from: firstDays[0] as EpochDay, to: daysOfUnion(firstDays.at(-1) as EpochDay).to };
  return db.transaction(async (tx) => {
    const [tick, { config }, days] = await Promise.all([
      lockCounter(tx, 'tick'),
      readCounters(tx),
      readVersions(tx, { source, kind: 'active' }, range, { from: shard, to: shard }),
    ]);
    if (!(await catalogs.at(config, tx)).sourcesById.has(source)) return;
    const current = made.filter((union) => inUnion(union.firstDay, days).every((day) => day.version <= union.version));
    writeUnions(tx, source, current);
    // On PostgreSQL, a fold whose snapshot began just before this commit would not see these unions, and so not delete them.
    // Writing the tick's row, unchanged, makes such a fold start again.
    setCounters(tx, { tick });
  });
}

/** Makes the missing unions of every source, over the days that have ended. `afterStep` can wait, or throw to stop it. */
export async function makeUnions(store: Store, afterStep: (tookMs: number) => unknown): Promise<void> {
  const pacer = new Pacer();
  for (const { id, rules } of (await store.catalogs.latest()).sourcesById.values()) {
    const yesterday = plus(todayOf({ timeZone: null }, rules, store.nowMs()).day, -1);
    for await (const step of stepsOf(store, id, yesterday, pacer)) {
      const startMs = performance.now();
      const made = await unionsOf(store, step, pacer);
      if (made.length > 0) await storeIfCurrent(store, step, made);
      await afterStep(performance.now() - startMs);
    }
  }
}
