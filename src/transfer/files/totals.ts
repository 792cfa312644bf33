// Rows and columns that add up the others. A user can be called Total too, so the name alone leaves nothing out.
import { type Column, isDate, type Sample } from './columns/header.js';
import { TOTAL_NAME } from './columns/names.js';
import { meaningOf } from './days/cell-meanings.js';
import { type Row, SAMPLE_ROWS, type Table } from './table.js';

const numberIn = (cell = ''): number => Number(cell.replace(/[,.\s](?=\d{3}\b)/g, '').replace(',', '.'));
/** Under a column of ticks, the total is their count. */
const isTick = (cell?: string): boolean => !numberIn(cell) && ['present', 'yes', 'x'].includes(meaningOf(cell));
const labelIn = (cell = ''): string | undefined => (TOTAL_NAME.test(cell) ? cell.trim() : undefined);
const hasDate = ({ cells }: Row): boolean => cells.some((cell) => !numberIn(cell) && isDate(cell));

export const isTotalColumn = ({ name, values }: Column): boolean => TOTAL_NAME.test(name) && !values.some(isTick);

/** The line of the summary. */
export function totalColumnsIn({ columns }: Sample): Record<string, string> {
  const titles = columns.filter(isTotalColumn).map(({ title }) => title);
  return titles.length > 0 ? { totalColumnsLeftOut: titles.join(', ') } : {};
}

/** Whether most of a row's numbers are the sums of `others`. If those are only the table's start, a sum can be larger. */
function addsUp(row: Row, others: Row[], isStart = false): boolean {
  const matches = row.cells.flatMap((cell, at) => {
    const sum = others.reduce((sum, { cells }) => sum + (numberIn(cells[at]) || Number(isTick(cells[at]))), 0);
    const excess = numberIn(cell) - sum;
    return numberIn(cell) ? Math.abs(excess) < 0.01 || (isStart && excess > 0) || (isDate(cell) && []) : [];
  });
  return 2 * matches.filter(Boolean).length > matches.length;
}

/** Gives the test for a row of totals. `userAt` is the column of users, if there is one. `where` can insist on a user. */
export function totalsTest(table: Table, { rows }: Sample, userAt = 0, where: string[] = []): (row: Row) => boolean {
  const labelOf = ({ cells }: Row): string | undefined =>
    labelIn(cells[userAt] || cells.find(Boolean)) ?? (userAt > 0 ? labelIn(cells[0]) : undefined);
  const others = rows.filter((row) => !labelOf(row));
  const othersHaveDates = 2 * others.slice(0, 20).filter(hasDate).length > Math.min(others.length, 20);
  const isLeftOut: Record<string, boolean> = {};

  function isTotal(row: Row): boolean {
    const above = rows.filter(({ line }) => line < row.line);
    // "Total" and "Sum" are likelier names than "Grand total" and "合计", so standing last is not enough for them.
    if (above.length >= rows.length - 1 && !/^(total|sum)$/i.test(labelOf(row) ?? '')) return true;
    const group = above.slice(above.findLastIndex(labelOf) + 1);
    return addsUp(row, group) || addsUp(row, others, table.sample.length >= SAMPLE_ROWS);
  }

  return (row) => {
    const label = labelOf(row);
    if (!label || !others[0] || where.some((condition) => condition.endsWith(`=${label}`))) return false;
    if (!row.cells[userAt] || (othersHaveDates && !hasDate(row))) return true;
    isLeftOut[label] ??= [row, ...rows.filter((one) => labelOf(one) === label)].every(isTotal);
    if (labelIn(row.cells[userAt])) table.understood[isLeftOut[label] ? 'totalNotUser' : 'userNotTotal'] = label;
    return isLeftOut[label];
  };
}
