import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Status, WriteResult } from '../../src/index.js';
import { formatDay } from '../shared/days.js';
import { dayCount, refusalText, sumByAsset } from '../shared/words.js';
import type { ViewProps } from './view-props.js';

/** What a make-up would cost and do, before it is confirmed. */
export function Offer({ session, status, offer, wording }: ViewProps & { status: Status; offer?: WriteResult }): VNode {
  const { t, amounts, language } = wording;
  const dialog = useRef<HTMLDialogElement>(null);
  const day = offer?.day;
  useLayoutEffect(() => (day ? dialog.current?.showModal() : dialog.current?.close()), [day]);

  const date = day && formatDay(day, language, { month: 'long', day: 'numeric' });
  const isPossible = offer?.outcome === 'recorded';
  const left = status.makeUp?.left ?? null;
  const facts = offer &&
    (isPossible || offer.reason === 'insufficient_balance') && [
      [t('Cost', '消耗'), amounts(status.makeUp?.cost ?? {}) || t('Free', '免费')],
      [t('You get', '获得'), amounts(sumByAsset(offer.rewards))],
      [t('Streak', '连续签到'), isPossible && `${status.streak} → ${dayCount(t, offer.status.streak)}`],
      [t('Make-ups left this month', '本月剩余次数'), left !== null && String(left)],
    ];
  return (
    <dialog ref={dialog} part="dialog" aria-labelledby="offer" onClose={() => session.dismissOffer()}>
      <h2 id="offer">{day && t(`Make up ${date}`, `补签 ${date}`)}</h2>
      {facts && (
        <dl>
          {facts.map(
            ([name, value]) =>
              value && (
                <div key={name}>
                  <dt>{name}</dt>
                  <dd>{value}</dd>
                </div>
              ),
          )}
        </dl>
      )}
      <p role="alert" class="message bad">
        {offer?.outcome === 'refused' && refusalText(t, offer.reason)}
        {isPossible && session.state.error && t('That did not go through. Please try again.', '补签未完成，请重试。')}
      </p>
      <div class="choices">
        <button type="button" onClick={() => session.dismissOffer()}>
          {isPossible ? t('Cancel', '取消') : t('Close', '知道了')}
        </button>
        {day && isPossible && (
          <button type="button" class="primary" aria-disabled={session.state.busy} onClick={() => session.makeUp(day)}>
            {t('Confirm', '确认补签')}
          </button>
        )}
      </div>
    </dialog>
  );
}
