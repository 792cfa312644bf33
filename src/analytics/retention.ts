import { sum } from '../plumbing/collections.js';
import { Bitmap } from '../store/bitmap.js';
import type { Cohort, Retention } from './api.js';
import { eachBlock, narrowed, type Report, unionsOf } from './report.js';
import type { Sets } from './versions.js';

const COHORTS_AT_ONCE = 96;

export interface RetentionOptions {
  /** How many periods after its own each cohort is followed. */
  followed: number;
  cohortSets: Sets;
  returnSets: Sets;
  orLater: boolean;
}

export async function retentionReport(
  report: Report,
  { followed, cohortSets, returnSets, orLater }: RetentionOptions,
): Promise<Retention> {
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
    if (orLater) {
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
