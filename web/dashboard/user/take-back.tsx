// A mistaken grant is taken back by a reversal.
import type { VNode } from 'preact';
import type { Amounts, LedgerEntry } from '../../../src/index.js';
import { sumByAsset } from '../../shared/words.js';
import { amountsList } from '../format.js';
import { useLoad } from '../load.js';
import type { Outcome } from '../parts/dialog.js';
import { Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { CorrectionDialog, type CorrectionProps, correct, type Notes, outcomeOf } from './correction.js';
import { EffectList, readEffect } from './effect.js';

/** The dashboard of format 3 took a grant back by a spend, whose private note began with this. */
const MARKER = /^\[takes back (\S+)\] ?/;

export function creditsOf({ changes }: LedgerEntry): Amounts {
  return sumByAsset(changes.filter(({ amount }) => amount > 0));
}

/** The id of the grant that an entry took back, if any, and the rest of its private note. */
export function takenBackBy({ kind, privateNote = '' }: LedgerEntry): { grant?: string; privateNote: string } {
  const grant = kind === 'spend' ? MARKER.exec(privateNote)?.[1] : undefined;
  return { grant, privateNote: grant ? privateNote.replace(MARKER, '') : privateNote };
}

export function TakeBackDialog({ grant, ...props }: CorrectionProps & { grant: LedgerEntry }): VNode {
  const { subject } = props;
  const call = { method: 'POST', body: { entry: grant.id, dryRun: true } } as const;
  const shown = useLoad(() => readEffect(subject, '/reversals', call), null);
  const write = async (notes: Notes): Promise<Outcome> => {
    const result = await correct(subject, '/reversals', { body: { entry: grant.id, ...notes } });
    const taken = sumByAsset((result.entry?.changes ?? []).map(({ asset, amount }) => ({ asset, amount: -amount })));
    const what = amountsList(taken) || t('nothing from the balance', '0');
    const debts = amountsList(sumByAsset(result.status.overpaid));
    const owing = debts && t(` The user owes ${debts}.`, `用户尚欠 ${debts}。`);
    return outcomeOf(result, t(`Took back ${what}.`, `已收回 ${what}。`) + owing);
  };
  return (
    <CorrectionDialog
      {...props}
      title={t('Take back', '收回')}
      explanation={t(
        'Reverses the grant. What has expired unspent is not charged again, and what the balance lacks becomes a debt.',
        '冲正这笔发放。已过期未用的部分不再扣除，余额不足的部分记为欠款。',
      )}
      isReady={shown.data !== undefined && !shown.data.refusal}
      write={write}
    >
      <dl class="facts">
        <dt>{t('Granted', '已发放')}</dt>
        <dd>{amountsList(creditsOf(grant))}</dd>
      </dl>
      <Loaded load={shown}>{(effect) => <EffectList effect={effect} />}</Loaded>
    </CorrectionDialog>
  );
}
