import type { VNode } from 'preact';
import type { Retention } from '../../../src/index.js';
import { useCatalog } from '../catalog.js';
import type { Rows } from '../csv.js';
import { count, percent } from '../format.js';
import { CsvButton } from '../parts/download.js';
import { Select } from '../parts/fields.js';
import { Panel, Scroller, SoFar } from '../parts/panel.js';
import { Empty, Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { choice, param, setParams } from '../route.js';
import { CoverageNote, fileName, PeriodTabs, periodsOf, ReportFilters, useFilters, useReport } from './filters.js';

const USUAL = { day: { days: 60, periods: 30 }, week: { days: 90, periods: 12 }, month: { days: 365, periods: 12 } };

/** A cell's background for a share. At 100% it is the strongest tint on which the text can still be read. */
function shade(share: number): { background: string } {
  return { background: `color-mix(in srgb, var(--heat) ${Math.round(4 + share * 58)}%, transparent)` };
}

/** Counts and then shares, so that the mean stands in the columns of what it is the mean of. */
function csvOf({ cohorts, mean }: Retention): Rows {
  const columns = (name: string): string[] => mean.map((_, n) => `${name}_${n}`);
  const rounded = (share: number | null): number | null => (share === null ? null : Number(share.toFixed(6)));
  return [
    ['cohort', 'size', 'complete_periods', ...columns('returned'), ...columns('share')],
    ...cohorts.map(({ period, size, completePeriods, returned }) => [
      period,
      size,
      completePeriods,
      ...returned,
      ...returned.map((users) => (users === null || size === 0 ? null : rounded(users / size))),
    ]),
    ['mean', null, null, ...mean.map(() => null), ...mean.map(rounded)],
  ];
}

function HeatMap({
  retention: { cohorts, mean },
  heading,
}: {
  retention: Retention;
  heading(n: number): string;
}): VNode {
  return (
    <Scroller label={t('Retention by cohort', '各批用户的留存')}>
      <table class="heat">
        <thead>
          <tr>
            <th scope="col">{t('Cohort', '批次')}</th>
            <th scope="col">{t('Users', '用户数')}</th>
            {mean.map((_, n) => (
              <th key={n} scope="col">
                {heading(n)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr class="mean">
            <th scope="row">{t('Mean', '加权平均')}</th>
            <td />
            {mean.map((share, n) => (
              <td key={n} style={share === null ? undefined : shade(share)}>
                {share === null ? '–' : percent(share, 1)}
              </td>
            ))}
          </tr>
          {cohorts.map(({ period, size, returned, completePeriods }) => (
            <tr key={period}>
              <th scope="row">
                {period}
                {completePeriods === 0 && <SoFar />}
              </th>
              <td>{count(size)}</td>
              {returned.map((users, n) => {
                if (users === null || size === 0) return <td key={n} />;
                const isOver = n < completePeriods;
                return (
                  <td
                    key={n}
                    class={isOver ? '' : 'unfinished'}
                    style={isOver ? shade(users / size) : undefined}
                    title={`${count(users)} / ${count(size)}`}
                  >
                    {percent(users / size, 1)}
                    {!isOver && <span class="unseen">{t(' so far', '（未结束）')}</span>}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

export function RetentionPage(): VNode {
  const by = choice('by', ['week', 'day', 'month']);
  const cohort = choice('cohort', ['first', 'any']);
  const mode = choice('mode', ['on', 'on_or_after']);
  const filters = useFilters(USUAL[by].days);
  const { query } = filters;
  const periods = Number(param('periods') ?? USUAL[by].periods);
  const returnSource = param('returnSource') ?? query.source;
  const load = useReport<Retention>('retention', { ...query, ...periodsOf(by), cohort, mode, periods, returnSource });
  const names = new Set([returnSource, ...useCatalog().sources.map(({ name }) => name)]);
  const report = [
    `retention-of-${cohort === 'first' ? 'new' : 'active'}-users`,
    returnSource !== query.source && `back-in-${returnSource}`,
    mode === 'on_or_after' && 'then-or-later',
    `for-${periods}-periods`,
  ]
    .filter(Boolean)
    .join('-');
  const heading = (n: number): string =>
    ({ day: t(`Day ${n}`, `第 ${n} 天`), week: t(`Week ${n}`, `第 ${n} 周`), month: t(`Month ${n}`, `第 ${n} 月`) })[
      by
    ];
  return (
    <>
      <ReportFilters filters={filters}>
        <PeriodTabs by={by} />
      </ReportFilters>
      <Panel
        title={t('Who comes back', '留存率')}
        hint={t(
          'Dashed cells are periods that are not over. The mean leaves them out.',
          '虚线格表示尚未结束的周期，不计入平均值。',
        )}
        actions={<CsvButton name={fileName(filters, report, by)} rows={load.data && csvOf(load.data)} />}
      >
        <div class="row">
          <Select
            label={t('Cohort', '批次')}
            value={cohort}
            options={{ first: t('New users', '新增用户'), any: t('All active users', '全部活跃用户') }}
            onChange={(value) => setParams({ cohort: value })}
          />
          <Select
            label={t('What counts as coming back', '回访行为')}
            value={returnSource}
            options={Object.fromEntries([...names].map((name) => [name, t(`back in ${name}`, `回访 ${name}`)]))}
            onChange={(value) => setParams({ returnSource: value === query.source ? undefined : value })}
          />
          <Select
            label={t('When', '统计口径')}
            value={mode}
            options={{ on: t('in that period', '当期回访'), on_or_after: t('then or later', '当期或之后回访') }}
            onChange={(value) => setParams({ mode: value })}
          />
          <Select
            label={t('Periods', '周期数')}
            value={String(periods)}
            options={Object.fromEntries(
              [periods, 7, 12, 14, 30, 60].map((n) => [n, t(`for ${n} periods`, `共 ${n} 期`)]),
            )}
            onChange={(value) => setParams({ periods: value })}
          />
        </div>
        <CoverageNote filters={filters} by={by} />
        <Loaded load={load}>
          {(retention) =>
            retention.cohorts.some(({ size }) => size > 0) ? (
              <HeatMap retention={retention} heading={heading} />
            ) : (
              <Empty>{t('No cohort in this range has any users.', '该时间范围内的各批次都没有用户。')}</Empty>
            )
          }
        </Loaded>
      </Panel>
    </>
  );
}
