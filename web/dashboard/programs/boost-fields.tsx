import type { VNode } from 'preact';
import { useCatalog } from '../catalog.js';
import { Panel } from '../parts/panel.js';
import { t } from '../preferences.js';
import { Boxes, freeId } from './boxes.js';
import { binderOf, Choice, type EditProps, FromAndTo, Suggestions, Text, Ticks } from './controls.js';
import { type BoostDraft, boostDraftOf, type Draft } from './draft.js';
import { blanks, boostName, choices, labels } from './labels.js';

/** What a boost can be narrowed to. */
type Coverable = Record<'rules' | 'assets' | 'levels', string[]>;

function BoostFields({ rules, assets, levels, ...props }: EditProps<BoostDraft> & Coverable): VNode {
  const [bind, label, { everyone }] = [binderOf(props), labels(), blanks()];
  const levelOptions = [...new Set(['', ...levels, props.value.level])].map((id): [string, string] => [
    id,
    id || everyone,
  ]);
  return (
    <>
      <div class="fields three">
        <Text label={t('Boost id', '加成 ID')} {...bind('id')} />
        <Text label={label.times} inputMode="decimal" {...bind('times')} />
        <Text label={label.tag} list="tags" placeholder={everyone} {...bind('tag')} />
        <Choice label={label.level} options={levelOptions} {...bind('level')} />
        <FromAndTo {...props} />
      </div>
      <Ticks label={label.weekdays} options={choices().weekdays} {...bind('weekdays')} />
      <div class="fields">
        <Ticks label={label.boostedRules} options={rules} {...bind('rules')} />
        <Ticks label={label.boostedAssets} options={assets} {...bind('assets')} />
      </div>
    </>
  );
}

export function BoostsPanel({ assets, ...props }: EditProps<Draft> & { assets: string[] }): VNode {
  const { boosts, rewards, tasks, pools, levels } = props.value;
  const idsOf = (boxes: { id: string }[]): string[] => boxes.map(({ id }) => id.trim()).filter(Boolean);
  const coverable = {
    rules: idsOf([...rewards, ...tasks]),
    assets: [...assets, ...idsOf(pools)],
    levels: idsOf(levels.at),
  };
  const added = boostDraftOf({ id: freeId('boost', boosts), times: 2 });
  return (
    <Panel
      title={labels().boosts}
      hint={t(
        'A boost multiplies what a check-in pays. With nothing ticked it covers every day, rule and asset, but not tasks, freezes, draws or the asset of levels.',
        '加成按倍数放大签到奖励。不勾选即不限，但任务、保护卡、抽奖和等级资产只有勾选后才参与加成。',
      )}
    >
      <Boxes {...binderOf(props)('boosts')} nameOf={boostName} add={[t('Add boost', '添加加成'), added]}>
        {(boost) => <BoostFields {...boost} {...coverable} />}
      </Boxes>
      <Suggestions id="tags" names={useCatalog().tags} />
    </Panel>
  );
}
