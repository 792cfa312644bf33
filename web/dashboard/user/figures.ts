// The tiles at the top of a user's page.
import type { Status } from '../../../src/index.js';
import { dayCount, sumByAsset } from '../../shared/words.js';
import { FREEZES } from '../assets.js';
import { count, percent } from '../format.js';
import type { Figure } from '../parts/panel.js';
import { t } from '../preferences.js';
import type { Profile } from './profile.js';

export function weekCount(weeks: number): string {
  return t(weeks === 1 ? '1 week' : `${weeks} weeks`, `${weeks} 周`);
}

export function levelName(id: string | null | undefined): string {
  return id ?? t('None yet', '暂无');
}

function levelFigures({ status: { level }, rules }: Profile): Figure[] {
  if (!level) return [];
  const missing = level.next && `${count(level.next.missing)} ${rules.levels?.asset}`;
  const detail = level.next
    ? t(`${missing} to ${level.next.id}`, `距 ${level.next.id} 还差 ${missing}`)
    : t('the highest', '已是最高等级');
  return [[t('Level', '等级'), levelName(level.id), detail]];
}

/** An asset that the user owes has a tile even if they hold none of it. */
function balanceFigures({ status, wallet: { assets, owner, isShared } }: Profile): Figure[] {
  const [held, owed] = [status.balances, sumByAsset(status.overpaid)].map(
    (amounts) => new Map(Object.entries(amounts)),
  );
  return assets.flatMap((asset): Figure[] => {
    const [balance = 0, debt] = [held?.get(asset), owed?.get(asset)];
    if (!balance && !debt) return [];
    const where = isShared && asset !== FREEZES ? t(`wallet of ${owner}`, `${owner} 的钱包`) : t('balance', '余额');
    return [
      [asset, count(balance), debt ? t(`${where}, owes ${count(debt)}`, `${where}，尚欠 ${count(debt)}`) : where],
    ];
  });
}

function habitFigures({ goal, week }: Status): Figure[] {
  const figures: Figure[] = [];
  if (goal)
    figures.push([t('Today’s goal', '今日目标'), `${count(goal.done)} / ${count(goal.amount)}`, goal.unit ?? '']);
  if (week) {
    const streak = t(
      `${week.streak} week streak, longest ${week.longest}`,
      `连续达标 ${week.streak} 周，最长 ${week.longest} 周`,
    );
    figures.push([t('This week', '本周'), `${week.done} / ${week.goal}`, streak]);
  }
  return figures;
}

export function figuresOf(profile: Profile): Figure[] {
  const { status, rank } = profile;
  const [place, ahead] = rank ? [count(rank.rank), percent(Math.floor((100 * rank.ahead) / rank.total) / 100)] : [];
  return [
    [
      t('Streak', '当前连签'),
      dayCount(t, status.streak),
      status.checkedInToday ? t('checked in today', '今日已签到') : t('no check-in today', '今日未签到'),
    ],
    [t('Longest streak', '最长连签'), dayCount(t, status.longestStreak)],
    [
      t('In all', '累计签到'),
      dayCount(t, status.totalDays),
      place && t(`rank ${place}, ahead of ${ahead}`, `第 ${place} 名，超过 ${ahead} 的用户`),
    ],
    ...habitFigures(status),
    ...levelFigures(profile),
    ...balanceFigures(profile),
  ];
}
