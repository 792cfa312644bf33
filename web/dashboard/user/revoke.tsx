import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Amounts, Refusal, WriteResult } from '../../../src/index.js';
import { mayHaveBeenStored } from '../../shared/http.js';
import { dayCount, refusalText, sumByAsset } from '../../shared/words.js';
import { api } from '../api.js';
import { Mistake } from '../errors.js';
import { amountsList, signed } from '../format.js';
import { useLoad } from '../load.js';
import type { Outcome } from '../parts/dialog.js';
import { DayField } from '../parts/fields.js';
import { Loaded } from '../parts/states.js';
import { t } from '../preferences.js';
import { CorrectionDialog, type CorrectionProps, correct, type Notes, streakOutcome } from './correction.js';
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
async function readEffect(subject: Subject, day: string): Promise<Effect> {
  const before = await readStatus(subject);
  const { reason, status: after } = await api<WriteResult>(`${routeOf(subject)}/check-ins/${day}`, {
    method: 'DELETE',
    query: { dryRun: 'true' },
  });
  return {
    refusal: reason,
    balances: difference(before.balances, after.balances),
    debts: difference(sumByAsset(before.overpaid), sumByAsset(after.overpaid)),
    streak: [before.streak, after.streak],
  };
}

function EffectList({ effect: { refusal, balances, debts, streak } }: { effect: Effect }): VNode {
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
      <dt>{t('Streak', '连签')}</dt>
      <dd>{streak.map((days) => dayCount(t, days)).join(' → ')}</dd>
    </dl>
  );
}

export function RevokeDialog({ day: suggested, ...props }: CorrectionProps & { day: string }): VNode {
  const { subject } = props;
  const [day, setDay] = useState(suggested);
  const shown = useLoad(() => readEffect(subject, day), day);
  // After a lost reply the day may be clear already, and only sending it again tells.
  const unansweredDay = useRef<string>(null);
  const write = async (notes: Notes): Promise<Outcome> => {
    if (
      unansweredDay.current !== day &&
      JSON.stringify(await readEffect(subject, day)) !== JSON.stringify(shown.data)
    ) {
      shown.reload();
      throw new Mistake(
        'Nothing was revoked: the figures have changed. Check them again.',
        '未撤销：数额已有变化，请重新核对。',
      );
    }
    try {
      return streakOutcome(await correct(subject, `/check-ins/${day}`, { method: 'DELETE', query: { ...notes } }));
    } catch (error) {
      if (mayHaveBeenStored(error)) unansweredDay.current = day;
      throw error;
    }
  };
  return (
    <CorrectionDialog
      {...props}
      title={t('Revoke', '撤销')}
      explanation={t(
        'Clears the day and takes back what it earned. A make-up’s cost is not returned.',
        '清除当天的记录并收回相应奖励；补签的消耗不予退还。',
      )}
      isReady={shown.data !== undefined && !shown.data.refusal}
      write={write}
    >
      <DayField label={t('Day', '日期')} value={day} onChange={setDay} />
      <Loaded load={shown}>{(effect) => <EffectList effect={effect} />}</Loaded>
    </CorrectionDialog>
  );
}
