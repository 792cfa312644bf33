import type { VNode } from 'preact';
import { Checkboxes, DAY, RemoveButton, SelectField, TextField } from '../parts/fields.js';
import { Panel } from '../parts/panel.js';
import { t } from '../preferences.js';
import type { Draft } from './draft.js';
import { binderOf, type EditProps, weekdayNames } from './form-parts.js';
import { labels } from './labels.js';

function Dates({ label, value: days, onChange }: EditProps<string[]> & { label: string }): VNode {
  return (
    <fieldset class="field">
      <legend>{label}</legend>
      <div class="row">
        {days.map((day, index) => (
          <span key={index} class="range">
            <input
              {...DAY}
              required
              aria-label={label}
              value={day}
              onInput={(event) => onChange(days.with(index, event.currentTarget.value))}
            />
            <RemoveButton
              label={t(`Remove ${day}`, `删除 ${day}`)}
              onClick={() => onChange(days.toSpliced(index, 1))}
            />
          </span>
        ))}
        <button type="button" class="plain more" onClick={() => onChange([...days, ''])}>
          {t('Add date', '添加日期')}
        </button>
      </div>
    </fieldset>
  );
}

export function HabitsPanel(props: EditProps<Draft>): VNode {
  const [bind, label] = [binderOf(props), labels()];
  const none = t('None', '不设');
  return (
    <Panel
      title={t('Goals and rest', '目标与休息日')}
      hint={t(
        'With a daily goal, a day counts once that much is done. A rest day holds a streak without a check-in.',
        '设置每日目标后，完成目标才算签到。休息日不签到也不会中断连签。',
      )}
    >
      <div class="fields">
        <TextField
          label={label.goal}
          type="number"
          min={1}
          placeholder={none}
          required={props.value.goalUnit !== ''}
          {...bind('goal')}
        />
        <TextField label={label.unit} {...bind('goalUnit')} />
        <TextField label={label.weekGoal} type="number" min={1} max={7} placeholder={none} {...bind('weekGoal')} />
        <SelectField
          label={label.weekStart}
          options={{
            monday: t('Monday', '周一'),
            tuesday: t('Tuesday', '周二'),
            wednesday: t('Wednesday', '周三'),
            thursday: t('Thursday', '周四'),
            friday: t('Friday', '周五'),
            saturday: t('Saturday', '周六'),
            sunday: t('Sunday', '周日'),
          }}
          {...bind('weekStart')}
        />
      </div>
      <Checkboxes label={t('Rest every', '每周休息日')} options={weekdayNames()} {...bind('restWeekdays')} />
      <Dates label={t('Rest also on', '额外的休息日')} {...bind('restDates')} />
      <Dates label={label.except} {...bind('restExcept')} />
    </Panel>
  );
}
