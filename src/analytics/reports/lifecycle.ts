// How the users of each period relate to those of the periods before it.

import type { z } from 'zod';
import { object, text, whole } from '../../input/shapes.js';
import type { Bitmap } from '../../store/bitmap.js';
import type { ReportParts } from '../scan.js';
import { complete, eachBlock, emptyRows, narrowed, type periodQuery, startReport, unionsOf } from './report.js';

const PERIODS_AT_ONCE = 32;

export const lifecycleRowShape = object({
  period: text,
  /** First seen in the period. */
  new: whole,
  /** Active in it and in the one before. */
  returning: whole,
  /** The other active users. */
  resurrected: whole,
  /** Active in the one before only. */
  dormant: whole,
  complete,
});
export interface LifecycleRow extends z.infer<typeof lifecycleRowShape> {}

export async function lifecycleReport(
  parts: ReportParts,
  query: z.output<typeof periodQuery>,
): Promise<LifecycleRow[]> {
  const report = await startReport(parts, query);
  const rows = emptyRows(report, { new: 0, returning: 0, resurrected: 0, dormant: 0 });
  await eachBlock(report, PERIODS_AT_ONCE, async (view, { first, last, offset, within }) => {
    const everyone = await unionsOf(view, report.active, report.periods, first - 1, last);
    const actives = everyone.map((users) => narrowed(view, users, within));
    for (const [index, firstSeen] of (await unionsOf(view, report.first, report.periods, first, last)).entries()) {
      const row = rows[offset + index] as LifecycleRow;
      const before = actives[index] as Bitmap;
      const users = actives[index + 1] as Bitmap;
      const fresh = users.andCardinality(firstSeen);
      const returning = users.andCardinality(before);
      row.new += fresh;
      row.returning += returning;
      row.resurrected += users.size - fresh - returning;
      row.dormant += before.size - returning;
      await view.pause();
    }
  });
  return rows;
}
