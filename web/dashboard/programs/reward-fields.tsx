import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { DAY, RemoveButton } from '../parts/fields.js';
import { Panel } from '../parts/panel.js';
import { t } from '../preferences.js';
import { AddButton, Boxes, freeId, removeFrom } from './boxes.js';
import { binderOf, Choice, Control, type EditProps, FromAndTo, Input, itemAt, NUMBER, Text } from './controls.js';
import { type Draft, type Line, placeIn, type RewardDraft, rewardDraftOf, type Way } from './draft.js';
import { blanks, choices, labels, ruleName, stepName } from './labels.js';
import { show } from './marks.js';

function Lines({ way, count, ...list }: EditProps<Line[]> & Pick<RewardDraft, 'way' | 'count'>): VNode {
  const [lines, label] = [list.value, labels()];
  return (
    <div class={`lines-paid ${way}`}>
      {lines.map((_, index) => {
        const line = itemAt(list, index);
        const bind = binderOf(line);
        const name = way === 'steps' ? stepName(index, count) : label[way];
        return (
          <div key={index} class="line-paid" data-place={line.place}>
            <span class="quiet">{name}</span>
            {way !== 'steps' && (
              <Control place={bind('at').place}>
                <Input {...(way === 'dates' ? DAY : { ...NUMBER, class: 'short' })} label={name} {...bind('at')} />
              </Control>
            )}
            <Control place={bind('amounts').place}>
              <Input label={way === 'steps' ? name : label.give} placeholder={blanks().nothing} {...bind('amounts')} />
            </Control>
            {lines.length > 1 && (
              <RemoveButton label={t('Remove line', '删除此行')} onClick={() => removeFrom(list, index)} />
            )}
          </div>
        );
      })}
      {way !== 'every' && (
        <AddButton
          {...list}
          label={t('Add line', '添加一行')}
          item={{ at: '', amounts: lines.at(-1)?.amounts ?? '' }}
        />
      )}
    </div>
  );
}

function Window(props: EditProps<RewardDraft>): VNode {
  const { from, to, firstDays } = props.value;
  const [wasOpened, setOpened] = useState(false);
  if (!(wasOpened || from || to || firstDays)) {
    const open = (): void => {
      setOpened(true);
      show(placeIn(props.place, 'from'));
    };
    return (
      <button type="button" class="plain more" onClick={open}>
        {t('Limit it to some days', '限定生效时间')}
      </button>
    );
  }
  return (
    <div class="fields three" onFocusIn={() => setOpened(true)}>
      <FromAndTo {...props} />
      <Text {...NUMBER} label={labels().firstDays} {...binderOf(props)('firstDays')} />
    </div>
  );
}

function RewardFields(props: EditProps<RewardDraft>): VNode {
  const { value: reward, onChange } = props;
  const { way, count, lines } = reward;
  const [bind, label, choice] = [binderOf(props), labels(), choices()];
  const changeWay = (next: Way): void => {
    const first = { at: next === 'dates' ? '' : '7', amounts: lines[way]?.[0]?.amounts ?? '' };
    onChange({ ...reward, way: next, lines: { [next]: [first], ...lines } });
  };
  return (
    <>
      <div class="fields">
        <Text label={t('Rule id', '规则 ID')} {...bind('id')} />
        <Choice label={label.way} options={choice.way} {...bind('way')} onChange={changeWay} />
        {way !== 'dates' && <Choice label={label.count} options={choice.count} {...bind('count')} />}
        {way === 'steps' && <Choice label={label.after} options={choice.after} {...bind('after')} />}
      </div>
      <Lines way={way} count={count} {...binderOf(bind('lines'))(way)} value={lines[way] ?? []} />
      <Window {...props} />
    </>
  );
}

export function RewardsPanel(props: EditProps<Draft>): VNode {
  const id = freeId('rule', props.value.rewards);
  const added = rewardDraftOf({ id, count: 'streak', every: 7, give: { points: 10 } });
  return (
    <Panel
      title={labels().rewards}
      hint={t(
        'What check-ins pay. Write amounts like this: 10 points, 1 freezes. A pool’s name gives a draw.',
        '签到发放的奖励，写作“数量 资产名”，如：10 points, 1 freezes。填写奖池名称即发放抽奖。',
      )}
    >
      <Boxes {...binderOf(props)('rewards')} nameOf={ruleName} add={[t('Add rule', '添加规则'), added]}>
        {(reward) => <RewardFields {...reward} />}
      </Boxes>
    </Panel>
  );
}
