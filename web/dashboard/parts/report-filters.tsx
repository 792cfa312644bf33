// The source, range and segment that every report takes.
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { FrequencyQuery, PeriodUnit } from '../../../src/index.js';
import { addDays, daysIn } from '../../shared/days.js';
import { api } from '../api.js';
import { useSource } from '../catalog.js';
import { type Load, useLoad } from '../load.js';
import { t } from '../preferences.js';
import { param, setParams } from '../route.js';
import { DayInput, Select, SourceSelect, Tabs } from './fields.js';
import { SegmentBuilder, segmentInUrl } from './segment-builder.js';

const PRESET_DAYS = [7, 30, 90, 180, 365];

export function useReportQuery(usualDays: number): FrequencyQuery {
  const { name, today } = useSource('source');
  return {
    source: name,
    from: param('from') ?? addDays(today, 1 - usualDays),
    to: param('to') ?? today,
    within: segmentInUrl(),
  };
}

export function useReport<Result>(report: string, body: object): Load<Result> {
  return useLoad(() => api<Result>(`reports/${report}`, { body }), body, { delayMs: 100 });
}

export function PeriodTabs({ by }: { by: PeriodUnit }): VNode {
  return (
    <Tabs
      label={t('Period', '粒度')}
      value={by}
      options={{ day: t('Day', '按日'), week: t('Week', '按周'), month: t('Month', '按月') }}
      onChange={(value) => setParams({ by: value })}
    />
  );
}

export function ReportFilters({ query, children }: { query: FrequencyQuery; children?: ComponentChildren }): VNode {
  const { today } = useSource('source');
  const { from, to, within } = query;
  const [isOpen, setOpen] = useState(within !== undefined);
  const days = daysIn(from, to);
  const presets = Object.fromEntries(
    PRESET_DAYS.map((length) => [length, t(`Last ${length} days`, `最近 ${length} 天`)]),
  );
  const isPreset = to === today && PRESET_DAYS.includes(days);
  return (
    <>
      <div class="row filters">
        <SourceSelect name="source" />
        <Select
          label={t('Range', '时间范围')}
          value={isPreset ? String(days) : 'custom'}
          options={isPreset ? presets : { ...presets, custom: t('Custom', '自定义') }}
          onChange={(length) => setParams({ from: addDays(today, 1 - +length), to: today })}
        />
        <span class="range">
          <DayInput label={t('From', '开始日期')} value={from} onChange={(day) => setParams({ from: day, to })} />
          –
          <DayInput label={t('To', '结束日期')} value={to} onChange={(day) => setParams({ from, to: day })} />
        </span>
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
