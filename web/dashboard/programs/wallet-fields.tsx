import type { VNode } from 'preact';
import { FREEZES } from '../assets.js';
import { useCatalog } from '../catalog.js';
import { DAY, SelectField, TextField } from '../parts/fields.js';
import { Panel } from '../parts/panel.js';
import { t } from '../preferences.js';
import type { Draft, ExpiryDraft } from './draft.js';
import { AddButton, Boxes, binderOf, type EditProps } from './form-parts.js';
import { expiryName, labels } from './labels.js';

function ExpiryFields(props: EditProps<ExpiryDraft>): VNode {
  const { unit } = props.value;
  const bind = binderOf(props);
  const counts = {
    days: t('Days after it is paid', '发放后第几天'),
    months: t('Months on (0: this one)', '几个月后（0 为当月）'),
    years: t('Years on (0: this one)', '几年后（0 为当年）'),
  };
  return (
    <div class="fields three">
      <TextField label={t('Asset', '资产')} required {...bind('asset')} />
      <SelectField
        label={t('Lapses', '过期方式')}
        options={{
          days: t('After some days', '若干天后'),
          months: t('At a month’s end', '月末'),
          years: t('At a year’s end', '年末'),
          on: t('After a date', '指定日期'),
        }}
        {...bind('unit')}
      />
      {unit === 'on' ? (
        <TextField {...DAY} label={t('Usable through', '有效期至')} required {...bind('on')} />
      ) : (
        <TextField label={counts[unit]} type="number" required min={0} {...bind('count')} />
      )}
    </div>
  );
}

export function WalletPanel({ id, assets, ...props }: EditProps<Draft> & { id: string; assets: string[] }): VNode {
  const { wallet, expiries } = props.value;
  const bind = binderOf(props);
  const others = useCatalog().sources.flatMap(({ name, kind }) => (kind === 'program' && name !== id ? name : []));
  const shared = [...others, wallet].filter(Boolean).map((name) => [name, t(`That of ${name}`, `共用 ${name} 的钱包`)]);
  const asset = assets.find((name) => name !== FREEZES && !expiries.some((expiry) => expiry.asset === name)) ?? '';
  const added: ExpiryDraft = { asset, unit: 'years', count: '1', on: '' };
  return (
    <Panel
      title={t('Wallet and expiry', '钱包与有效期')}
      hint={t('The wallet cannot change once the program has a ledger entry.', '活动产生流水后，钱包就不能再更改。')}
      actions={!wallet && <AddButton {...bind('expiries')} label={t('Add expiry', '添加有效期')} item={added} />}
    >
      <div class="row">
        <SelectField
          label={labels().wallet}
          options={{ '': t('Its own', '独立钱包'), ...Object.fromEntries(shared) }}
          {...bind('wallet')}
        />
      </div>
      {wallet ? (
        <p class="quiet">{t(`What expires is set in ${wallet}.`, `有效期在 ${wallet} 中设置。`)}</p>
      ) : (
        <Boxes {...bind('expiries')} nameOf={(expiry) => expiryName(expiry.asset)}>
          {(expiry) => <ExpiryFields {...expiry} />}
        </Boxes>
      )}
    </Panel>
  );
}
