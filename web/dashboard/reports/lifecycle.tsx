import { Fragment, type VNode } from 'preact';
import type { LifecycleRow } from '../../../src/index.js';
import { count, periodName } from '../format.js';
import { Chart, colors } from '../parts/chart.js';
import { CsvButton } from '../parts/download.js';
import { Panel, SoFar, Table } from '../parts/panel.js';
import { Empty, Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { choice } from '../route.js';
import { CoverageNote, fileName, PeriodTabs, periodsOf, ReportFilters, useFilters, useReport } from './filters.js';

const COLUMNS = ['period', 'new', 'returning', 'resurrected', 'dormant', 'complete'] as const;

export function LifecyclePage(): VNode {
  const by = choice('by', ['week', 'day', 'month']);
  const filters = useFilters({ day: 30, week: 180, month: 365 }[by]);
  const load = useReport<LifecycleRow[]>('lifecycle', { ...filters.query, ...periodsOf(by) });
  const title = t('Where active users come from', '活跃用户构成');
  const stages = [
    { id: 'returning', name: t('Returning', '留存'), color: colors.indigo },
    { id: 'resurrected', name: t('Resurrected', '回流'), color: colors.amber },
    { id: 'new', name: t('New', '新增'), color: colors.green },
    { id: 'dormant', name: t('Dormant', '流失'), color: colors.grey },
  ] as const;
  const csv = load.data && [[...COLUMNS], ...load.data.map((row) => COLUMNS.map((column) => row[column]))];
  return (
    <>
      <ReportFilters filters={filters}>
        <PeriodTabs by={by} />
      </ReportFilters>
      <Panel
        title={title}
        hint={t(
          'Returning users were active in the period before too; resurrected ones were not. Dormant users were active only in the period before.',
          '留存：上期和本期都活跃。回流：上期不活跃、本期回来的老用户。流失：上期活跃、本期不活跃。',
        )}
        actions={<CsvButton name={fileName(filters, 'lifecycle', by)} rows={csv} />}
      >
        <CoverageNote filters={filters} by={by} />
        <Loaded load={load}>
          {(rows) =>
            rows.some((row) => stages.some(({ id }) => row[id] > 0)) ? (
              <>
                <Chart
                  title={title}
                  kind="bars"
                  height={300}
                  labels={rows.map(({ period }) => periodName(period))}
                  series={stages.map(({ id, name, color }) => ({
                    name,
                    color,
                    below: id === 'dormant',
                    values: rows.map((row) => row[id]),
                  }))}
                  unfinished={!rows.at(-1)?.complete}
                />
                <Table
                  label={title}
                  head={[t('Period', '周期'), ...stages.map(({ name }) => name)]}
                  numbersFrom={1}
                  rows={rows.toReversed().map((row) => [
                    <Fragment key={row.period}>
                      {row.period}
                      {!row.complete && <SoFar />}
                    </Fragment>,
                    ...stages.map(({ id }) => count(row[id])),
                  ])}
                />
              </>
            ) : (
              <Empty>{t('Nobody was active in this range.', '该时间范围内没有活跃用户。')}</Empty>
            )
          }
        </Loaded>
      </Panel>
    </>
  );
}
