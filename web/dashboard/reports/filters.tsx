// The source, range and segment that every report takes.
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { FrequencyQuery, PeriodUnit, ReportQuery, SourceInfo, WeekStart } from '../../../src/index.js';
import { type DayRange, lastDays, WEEK_STARTS } from '../../shared/days.js';
import { api } from '../api.js';
import { segmentInUrl, useSource } from '../catalog.js';
import { type Load, useLoad } from '../load.js';
import { Select, SourceSelect, Tabs } from '../parts/fields.js';
import { t } from '../preferences.js';
import { choice, param, setParams } from '../route.js';
import { isNamedRange, rangeOf, type Span, SpanInput, wholePeriods } from './range.js';
import { SegmentBuilder } from './segment-builder.js';

export interface Filters {
  query: FrequencyQuery;
  span: Span;
  today: string;
}

function spanInUrl(usualDays: number, today: string): Span {
  const [last, from, to] = [param('last'), param('from'), param('to')];
  const on = param('range');
  if (isNamedRange(on)) return { on };
  if (last || !(from || to)) return { last: Number(last ?? usualDays) };
  return { from: from ?? lastDays(usualDays, to ?? today).from, to: to ?? today };
}

export function filtersOf({ name, today }: SourceInfo, usualDays: number): Filters {
  const span = spanInUrl(usualDays, today);
  return { query: { source: name, ...rangeOf(span, today), within: segmentInUrl() }, span, today };
}

export function useFilters(usualDays: number): Filters {
  return filtersOf(useSource('source'), usualDays);
}

function weekStart(): WeekStart {
  return choice('weekStart', WEEK_STARTS);
}

/** The part of a query that says what its periods are. */
export function periodsOf(by: PeriodUnit): Pick<ReportQuery, 'by' | 'weekStart'> {
  return { by, weekStart: by === 'week' ? weekStart() : undefined };
}

export function useReport<Result>(report: string, body: object): Load<Result> {
  return useLoad(() => api<Result>(`reports/${report}`, { body }), body, { delayMs: 100, live: true });
}

export function coveredBy({ query, today }: Filters, by: PeriodUnit): DayRange {
  return wholePeriods(query, by, weekStart(), today);
}

/** Says so if whole periods take in days outside the range that was asked for. */
export function CoverageNote({ filters, by }: { filters: Filters; by: PeriodUnit }): VNode | null {
  const { from, to } = coveredBy(filters, by);
  if (from >= filters.query.from && to <= filters.query.to) return null;
  return (
    <p class="quiet">
      {t(`Whole ${by}s are counted, so this covers `, `按整${by === 'week' ? '周' : '月'}统计，实际范围为 `)}
      <time>{from}</time> {t('to', '至')} <time>{to}</time>
      {t('.', '。')}
    </p>
  );
}

/** Says so if the figures take in today, and so can still change. */
export function UnfinishedNote({ filters: { query, today } }: { filters: Filters }): VNode | null {
  if (query.from > today || query.to < today) return null;
  return (
    <p class="quiet">
      {t('Today is not over, so these are the figures so far.', '今天尚未结束，数据仅统计到目前为止。')}
    </p>
  );
}

/** A download's name tells what is in it, down to the days. */
export function fileName(filters: Filters, report: string, by?: PeriodUnit): string {
  const { source, within } = filters.query;
  const { from, to } = coveredBy(filters, by ?? 'day');
  return [source, report, by && `by-${by}`, within && 'in-segment', from, 'to', to].filter(Boolean).join('-');
}

export function WeekStartSelect(): VNode {
  return (
    <Select
      label={t('Weeks begin on', '每周起始日')}
      value={weekStart()}
      options={{
        monday: t('Mon–Sun', '周一至周日'),
        tuesday: t('Tue–Mon', '周二至周一'),
        wednesday: t('Wed–Tue', '周三至周二'),
        thursday: t('Thu–Wed', '周四至周三'),
        friday: t('Fri–Thu', '周五至周四'),
        saturday: t('Sat–Fri', '周六至周五'),
        sunday: t('Sun–Sat', '周日至周六'),
      }}
      onChange={(value) => setParams({ weekStart: value })}
    />
  );
}

export function PeriodTabs({ by }: { by: PeriodUnit }): VNode {
  return (
    <>
      <Tabs
        label={t('Period', '粒度')}
        value={by}
        options={{ day: t('Day', '按日'), week: t('Week', '按周'), month: t('Month', '按月') }}
        onChange={(value) => setParams({ by: value })}
      />
      {by === 'week' && <WeekStartSelect />}
    </>
  );
}

export function RangeFilter({ filters: { span, today } }: { filters: Filters }): VNode {
  const change = (next: Span): void =>
    setParams({
      last: 'last' in next ? String(next.last) : undefined,
      range: 'on' in next ? next.on : undefined,
      from: 'from' in next ? next.from : undefined,
      to: 'to' in next ? next.to : undefined,
    });
  return <SpanInput span={span} today={today} onChange={change} />;
}

interface ReportFiltersProps {
  filters: Filters;
  /** False for a report that picks its sources itself. */
  picksSource?: boolean;
  children?: ComponentChildren;
}

export function ReportFilters({ filters, picksSource = true, children }: ReportFiltersProps): VNode {
  const { within } = filters.query;
  const [isOpen, setOpen] = useState(within !== undefined);
  return (
    <>
      <div class="row filters">
        {picksSource && <SourceSelect name="source" />}
        <RangeFilter filters={filters} />
        {children}
        <button type="button" class={within ? 'on' : ''} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {within ? t('Within a segment', '已按分群筛选') : t('Filter users', '筛选用户')}
        </button>
      </div>
      {isOpen && (
        <div class="panel">
          <SegmentBuilder />
        </div>
      )}
    </>
  );
}
