// The dialog that shows what a make-up or a purchase would cost and do, before it is confirmed.
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { excessOf, overpaidIn, owedIn } from '../state/owed.js';
import type { Offer, WriteState } from '../state/store.js';
import type { Writer } from '../state/writer.js';
import { useIsArmed } from './double-tap.js';
import type { Wording } from './wording.js';

/** One without a value is left out. */
export type Term = [name: string, value: string | false];

/** What sets one kind of offer apart. */
export interface OfferWords {
  title: string;
  /** Every offer begins with its cost and what it gives. These follow. */
  terms: Term[];
  confirm: string;
  sending: string;
  /** What else there is to know. */
  note?: ComponentChildren;
  /** An offer that the user may prefer. */
  other?: { label: string; choose(): void };
}

export function isPossible(offer: Offer | undefined): boolean {
  return offer?.dryRun.outcome === 'recorded';
}

/** What the user would be left with of the assets that it costs, or has now if that is too little. */
export function balanceTerm(offer: Offer, { t, amounts }: Wording, chineseAfter: string): Term {
  const { cost = {}, status } = offer.dryRun;
  const balances = new Map(Object.entries(status.balances));
  const held = amounts(Object.fromEntries(Object.keys(cost).map((asset) => [asset, balances.get(asset) ?? 0])));
  return [isPossible(offer) ? t('You will have', chineseAfter) : t('You have', '当前余额'), held];
}

/** Every figure comes from the offer's own fresh read, because the card's may be hours old. */
function termsOf(offer: Offer, own: Term[], { t, amounts }: Wording): Term[] {
  if (!isPossible(offer) && offer.dryRun.reason !== 'insufficient_balance') return [];
  const [before, after] = [offer.before, offer.dryRun.status];
  const terms: Term[] = [
    [t('Cost', '消耗'), amounts(offer.dryRun.cost ?? {}) || t('Free', '免费')],
    [t('You get', '获得'), amounts(offer.promised)],
    [t('Goes to your debt', '其中用于抵扣'), amounts(excessOf(owedIn(before), owedIn(after)))],
    [t('Taken from later rewards', '将从后续奖励扣除'), amounts(excessOf(overpaidIn(after), overpaidIn(before)))],
    ...own,
  ];
  return terms.filter(([, value]) => value);
}

function warningOf({ dryRun: { outcome, reason }, hasNewPrice }: Offer, { t, refusal }: Wording): string {
  if (outcome === 'duplicate') return t('That day already counts.', '这一天已经签过了。');
  if (outcome === 'refused') return refusal(reason);
  return hasNewPrice ? t('The price has changed. Nothing was charged.', '价格有变，尚未扣费，请重新确认。') : '';
}

interface OfferDialogProps {
  session: { state: WriteState; writer: Pick<Writer, 'acceptOffer' | 'dismissOffer'> };
  wording: Wording;
  wordsOf(offer: Offer): OfferWords;
  onTap(tap: MouseEvent): void;
}

export function OfferDialog({ session: { state, writer }, wording, wordsOf, onTap }: OfferDialogProps): VNode {
  const { t } = wording;
  const { offer, attempt, pricing } = state;
  const dialog = useRef<HTMLDialogElement>(null);
  const opener = useRef<Element | null>(null);
  const isArmed = useIsArmed(offer);
  // A request that was sent cannot be cancelled, so from then on the dialog offers no way to cancel.
  const isSent = offer !== undefined && attempt?.stage === 'sending';
  const mayCancel = isArmed && !isSent;
  const mayConfirm = mayCancel && !pricing;
  const words = offer && wordsOf(offer);
  const warning = offer && !isSent && warningOf(offer, wording);

  useLayoutEffect(() => {
    const element = dialog.current as HTMLDialogElement;
    const root = element.getRootNode() as ShadowRoot;
    if (!offer) element.close();
    else if (!element.open) {
      opener.current = root.activeElement;
      element.showModal();
    } else if (!root.activeElement) element.focus();
  }, [offer]);

  // A write can take away the button that opened the dialog, and the focus with it.
  useLayoutEffect(() => {
    if (offer || opener.current?.isConnected !== false) return;
    opener.current = null;
    if (document.activeElement === document.body) dialog.current?.parentElement?.focus({ preventScroll: true });
  });

  /** Escape, or a phone's Back. Browsers do not let a page refuse those twice, so the dialog is opened again. */
  function onClose(): void {
    if (!offer || dialog.current?.open) return;
    if (isSent) dialog.current?.showModal();
    else writer.dismissOffer();
  }

  const choice = (label: string, isAllowed: boolean, action: () => void, kind?: string): VNode => (
    <button
      type="button"
      class={kind}
      aria-disabled={!isAllowed}
      onClick={(tap) => {
        // The system counts clicks by the user's own double-click time, which can be longer than ours.
        if (!isAllowed || tap.detail > 1) return;
        onTap(tap);
        action();
      }}
    >
      {label}
    </button>
  );

  return (
    <dialog ref={dialog} part="dialog" aria-labelledby="offer" aria-describedby="terms" onClose={onClose}>
      <h2 id="offer">{words?.title}</h2>
      <div id="terms">
        <dl>
          {words &&
            termsOf(offer, words.terms, wording).map(([name, value]) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </div>
            ))}
        </dl>
        {isPossible(offer) && words?.note && <p class="quiet">{words.note}</p>}
        <p role="alert" class={warning ? 'message bad' : 'unseen'}>
          {warning}
        </p>
      </div>
      <div class="choices">
        {!isSent &&
          choice(isPossible(offer) ? t('Cancel', '取消') : t('Close', '知道了'), mayCancel, () =>
            writer.dismissOffer(),
          )}
        {words &&
          isPossible(offer) &&
          choice(isSent ? words.sending : words.confirm, mayConfirm, () => writer.acceptOffer(), 'primary')}
        {!isSent && words?.other && choice(words.other.label, mayConfirm, words.other.choose, 'gap')}
      </div>
    </dialog>
  );
}
