import type { VNode } from 'preact';
import type { FrequencyRow } from '../../../src/index.js';
import { dayCount } from '../../shared/words.js';
import { count, percent } from '../format.js';
import { Chart, colors } from '../parts/chart.js';
import { CsvButton } from '../parts/download.js';
import { Panel, Table } from '../parts/panel.js';
import { Empty, Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { fileName, ReportFilters, UnfinishedNote, useFilters, useReport } from './filters.js';

function Distribution({ title, rows }: { title: string; rows: FrequencyRow[] }): VNode {
  const total = rows.reduce((sum, { users }) => sum + users, 0);
  const byDays = new Map(rows.map(({ days, users }) => [days, users]));
  const values = Array.from({ length: rows.at(-1)?.days ?? 0 }, (_, index) => byDays.get(index + 1) ?? 0);
  let atLeast = total;
  const lines = rows.map(({ days, users }) => {
    const line = [dayCount(t, days), count(users), percent(users / total, 1), percent(atLeast / total, 1)];
    atLeast -= users;
    return line;
  });
  return (
    <>
      <Chart
        title={title}
        kind="bars"
        labels={values.map((_, index) => dayCount(t, index + 1))}
        series={[{ name: t('Users', '用户数'), color: colors.indigo, values }]}
      />
      <Table
        label={title}
        head={[t('Active on', '活跃天数'), t('Users', '用户数'), t('Share', '占比'), t('This or more', '不少于此天数')]}
        numbersFrom={1}
        rows={lines}
      />
    </>
  );
}

export function FrequencyPage(): VNode {
  const filters = useFilters(30);
  const load = useReport<FrequencyRow[]>('frequency', filters.query);
  const title = t('On how many days users were active', '用户活跃天数分布');
  const csv = load.data && [['days', 'users'], ...load.data.map(({ days, users }) => [days, users])];
  return (
    <>
      <ReportFilters filters={filters} />
      <Panel title={title} actions={<CsvButton name={fileName(filters, 'frequency')} rows={csv} />}>
        <UnfinishedNote filters={filters} />
        <Loaded load={load}>
          {(rows) =>
            rows.length > 0 ? (
              <Distribution title={title} rows={rows} />
            ) : (
              <Empty>{t('Nobody was active in this range.', '该时间范围内没有活跃用户。')}</Empty>
            )
          }
        </Loaded>
      </Panel>
    </>
  );
}
