// How many users were active on exactly 1, 2, 3 … days.

import { z } from 'zod';
import { whole } from '../../input/shapes.js';
import { Bitmap } from '../../store/bitmap.js';
import { addFrequencies, sumDays } from '../day-counts.js';
import type { ReportParts } from '../scan.js';
import { narrowed, type rangeQuery, startReport } from './report.js';

export interface FrequencyQuery extends z.input<typeof rangeQuery> {}

export const frequencyRowShape = z.object({ days: whole, users: whole });
export interface FrequencyRow extends z.infer<typeof frequencyRowShape> {}

export async function frequencyReport(parts: ReportParts, query: z.output<typeof rangeQuery>): Promise<FrequencyRow[]> {
  const { scan, active, range, within } = await startReport(parts, query);
  const histogram: number[] = [];
  await scan.eachShard(async (view) => {
    const slices = await sumDays(view, active, range);
    const users = narrowed(view, view.keep(Bitmap.orMany(slices)), await within?.(view));
    await addFrequencies(view, slices, users, histogram);
  });
  // The counts that nobody has are holes in the array, which flatMap skips.
  return histogram.flatMap((users, days) => ({ days, users }));
}
