import type { VNode } from 'preact';
import type { Status } from '../../src/index.js';
import { dayCount, refusalText, sumByAsset } from '../shared/words.js';
import { Cycle } from './cycle.js';
import { Month } from './month.js';
import { Offer } from './offer.js';
import type { State } from './session.js';
import type { ViewProps } from './view-props.js';
import type { Wording } from './wording.js';

function messageOf({ error, result }: State, { t, amounts }: Wording): string {
  if (error?.status === 401) return t('Please sign in again.', '登录已过期，请重新登录。');
  if (error?.status === 429) return t('Too many tries. Wait a moment.', '操作太频繁，请稍后再试。');
  if (error?.status === 0) return t('No connection. Please try again.', '网络不太顺畅，请重试。');
  if (error) return t('Check-in is not available right now.', '签到暂时不可用，请稍后再试。');
  if (!result) return '';
  if (result.outcome === 'refused') return refusalText(t, result.reason);
  if (result.outcome === 'duplicate') return t('That day already counts.', '这一天已经签过了。');
  const done = result.entry?.kind === 'make_up' ? t('Day made up', '补签成功') : t('Checked in', '签到成功');
  const paid = amounts(sumByAsset(result.rewards));
  return paid ? t(`${done}. You got ${paid}.`, `${done}，获得 ${paid}`) : done;
}

function clock(ms: number): string {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  return [seconds / 3600, (seconds / 60) % 60, seconds % 60]
    .map((part) => String(Math.floor(part)).padStart(2, '0'))
    .join(':');
}

function Summary({ status, wording: { t, asset, language } }: { status: Status; wording: Wording }): VNode {
  const { streak, longestStreak, totalDays, balances } = status;
  return (
    <div class="summary">
      <div>
        <p class="streak" part="streak">
          {t('', '已连续签到 ')}
          <b>{streak}</b> {t('day streak', '天')}
        </p>
        <p class="quiet">
          {t(
            `Best ${longestStreak} · ${dayCount(t, totalDays)} in all`,
            `最长 ${longestStreak} 天 · 累计 ${totalDays} 天`,
          )}
        </p>
      </div>
      <ul class="balances" part="balances" aria-label={t('Balances', '我的余额')}>
        {Object.entries(balances).map(([id, amount]) => (
          <li key={id}>
            <b>{amount.toLocaleString(language)}</b> {asset(id, amount)}
          </li>
        ))}
      </ul>
    </div>
  );
}

function CheckIn({ session, status, wording: { t, amounts } }: ViewProps & { status: Status }): VNode {
  const { busy, can, calendar } = session.state;
  const done = status.checkedInToday;
  const isOff = calendar?.days.some(({ day, mark }) => day === status.today && mark === 'off');
  const next = amounts(sumByAsset(status.nextRewards));
  const left = clock(session.msToNextDay);
  const isOpen = !done && !isOff;
  const closedText = done ? t('Checked in today', '今日已签到') : t('Not running today', '今天不在活动期内');
  return (
    <div>
      {can.includes('check_in') && (
        // aria-disabled keeps the keyboard's focus on the button, which `disabled` would drop.
        <button
          type="button"
          class={isOpen ? 'primary wide' : 'done wide'}
          part="button"
          aria-disabled={!isOpen || busy}
          onClick={() => isOpen && session.checkIn()}
        >
          {isOpen ? t('Check in', '立即签到') : closedText}
        </button>
      )}
      <p class="quiet next">
        <span>
          {next && (done ? t(`Tomorrow: ${next}`, `明日可得 ${next}`) : t(`Today: ${next}`, `今日可得 ${next}`))}
        </span>
        <span role="timer">{t(`Next day in ${left}`, `距下一天 ${left}`)}</span>
      </p>
    </div>
  );
}

export function Card({ session, wording, firstWeekday }: ViewProps & { firstWeekday: number }): VNode {
  const { status, calendar, offer, error, result } = session.state;
  const { t, language } = wording;
  const message = (
    <p role="status" class={error || result?.outcome === 'refused' ? 'message bad' : 'message'}>
      {messageOf(session.state, wording)}
    </p>
  );
  if (!status || !calendar) {
    return (
      <div class="card blank" part="card" lang={language} aria-busy={!error}>
        {error ? message : <p class="quiet">{t('Loading…', '加载中…')}</p>}
        {error && (
          <button type="button" onClick={() => session.refresh()}>
            {t('Try again', '重试')}
          </button>
        )}
      </div>
    );
  }
  return (
    <div class="card" part="card" lang={language}>
      <Summary status={status} wording={wording} />
      {status.cycles.map((cycle) => (
        <Cycle key={cycle.rule} cycle={cycle} checkedInToday={status.checkedInToday} wording={wording} />
      ))}
      <div>
        <CheckIn session={session} status={status} wording={wording} />
        {message}
      </div>
      <Month session={session} status={status} calendar={calendar} wording={wording} firstWeekday={firstWeekday} />
      <Offer session={session} status={status} offer={offer} wording={wording} />
    </div>
  );
}
