import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Estimate, ProgramRules } from '../../../src/index.js';
import { addDays, lastDays } from '../../shared/days.js';
import { sumByAsset } from '../../shared/words.js';
import { api } from '../api.js';
import { useCaller, useCatalog } from '../catalog.js';
import { count, rangeText, signed } from '../format.js';
import { useLoad } from '../load.js';
import { Select } from '../parts/fields.js';
import { Panel, Table } from '../parts/panel.js';
import { Empty } from '../parts/states.js';
import { t } from '../preferences.js';
import { type Edit, isChanged } from './edits.js';
import { Tried } from './tried.js';

/** How many users an estimate replays: enough for a fair figure, and few enough to repeat at every pause in the typing. */
const SAMPLE = 1000;
const SPANS = ['7', '30', '90'];

/** Rounding would show a rare prize as nothing. */
const rounded = (amount: number): number => (Math.abs(amount) < 10 ? amount : Math.round(amount));

function costsOf(estimate: Estimate | undefined): Map<string, number> {
  return new Map(Object.entries(sumByAsset(estimate?.totals ?? [])));
}

function Costs({ draft, saved }: { draft: Estimate; saved?: Estimate }): VNode {
  if (draft.users === 0) return <Empty>{t('Nobody was active on those days.', '这段时间内没有活跃用户。')}</Empty>;
  const [next, old] = [costsOf(draft), costsOf(saved)];
  const rows = [...new Set([...next.keys(), ...old.keys()])].map((asset) => {
    const [now, then] = [rounded(next.get(asset) ?? 0), rounded(old.get(asset) ?? 0)];
    return saved ? [asset, count(then), count(now), <b key="change">{signed(now - then)}</b>] : [asset, count(now)];
  });
  const costs = saved
    ? [t('Saved', '已保存'), t('Edited', '修改后'), t('Change', '变化')]
    : [t('Would pay', '预计发放')];
  const [users, checkIns] = [count(draft.users), count(Math.round(draft.checkIns))];
  return (
    <>
      <Table
        label={t('Cost by asset', '各资产成本')}
        head={[t('Asset', '资产'), ...costs]}
        numbersFrom={1}
        rows={rows}
        empty={t('These rules would have paid nothing.', '按当前规则不会发放任何奖励。')}
      />
      {draft.totals.length > 0 && (
        <details>
          <summary>{t('By rule and boost', '按规则和加成')}</summary>
          <Table
            label={t('Cost by rule', '各规则成本')}
            head={[t('Rule', '规则'), t('Asset', '资产'), t('Would pay', '预计发放')]}
            numbersFrom={2}
            rows={draft.totals.map(({ rule, asset, amount }) => [rule, asset, count(rounded(amount))])}
          />
        </details>
      )}
      <p class="quiet">
        {t(`Users: ${users}. Check-ins: ${checkIns}.`, `共 ${users} 位用户、${checkIns} 次签到。`)}
        {draft.users > SAMPLE &&
          t(` Scaled up from a sample of ${count(SAMPLE)}.`, `由 ${count(SAMPLE)} 位抽样用户推算。`)}
      </p>
    </>
  );
}

/** What the figures take for granted, as far as it matters for these rules. */
function assumptionsOf({ newProgram }: Estimate, rules: ProgramRules, seesTags: boolean): string[] {
  const { pools, tasks, items, boosts = [], starts, ends } = rules;
  const assumptions: [matters: unknown, text: string][] = [
    [newProgram, t('Everybody starts at zero.', '所有用户从零开始计算。')],
    [
      !newProgram,
      t('Users start with the streaks and totals that they had.', '用户此前的连续天数和累计天数也计算在内。'),
    ],
    [true, t('They come on the same days under these rules.', '用户的签到日期不因规则而改变。')],
    [starts ?? ends, t('The program runs on all of those days.', '活动在这些天内一直进行。')],
    [
      pools,
      t(
        'A draw pays its average prize. Stock starts full, and no prize is won beyond it.',
        '抽奖按平均奖品计算；库存从满额开始，中奖数不超过库存。',
      ),
    ],
    [tasks?.length || items?.length, t('Nobody does a task or buys an item.', '不计入任务和商品兑换。')],
    [boosts.some(({ level }) => level), t('Levels come only from these check-ins.', '等级只按这些签到所得计算。')],
    [
      !seesTags && boosts.some(({ tag }) => tag),
      t('Nobody has a tag, since this key cannot see tags.', '当前密钥无法查看标签，因此不计入带标签的加成。'),
    ],
  ];
  return assumptions.flatMap(([matters, text]) => (matters ? text : []));
}

function Assumptions({ lines }: { lines: string[] }): VNode {
  return (
    <div class="quiet">
      {t('It assumes:', '估算假设：')}
      <ul class="assumptions">
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </div>
  );
}

interface EstimatePanelProps {
  edit: Edit;
  /** Those of the edit. Absent while it has a typo. */
  rules?: ProgramRules;
  program: string;
  today: string;
}

export function EstimatePanel({ edit, rules, program, today }: EstimatePanelProps): VNode {
  const seesTags = useCaller().programs === null;
  const { sources } = useCatalog();
  const [source, setSource] = useState(program);
  const [span, setSpan] = useState('30');
  const [chosenStart, setStart] = useState<string>();
  // Users keep their streaks and totals by default only if the replayed days are this program's own.
  const start = chosenStart ?? (source === edit.base?.id ? 'history' : 'zero');
  const query = { source, ...lastDays(+span, addDays(today, -1)), sample: SAMPLE, newProgram: start === 'zero' };
  const estimate = (written: ProgramRules): Promise<Estimate> => {
    const boosts = written.boosts?.filter(({ tag }) => seesTags || !tag);
    // The dates are left out, because a campaign that has yet to begin would pay nothing for past days.
    return api('program-estimates', {
      body: { rules: { ...written, boosts, starts: undefined, ends: undefined }, ...query },
    });
  };
  const compared = isChanged(edit) ? edit.base?.rules : undefined;
  const load = useLoad(
    async () => (rules ? Promise.all([estimate(rules), compared && estimate(compared)]) : null),
    [rules, compared, query],
    { delayMs: 500 },
  );
  return (
    <Panel
      title={t('Estimated cost', '成本估算')}
      hint={t(
        `Had these rules run for ${rangeText(query)}.`,
        `假设活动在 ${rangeText(query)} 期间按这些规则进行，会发放多少。`,
      )}
    >
      <div class="row">
        <Select
          label={t('Whose activity', '数据源')}
          value={source}
          options={sources.map(({ name }) => name)}
          onChange={setSource}
        />
        <Select
          label={t('Days replayed', '回放天数')}
          value={span}
          options={Object.fromEntries(SPANS.map((days) => [days, t(`${days} days`, `${days} 天`)]))}
          onChange={setSpan}
        />
        <Select
          label={t('Users start', '用户起点')}
          value={start}
          options={{ history: t('With their history', '沿用已有记录'), zero: t('At zero', '从零开始') }}
          onChange={setStart}
        />
      </div>
      <Tried load={load}>
        {([draft, saved]) => (
          <>
            <Costs draft={draft} saved={saved} />
            {draft.users > 0 && <Assumptions lines={assumptionsOf(draft, rules ?? {}, seesTags)} />}
          </>
        )}
      </Tried>
    </Panel>
  );
}
