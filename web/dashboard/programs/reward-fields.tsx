import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { DAY, RemoveButton, SelectField, TextField } from '../parts/fields.js';
import { Panel } from '../parts/panel.js';
import { t } from '../preferences.js';
import { AmountsInput } from './amounts.js';
import { type Line, type RewardDraft, rewardDraftOf, type Way } from './draft.js';
import { AddButton, Boxes, binderOf, type EditProps, freeName } from './form-parts.js';
import { labels, ruleName, stepName } from './labels.js';

function Lines({ way, count, value: lines, onChange }: EditProps<Line[]> & Pick<RewardDraft, 'way' | 'count'>): VNode {
  const label = labels();
  const step = (index: number): string => stepName(index, count);
  return (
    <div class={`lines-paid ${way}`}>
      {lines.map((line, index) => (
        <div key={index} class="line-paid">
          <span class="quiet">{way === 'steps' ? step(index) : label[way]}</span>
          {way !== 'steps' && (
            <input
              {...(way === 'dates' ? DAY : { type: 'number', min: 1, class: 'short' })}
              required
              aria-label={label[way]}
              value={line.at}
              onInput={(event) => onChange(lines.with(index, { ...line, at: event.currentTarget.value }))}
            />
          )}
          <AmountsInput
            label={way === 'steps' ? step(index) : label.give}
            required={way !== 'steps'}
            value={line.amounts}
            onChange={(amounts) => onChange(lines.with(index, { ...line, amounts }))}
          />
          {lines.length > 1 && (
            <RemoveButton label={t('Remove line', '删除此行')} onClick={() => onChange(lines.toSpliced(index, 1))} />
          )}
        </div>
      ))}
      {way !== 'every' && (
        <button
          type="button"
          class="plain"
          onClick={() => onChange([...lines, { at: '', amounts: lines.at(-1)?.amounts ?? '' }])}
        >
          {t('Add line', '添加一行')}
        </button>
      )}
    </div>
  );
}

function Window(props: EditProps<RewardDraft>): VNode {
  const { from, to, firstDays } = props.value;
  const [bind, label] = [binderOf(props), labels()];
  const [wasOpened, setOpened] = useState(false);
  if (!(wasOpened || from || to || firstDays)) {
    return (
      <button type="button" class="plain more" onClick={() => setOpened(true)}>
        {t('Limit it to some days', '限定生效时间')}
      </button>
    );
  }
  return (
    <div class="fields" onFocusIn={() => setOpened(true)}>
      <TextField {...DAY} label={label.from} {...bind('from')} />
      <TextField {...DAY} label={label.to} {...bind('to')} />
      <TextField type="number" min={1} label={label.firstDays} {...bind('firstDays')} />
    </div>
  );
}

function RewardFields(props: EditProps<RewardDraft>): VNode {
  const { value: reward, onChange } = props;
  const { way, lines } = reward;
  const bind = binderOf(props);
  const changeWay = (next: Way): void => {
    const first = { at: next === 'dates' ? '' : '7', amounts: lines[way]?.[0]?.amounts ?? '' };
    onChange({ ...reward, way: next, lines: { [next]: [first], ...lines } });
  };
  return (
    <>
      <div class="fields">
        <TextField label={t('Rule id', '规则 ID')} required {...bind('id')} />
        <SelectField
          label={t('Pays', '发放方式')}
          value={way}
          options={{
            steps: t('Step by step', '逐级递进'),
            every: t('At every multiple', '每满 N 次'),
            milestones: t('At milestones', '里程碑'),
            dates: t('On dates', '指定日期'),
          }}
          onChange={changeWay}
        />
        {way !== 'dates' && (
          <SelectField
            label={labels().count}
            options={{
              streak: t('Streak', '连续签到'),
              month_streak: t('Streak in a month', '当月连续签到'),
              longest: t('Longest streak', '最长连签'),
              total: t('All days', '累计签到'),
              month: t('Days in a month', '当月累计'),
              week: t('Days in a week', '当周累计'),
              week_streak: t('Weekly streak', '连续达标周'),
            }}
            {...bind('count')}
          />
        )}
        {way === 'steps' && (
          <SelectField
            label={t('After the last', '最后一档之后')}
            options={{
              restart: t('Start again', '重新开始'),
              repeat_last: t('Repeat the last', '保持最后一档'),
              stop: t('Stop', '不再发放'),
            }}
            {...bind('after')}
          />
        )}
      </div>
      <Lines
        way={way}
        count={reward.count}
        value={lines[way] ?? []}
        onChange={(next) => onChange({ ...reward, lines: { ...lines, [way]: next } })}
      />
      <Window {...props} />
    </>
  );
}

export function RewardsPanel(props: EditProps<RewardDraft[]>): VNode {
  const id = freeName(
    'rule',
    props.value.map((reward) => reward.id),
  );
  const added = rewardDraftOf({ id, count: 'streak', every: 7, give: { points: 10 } });
  return (
    <Panel
      title={labels().rewards}
      hint={t(
        'Write amounts like this: 10 points, 1 freezes. A pool’s name gives a draw.',
        '奖励写作“数量 资产名”，如：10 points, 1 freezes。填写奖池名称即发放抽奖。',
      )}
      actions={<AddButton {...props} label={t('Add rule', '添加规则')} item={added} />}
    >
      <Boxes {...props} nameOf={(reward) => ruleName(reward.id)}>
        {(reward) => <RewardFields {...reward} />}
      </Boxes>
    </Panel>
  );
}
