import type { VNode } from 'preact';
import { Field, TextField } from '../parts/fields.js';
import { Panel } from '../parts/panel.js';
import { language, t } from '../preferences.js';
import { AmountsInput } from './amounts.js';
import type { PoolDraft, PrizeDraft } from './draft.js';
import { AddButton, Boxes, binderOf, type EditProps, freeName } from './form-parts.js';
import { labels, poolName, prizeName } from './labels.js';

function newPrize(prizes: PrizeDraft[]): PrizeDraft {
  const id = freeName(
    'prize',
    prizes.map((prize) => prize.id),
  );
  return { id, weight: '1', give: '1-10 points', total: '', perDay: '', perUser: '' };
}

function PrizeFields({ allWeights, ...props }: EditProps<PrizeDraft> & { allWeights: number }): VNode {
  const [bind, label] = [binderOf(props), labels()];
  const chance = (+props.value.weight / allWeights || 0).toLocaleString(language, {
    style: 'percent',
    maximumSignificantDigits: 3,
  });
  return (
    <div class="fields three">
      <TextField label={t('Prize id', '奖品 ID')} required {...bind('id')} />
      <TextField label={`${label.weight} · ${chance}`} type="number" required min={1} {...bind('weight')} />
      <Field label={t('Prize', '奖品内容')}>
        <AmountsInput label={t('Prize', '奖品内容')} takesRanges {...bind('give')} />
      </Field>
      {(['total', 'perDay', 'perUser'] as const).map((name) => (
        <TextField
          key={name}
          label={label[name]}
          type="number"
          min={0}
          placeholder={t('No limit', '不限')}
          {...bind(name)}
        />
      ))}
    </div>
  );
}

function PoolFields(props: EditProps<PoolDraft>): VNode {
  const { prizes } = props.value;
  const [bind, label] = [binderOf(props), labels()];
  const allWeights = prizes.reduce((sum, { weight }) => sum + +weight, 0);
  return (
    <>
      <div class="fields">
        <TextField label={t('Pool name', '奖池名称')} required {...bind('name')} />
        <Field label={label.otherwise}>
          <AmountsInput label={label.otherwise} takesRanges {...bind('otherwise')} />
        </Field>
      </div>
      <Boxes {...bind('prizes')} fewest={1} nameOf={({ id }) => prizeName(id)}>
        {(prize) => <PrizeFields {...prize} allWeights={allWeights} />}
      </Boxes>
      <div>
        <AddButton {...bind('prizes')} label={t('Add prize', '添加奖品')} item={newPrize(prizes)} />
      </div>
    </>
  );
}

export function PoolsPanel(props: EditProps<PoolDraft[]>): VNode {
  const added = {
    name: freeName(
      'chest',
      props.value.map(({ name }) => name),
    ),
    prizes: [newPrize([])],
    otherwise: '',
  };
  return (
    <Panel
      title={labels().pools}
      hint={t(
        '“1-10 points” is any amount from 1 to 10. An empty prize is a blank.',
        '“1-10 points”表示 1 到 10 之间的随机数量。奖品内容留空即“谢谢参与”。',
      )}
      actions={<AddButton {...props} label={t('Add pool', '添加奖池')} item={added} />}
    >
      <Boxes {...props} nameOf={({ name }) => poolName(name)}>
        {(pool) => <PoolFields {...pool} />}
      </Boxes>
    </Panel>
  );
}
