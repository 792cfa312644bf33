// A program's books and its stock of prizes.

import type { VNode } from 'preact';
import type { ProgramInfo, RewardsRow, SourceInfo } from '../../../src/index.js';
import { api } from '../api.js';
import { useSource } from '../catalog.js';
import { listed } from '../format.js';
import { useLoad } from '../load.js';
import { Select, SourceSelect } from '../parts/fields.js';
import { Empty, Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { choice, setParams, usePinned } from '../route.js';
import {
  CoverageNote,
  coveredBy,
  type Filters,
  fileName,
  filtersOf,
  PeriodTabs,
  periodsOf,
  RangeFilter,
} from './filters.js';
import { OpeningToClosing, Periods, Totals } from './rewards-balance.js';
import { Downloads } from './rewards-downloads.js';
import type { Books } from './rewards-movements.js';
import { Payers, Purchases } from './rewards-parts.js';
import { Sales, Stock } from './rewards-stock.js';

/** The books go by the days of the wallet, and no segment narrows them. */
function booksFilters(program: SourceInfo, usualDays: number): Filters {
  const filters = filtersOf({ ...program, today: program.walletToday ?? program.today }, usualDays);
  return { ...filters, query: { ...filters.query, within: undefined } };
}

/** The assets in the books, the one with the most issued first. */
function assetsIn(rows: RewardsRow[]): string[] {
  const issued = new Map<string, number>();
  for (const row of rows) issued.set(row.asset, (issued.get(row.asset) ?? 0) + row.issued);
  return [...issued].sort(([, a], [, b]) => b - a).map(([asset]) => asset);
}

/** `covered` are the programs whose writes are in these books. */
function WalletNote({ program, covered }: { program: string; covered: ProgramInfo[] }): VNode | null {
  const owner = covered.find(({ id }) => id === program)?.rules.wallet;
  const others = listed(covered.map(({ id }) => id).filter((id) => id !== program));
  if (!owner && !others) return null;
  return (
    <p class="quiet">
      {owner
        ? t(
            `This program uses the wallet of ${owner}, and goes by its days. The balances and expiries are in the books of ${owner}.`,
            `本活动使用 ${owner} 的钱包，并按其日期记账。结余和过期见 ${owner} 的账目。`,
          )
        : t(`These books cover the whole wallet, with ${others}.`, `账目涵盖整个钱包，包括 ${others}。`)}
    </p>
  );
}

export function RewardsPage(): VNode {
  const by = choice('by', ['day', 'week', 'month']);
  const source = useSource('program');
  const filters = booksFilters(source, { day: 30, week: 90, month: 365 }[by]);
  const { source: program, from, to } = filters.query;
  const query = { program, from, to, ...periodsOf(by) };
  const load = useLoad(
    async () => {
      const [rows, programs] = await Promise.all([
        api<RewardsRow[]>('reports/rewards', { query }),
        api<ProgramInfo[]>('programs'),
      ]);
      return { rows, covered: programs.filter(({ id, rules }) => id === program || rules.wallet === program) };
    },
    query,
    { delayMs: 100, live: true },
  );
  const asset = usePinned('asset', assetsIn(load.data?.rows ?? [])[0]);
  const rows = load.data?.rows.filter((row) => row.asset === asset) ?? [];
  const books: Books | undefined =
    asset && rows.length > 0
      ? {
          asset,
          rows,
          isUnfinished: coveredBy(filters, by).to >= filters.today,
          fileName: (part) => fileName(filters, `${asset}-${part}`, by),
        }
      : undefined;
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
            options={assetsIn(load.last?.rows ?? []).sort()}
            onChange={(value) => setParams({ asset: value })}
          />
        )}
      </div>
      <CoverageNote filters={filters} by={by} />
      <Loaded load={load}>
        {({ covered }) =>
          books ? (
            <>
              <WalletNote program={program} covered={covered} />
              <Totals books={books} />
              <Periods books={books} />
              <div class="columns">
                <div class="stack">
                  <OpeningToClosing books={books} />
                  <Purchases books={books} />
                </div>
                <Payers books={books} rules={covered.map(({ rules }) => rules)} />
              </div>
            </>
          ) : (
            <Empty>
              {asset
                ? t(`No ${asset} moved or were held in this range.`, `该时间范围内没有 ${asset} 的收支或结余。`)
                : t('Nothing was paid or held in this range.', '该时间范围内没有任何收支或结余。')}
            </Empty>
          )
        }
      </Loaded>
      <Sales program={program} today={source.today} />
      <Stock program={program} today={source.today} />
      <Downloads key={JSON.stringify(query)} filters={filters} by={by} rows={load.data?.rows} />
    </>
  );
}
