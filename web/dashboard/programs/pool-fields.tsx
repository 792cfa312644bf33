import type { VNode } from 'preact';
import { Panel } from '../parts/panel.js';
import { language, t } from '../preferences.js';
import { Boxes, freeId } from './boxes.js';
import { binderOf, type EditProps, NUMBER, Stock, Text } from './controls.js';
import { type Draft, type PoolDraft, type PrizeDraft, prizeDraftOf } from './draft.js';
import { blanks, labels, poolName, prizeName } from './labels.js';

function newPrize(prizes: PrizeDraft[]): PrizeDraft {
  return prizeDraftOf({ id: freeId('prize', prizes), weight: 1, give: { points: [1, 10] } });
}

function PrizeFields({ allWeights, ...props }: EditProps<PrizeDraft> & { allWeights: number }): VNode {
  const [bind, label, blank] = [binderOf(props), labels(), blanks()];
  const chance = (+props.value.weight / allWeights || 0).toLocaleString(language, {
    style: 'percent',
    maximumSignificantDigits: 3,
  });
  return (
    <div class="fields four">
      <Text label={t('Prize id', '奖品 ID')} {...bind('id')} />
      <Text label={label.prize} placeholder={blank.nothing} {...bind('give')} />
      <Text {...NUMBER} label={`${label.weight} · ${chance}`} {...bind('weight')} />
      <Text {...NUMBER} label={label.guaranteedBy} placeholder={blank.none} {...bind('guaranteedBy')} />
      <Stock {...bind('stock')} />
    </div>
  );
}

function PoolFields(props: EditProps<PoolDraft>): VNode {
  const { prizes } = props.value;
  const bind = binderOf(props);
  const allWeights = prizes.reduce((sum, { weight }) => sum + (+weight || 0), 0);
  return (
    <>
      <div class="fields">
        <Text label={t('Pool name', '奖池名称')} {...bind('id')} />
        <Text label={labels().otherwise} placeholder={blanks().nothing} {...bind('otherwise')} />
      </div>
      <Boxes {...bind('prizes')} fewest={1} nameOf={prizeName} add={[t('Add prize', '添加奖品'), newPrize(prizes)]}>
        {(prize) => <PrizeFields {...prize} allWeights={allWeights} />}
      </Boxes>
    </>
  );
}

export function PoolsPanel(props: EditProps<Draft>): VNode {
  const added = { id: freeId('chest', props.value.pools), prizes: [newPrize([])], otherwise: '' };
  return (
    <Panel
      title={labels().pools}
      hint={t(
        '“1-10 points” is any amount from 1 to 10, and an empty prize is a blank. One prize of a pool can be guaranteed: with 30, whoever has missed it 29 times wins it next.',
        '“1-10 points”表示 1 到 10 之间的随机数量，奖品内容留空即“谢谢参与”。每个奖池可设一个保底奖品：保底次数为 30 时，连续 29 次未抽中，下一次必中。',
      )}
    >
      <Boxes {...binderOf(props)('pools')} nameOf={poolName} add={[t('Add pool', '添加奖池'), added]}>
        {(pool) => <PoolFields {...pool} />}
      </Boxes>
    </Panel>
  );
}
