import type { VNode } from 'preact';
import { Panel } from '../parts/panel.js';
import { t } from '../preferences.js';
import { Boxes, freeId } from './boxes.js';
import { binderOf, type EditProps, FromAndTo, Stock, Text } from './controls.js';
import { type Draft, type ItemDraft, itemDraftOf } from './draft.js';
import { blanks, itemName, labels } from './labels.js';

function ItemFields(props: EditProps<ItemDraft>): VNode {
  const [bind, label, blank] = [binderOf(props), labels(), blanks()];
  return (
    <div class="fields three">
      <Text label={t('Item id', '商品 ID')} {...bind('id')} />
      <Text label={label.price} placeholder={blank.free} {...bind('cost')} />
      <Text label={label.itemGive} placeholder={blank.goods} {...bind('give')} />
      <Stock {...bind('stock')} />
      <FromAndTo {...props} />
    </div>
  );
}

export function ItemsPanel(props: EditProps<Draft>): VNode {
  const added = itemDraftOf({ id: freeId('item', props.value.items), cost: { points: 100 } });
  return (
    <Panel
      title={labels().items}
      hint={t(
        'What users can buy: assets, draws, or goods that you hand over yourself. Stock includes what has been sold, so raise it to restock.',
        '用户可兑换的商品：资产、抽奖，或由你自行发货的实物。总库存包含已售出的数量，补货时请调高总库存。',
      )}
    >
      <Boxes {...binderOf(props)('items')} nameOf={itemName} add={[t('Add item', '添加商品'), added]}>
        {(item) => <ItemFields {...item} />}
      </Boxes>
    </Panel>
  );
}
