import type { VNode } from 'preact';
import { dayCount } from '../../shared/words.js';
import { Icon } from './icon.js';
import type { ViewProps } from './view-props.js';

function Level({ snapshot: { status, rules }, wording: { t, amounts, level } }: ViewProps): VNode | null {
  if (!status.level || !rules.levels) return null;
  const { id, next } = status.level;
  const { asset, at } = rules.levels;
  const missing = next && amounts({ [asset]: next.missing });
  const way = next
    ? t(`${missing} to ${level(next.id)}`, `距${level(next.id)}还差 ${missing}`)
    : t('Highest level', '已是最高等级');
  const span = (at[next?.id ?? ''] ?? 0) - (at[id ?? ''] ?? 0);
  return (
    <div class="level" part="level">
      <p class="heading">
        {id && <b>{level(id)}</b>} <span>{way}</span>
      </p>
      {next && <progress max={span} value={span - next.missing} aria-label={way} />}
    </div>
  );
}

/** The streak, today's place, the balances and the level. */
export function Summary(view: ViewProps): VNode {
  const { status } = view.snapshot;
  const { t, asset, number } = view.wording;
  const { streak, longestStreak, totalDays, checkedInToday, place } = status;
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
        {place && (
          <p class="records" part="place">
            <b>{t(`No. ${number(place)} to check in today`, `今日第 ${number(place)} 个签到`)}</b>
          </p>
        )}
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
      <Level {...view} />
    </div>
  );
}
