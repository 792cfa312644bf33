// Which days count, and which hold a streak.
import type { VNode } from 'preact';
import { DAY, RemoveButton } from '../parts/fields.js';
import { Panel } from '../parts/panel.js';
import { t } from '../preferences.js';
import { AddButton, removeFrom } from './boxes.js';
import { binderOf, Choice, Control, type EditProps, Input, itemAt, NUMBER, Text, Tick, Ticks } from './controls.js';
import { type Draft, placeIn, USUAL } from './draft.js';
import { blanks, choices, labels } from './labels.js';

const UNIT_CHARACTERS = 32;

function Dates({ label, ...list }: EditProps<string[]> & { label: string }): VNode {
  return (
    <Control place={list.place}>
      <fieldset class="field">
        <legend>{label}</legend>
        <div class="row">
          {list.value.map((day, index) => (
            <span key={index} class="range" data-place={placeIn(list.place, index)}>
              <Input {...DAY} label={label} {...itemAt(list, index)} />
              <RemoveButton label={t(`Remove ${day}`, `删除 ${day}`)} onClick={() => removeFrom(list, index)} />
            </span>
          ))}
          <AddButton {...list} label={t('Add date', '添加日期')} item="" />
        </div>
      </fieldset>
    </Control>
  );
}

function MendingPanel(props: EditProps<Draft>): VNode {
  const [bind, label, blank] = [binderOf(props), labels(), blanks()];
  const makeUp = binderOf(bind('makeUp'));
  return (
    <Panel
      title={t('Make-ups and freezes', '补签与保护卡')}
      hint={t(
        'A make-up marks a missed day afterwards. A freeze covers one by itself.',
        '补签可以事后补上漏签的日子，保护卡则会在漏签时自动使用。',
      )}
    >
      <Tick label={t('Allow make-ups', '允许补签')} {...makeUp('isAllowed')} />
      {props.value.makeUp.isAllowed && (
        <>
          <div class="fields three">
            <Text {...NUMBER} label={label.windowDays} {...makeUp('windowDays')} />
            <Text {...NUMBER} label={label.perMonth} placeholder={blank.noLimit} {...makeUp('perMonth')} />
            <Text label={label.cost} placeholder={blank.free} {...makeUp('cost')} />
          </div>
          <Tick label={label.beforeFirstDay} {...makeUp('beforeFirstDay')} />
        </>
      )}
      <div class="fields three">
        <Text {...NUMBER} label={label.maxFreezes} placeholder={String(USUAL.maxFreezes)} {...bind('maxFreezes')} />
      </div>
    </Panel>
  );
}

function HabitsPanel(props: EditProps<Draft>): VNode {
  const [bind, label, choice, { none }] = [binderOf(props), labels(), choices(), blanks()];
  const [goal, rest] = [binderOf(bind('goal')), binderOf(bind('rest'))];
  return (
    <Panel
      title={t('Goals and rest', '目标与休息日')}
      hint={t(
        'With a daily goal, a day counts once that much is done. A rest day holds a streak without a check-in.',
        '设置每日目标后，完成目标才算签到。休息日不签到也不会中断连签。',
      )}
    >
      <div class="fields four">
        <Text {...NUMBER} label={label.goal} placeholder={none} {...goal('amount')} />
        <Text label={label.unit} maxLength={UNIT_CHARACTERS} {...goal('unit')} />
        <Text {...NUMBER} label={label.weekGoal} placeholder={none} {...bind('weekGoal')} />
        <Choice label={label.weekStart} options={choice.weekStart} {...bind('weekStart')} />
      </div>
      <Ticks label={label.restWeekdays} options={choice.weekdays} {...rest('weekdays')} />
      <Dates label={label.restDates} {...rest('dates')} />
      <Dates label={label.except} {...rest('except')} />
    </Panel>
  );
}

export function StreaksPanels(props: EditProps<Draft>): VNode {
  return (
    <>
      <MendingPanel {...props} />
      <HabitsPanel {...props} />
    </>
  );
}
