// How many of a program's prizes have been won and its items sold, and how many are left.
import type { VNode } from 'preact';
import type { ItemSales, PrizeStock, StockRule } from '../../../src/index.js';
import { path } from '../../shared/http.js';
import { api } from '../api.js';
import { count, listed } from '../format.js';
import { useLoad } from '../load.js';
import { CsvButton } from '../parts/download.js';
import { Panel, Table } from '../parts/panel.js';
import { Loaded } from '../parts/states.js';
import { t } from '../preferences.js';

const PRIZE_COLUMNS = ['pool', 'prize', 'won', 'wonToday', 'left', 'leftToday'] as const;
const ITEM_COLUMNS = ['item', 'sold', 'soldToday', 'left', 'leftToday'] as const;
const LIMITS = ['total', 'perDay', 'perUser'] as const;

interface StockProps {
  program: string;
  today: string;
}

function limitText(stock: StockRule): string {
  const limits = LIMITS.flatMap((limit) => {
    if (stock[limit] === undefined) return [];
    const most = count(stock[limit]);
    return {
      total: t(`${most} in all`, `共 ${most} 份`),
      perDay: t(`${most} a day`, `每日 ${most} 份`),
      perUser: t(`${most} per user`, `每人 ${most} 份`),
    }[limit];
  });
  return listed(limits) || t('No limit', '不限');
}

function leftText(left: number | null, soldOut: string): VNode | string {
  if (left === 0) return <b class="bad">{soldOut}</b>;
  return left === null ? '' : count(left);
}

function csvOf<Column extends string>(
  columns: readonly Column[],
  rows: (Record<Column, string | number | null> & { stock: StockRule })[],
): (string | number | null | undefined)[][] {
  return [
    [...columns, ...LIMITS],
    ...rows.map((row) => [...columns.map((name) => row[name]), ...LIMITS.map((name) => row.stock[name])]),
  ];
}

const asOfNow = (): string => t('As of now, whatever the range.', '当前库存，与所选时间范围无关。');

export function Stock({ program, today }: StockProps): VNode {
  const load = useLoad(() => api<PrizeStock[]>(path`programs/${program}/stock`), program, { live: true });
  const title = t('Stock of prizes', '奖品库存');
  const soldOut = t('Sold out', '已抽完');
  return (
    <Panel
      title={title}
      hint={asOfNow()}
      actions={<CsvButton name={`${program}-stock-${today}`} rows={load.data && csvOf(PRIZE_COLUMNS, load.data)} />}
    >
      <Loaded load={load}>
        {(prizes) => (
          <Table
            label={title}
            head={[
              t('Prize', '奖品'),
              t('Pool', '奖池'),
              t('Limit', '限量'),
              t('Won', '已抽中'),
              t('Left', '剩余'),
              t('Won today', '今日抽中'),
              t('Left today', '今日剩余'),
            ]}
            numbersFrom={3}
            rows={prizes.map((row) => [
              row.prize,
              row.pool,
              limitText(row.stock),
              count(row.won),
              leftText(row.left, soldOut),
              count(row.wonToday),
              leftText(row.leftToday, soldOut),
            ])}
            empty={t('This program has no prize pools.', '该活动没有奖池。')}
          />
        )}
      </Loaded>
    </Panel>
  );
}

export function Sales({ program, today }: StockProps): VNode {
  const load = useLoad(() => api<ItemSales[]>(path`programs/${program}/sales`), program, { live: true });
  const title = t('Items sold', '商品销量与库存');
  const soldOut = t('Sold out', '已兑完');
  return (
    <Panel
      title={title}
      hint={asOfNow()}
      actions={<CsvButton name={`${program}-sales-${today}`} rows={load.data && csvOf(ITEM_COLUMNS, load.data)} />}
    >
      <Loaded load={load}>
        {(items) => (
          <Table
            label={title}
            head={[
              t('Item', '商品'),
              t('Limit', '限量'),
              t('Sold', '已兑换'),
              t('Left', '剩余'),
              t('Sold today', '今日兑换'),
              t('Left today', '今日剩余'),
            ]}
            numbersFrom={2}
            rows={items.map((row) => [
              row.item,
              limitText(row.stock),
              count(row.sold),
              leftText(row.left, soldOut),
              count(row.soldToday),
              leftText(row.leftToday, soldOut),
            ])}
            empty={t('This program has no items.', '该活动没有商品。')}
          />
        )}
      </Loaded>
    </Panel>
  );
}
