// Prices rules that are not saved, by playing real check-ins through them.
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { z } from 'zod';
import { type Slot, shardsFor, slotInShard } from '../formats/slots.js';
import { flagField, functionField, nameField, parseRange, wholeNumber } from '../input/fields.js';
import { rangeFields, requireAtMostDays } from '../input/report-range.js';
import { flag, object, text, whole } from '../input/shapes.js';
import { readBoostTags } from '../members/tags.js';
import { batchesOf, chunksOf, sum } from '../plumbing/collections.js';
import { limits } from '../plumbing/limits.js';
import type { OnProgress } from '../plumbing/progress.js';
import type { Source } from '../rules/program/source.js';
import type { ProgramRules } from '../rules/program/written.js';
import { replay } from '../rules/replay.js';
import { readShards } from '../sql/bitmaps.js';
import { readCounters } from '../sql/counters.js';
import { readUsers } from '../sql/users.js';
import { Bitmap, bitmapOf } from '../store/bitmap.js';
import { membersOrSalvaged } from '../store/members.js';
import type { Store } from '../store/store.js';
import { type DayRange, daysIn } from '../time/days.js';
import { Costs } from './costs.js';
import { compileUnsaved } from './unsaved-rules.js';

/** Few enough that other calls wait only some milliseconds for a page. */
const USERS_AT_ONCE = 500;
const PLAYED_BETWEEN_PAUSES = 50;
const DAYS_AT_ONCE = 32;

export const estimateOptions = object({
  /** A program or an event. */
  source: nameField,
  ...rangeFields,
  /** Plays only so many users, spread evenly, and scales the figures up to all. */
  sample: wholeNumber(1, 2 ** 31 - 1).optional(),
  /** Everybody starts at zero on `from`. Default false: they enter with the streaks and totals that they had. */
  newProgram: flagField.optional(),
  /** Told how many users have been played. */
  onProgress: functionField<OnProgress>().optional(),
});
export interface EstimateOptions extends z.input<typeof estimateOptions> {}

export const estimateShape = object({
  /** The users who were active in the range, and their check-ins. */
  users: whole,
  checkIns: whole,
  /** In the order of the rules and boosts, then by asset. Prizes are at their expected value, up to their stock. */
  totals: z.array(object({ rule: text, asset: text, amount: z.number() })),
  newProgram: flag.describe('True if everybody started at zero, and false if their earlier days counted.'),
  sample: whole.optional().describe('How many users were played, if a sample was asked for.'),
});
export interface Estimate extends z.infer<typeof estimateShape> {}

/** For each shard, the users who were active in the range. */
async function activeUsers({ reads }: Store, source: number, range: DayRange): Promise<Bitmap[]> {
  const unions: Bitmap[] = [];
  for (const shard of shardsFor((await readCounters(reads)).slots)) {
    const union = new Bitmap();
    for (const days of chunksOf(daysIn(range), DAYS_AT_ONCE)) {
      for (const bitmap of (await readShards(reads, { source, kind: 'active', shard }, days)).map(bitmapOf)) {
        union.orInPlace(bitmap);
        bitmap.clear();
      }
    }
    unions.push(union);
  }
  return unions;
}

/** One user from each of `wanted` equal stretches. Where in its stretch varies, so that no pattern in the users shows. */
function* evenly(unions: readonly Bitmap[], users: number, wanted: number): Generator<Slot> {
  const GOLDEN_RATIO = 0.618_033_988_75;
  const startOf = (stretch: number): number => Math.floor((stretch * users) / wanted);
  const pickIn = (stretch: number): number =>
    startOf(stretch) + Math.floor(((stretch * GOLDEN_RATIO) % 1) * (startOf(stretch + 1) - startOf(stretch)));
  let [stretch, passed] = [0, 0];
  for (const [shard, union] of unions.entries()) {
    const offsets = union.toUint32Array();
    for (; stretch < wanted && pickIn(stretch) < passed + offsets.length; stretch++)
      yield slotInShard(shard, offsets[pickIn(stretch) - passed]);
    passed += offsets.length;
  }
}

export async function estimate(store: Store, written: ProgramRules, options: EstimateOptions): Promise<Estimate> {
  const { source: name, sample, newProgram = false, onProgress } = options;
  const range = parseRange(options);
  requireAtMostDays(range.to - range.from + 1, limits.estimateDays, 'Estimate in parts.');
  const catalog = await store.catalogs.latest();
  const rules = compileUnsaved(catalog, written);
  const source: Source = await store.catalogs.source(name);
  await store.sync.tryFlush();

  const unions = await activeUsers(store, source.id, range);
  const users = sum(unions.map(({ size }) => size));
  const wanted = Math.min(users, sample ?? users);
  const costs = new Costs(rules);
  let [played, checkIns] = [0, 0];
  for await (const slots of batchesOf(evenly(unions, users, wanted), USERS_AT_ONCE)) {
    const [members, tags] = await store.reads.snapshot(async (tx) => {
      const ids = [...(await readUsers(tx, slots)).values()];
      return Promise.all([
        membersOrSalvaged(tx, source.id, ids),
        readBoostTags(tx, catalog, [{ ...source, rules }], ids),
      ]);
    });
    for (const part of chunksOf(members, PLAYED_BETWEEN_PAUSES)) {
      for (const { user, stored } of part) {
        const { timeline } = stored.member;
        const days = replay(newProgram ? timeline.within(range) : timeline, rules, range, tags.get(user));
        checkIns += days.length;
        costs.addUser(days);
      }
      await letOthersRun();
    }
    played += slots.length;
    onProgress?.(played, wanted);
  }
  const scale = wanted === 0 ? 1 : users / wanted;
  return {
    users,
    checkIns: Math.round(checkIns * scale),
    totals: costs.totals(scale),
    newProgram,
    ...(sample !== undefined && { sample: wanted }),
  };
}
