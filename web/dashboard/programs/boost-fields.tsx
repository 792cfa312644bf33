import type { VNode } from 'preact';
import { useCatalog } from '../catalog.js';
import { Checkboxes, DAY, TextField } from '../parts/fields.js';
import { Panel } from '../parts/panel.js';
import { t } from '../preferences.js';
import { type BoostDraft, boostDraftOf } from './draft.js';
import { AddButton, Boxes, binderOf, type EditProps, freeName, weekdayNames } from './form-parts.js';
import { boostName, labels } from './labels.js';

/** What a boost can be narrowed to. */
interface Coverable {
  rules: string[];
  assets: string[];
}

function BoostFields({ rules, assets, ...props }: EditProps<BoostDraft> & Coverable): VNode {
  const [bind, label] = [binderOf(props), labels()];
  const { level } = props.value;
  return (
    <>
      <div class="fields three">
        <TextField label={t('Boost id', '加成 ID')} required {...bind('id')} />
        <TextField label={label.times} type="number" required min={1.01} max={100} step={0.01} {...bind('times')} />
        <TextField label={label.tag} list="tags" placeholder={t('Everyone', '所有用户')} {...bind('tag')} />
        <TextField {...DAY} label={label.from} {...bind('from')} />
        <TextField {...DAY} label={label.to} {...bind('to')} />
      </div>
      {level && <p class="quiet">{t(`Only from the level ${level} up.`, `仅限等级 ${level} 及以上的用户。`)}</p>}
      <Checkboxes label={t('Only on', '仅限星期')} options={weekdayNames()} {...bind('weekdays')} />
      <div class="fields">
        <Checkboxes label={t('Only these rules', '仅限规则')} options={rules} {...bind('rules')} />
        <Checkboxes label={t('Only these assets', '仅限资产')} options={assets} {...bind('assets')} />
      </div>
    </>
  );
}

export function BoostsPanel({ rules, assets, ...props }: EditProps<BoostDraft[]> & Coverable): VNode {
  const added = boostDraftOf({
    id: freeName(
      'boost',
      props.value.map(({ id }) => id),
    ),
    times: 2,
  });
  return (
    <Panel
      title={labels().boosts}
      hint={t(
        'A boost multiplies what a check-in pays. With nothing ticked it covers every day, rule and asset, but not tasks, freezes, draws or the asset of levels.',
        '加成按倍数放大签到奖励。不勾选即不限，但任务、保护卡、抽奖和等级资产只有勾选后才参与加成。',
      )}
      actions={<AddButton {...props} label={t('Add boost', '新增加成')} item={added} />}
    >
      <Boxes {...props} nameOf={({ id }) => boostName(id)}>
        {(boost) => <BoostFields {...boost} rules={rules} assets={assets} />}
      </Boxes>
      <datalist id="tags">
        {useCatalog().tags.map((tag) => (
          <option key={tag} value={tag} />
        ))}
      </datalist>
    </Panel>
  );
}
