// One day of the calendar.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { CalendarDay } from '../../../src/index.js';
import { addDays } from '../../shared/days.js';
import { isUnderWay } from '../state/attempt.js';
import { counts, type Snapshot } from '../state/snapshot.js';
import { Icon, type IconName } from './icon.js';
import type { ViewProps } from './view-props.js';

/** The server calls every past day without a mark `missed`, but nobody misses a day before they join. */
export type Look = CalendarDay['mark'] | 'before';

/** So that colour is never the only sign of a mark. */
export const SIGNS: Partial<Record<Look, IconName>> = {
  checked: 'check',
  made_up: 'undo',
  frozen: 'snowflake',
  excused: 'dash',
  rest: 'moon',
  missed: 'cross',
  off: 'closed',
};

export function lookOf({ day, mark }: CalendarDay, { joined }: Snapshot): Look {
  return mark === 'missed' && (joined === null || day < joined) ? 'before' : mark;
}

/** True for a day that can be made up, and for one that the user may expect to be. Its offer then says why not. */
export function hasOffer(day: CalendarDay, snapshot: Snapshot): boolean {
  const { status, rules, can, joined } = snapshot;
  if (!rules.makeUp || !can.includes('make_up') || status.blocked || counts(day)) return false;
  if (day.canMakeUp || lookOf(day, snapshot) === 'missed') return true;
  const isInWindow = day.day < status.today && day.day >= addDays(status.today, -rules.makeUp.windowDays);
  const isInReach = rules.makeUp.beforeFirstDay === true || (joined !== null && day.day > joined);
  return isInWindow && isInReach && day.mark !== 'off';
}

export function Day({ day: calendarDay, session, snapshot, wording }: ViewProps & { day: CalendarDay }): VNode {
  const { t, date, mark } = wording;
  const { day, canMakeUp } = calendarDay;
  const { attempt, pricing } = session.state;
  // A day that was opened stays a button after it is made up, so that the focus has somewhere to return to.
  const [wasOpened, setWasOpened] = useState(false);
  const look = lookOf(calendarDay, snapshot);
  const name = look === 'before' ? '' : mark(look);
  const opens = hasOffer(calendarDay, snapshot);
  const isMendable = opens && canMakeUp;
  const shared = {
    'data-day': day,
    'data-mark': look,
    'aria-current': day === snapshot.status.today && ('date' as const),
  };
  const face = (
    <>
      {+day.slice(8)}
      <Icon name={isMendable && (look === 'missed' || look === 'before') ? 'plus' : SIGNS[look]} />
    </>
  );
  if (!opens && !wasOpened) {
    return (
      <div class="day" {...shared}>
        {face}
        <span class="unseen">{name}</span>
      </div>
    );
  }

  function open({ currentTarget }: { currentTarget: HTMLElement }): void {
    if (!opens) return;
    // Safari does not focus a button that is clicked.
    currentTarget.focus();
    setWasOpened(true);
    session.writer.offerMakeUp([day]);
  }

  const action = isMendable ? t('. Make up', '，补签') : t('. Why it cannot be made up', '，查看无法补签的原因');
  return (
    <button
      type="button"
      class={isMendable ? 'day mendable' : 'day'}
      {...shared}
      aria-label={[date(day), name].filter(Boolean).join(t(', ', '，')) + (opens ? action : '')}
      aria-disabled={!opens || isUnderWay(attempt)}
      aria-busy={(isUnderWay(attempt) ? attempt?.write : pricing?.order)?.days.includes(day) ?? false}
      onClick={open}
    >
      {face}
    </button>
  );
}
