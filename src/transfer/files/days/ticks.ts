// Reads the ticks and crosses in a table that has a column for each day or for each user.
import { quote } from '../../../plumbing/errors.js';
import { isWeekday } from '../../written-dates.js';
import type { Column, Sample } from '../columns/header.js';
import { type Meaning, meaningOf } from './cell-meanings.js';
import type { Entry } from './layout.js';

/** Gives `entryAt` for the index of each of the columns that has a tick, and a text for each cell that cannot be told. */
type TickReader = (cells: string[], entryAt: (index: number) => Entry | string) => (Entry | string)[];

const TICKS: Meaning[] = ['present', 'yes', 'code', 'count', 'clock'];
const REMEMBERED_CELLS = 5000;

/** A cell can have a result for each punch, as in "上班缺卡,下班早退5分钟". One punch makes a check-in. */
function meaningOfDay(cell = ''): Meaning {
  const parts = cell.split(/[,;，；、\r\n]+(?![^(（]{0,60}[)）])/, 20).map(meaningOf);
  if (parts.includes('present')) return 'present';
  return parts.every((part) => part === 'absent' || part === 'away') ? 'absent' : meaningOf(cell);
}

export function tickReader({ rows }: Sample, columns: Column[]): TickReader {
  const known = new Map<string | undefined, Meaning>();
  function meaningIn(cell: string | undefined): Meaning {
    // A second line of the header often has the weekdays.
    const meaning = known.get(cell) ?? (isWeekday(cell?.trim() ?? '') ? 'blank' : meaningOfDay(cell));
    if (known.size < REMEMBERED_CELLS) known.set(cell, meaning);
    return meaning;
  }
  const sampled = [...new Set(rows.flatMap(({ cells }) => columns.map(({ at }) => cells[at] ?? '')))];
  // In a table with no other mark, x means a check-in. Beside ✓ it means none. Beside numbers or words it could be either.
  const kindsOfX = new Set(sampled.filter((cell) => meaningIn(cell) === 'x').map((cell) => cell.trim().toLowerCase()));
  const xIsTick = kindsOfX.size < 2 && !sampled.some((cell) => TICKS.includes(meaningIn(cell)));
  const xIsCross = sampled.some((cell) => meaningIn(cell) === 'present' && !/\p{L}/u.test(cell));

  return (cells, entryAt) =>
    columns.flatMap(({ at, title }, index) => {
      const meaning = meaningIn(cells[at]);
      if (meaning === 'x' ? xIsTick : TICKS.includes(meaning)) return entryAt(index);
      if (meaning === 'x' ? xIsCross : meaning !== 'other' && meaning !== 'mention') return [];
      return `${quote(cells[at]?.trim())} under ${quote(title)} could be a check-in or none. Write ✓ or 1 for a check-in, and 0 or nothing otherwise.`;
    });
}
