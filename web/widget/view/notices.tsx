// What the user should know ahead of time: a rest day, a campaign's dates, a guaranteed prize, and what will expire or be withheld.
import type { VNode } from 'preact';
import { addDays } from '../../shared/days.js';
import { sumByAsset } from '../../shared/words.js';
import { isRunning, type Snapshot } from '../state/snapshot.js';
import { Expiring } from './expiring.js';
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

function guarantees(snapshot: Snapshot, { t, asset, prize: nameOf }: Wording): Notice[] {
  const { status, rules } = snapshot;
  if (status.blocked || !isRunning(snapshot)) return [];
  return status.guarantees.flatMap(({ pool, prize, within }) => {
    const offer = snapshot.guarantees.find((one) => one.pool === pool);
    // A count that has risen since the stock was read follows a win, which may have been the last that is allowed.
    if (offer && offer.left !== null && (offer.left === 0 || within > offer.within)) return [];
    const { total, perDay } = rules.pools?.[pool]?.prizes.find(({ id }) => id === prize)?.stock ?? {};
    const [name, from] = [nameOf(prize), asset(pool, 1)];
    const promise =
      within === 1
        ? t(`Guaranteed in your next ${from}: ${name}`, `${from}下一次必得${name}`)
        : t(`Guaranteed within ${within} ${from} draws: ${name}`, `${from}最多再抽 ${within} 次，必得${name}`);
    return {
      icon: 'chest',
      text: promise + ((total ?? perDay) ? t(', while stock lasts.', '（送完即止）') : t('.', '')),
    };
  });
}

/** Tells what will be withheld to repay a debt. Without it, the card would promise more than a check-in pays. */
function debts({ status }: Snapshot, { t, amounts }: Wording): Notice[] {
  const owed = amounts(sumByAsset(status.overpaid));
  const text = t(`${owed} paid earlier will be taken from coming rewards.`, `此前多发的 ${owed}将从后续奖励中扣除`);
  return owed ? [{ icon: 'undo', text }] : [];
}

export function Notices({ snapshot, wording }: ViewProps): VNode | null {
  const notices = [restDay, campaign, guarantees, debts].flatMap((noticesOf) => noticesOf(snapshot, wording));
  const { status } = snapshot;
  const soon = status.expiring.filter(({ lastDay }) => lastDay <= addDays(status.today, SOON_DAYS));
  if (notices.length + soon.length === 0) return null;
  return (
    <ul class="notices" part="notices">
      {notices.map(({ icon, text, isUrgent }) => (
        <li key={text} class={isUrgent ? 'urgent' : ''}>
          <Icon name={icon} />
          {text}
        </li>
      ))}
      {Object.keys(sumByAsset(soon)).map((asset) => (
        <li key={asset}>
          <Expiring status={status} asset={asset} wording={wording} />
        </li>
      ))}
    </ul>
  );
}
