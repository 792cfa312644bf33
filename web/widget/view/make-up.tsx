// The offers to make up one day, or a whole gap at one price.
import type { VNode } from 'preact';
import type { Calendar } from '../../../src/index.js';
import { dayCount } from '../../shared/words.js';
import { isUnderWay } from '../state/attempt.js';
import type { Snapshot } from '../state/snapshot.js';
import type { Offer } from '../state/store.js';
import { balanceTerm, isPossible, OfferDialog, type OfferWords } from './offer.js';
import { spanOf } from './order-words.js';
import type { ViewProps } from './view-props.js';
import type { Wording } from './wording.js';

type Gap = Calendar['gaps'][number];

/** A gap of one day is offered by that day itself. */
function gapsOf({ calendar, can }: Snapshot): Gap[] {
  return can.includes('make_up') ? calendar.gaps.filter(({ days }) => days.length > 1) : [];
}

function labelOf({ days: { length }, cost }: Gap, { t, amounts }: Wording): string {
  const action = t(length === 2 ? 'Make up both days' : `Make up all ${length} days`, `一键补签 ${length} 天`);
  return `${action} · ${amounts(cost) || t('Free', '免费')}`;
}

/** Offers the month's latest gap. Any other is offered in the dialog of each of its days. */
export function GapButton({ session, snapshot, wording }: ViewProps): VNode | null {
  const gap = gapsOf(snapshot).at(-1);
  if (!gap) return null;
  const { attempt, pricing } = session.state;
  return (
    <button
      key={gap.days[0]}
      type="button"
      class="gap"
      part="gap"
      aria-disabled={isUnderWay(attempt)}
      aria-busy={pricing?.order.days === gap.days}
      onClick={({ currentTarget }) => {
        // Safari does not focus a button that is clicked.
        currentTarget.focus();
        session.writer.offerMakeUp(gap.days);
      }}
    >
      {labelOf(gap, wording)} <span class="quiet">{spanOf(gap.days, wording)}</span>
    </button>
  );
}

function wordsOf(offer: Offer, { session, snapshot, wording }: ViewProps): OfferWords {
  const { t } = wording;
  const { order, before, dryRun } = offer;
  const span = spanOf(order.days, wording);
  const onlyDay = order.days.length > 1 ? '' : (order.days[0] as string);
  const what = onlyDay ? span : dayCount(t, order.days.length);
  const mark = snapshot.calendar.days.find(({ day }) => day === onlyDay)?.mark;
  const gap = gapsOf(snapshot).find(({ days }) => days.includes(onlyDay));
  const left = dryRun.status.makeUp?.left ?? null;
  return {
    title: t(`Make up ${what}`, `补签 ${what}`),
    terms: [
      [t('Days', '日期'), !onlyDay && span],
      [t('Streak', '连续签到'), isPossible(offer) && `${before.streak} → ${dayCount(t, dryRun.status.streak)}`],
      balanceTerm(offer, wording, '补签后余额'),
      [
        t('Make-ups left this month', '本月剩余次数'),
        isPossible(offer) && left !== null && `${before.makeUp?.left} → ${left}`,
      ],
    ],
    confirm: t('Confirm', '确认补签'),
    sending: t('Making up…', '补签中…'),
    note:
      (mark === 'rest' || mark === 'frozen' || mark === 'excused') &&
      t('This day does not break your streak, even without a make-up.', '这一天即使不补签，也不会中断连签。'),
    other: gap && { label: labelOf(gap, wording), choose: () => session.writer.offerMakeUp(gap.days) },
  };
}

export function MakeUpDialog({ onTap, ...view }: ViewProps & { onTap(tap: MouseEvent): void }): VNode {
  return <OfferDialog {...view} wordsOf={(offer) => wordsOf(offer, view)} onTap={onTap} />;
}
