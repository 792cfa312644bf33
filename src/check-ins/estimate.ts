// Prices rules that are not saved, by playing real check-ins through them.
import { setImmediate as letOthersRun } from 'node:timers/promises';
import { z } from 'zod';
import { flagField, functionField, nameField, parseRange, wholeNumber } from '../input/fields.js';
import { rangeFields, requireAtMostDays } from '../input/report-range.js';
import { flag, object, text, whole } from '../input/shapes.js';
import { chunksOf } from '../plumbing/collections.js';
import { limits } from '../plumbing/limits.js';
import type { OnProgress } from '../plumbing/progress.js';
import type { Source } from '../rules/program/source.js';
import type { ProgramRules } from '../rules/program/written.js';
import { playRemembering } from '../rules/remembered-play.js';
import { replay } from '../rules/replay.js';
import type { Store } from '../store/store.js';
import { activeUsers, historiesOf } from './active-histories.js';
import { Costs } from './costs.js';
import { compileUnsaved } from './unsaved-rules.js';

const PLAYED_BETWEEN_PAUSES = 50;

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

export async function estimate(store: Store, written: ProgramRules, options: EstimateOptions): Promise<Estimate> {
  const { source: name, sample, newProgram = false, onProgress } = options;
  const range = parseRange(options);
  requireAtMostDays(range.to - range.from + 1, limits.estimateDays, 'Estimate in parts.');
  const catalog = await store.catalogs.latest();
  const rules = compileUnsaved(catalog, written);
  const source: Source = await store.catalogs.source(name);
  await store.sync.tryFlush();

  const active = await activeUsers(store, source.id, range);
  const { users } = active;
  const wanted = Math.min(users, sample ?? users);
  const [play, costs] = [playRemembering(rules), new Costs(rules)];
  let [played, checkIns] = [0, 0];
  for await (const page of historiesOf(store, catalog, { ...source, rules }, active, wanted)) {
    for (const part of chunksOf(page, PLAYED_BETWEEN_PAUSES)) {
      // The first pause also lets the query for the next page leave.
      await letOthersRun();
      for (const { timeline, tags } of part) {
        const days = replay(newProgram ? timeline.within(range) : timeline, rules, range, tags, play);
        checkIns += days.length;
        costs.addUser(days);
      }
    }
    played += page.length;
    if (page.length > 0) onProgress?.(played, wanted);
  }
  // Users who were erased or merged meanwhile have no history.
  if (played < wanted) onProgress?.(wanted, wanted);
  const scale = wanted === 0 ? 1 : users / wanted;
  return {
    users,
    checkIns: Math.round(checkIns * scale),
    totals: costs.totals(scale),
    newProgram,
    ...(sample !== undefined && { sample: wanted }),
  };
}
