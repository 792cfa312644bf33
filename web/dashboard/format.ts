import type { Amounts } from '../../src/index.js';
import { type DayRange, formatDay } from '../shared/days.js';
import { language, t } from './preferences.js';

export function count(value: number): string {
  return value.toLocaleString(language, { maximumFractionDigits: 2 });
}

export function signed(value: number): string {
  return value === 0 ? '0' : `${value > 0 ? '+' : '−'}${count(Math.abs(value))}`;
}

export function percent(share: number, digits = 0): string {
  return `${(share * 100).toFixed(digits)}%`;
}

export function listed(items: readonly string[]): string {
  return items.join(t(', ', '、'));
}

/** Such as "1,200 points, 1 freezes". */
export function amountsList(amounts: Amounts, format = count): string {
  return listed(Object.entries(amounts).map(([asset, amount]) => `${format(amount)} ${asset}`));
}

/** A day, an ISO week or a month, with its year. */
export function periodName(period: string): string {
  const [year, week] = period.split('-W');
  if (week) return t(`${year} W${week}`, `${year}年第${+week}周`);
  return formatDay(period, language, {
    year: 'numeric',
    month: 'short',
    day: period.length > 7 ? 'numeric' : undefined,
  });
}

/** The second day leaves out a year that the first has named. */
export function rangeText({ from, to }: DayRange): string {
  if (from === to) return from;
  return `${from} – ${to.slice(from.slice(0, 4) === to.slice(0, 4) ? 5 : 0)}`;
}

/** Such as 2026-12-25 08:30, which is how Swedish writes it. Without a zone, in the browser's. */
export function instant(at: string, timeZone?: string): string {
  return new Date(at).toLocaleString('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' });
}
