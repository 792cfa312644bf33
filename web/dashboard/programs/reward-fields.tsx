import type { VNode } from 'preact';
import { AmountsInput } from '../parts/amounts.js';
import { Field, RemoveButton, SelectField } from '../parts/fields.js';
import { t } from '../preferences.js';
import type { RewardDraft } from './draft.js';

interface RewardProps {
  reward: RewardDraft;
  /** Null removes the rule. */
  onChange(reward: RewardDraft | null): void;
}

function Prizes({ reward, onChange }: RewardProps): VNode {
  const { kind, prizes } = reward;
  const change = (next: RewardDraft['prizes']): void => onChange({ ...reward, prizes: next });
  const atLabel = {
    steps: '',
    every: t('Every … days', '每满几天'),
    milestones: t('On reaching', '达到天数'),
    dates: t('On', '日期'),
  }[kind];
  return (
    <div class={`prizes ${kind}`}>
      {prizes.map((prize, index) => {
        const day = t(`Day ${index + 1}`, `第 ${index + 1} 天`);
        return (
          <div key={index} class="prize">
            <span class="quiet">{atLabel || day}</span>
            {atLabel && (
              <input
                {...(kind === 'dates' ? { type: 'date' } : { type: 'number', min: 1, class: 'short' })}
                required
                aria-label={atLabel}
                value={prize.at}
                onInput={(event) => change(prizes.with(index, { ...prize, at: event.currentTarget.value }))}
              />
            )}
            <AmountsInput
              label={atLabel ? t('Gives', '奖励') : day}
              required={kind !== 'steps'}
              value={prize.amounts}
              onChange={(amounts) => change(prizes.with(index, { ...prize, amounts }))}
            />
            {prizes.length > 1 && (
              <RemoveButton label={t('Remove line', '删除此行')} onClick={() => change(prizes.toSpliced(index, 1))} />
            )}
          </div>
        );
      })}
      {kind !== 'every' && (
        <button
          type="button"
          class="plain"
          onClick={() => change([...prizes, { at: '', amounts: prizes.at(-1)?.amounts ?? '' }])}
        >
          {t('Add line', '添加一行')}
        </button>
      )}
    </div>
  );
}

export function RewardFields({ reward, onChange }: RewardProps): VNode {
  const { id, kind, count, after, prizes } = reward;
  return (
    <fieldset class="reward condition" aria-label={t(`Rule ${id}`, `规则 ${id}`)}>
      <div class="stack">
        <div class="fields">
          <Field label={t('Rule id', '规则 ID')}>
            <input required value={id} onInput={(event) => onChange({ ...reward, id: event.currentTarget.value })} />
          </Field>
          <SelectField
            label={t('Pays', '发放方式')}
            value={kind}
            options={{
              steps: t('Step by step', '按天递进'),
              every: t('Every n days', '每满 N 天'),
              milestones: t('At milestones', '里程碑'),
              dates: t('On dates', '指定日期'),
            }}
            onChange={(next) =>
              onChange({
                ...reward,
                kind: next,
                prizes: [{ at: next === 'dates' ? '' : '7', amounts: prizes[0]?.amounts ?? '' }],
              })
            }
          />
          {kind !== 'dates' && (
            <SelectField
              label={t('Counting', '计数依据')}
              value={count}
              options={{
                streak: t('Streak', '连续签到'),
                month_streak: t('Streak in a month', '当月连续签到'),
                longest: t('Longest streak', '最长连签'),
                total: t('All days', '累计签到'),
                month: t('Days in a month', '当月累计'),
                week: t('Days in a week', '当周累计'),
              }}
              onChange={(next) => onChange({ ...reward, count: next })}
            />
          )}
          {kind === 'steps' && (
            <SelectField
              label={t('After the last', '最后一天之后')}
              value={after}
              options={{
                restart: t('Start again', '重新开始'),
                repeat_last: t('Repeat the last', '保持最后一档'),
                stop: t('Stop', '不再发放'),
              }}
              onChange={(next) => onChange({ ...reward, after: next })}
            />
          )}
        </div>
        <Prizes reward={reward} onChange={onChange} />
      </div>
      <RemoveButton label={t('Remove rule', '删除规则')} onClick={() => onChange(null)} />
    </fieldset>
  );
}
