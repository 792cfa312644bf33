import type { VNode } from 'preact';
import { Panel } from '../parts/panel.js';
import { t } from '../preferences.js';
import { Boxes, freeId } from './boxes.js';
import { binderOf, type EditProps, NUMBER, Text } from './controls.js';
import type { Draft, LevelDraft } from './draft.js';
import { labels, levelName } from './labels.js';

function LevelFields(props: EditProps<LevelDraft>): VNode {
  const bind = binderOf(props);
  return (
    <div class="fields">
      <Text label={t('Level id', '等级 ID')} {...bind('id')} />
      <Text {...NUMBER} label={labels().beginsAt} {...bind('at')} />
    </div>
  );
}

export function LevelsPanel(props: EditProps<Draft>): VNode {
  const bind = binderOf(binderOf(props)('levels'));
  const levels = props.value.levels.at;
  const highest = Math.max(0, ...levels.map(({ at }) => +at || 0));
  const added = { id: freeId('level', levels), at: String(highest * 2 || 100) };
  return (
    <Panel
      title={labels().levels}
      hint={t(
        'A user has the highest level that their balance of one asset reaches. That asset cannot be spent, so give it beside points.',
        '用户的等级由某种资产的余额决定，达到哪个门槛就是哪一级。该资产不能被消耗，请与积分分开发放。',
      )}
    >
      {levels.length > 0 && (
        <div class="fields three">
          <Text label={labels().levelAsset} list="assets" {...bind('asset')} />
        </div>
      )}
      <Boxes {...bind('at')} nameOf={levelName} add={[t('Add level', '添加等级'), added]}>
        {(level) => <LevelFields {...level} />}
      </Boxes>
    </Panel>
  );
}
