// The two languages, and the words that the widget and the dashboard share.
import type { Amounts, CalendarDay, Refusal, Reward } from '../../src/index.js';

export type Language = 'en' | 'zh-CN';

/** Every text is written in both languages where it is used, so that neither can be forgotten. */
export type Translate = (english: string, chinese: string) => string;

export function languageOf(tag: string): Language {
  return /^zh\b/i.test(tag) ? 'zh-CN' : 'en';
}

export function markName(t: Translate, mark: CalendarDay['mark']): string {
  return {
    checked: t('Checked in', '已签到'),
    made_up: t('Made up', '已补签'),
    frozen: t('Frozen', '已保护'),
    excused: t('Excused', '已豁免'),
    rest: t('Rest day', '休息日'),
    missed: t('Missed', '漏签'),
    open: t('Today', '今天'),
    future: t('Still to come', '未到'),
    off: t('Not running', '非活动日'),
  }[mark];
}

export function refusalText(t: Translate, reason: Refusal | undefined): string {
  const texts: Record<Refusal, string> = {
    too_late: t('It is too late for that day.', '已超过该日的签到时限。'),
    in_future: t('That day has not come yet.', '这一天还没到。'),
    not_running: t('The check-in is not running on that day.', '这一天不在活动期内。'),
    make_up_off: t('Make-ups are turned off.', '当前未开放补签。'),
    not_past: t('Only a past day can be made up.', '只能补签过去的日期。'),
    too_old: t('That day is too long ago to make up.', '已超过可补签的期限。'),
    before_first_day: t('That day is before the first check-in.', '不能补签首次签到之前的日期。'),
    monthly_limit: t('No make-ups are left this month.', '本月补签次数已用完。'),
    price_changed: t('The price has changed. Check it and try again.', '价格有变，请确认后重试。'),
    insufficient_balance: t('The balance is too low.', '余额不足。'),
    not_marked: t('That day has no check-in, make-up or excuse.', '这一天没有签到、补签或豁免记录。'),
    too_often: t('The time zone has changed too often.', '时区切换过于频繁。'),
    goal_not_met: t('Today’s goal has not been reached yet.', '今日目标尚未完成。'),
    erased: t('This account has been erased.', '该账号的数据已被清除。'),
    blocked: t('This account is blocked.', '该账号已被封禁。'),
    sold_out: t('There is nothing left to win.', '奖品已抽完。'),
    at_limit: t('No more freezes can be held.', '保护卡已达持有上限。'),
    limit_reached: t('No more of this item can be bought.', '已达该商品的限购数量。'),
    no_such_entry: t('There is no such entry.', '找不到这笔流水。'),
    not_reversible: t('That entry cannot be reversed.', '这笔流水不能冲正。'),
    exceeds_entry: t('That is more than is left of the entry.', '超过了这笔流水剩余可冲正的数量。'),
  };
  return (reason && texts[reason]) ?? t('That was refused.', '操作被拒绝。');
}

export function dayCount(t: Translate, days: number): string {
  return t(days === 1 ? '1 day' : `${days} days`, `${days} 天`);
}

export function sumByAsset(rewards: readonly Pick<Reward, 'asset' | 'amount'>[]): Amounts {
  const sums = new Map<string, number>();
  for (const { asset, amount } of rewards) sums.set(asset, (sums.get(asset) ?? 0) + amount);
  return Object.fromEntries(sums);
}
