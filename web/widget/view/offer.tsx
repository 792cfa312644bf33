// The dialog that shows what a make-up would cost and do, before it is confirmed.
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { dayCount, sumByAsset } from '../../shared/words.js';
import type { Offer } from '../state/store.js';
import { useIsArmed } from './double-tap.js';
import type { ViewProps } from './view-props.js';
import type { Wording } from './wording.js';

/** Every figure comes from the offer's own fresh read, because the card's may be hours old. */
function termsOf({ dryRun, before }: Offer, { t, amounts }: Wording): [name: string, value: string][] {
  const { outcome, reason, cost = {}, rewards, status: after } = dryRun;
  const isPossible = outcome === 'recorded';
  if (!isPossible && reason !== 'insufficient_balance') return [];
  const held = amounts(Object.fromEntries(Object.keys(cost).map((asset) => [asset, after.balances[asset] ?? 0])));
  const left = after.makeUp?.left ?? null;
  const terms: [string, string | false][] = [
    [t('Cost', '消耗'), amounts(cost) || t('Free', '免费')],
    [t('You get', '获得'), amounts(sumByAsset(rewards))],
    [t('Streak', '连续签到'), isPossible && `${before.streak} → ${dayCount(t, after.streak)}`],
    [isPossible ? t('You will have', '补签后余额') : t('You have', '当前余额'), held],
    [t('Make-ups left this month', '本月剩余次数'), isPossible && left !== null && `${left + 1} → ${left}`],
  ];
  return terms.filter((term): term is [string, string] => Boolean(term[1]));
}

function warningOf({ dryRun: { outcome, reason }, hasNewPrice }: Offer, { t, refusal }: Wording): string {
  if (outcome === 'duplicate') return t('That day already counts.', '这一天已经签过了。');
  if (outcome === 'refused') return refusal(reason);
  return hasNewPrice ? t('The price has changed. Nothing was charged.', '补签价格有变，尚未扣费，请重新确认。') : '';
}

export function OfferDialog({
  session,
  snapshot,
  wording,
  onTap,
}: ViewProps & { onTap(tap: MouseEvent): void }): VNode {
  const { t, date } = wording;
  const { offer, attempt, pricing } = session.state;
  const dialog = useRef<HTMLDialogElement>(null);
  const isArmed = useIsArmed(offer);
  // A request that was sent cannot be cancelled, so from then on the dialog offers no way to cancel.
  const isSent = offer !== undefined && attempt?.stage === 'sending';
  const mayCancel = isArmed && !isSent;
  const mayConfirm = mayCancel && !pricing;
  const isPossible = offer?.dryRun.outcome === 'recorded';
  const warning = offer && !isSent && warningOf(offer, wording);
  const mark = snapshot.calendar.days.find(({ day }) => day === offer?.day)?.mark;

  useLayoutEffect(() => {
    if (!offer) dialog.current?.close();
    else if (!dialog.current?.open) dialog.current?.showModal();
  }, [offer]);

  /** Escape, or a phone's Back. Browsers do not let a page refuse those twice, so the dialog is opened again. */
  function onClose(): void {
    if (!offer || dialog.current?.open) return;
    if (isSent) dialog.current?.showModal();
    else session.writer.dismissOffer();
  }

  const choose = (isAllowed: boolean, action: () => void) => (tap: MouseEvent) => {
    // The system counts clicks by the user's own double-click time, which can be longer than ours.
    if (!isAllowed || tap.detail > 1) return;
    onTap(tap);
    action();
  };

  return (
    <dialog ref={dialog} part="dialog" aria-labelledby="offer" aria-describedby="terms" onClose={onClose}>
      <h2 id="offer">{offer && t(`Make up ${date(offer.day)}`, `补签 ${date(offer.day)}`)}</h2>
      <div id="terms">
        <dl>
          {offer &&
            termsOf(offer, wording).map(([name, value]) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ))}
        </dl>
        {isPossible && (mark === 'rest' || mark === 'frozen' || mark === 'excused') && (
          <p class="quiet">
            {t('This day does not break your streak, even without a make-up.', '这一天即使不补签，也不会中断连签。')}
          </p>
        )}
        <p role="alert" class={warning ? 'message bad' : 'unseen'}>
          {warning}
        </p>
      </div>
      <div class="choices">
        {!isSent && (
          <button
            type="button"
            aria-disabled={!mayCancel}
            onClick={choose(mayCancel, () => session.writer.dismissOffer())}
          >
            {isPossible ? t('Cancel', '取消') : t('Close', '知道了')}
          </button>
        )}
        {isPossible && (
          <button
            type="button"
            class="primary"
            aria-disabled={!mayConfirm}
            onClick={choose(mayConfirm, () => session.writer.acceptOffer())}
          >
            {isSent ? t('Making up…', '补签中…') : t('Confirm', '确认补签')}
          </button>
        )}
      </div>
    </dialog>
  );
}
