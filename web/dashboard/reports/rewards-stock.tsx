// How many of a program's prizes have been won, and how many are left.
import type { VNode } from 'preact';
import type { PrizeStock } from '../../../src/index.js';
import { path } from '../../shared/http.js';
import { api } from '../api.js';
import { count, listed } from '../format.js';
import { useLoad } from '../load.js';
import { CsvButton } from '../parts/download.js';
import { Panel, Table } from '../parts/panel.js';
import { Loaded } from '../parts/states.js';
import { t } from '../preferences.js';

const COLUMNS = ['pool', 'prize', 'won', 'wonToday', 'left', 'leftToday'] as const;
const LIMITS = ['total', 'perDay', 'perUser'] as const;

function limitText({ stock }: PrizeStock): string {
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

function leftText(left: number | null): VNode | string {
  if (left === 0) return <b class="bad">{t('Sold out', '已抽完')}</b>;
  return left === null ? '' : count(left);
}

export function Stock({ program, today }: { program: string; today: string }): VNode {
  const load = useLoad(() => api<PrizeStock[]>(path`programs/${program}/stock`), program, { live: true });
  const title = t('Stock of prizes', '奖品库存');
  const csv = load.data && [
    [...COLUMNS, ...LIMITS],
    ...load.data.map((prize) => [...COLUMNS.map((name) => prize[name]), ...LIMITS.map((name) => prize.stock[name])]),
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
              limitText(row),
              count(row.won),
              leftText(row.left),
              count(row.wonToday),
              leftText(row.leftToday),
            ])}
            empty={t('This program has no prize pools.', '该活动没有奖池。')}
          />
        )}
      </Loaded>
    </Panel>
  );
}
