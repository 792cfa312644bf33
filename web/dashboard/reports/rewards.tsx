// A program's books and its stock of prizes.

import type { VNode } from 'preact';
import type { PrizeStock, RewardsRow } from '../../../src/index.js';
import { path } from '../../shared/http.js';
import { api } from '../api.js';
import { count, percent, periodName } from '../format.js';
import { useLoad } from '../load.js';
import { Chart, colors } from '../parts/chart.js';
import { CsvButton } from '../parts/download.js';
import { Select, SourceSelect } from '../parts/fields.js';
import { type Figure, Figures, Panel, Table } from '../parts/panel.js';
import { Empty, Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { choice, param, setParams } from '../route.js';
import { CoverageNote, PeriodTabs, periodsOf, RangeFilter, useFilters } from './filters.js';
import { Downloads } from './rewards-downloads.js';

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);

type Movement = 'issued' | 'refunded' | 'spent' | 'expired' | 'takenBack' | 'erased';

function movements(): { id: Movement; name: string; color: string }[] {
  return [
    { id: 'issued', name: t('Issued', '发放'), color: colors.indigo },
    { id: 'refunded', name: t('Refunded', '退回'), color: colors.blue },
    { id: 'spent', name: t('Spent', '消耗'), color: colors.green },
    { id: 'expired', name: t('Expired', '过期'), color: colors.amber },
    { id: 'takenBack', name: t('Taken back', '收回'), color: colors.red },
    { id: 'erased', name: t('Erased', '清除'), color: colors.grey },
  ];
}

function rulesIn(rows: RewardsRow[]): string[] {
  return [...new Set(rows.flatMap(({ byRule }) => Object.keys(byRule)))].sort();
}

function paidBy(rule: string, { byRule }: RewardsRow): number {
  return Object.hasOwn(byRule, rule) ? (byRule[rule] ?? 0) : 0;
}

function outstandingText({ outstanding }: RewardsRow): string {
  return outstanding === null ? '–' : count(outstanding);
}

function Totals({ rows }: { rows: RewardsRow[] }): VNode {
  const last = rows.at(-1);
  const outstanding: Figure = [
    t('Outstanding', '结余'),
    last ? outstandingText(last) : '0',
    last?.outstanding === null ? t('see the wallet’s owner', '见钱包所属活动') : t('at the end', '期末用户持有'),
  ];
  const totals = movements().map(({ id, name }): Figure => [name, count(sum(rows.map((row) => row[id])))]);
  return <Figures items={[...totals, outstanding]} />;
}

function Payers({ rows }: { rows: RewardsRow[] }): VNode {
  const issued = sum(rows.map((row) => row.issued));
  const paid = rulesIn(rows).map((rule) => ({ name: rule, amount: sum(rows.map((row) => paidBy(rule, row))) }));
  const other = {
    name: t('Grants and the rest', '手动发放及其他'),
    amount: issued - sum(paid.map(({ amount }) => amount)),
  };
  const title = t('What issued it', '发放来源');
  return (
    <Panel title={title}>
      <Table
        label={title}
        head={[t('Rule, boost or task', '规则、加成或任务'), t('Issued', '发放'), t('Share', '占比')]}
        numbersFrom={1}
        rows={[...paid.sort((a, b) => b.amount - a.amount), other]
          .filter(({ amount }) => amount > 0)
          .map(({ name, amount }) => [name, count(amount), percent(amount / issued, 1)])}
        empty={t('Nothing was issued in this range.', '该时间范围内没有发放。')}
      />
    </Panel>
  );
}

