import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '../format.js';
import { SelectField } from '../parts/fields.js';
import { t } from '../preferences.js';
import { AmountField, isAmount } from './amount-field.js';
import { type CorrectionProps, movedOutcome } from './correction.js';
import { PreviewedDialog } from './previewed.js';
import { balanceOf, type Profile } from './profile.js';

/** What the user holds, without what decides levels, which only a reversal lowers. */
export function deductibleAssets({ status, wallet }: Profile): string[] {
  return Object.keys(status.balances).filter((asset) => !wallet.levelAssets.includes(asset));
}

/** Takes from a balance by hand, as a spend that buys nothing. */
export function DeductDialog(props: CorrectionProps): VNode {
  const assets = deductibleAssets(props.profile);
  const [asset, setAsset] = useState(props.profile.wallet.assets.find((name) => assets.includes(name)) ?? '');
  const [amount, setAmount] = useState('');
  const held = `${count(balanceOf(props.profile.status, asset))} ${asset}`;
  const body = { cost: { [asset]: +amount }, evenIfBlocked: true };
  return (
    <PreviewedDialog
      {...props}
      title={t('Deduct', '扣减')}
      explanation={t(
        'Takes from a balance, and the books count that as spent. To undo a mistaken grant, reverse it in the statement instead.',
        '从余额中扣除，账目中计入“消耗”。如需收回误发的奖励，请在明细中冲正。',
      )}
      write={isAmount(amount) ? { method: 'POST', part: '/spends', body } : null}
      refusals={{ insufficient_balance: t(`The user holds only ${held}.`, `该用户只有 ${held}。`) }}
      outcomeOf={(result) => movedOutcome(result, t('Deducted.', '已扣减。'))}
    >
      <div class="fields">
        <AmountField label={t('Amount', '数量')} required value={amount} onChange={setAmount} />
        <SelectField label={t('Asset', '资产')} value={asset} options={assets} onChange={setAsset} />
      </div>
    </PreviewedDialog>
  );
}
