import type { VNode } from 'preact';
import type { PreviewDay, ProgramRules } from '../../../src/index.js';
import { sumByAsset } from '../../shared/words.js';
import { api } from '../api.js';
import { amountsList, signed } from '../format.js';
import { useLoad } from '../load.js';
import { Panel, Table } from '../parts/panel.js';
import { Empty } from '../parts/states.js';
import { t } from '../preferences.js';
import { Tried } from './tried.js';

/** The server's preview begins at `starts`. A campaign that has begun is previewed from today, as a new user would meet it. */
function readPreview(rules: ProgramRules, today: string): Promise<PreviewDay[]> {
  const { starts = '', ends } = rules;
  const hasBegun = starts <= today && !(ends && ends < starts);
  return api('program-previews', { body: { rules: hasBegun ? { ...rules, starts: undefined } : rules } });
}

function Payments({ days }: { days: PreviewDay[] }): VNode {
  const totals = sumByAsset(days.flatMap(({ rewards }) => rewards));
  const assets = Object.keys(totals);
  if (days.length === 0)
    return <Empty>{t('The campaign is over, and pays nothing more.', '活动已结束，不再发放奖励。')}</Empty>;
  if (assets.length === 0)
    return <Empty>{t('These rules pay nothing in that time.', '按当前规则，这段时间内没有任何奖励。')}</Empty>;
  return (
    <>
      <p role="status">
        {t('In all: ', '合计：')}
        <b>{amountsList(totals)}</b>
      </p>
      <div class="short-list">
        <Table
          label={t('What each day pays', '每日奖励')}
          head={[t('Day', '日期'), ...assets]}
          numbersFrom={1}
          rows={days.map(({ day, rewards }) => {
            const paid = new Map(Object.entries(sumByAsset(rewards)));
            return [day, ...assets.map((asset) => (paid.has(asset) ? signed(paid.get(asset) ?? 0) : ''))];
          })}
        />
      </div>
    </>
  );
}

export function Preview({ rules, today }: { rules?: ProgramRules; today: string }): VNode {
  const load = useLoad(async () => (rules ? readPreview(rules, today) : null), [rules, today], { delayMs: 500 });
  return (
    <Panel
      title={t('A new user’s first 30 days', '新用户前 30 天')}
      hint={t('What they get by checking in every day from now on.', '从现在起每天签到可获得的奖励。')}
    >
      <Tried load={load}>{(days) => <Payments days={days} />}</Tried>
    </Panel>
  );
}
