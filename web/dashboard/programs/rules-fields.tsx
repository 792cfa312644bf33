import type { VNode } from 'preact';
import { AmountsInput } from '../parts/amounts.js';
import { Field } from '../parts/fields.js';
import { Panel } from '../parts/panel.js';
import { t } from '../preferences.js';
import type { Draft, RewardDraft } from './draft.js';
import { RewardFields } from './reward-fields.js';

type TextField = { [Name in keyof Draft]: Draft[Name] extends string ? Name : never }[keyof Draft];

function newReward(rewards: RewardDraft[]): RewardDraft {
  let number = rewards.length + 1;
  while (rewards.some(({ id }) => id === `rule${number}`)) number++;
  return {
    id: `rule${number}`,
    kind: 'every',
    count: 'streak',
    after: 'restart',
    prizes: [{ at: '7', amounts: '10 points' }],
  };
}

export function RulesFields({ draft, onChange }: { draft: Draft; onChange(draft: Draft): void }): VNode {
  const { rewards } = draft;
  const change = (fields: Partial<Draft>): void => onChange({ ...draft, ...fields });
  const input = (label: string, name: TextField, attributes: object): VNode => (
    <Field label={label}>
      <input {...attributes} value={draft[name]} onInput={(event) => change({ [name]: event.currentTarget.value })} />
    </Field>
  );
  const checkbox = (label: string, name: 'hasMakeUp' | 'beforeFirstDay'): VNode => (
    <label class="check">
      <input
        type="checkbox"
        checked={draft[name]}
        onChange={(event) => change({ [name]: event.currentTarget.checked })}
      />
      {label}
    </label>
  );
  return (
    <>
      <Panel
        title={t('Rewards', '奖励规则')}
        hint={t('Write amounts like this: 10 points, 1 freezes', '奖励写作“数量 资产名”，如：10 points, 1 freezes')}
        actions={
          <button type="button" onClick={() => change({ rewards: [...rewards, newReward(rewards)] })}>
            {t('Add rule', '添加规则')}
          </button>
        }
      >
        {rewards.map((reward, index) => (
          <RewardFields
            key={index}
            reward={reward}
            onChange={(next) => change({ rewards: next ? rewards.with(index, next) : rewards.toSpliced(index, 1) })}
          />
        ))}
      </Panel>
      <Panel title={t('Make-ups', '补签')} actions={checkbox(t('Allow make-ups', '允许补签'), 'hasMakeUp')}>
        {draft.hasMakeUp && (
          <>
            <div class="fields">
              {input(t('Days back', '可补最近几天'), 'windowDays', { type: 'number', min: 1, required: true })}
              {input(t('Most in a month', '每月次数上限'), 'perMonth', {
                type: 'number',
                min: 0,
                placeholder: t('No limit', '不限'),
              })}
              <Field label={t('Cost', '消耗')}>
                <AmountsInput label={t('Cost', '消耗')} value={draft.cost} onChange={(cost) => change({ cost })} />
              </Field>
            </div>
            {checkbox(t('Also days before a user’s first check-in', '允许补签首次签到之前的日期'), 'beforeFirstDay')}
          </>
        )}
      </Panel>
      <Panel title={t('Days and limits', '时间与限制')}>
        <div class="fields three">
          {input(t('Time zone', '时区'), 'timeZone', {
            list: 'zones',
            placeholder: t('The database’s', '与数据库一致'),
          })}
          {input(t('First day', '活动开始'), 'starts', { type: 'date' })}
          {input(t('Last day', '活动结束'), 'ends', { type: 'date' })}
          {input(t('A day begins at', '每日起算时间'), 'dayStart', { type: 'time' })}
          {input(t('Hours late allowed', '可延迟上报小时数'), 'lateHours', {
            type: 'number',
            min: 0,
            placeholder: '48',
          })}
          {input(t('Most freezes held', '保护卡持有上限'), 'maxFreezes', { type: 'number', min: 0, placeholder: '2' })}
        </div>
        <datalist id="zones">
          {Intl.supportedValuesOf('timeZone').map((zone) => (
            <option key={zone} value={zone} />
          ))}
        </datalist>
      </Panel>
    </>
  );
}
