// How many users of each period's cohort came back in the periods after it.

import { z } from 'zod';
import { nameField, oneOf, wholeNumber } from '../../input/fields.js';
import { object, text, whole } from '../../input/shapes.js';
import { sum } from '../../plumbing/collections.js';
import { invalid } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { Bitmap } from '../../store/bitmap.js';
import type { ReportParts } from '../scan.js';
import type { Sets } from '../versions.js';
import { eachBlock, narrowed, periodQuery, planReport, startScan, unionsOf } from './report.js';

const COHORTS_AT_ONCE = 96;

export const retentionQuery = periodQuery.extend({
  periods: wholeNumber(0, limits.retentionPeriods).describe('How long each cohort is followed.'),
  returnSource: nameField.optional().describe('What counts as coming back. Default: `source`.'),
  /** Users first seen in the period (the default), or all who were active in it. */
  cohort: oneOf(['first', 'any']).optional(),
  /** Back in the nth period (the default), or in it or any later one. */
  mode: oneOf(['on', 'on_or_after']).optional(),
});
export interface RetentionQuery extends z.input<typeof retentionQuery> {}

const cohortShape = object({
  period: text,
  size: whole,
  /** For periods 0 to `periods`; null for one that has not begun. */
  returned: z.array(whole.nullable()),
  /** How many of those are over. */
  completePeriods: whole,
});
export interface Cohort extends z.infer<typeof cohortShape> {}

export const retentionShape = object({
  cohorts: z.array(cohortShape),
  /** The share that returned, over the cohorts whose nth period is complete; null if they have no users. */
  mean: z.array(z.number().nullable()),
});
export interface Retention extends z.infer<typeof retentionShape> {}

export async function retentionReport(parts: ReportParts, query: z.output<typeof retentionQuery>): Promise<Retention> {
  const { periods: followed, returnSource = query.source } = query;
  const plan = await planReport(parts, query);
  if (plan.indexes.length * (followed + 1) > limits.retentionCells) {
    throw invalid(
      `Cohorts times periods is more than ${limits.retentionCells}. Narrow from and to, or ask for fewer periods.`,
      { code: 'report_too_large', max: limits.retentionCells },
    );
  }
  const cohortSets = query.cohort === 'any' ? plan.active : plan.first;
  const returnSets: Sets = { source: (await parts.store.catalogs.source(returnSource)).id, kind: 'active' };
  const report = { ...plan, ...(await startScan(parts, query)) };
  const { periods } = report;
  const { pacer } = report.scan;
  const present = periods.indexOf(report.today);
  const steps = Array.from({ length: followed + 1 }, (_, step) => step);
  const cohorts: Cohort[] = [];
  for (const index of report.indexes) {
    cohorts.push({
      period: periods.nameOf(index),
      size: 0,
      returned: steps.map((step) => (index + step > present ? null : 0)),
      completePeriods: Math.min(followed + 1, present - index),
    });
    await pacer.pause();
  }

  await eachBlock(report, COHORTS_AT_ONCE, async (view, { first, last, offset, within }) => {
    const end = Math.min(last + followed, present);
    const back = await unionsOf(view, returnSets, periods, first, end);
    if (query.mode === 'on_or_after') {
      let later = await view.union(returnSets, {
        from: periods.rangeOf(end + 1).from,
        to: periods.rangeOf(present).to,
      });
      for (let index = back.length - 1; index >= 0; index--) {
        later = view.keep(Bitmap.or(back[index] as Bitmap, later));
        back[index] = later;
        await view.pause();
      }
    }
    for (const [index, members] of (await unionsOf(view, cohortSets, periods, first, last)).entries()) {
      const cohort = cohorts[offset + index] as Cohort;
      const users = narrowed(view, members, within);
      if (users.isEmpty) continue;
      cohort.size += users.size;
      for (const [step, returners] of back.slice(index, index + followed + 1).entries()) {
        cohort.returned[step] = (cohort.returned[step] ?? 0) + users.andCardinality(returners);
        await view.pause();
      }
    }
  });

  const mean: (number | null)[] = [];
  for (const step of steps) {
    const complete = cohorts.filter(({ completePeriods }) => step < completePeriods);
    const size = sum(complete.map((cohort) => cohort.size));
    mean.push(size === 0 ? null : sum(complete.map(({ returned }) => returned[step] ?? 0)) / size);
    await pacer.pause();
  }
  return { cohorts, mean };
}
