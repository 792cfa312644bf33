import type { VNode } from 'preact';
import { FREEZES } from '../assets.js';
import { useCatalog } from '../catalog.js';
import { DAY } from '../parts/fields.js';
import { Panel } from '../parts/panel.js';
import { t } from '../preferences.js';
import { Boxes } from './boxes.js';
import { binderOf, Choice, type EditProps, NUMBER, Text } from './controls.js';
import { type Draft, type ExpiryDraft, expiryDraftOf } from './draft.js';
import { choices, expiryName, labels, walletName } from './labels.js';

function ExpiryFields(props: EditProps<ExpiryDraft>): VNode {
  const { unit } = props.value;
  const [bind, label] = [binderOf(props), labels()];
  return (
    <div class="fields three">
      <Text label={label.asset} list="assets" {...bind('id')} />
      <Choice label={label.lapses} options={choices().lapses} {...bind('unit')} />
      {unit === 'on' && <Text {...DAY} label={label.on} {...bind('on')} />}
      {unit !== 'on' && unit !== 'never' && <Text {...NUMBER} label={label[unit]} {...bind('count')} />}
    </div>
  );
}

export function WalletPanel({ id, assets, ...props }: EditProps<Draft> & { id: string; assets: string[] }): VNode {
  const { wallet, assets: expiries } = props.value;
  const bind = binderOf(props);
  const others = useCatalog().sources.flatMap(({ name, kind }) => (kind === 'program' && name !== id ? name : []));
  const wallets = [...new Set(['', ...others, wallet])].map((name): [string, string] => [name, walletName(name)]);
  const asset = assets.find((name) => name !== FREEZES && !expiries.some((expiry) => expiry.id === name)) ?? '';
  const added = expiryDraftOf(asset, { expires: { years: 1 } });
  return (
    <Panel
      title={t('Wallet and expiry', '钱包与有效期')}
      hint={t('The wallet cannot change once the program has a ledger entry.', '活动产生流水后，钱包就不能再更改。')}
    >
      <div class="fields three">
        <Choice label={labels().wallet} options={wallets} {...bind('wallet')} />
      </div>
      {wallet ? (
        <p class="quiet">{t(`What expires is set in ${wallet}.`, `有效期在 ${wallet} 中设置。`)}</p>
      ) : (
        <Boxes {...bind('assets')} nameOf={expiryName} add={[t('Add expiry', '添加有效期'), added]}>
          {(expiry) => <ExpiryFields {...expiry} />}
        </Boxes>
      )}
    </Panel>
  );
}
