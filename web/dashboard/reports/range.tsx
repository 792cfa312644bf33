// A range of days: the last so many or a named period, which both move on with the calendar, or two dates.
import type { VNode } from 'preact';
import type { PeriodUnit, WeekStart } from '../../../src/index.js';
import { addDays, addMonths, type DayRange, daysIntoWeek, lastDays, monthOf } from '../../shared/days.js';
import { DayInput, Select } from '../parts/fields.js';
import { t } from '../preferences.js';

export const PRESET_DAYS = [7, 30, 90, 180, 365];

type NamedRange = 'this_month' | 'last_month';

export function isNamedRange(text: unknown): text is NamedRange {
  return text === 'this_month' || text === 'last_month';
}

function namedRange(name: NamedRange, today: string): DayRange {
  const first = `${monthOf(today)}-01`;
  if (name === 'this_month') return { from: first, to: today };
  return { from: `${addMonths(monthOf(today), -1)}-01`, to: addDays(first, -1) };
}

export type Span = { last: number } | { on: NamedRange } | DayRange;

export function rangeOf(span: Span, today: string): DayRange {
  if ('on' in span) return namedRange(span.on, today);
  return 'last' in span ? lastDays(span.last, today) : span;
}

/** The days that a report really counts: it grows to whole weeks or months, and stops at today. */
export function wholePeriods({ from, to }: DayRange, by: PeriodUnit, weekStart: WeekStart, today: string): DayRange {
  const intoWeek = (day: string): number => daysIntoWeek(day, weekStart);
  const grown = {
    day: { from, to },
    week: { from: addDays(from, -intoWeek(from)), to: addDays(to, 6 - intoWeek(to)) },
    month: { from: `${monthOf(from)}-01`, to: addDays(`${addMonths(monthOf(to), 1)}-01`, -1) },
  }[by];
  return { from: grown.from, to: grown.to > today && grown.from <= today ? today : grown.to };
}

interface SpanInputProps {
  span: Span;
  today: string;
  onChange(span: Span): void;
}

export function SpanInput({ span, today, onChange }: SpanInputProps): VNode {
  const { from, to } = rangeOf(span, today);
  const lengths = 'last' in span ? [...PRESET_DAYS, span.last] : PRESET_DAYS;
  const presets = Object.fromEntries(lengths.map((days) => [days, t(`Last ${days} days`, `最近 ${days} 天`)]));
  return (
    <>
      <Select
        label={t('Range', '时间范围')}
        value={'last' in span ? String(span.last) : 'on' in span ? span.on : 'fixed'}
        options={{
          ...presets,
          this_month: t('This month', '本月'),
          last_month: t('Last month', '上月'),
          fixed: t('Fixed dates', '固定日期'),
        }}
        onChange={(picked) =>
          onChange(picked === 'fixed' ? { from, to } : isNamedRange(picked) ? { on: picked } : { last: +picked })
        }
      />
      <span class="range">
        <DayInput label={t('From', '开始日期')} value={from} onChange={(day) => onChange({ from: day, to })} />
        –
        <DayInput label={t('To', '结束日期')} value={to} onChange={(day) => onChange({ from, to: day })} />
      </span>
    </>
  );
}
