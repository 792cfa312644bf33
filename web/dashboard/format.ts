import { formatDay } from '../shared/days.js';
import { language, t } from './preferences.js';

export function count(value: number): string {
  return value.toLocaleString(language);
}

export function percent(share: number, digits = 0): string {
  return `${(share * 100).toFixed(digits)}%`;
}

/** A day, an ISO week or a month, short enough for an axis. */
export function periodName(period: string): string {
  if (period.includes('W')) return t(period.slice(5), `第${+period.slice(6)}周`);
  return formatDay(
    period,
    language,
    period.length > 7 ? { month: 'short', day: 'numeric' } : { year: 'numeric', month: 'short' },
  );
}

/** Such as 2026-12-25 08:30, which is how Swedish writes it. */
export function instant(at: string, timeZone: string): string {
  return new Date(at).toLocaleString('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' });
}
