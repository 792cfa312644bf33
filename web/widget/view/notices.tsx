// What the user should know ahead of time: a rest day, a campaign's dates, and what will expire or be withheld.
import type { VNode } from 'preact';
import { addDays } from '../../shared/days.js';
import { sumByAsset } from '../../shared/words.js';
import type { Snapshot } from '../state/snapshot.js';
import { Icon, type IconName } from './icon.js';
import type { ViewProps } from './view-props.js';
import type { Wording } from './wording.js';

/** How far ahead an expiry is announced. */
const SOON_DAYS = 30;

interface Notice {
  icon: IconName;
  text: string;
  /** True if tomorrow is too late. */
  isUrgent?: boolean;
}

function restDay({ status, isRestDay }: Snapshot, { t }: Wording): Notice[] {
  const text = t('Today is a rest day. Your daily streak is safe.', '今天是休息日，不签到也不会中断连签');
  return isRestDay && !status.checkedInToday ? [{ icon: 'moon', text }] : [];
}

function campaign({ status: { today }, rules: { starts, ends } }: Snapshot, { t, date }: Wording): Notice[] {
  const flag = (text: string, isUrgent = false): Notice[] => [{ icon: 'flag', text, isUrgent }];
  const dated = (day: string): string => date(day, today);
  if (starts && today < starts) return flag(t(`Starts on ${dated(starts)}.`, `活动将于${dated(starts)}开始`));
  if (!ends) return [];
  if (today > ends) return flag(t(`Ended on ${dated(ends)}.`, `活动已于${dated(ends)}结束`));
  if (today === ends) return flag(t('Today is the last day.', '今天是活动最后一天'), true);
  return flag(t(`The last day is ${dated(ends)}.`, `活动截至${dated(ends)}`));
}

/** For each asset, the part that goes first, and the sum of the others that go soon. */
function expiry({ status: { today, expiring } }: Snapshot, { t, amounts, date, number }: Wording): Notice[] {
  const soon = expiring.filter(({ lastDay }) => lastDay <= addDays(today, SOON_DAYS));
  const firsts = soon.filter((lot) => lot === soon.find(({ asset }) => asset === lot.asset));
  return firsts.map(({ asset, amount, lastDay }) => {
    const what = amounts({ [asset]: amount });
    const isUrgent = lastDay === today;
    const first = isUrgent
      ? t(`${what} will expire at the end of today`, `${what}今天到期`)
      : t(`${what} will expire after ${date(lastDay)}`, `${what}将于${date(lastDay)}到期`);
    const later = soon.filter((lot) => lot.asset === asset && lot.lastDay > lastDay);
    const last = later.at(-1)?.lastDay;
    const more = number(later.reduce((sum, lot) => sum + lot.amount, 0));
    const rest = last
      ? t(`, and ${more} more by the end of ${date(last)}`, `，截至${date(last)}还有 ${more} 到期`)
      : '';
    return { icon: 'clock', text: first + rest + t('.', ''), isUrgent };
  });
}

/** Tells what will be withheld to repay a debt. Without it, the card would promise more than a check-in pays. */
function debts({ status }: Snapshot, { t, amounts }: Wording): Notice[] {
  const owed = amounts(sumByAsset(status.overpaid));
  const text = t(`${owed} paid earlier will be taken from coming rewards.`, `此前多发的 ${owed}将从后续奖励中扣除`);
  return owed ? [{ icon: 'undo', text }] : [];
}

export function Notices({ snapshot, wording }: ViewProps): VNode | null {
  const notices = [restDay, campaign, expiry, debts].flatMap((noticesOf) => noticesOf(snapshot, wording));
  if (notices.length === 0) return null;
  return (
    <ul class="notices" part="notices">
      {notices.map(({ icon, text, isUrgent }) => (
        <li key={text} class={isUrgent ? 'urgent' : ''}>
          <Icon name={icon} />
          {text}
        </li>
      ))}
    </ul>
  );
}
