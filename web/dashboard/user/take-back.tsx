// A mistaken grant is taken back by a spend whose private note names it.
import type { VNode } from 'preact';
import type { Amounts, LedgerEntry } from '../../../src/index.js';
import { ApiError } from '../../shared/http.js';
import { sumByAsset } from '../../shared/words.js';
import { Mistake } from '../errors.js';
import { amountsList } from '../format.js';
import { useLoad } from '../load.js';
import type { Outcome } from '../parts/dialog.js';
import { Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { CorrectionDialog, type CorrectionProps, correct, type Notes, outcomeOf } from './correction.js';
import { balanceOf, readStatus } from './profile.js';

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
  const granted = creditsOf(grant);
  const load = useLoad(async (): Promise<Amounts> => {
    const status = await readStatus(props.subject);
    const held = Object.entries(granted).map(([asset, amount]) => [asset, Math.min(amount, balanceOf(status, asset))]);
    return Object.fromEntries(held.filter(([, amount]) => amount !== 0));
  }, null);
  const cost = load.data ?? {};
  const taken = amountsList(cost);
  const write = async (notes: Notes): Promise<Outcome> => {
    const body = { cost, ...notes, privateNote: `[takes back ${grant.id}] ${notes.privateNote ?? ''}`.trim() };
    // The idempotency key comes from the grant's id, so it is taken back only once even if two people try together.
    const headers = { 'idempotency-key': `take-back-${grant.id}` };
    const result = await correct(props.subject, '/spends', { body, headers }).catch((error: unknown) => {
      const isDone = error instanceof ApiError && error.code === 'idempotency_conflict';
      throw isDone ? new Mistake('This grant has been taken back already.', '这笔发放已经被收回。') : error;
    });
    return outcomeOf(result, t(`Took back ${taken}.`, `已收回 ${taken}。`));
  };
  return (
    <CorrectionDialog
      {...props}
      title={t('Take back', '收回')}
      explanation={t(
        'Takes as much as was granted, as far as the balance reaches, even if the grant itself has been spent or has expired. The books count it as spent.',
        '从当前余额中扣回等量资产（即使这笔发放已用掉或已过期），余额不足时只扣现有部分。账目中记为消耗。',
      )}
      isReady={taken !== ''}
      write={write}
    >
      <Loaded load={load}>
        {() => (
          <dl class="facts">
            <dt>{t('Granted', '已发放')}</dt>
            <dd>{amountsList(granted)}</dd>
            <dt>{t('Will be taken', '将收回')}</dt>
            <dd>{taken || t('Nothing: the user has none left', '无，用户已没有余额')}</dd>
          </dl>
        )}
      </Loaded>
    </CorrectionDialog>
  );
}
