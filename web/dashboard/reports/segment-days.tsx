// The days of a condition. Dates show only where they are fixed, so that what moves with the calendar looks as if it does.
import type { VNode } from 'preact';
import { addDays, type DayRange, isDay } from '../../shared/days.js';
import { periodName } from '../format.js';
import { DayInput, Select } from '../parts/fields.js';
import { t } from '../preferences.js';
import { daysAgo, latestDays, type SegmentDays } from '../segment.js';
import { NumberInput } from './number-input.js';
import { PRESET_DAYS } from './range.js';

/** The most that a relative day has digits for. */
const MOST_DAYS_AGO = 99_999;

function namedPeriods(): Record<string, string> {
  return {
    today: t('Today', '今天'),
    yesterday: t('Yesterday', '昨天'),
    this_week: t('This week', '本周'),
    last_week: t('Last week', '上周'),
    this_month: t('This month', '本月'),
    last_month: t('Last month', '上月'),
  };
}

/** One day that has no name is shown as a range of that day. */
function asShown(days: SegmentDays): SegmentDays {
  const { on } = days;
  return on?.startsWith('-') || isDay(on) ? { from: on, to: on } : days;
}

function choiceOf({ on, from, to }: SegmentDays): string {
  if (on) return on;
  const first = daysAgo(from);
  if (to === 'today') return first === undefined ? 'since' : `latest_${first + 1}`;
  return isDay(from) && isDay(to) ? 'fixed' : 'ago';
}

function choicesBeside(days: SegmentDays): Record<string, string> {
  const chosen = choiceOf(days);
  const lengths = chosen.startsWith('latest_') ? [...PRESET_DAYS, Number(chosen.slice(7))] : PRESET_DAYS;
  return {
    ...namedPeriods(),
    ...Object.fromEntries(lengths.map((length) => [`latest_${length}`, t(`Last ${length} days`, `最近 ${length} 天`)])),
    ago: t('Days ago', '若干天前'),
    since: t('Since a date', '某日至今'),
    fixed: t('Fixed dates', '固定日期'),
    ...(/^\d/.test(chosen) && { [chosen]: periodName(chosen) }),
  };
}

/** What a choice begins with. It keeps the days of the one before, where that had two ends. */
function daysFor(choice: string, { from = '-6d', to = 'today' }: SegmentDays, today: string): SegmentDays {
  const dated = (day: string): string => {
    const date = isDay(day) ? day : addDays(today, -(daysAgo(day) ?? 0));
    return isDay(date) ? date : today;
  };
  if (choice === 'fixed') return { from: dated(from), to: dated(to) };
  if (choice === 'since') return { from: dated(from), to: 'today' };
  if (choice === 'ago') return { from: '-14d', to: '-7d' };
  return choice.startsWith('latest_') ? latestDays(Number(choice.slice(7))) : { on: choice };
}

function End({ label, day, onChange }: { label: string; day: string; onChange(day: string): void }): VNode {
  const ago = daysAgo(day);
  if (ago === undefined) return <DayInput label={label} value={day} onChange={onChange} />;
  const change = (days = -1): void => {
    if (Number.isInteger(days) && days >= 0 && days <= MOST_DAYS_AGO) onChange(`-${days}d`);
  };
  return (
    <span class="check">
      <NumberInput label={t(`${label}, in days ago`, `${label}（几天前）`)} value={ago} min={0} onChange={change} />
      {t('days ago', '天前')}
    </span>
  );
}

function Ends({ from, to, onChange }: DayRange & { onChange(days: DayRange): void }): VNode {
  return (
    <span class="range">
      <End label={t('From', '开始日期')} day={from} onChange={(day) => onChange({ from: day, to })} />
      {to !== 'today' && (
        <>
          – <End label={t('To', '结束日期')} day={to} onChange={(day) => onChange({ from, to: day })} />
        </>
      )}
    </span>
  );
}

interface DaysInputProps {
  days: SegmentDays;
  today: string;
  onChange(days: SegmentDays): void;
}

export function DaysInput({ days, today, onChange }: DaysInputProps): VNode {
  const shown = asShown(days);
  const chosen = choiceOf(shown);
  const { from, to } = shown;
  return (
    <>
      <Select
        label={t('Days', '日期范围')}
        value={chosen}
        options={choicesBeside(shown)}
        onChange={(choice) => onChange(daysFor(choice, shown, today))}
      />
      {from && to && !chosen.startsWith('latest_') && <Ends from={from} to={to} onChange={onChange} />}
    </>
  );
}
