import type { VNode } from 'preact';
import { DAY } from '../parts/fields.js';
import { Panel } from '../parts/panel.js';
import { t } from '../preferences.js';
import { binderOf, type EditProps, NUMBER, Suggestions, Text } from './controls.js';
import { type Draft, USUAL } from './draft.js';
import { blanks, labels } from './labels.js';

export function DaysPanel(props: EditProps<Draft>): VNode {
  const [bind, label] = [binderOf(props), labels()];
  return (
    <Panel
      title={t('Dates and the clock', '活动时间与时区')}
      hint={t('Without a first and a last day, the program always runs.', '不设开始和结束日期，即长期有效。')}
    >
      <div class="fields three">
        <Text {...DAY} label={label.starts} {...bind('starts')} />
        <Text {...DAY} label={label.ends} {...bind('ends')} />
      </div>
      <div class="fields three">
        <Text label={label.timeZone} list="zones" placeholder={blanks().timeZone} {...bind('timeZone')} />
        <Text label={label.dayStart} type="time" {...bind('dayStart')} />
        <Text {...NUMBER} label={label.lateHours} placeholder={String(USUAL.lateHours)} {...bind('lateHours')} />
      </div>
      <Suggestions id="zones" names={Intl.supportedValuesOf('timeZone')} />
    </Panel>
  );
}
