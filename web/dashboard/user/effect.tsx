// What a write would do to a user, from its dry run.
import type { VNode } from 'preact';
import type { Amounts, Refusal, WriteResult } from '../../../src/index.js';
import type { Call } from '../../shared/http.js';
import { dayCount, refusalText, sumByAsset } from '../../shared/words.js';
import { api } from '../api.js';
import { amountsList, signed } from '../format.js';
import { t } from '../preferences.js';
import { readStatus, routeOf, type Subject } from './profile.js';

interface Effect {
  refusal?: Refusal;
  balances: Amounts;
  debts: Amounts;
  streak: [before: number, after: number];
}

function difference(before: Amounts, after: Amounts): Amounts {
  const changes = new Map(Object.entries(after));
  for (const [asset, amount] of Object.entries(before)) changes.set(asset, (changes.get(asset) ?? 0) - amount);
  return Object.fromEntries([...changes].filter(([, amount]) => amount !== 0));
}

/** A dry run has no ledger entry, so its amounts are worked out from the status before and after. */
export async function readEffect(subject: Subject, part: string, dryRun: Call): Promise<Effect> {
  const before = await readStatus(subject);
  const { reason, status: after } = await api<WriteResult>(routeOf(subject) + part, dryRun);
  return {
    refusal: reason,
    balances: difference(before.balances, after.balances),
    debts: difference(sumByAsset(before.overpaid), sumByAsset(after.overpaid)),
    streak: [before.streak, after.streak],
  };
}

export function EffectList({ effect, withStreak }: { effect: Effect; withStreak?: boolean }): VNode {
  const { refusal, balances, debts, streak } = effect;
  if (refusal) return <p class="notice warn">{refusalText(t, refusal)}</p>;
  return (
    <dl class="facts" aria-live="polite">
      <dt>{t('Balances', '余额')}</dt>
      <dd>{amountsList(balances, signed) || t('No change', '不变')}</dd>
      {Object.keys(debts).length > 0 && (
        <>
          <dt>{t('Withheld from later rewards', '将从后续奖励中扣除')}</dt>
          <dd>{amountsList(debts)}</dd>
        </>
      )}
      {withStreak && (
        <>
          <dt>{t('Streak', '连签')}</dt>
          <dd>{streak.map((days) => dayCount(t, days)).join(' → ')}</dd>
        </>
      )}
    </dl>
  );
}
