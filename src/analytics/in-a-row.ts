// The users who were active on so many days in a row.

import type { Source } from '../rules/program/source.js';
import { Bitmap } from '../store/bitmap.js';
import type { DayRange } from '../time/days.js';
import { complementOf, sizeOfComplement } from './complement.js';
import { NOBODY, type ShardView } from './shard-view.js';
import { eachWorkingDay } from './working-days.js';

/**
 * A window slides over the days, and each position gives the slots that were absent on any of its days. To make that cost the
 * same for any `length`, the days are taken in blocks of `length`. A window is then the end of one block and the start of the
 * next, and the unions of both parts grow a day at a time.
 */
export async function activeInARow(view: ShardView, source: Source, range: DayRange, length: number): Promise<Bitmap> {
  if (range.to - range.from + 1 < length) return NOBODY;
  const absentInEveryWindow = view.keep(complementOf(NOBODY));
  /** Who was absent on each day of the present block so far, and on any of them. */
  const block: Bitmap[] = [];
  const absentInBlock = view.keep(new Bitmap());
  /** For each window that begins in the block before and has not ended, who was absent in that part of it. The earliest is last. */
  const begun: Bitmap[] = [];

  async function endBlock(): Promise<void> {
    for (const absent of block.splice(0).reverse()) {
      begun.push(absent.orInPlace(begun.at(-1) ?? NOBODY));
      await view.pause();
    }
    absentInBlock.clear();
  }

  await eachWorkingDay(view, source, range, async (users) => {
    if (users.isEmpty) {
      for (const absent of [...block.splice(0), ...begun.splice(0)]) view.release(absent);
      absentInBlock.clear();
      return;
    }
    const absent = view.hold(complementOf(users));
    if (block.push(absent) === length) await endBlock();
    else if (begun.length > 0) absentInBlock.orInPlace(absent);
    const window = begun.pop();
    if (!window) return;
    if (sizeOfComplement(window.orInPlace(absentInBlock)) > 0) absentInEveryWindow.andInPlace(window);
    view.release(window);
  });
  for (const absent of [...block, ...begun]) view.release(absent);
  return view.keep(complementOf(absentInEveryWindow));
}