function Periods({ asset, rows }: { asset: string; rows: RewardsRow[] }): VNode {
  const title = t(`The books of ${asset}`, `${asset} 的收支`);
  return (
    <Panel title={title}>
      <Chart
        title={title}
        kind="bars"
        labels={rows.map(({ period }) => periodName(period))}
        series={movements().map(({ id, name, color }) => ({
          name,
          color,
          below: id !== 'issued' && id !== 'refunded',
          values: rows.map((row) => row[id]),
        }))}
      />
      <div class="short-list">
        <Table
          label={title}
          head={[t('Period', '周期'), ...movements().map(({ name }) => name), t('Outstanding', '结余')]}
          numbersFrom={1}
          rows={rows
            .toReversed()
            .map((row) => [row.period, ...movements().map(({ id }) => count(row[id])), outstandingText(row)])}
        />
      </div>
    </Panel>
  );
}

function Stock({ program, today }: { program: string; today: string }): VNode {
  const load = useLoad(() => api<PrizeStock[]>(path`programs/${program}/stock`), program, { live: true });
  const title = t('Stock of prizes', '奖品库存');
  const leftText = (left: number | null): VNode | string =>
    left === 0 ? <b class="bad">{t('Sold out', '已抽完')}</b> : left === null ? t('No limit', '不限') : count(left);
  const csv = load.data && [
    ['pool', 'prize', 'won', 'wonToday', 'left'],
    ...load.data.map(({ pool, prize, won, wonToday, left }) => [pool, prize, won, wonToday, left]),
  ];
  return (
    <Panel
      title={title}
      hint={t('As of now, whatever the range.', '当前库存，与所选时间范围无关。')}
      actions={<CsvButton name={`${program}-stock-${today}`} rows={csv} />}
    >
      <Loaded load={load}>
        {(prizes) => (
          <Table
            label={title}
            head={[t('Pool', '奖池'), t('Prize', '奖品'), t('Won', '已抽中'), t('Today', '今日'), t('Left', '剩余')]}
            numbersFrom={2}
            rows={prizes.map(({ pool, prize, won, wonToday, left }) => [
              pool,
              prize,
              count(won),
              count(wonToday),
              leftText(left),
            ])}
            empty={t('This program has no prize pools.', '该活动没有奖池。')}
          />
        )}
      </Loaded>
    </Panel>
  );
}

/** The assets in the books, the one with the most issued first. */
function assetsIn(rows: RewardsRow[]): string[] {
  const issued = new Map<string, number>();
  for (const row of rows) issued.set(row.asset, (issued.get(row.asset) ?? 0) + row.issued);
  return [...issued].sort(([, a], [, b]) => b - a).map(([asset]) => asset);
}

export function RewardsPage(): VNode {
  const by = choice('by', ['day', 'week', 'month']);
  const filters = useFilters({ day: 30, week: 90, month: 365 }[by], 'program');
  const { source: program, from, to } = filters.query;
  const query = { program, from, to, ...periodsOf(by) };
  const load = useLoad(() => api<RewardsRow[]>('reports/rewards', { query }), query, { delayMs: 100, live: true });
  const assets = assetsIn(load.last ?? []);
  const asset = assets.find((name) => name === param('asset')) ?? assets[0];
  const rows = load.data?.filter((row) => row.asset === asset);
  return (
    <>
      <div class="row filters">
        <SourceSelect name="program" />
        <RangeFilter filters={filters} />
        <PeriodTabs by={by} />
        {asset && (
          <Select
            label={t('Asset', '资产')}
            value={asset}
            options={assets}
            onChange={(value) => setParams({ asset: value })}
          />
        )}
      </div>
      <CoverageNote filters={filters} by={by} />
      <Loaded load={load}>
        {() =>
          asset && rows ? (
            <>
              <Totals rows={rows} />
              <Periods asset={asset} rows={rows} />
            </>
          ) : (
            <Empty>{t('Nothing was paid or held in this range.', '该时间范围内没有任何收支或结余。')}</Empty>
          )
        }
      </Loaded>
      <div class="columns">
        {asset && rows && <Payers rows={rows} />}
        <Stock program={program} today={filters.today} />
      </div>
      <Downloads key={JSON.stringify(query)} filters={filters} by={by} rows={load.data} />
    </>
  );
}
