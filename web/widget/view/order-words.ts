import type { Order } from '../state/attempt.js';
import type { Wording } from './wording.js';

/** What the card says of an order that has been sent. */
export interface OrderWords {
  done: string;
  /** That its outcome is not known. */
  doubt: string;
  /** Follows `doubt` once every try has failed. */
  advice: string;
}

/** "March 4", or "March 4 – March 6". */
export function spanOf(days: string[], { date }: Wording): string {
  return [...new Set([days[0], days.at(-1)] as string[])].map((day) => date(day)).join(' – ');
}

export function dayWords({ action, days }: Order, wording: Wording): OrderWords {
  const { t } = wording;
  if (action === 'check-in') {
    return {
      done: t('Checked in', '签到成功'),
      doubt: t('Not sure yet whether you are checked in.', '暂时无法确认是否签到成功。'),
      advice: t(' It is safe to check in again.', '可以放心再签一次。'),
    };
  }
  const span = spanOf(days, wording);
  return {
    done: t(days.length > 1 ? 'Days made up' : 'Day made up', '补签成功'),
    doubt: t(`Not sure yet whether ${span} was made up.`, `暂时无法确认${span}是否补签成功。`),
    advice: t(' Checking again completes the make-up, and never charges twice.', '刷新结果会完成补签，不会重复扣费。'),
  };
}
