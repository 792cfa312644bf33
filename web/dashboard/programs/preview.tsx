import type { VNode } from 'preact';
import type { WriteResult } from '../../../src/index.js';
import { sumByAsset } from '../../shared/words.js';
import { api } from '../api.js';
import { count } from '../format.js';
import { useLoad } from '../load.js';
import { amountsText } from '../parts/amounts.js';
import { Panel, Table } from '../parts/panel.js';
import { Empty, Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { type Draft, DraftError, rulesOf } from './draft.js';

type PreviewDay = Pick<WriteResult, 'day' | 'rewards'>;

function Payments({ days }: { days: PreviewDay[] }): VNode {
  const totals = sumByAsset(days.flatMap(({ rewards }) => rewards));
  const assets = Object.keys(totals);
  if (assets.length === 0)
    return <Empty>{t('These rules pay nothing in that time.', '按当前规则，这段时间内没有任何奖励。')}</Empty>;
  return (
    <>
      <p role="status">
        {t('In all: ', '合计：')}
        <b>{amountsText(totals)}</b>
      </p>
      <Table
        label={t('What each day pays', '每日奖励')}
        head={[t('Day', '天数'), ...assets]}
        numbersFrom={1}
        rows={days.map(({ rewards }, index) => {
          const paid = new Map(Object.entries(sumByAsset(rewards)));
          return [index + 1, ...assets.map((asset) => (paid.has(asset) ? `+${count(paid.get(asset) ?? 0)}` : ''))];
        })}
      />
    </>
  );
}

export function Preview({ draft }: { draft: Draft }): VNode {
  const load = useLoad(async () => api<PreviewDay[]>('program-previews', { body: { rules: rulesOf(draft) } }), draft, {
    delayMs: 250,
  });
  return (
    <Panel
      title={t('The first 30 days', '前 30 天奖励预览')}
      hint={t('What a new user gets by checking in every day.', '新用户每天签到可获得的奖励。')}
    >
      {load.error instanceof DraftError ? (
        <Empty>{load.error.message}</Empty>
      ) : (
        <Loaded load={load}>{(days) => <Payments days={days} />}</Loaded>
      )}
    </Panel>
  );
}
