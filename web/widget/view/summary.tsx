import type { VNode } from 'preact';
import { dayCount } from '../../shared/words.js';
import { Icon } from './icon.js';
import type { ViewProps } from './view-props.js';

/** The streak and the balances. */
export function Summary({ snapshot: { status }, wording: { t, asset, number } }: ViewProps): VNode {
  const { streak, longestStreak, totalDays, checkedInToday } = status;
  const balances = Object.entries(status.balances);
  return (
    <div class={checkedInToday ? 'summary lit' : 'summary'} part="summary">
      <div>
        <p class="streak" part="streak">
          {t('', '已连续签到 ')}
          <b>{streak}</b> {t('day streak', '天')}
        </p>
        <p class="records">
          {t(
            `Best ${longestStreak} · ${dayCount(t, totalDays)} in all`,
            `最长 ${longestStreak} 天 · 累计 ${totalDays} 天`,
          )}
        </p>
      </div>
      <Icon name="flame" />
      {balances.length > 0 && (
        <ul class="balances" part="balances" aria-label={t('Balances', '我的余额')}>
          {balances.map(([id, amount]) => (
            <li key={id}>
              <b>{number(amount)}</b> {asset(id, amount)}
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
