// The one thing that the card has to say about what has just happened.
import type { VNode } from 'preact';
import type { ApiError } from '../../shared/http.js';
import { sumByAsset } from '../../shared/words.js';
import { type Attempt, isInDoubt } from '../state/attempt.js';
import type { CalendarSession } from '../state/calendar-session.js';
import { Icon } from './icon.js';
import type { Wording } from './wording.js';

interface Said {
  text: string;
  tone: 'good' | 'wait' | 'bad';
  /** The label of a button that reads everything again. */
  retry?: string;
}

const ICONS = { good: 'check', wait: 'clock', bad: 'alert' } as const;

function errorText({ code, status }: ApiError, { t }: Wording): string {
  if (status === 401) return t('Please sign in again.', '登录已过期，请重新登录。');
  if (status === 429 || code === 'rate_limited') return t('Too many tries. Wait a moment.', '操作太频繁，请稍后再试。');
  if (code === 'network') return t('No connection. Please try again.', '网络不太顺畅，请重试。');
  return t('Check-in is not available right now.', '签到暂时不可用，请稍后再试。');
}

function doubtOf({ write: { action, day }, stage }: Attempt, { t, date }: Wording): Said {
  const doubt =
    action === 'check-in'
      ? t('Not sure yet whether you are checked in.', '暂时无法确认是否签到成功。')
      : t(`Not sure yet whether ${date(day)} was made up.`, `暂时无法确认${date(day)}是否补签成功。`);
  if (stage === 'retrying') return { tone: 'wait', text: doubt + t(' Still trying…', '正在重试…') };
  const advice =
    action === 'check-in'
      ? t(' It is safe to check in again.', '可以放心再签一次。')
      : t(' A day is never charged twice.', '同一天不会重复扣费。');
  return { tone: 'wait', text: doubt + advice, retry: t('Check again', '刷新结果') };
}

function outcomeOf({ write, result }: Attempt, { t, amounts, refusal }: Wording): Said {
  if (result?.outcome === 'refused') return { tone: 'bad', text: refusal(result.reason) };
  if (result?.outcome === 'duplicate')
    return { tone: 'good', text: t('That day already counts.', '这一天已经签过了。') };
  const done = write.action === 'make-up' ? t('Day made up', '补签成功') : t('Checked in', '签到成功');
  const paid = amounts(sumByAsset(result?.rewards ?? []));
  return { tone: 'good', text: paid ? t(`${done}. You got ${paid}.`, `${done}，获得 ${paid}`) : done };
}

function whatToSay({ state, isLate }: CalendarSession, wording: Wording): Said | undefined {
  const { snapshot, attempt, tapError, readError, pricing, turningTo } = state;
  const { t } = wording;
  const retry = t('Try again', '重试');
  const late: Said = { tone: 'wait', text: t('This is taking longer than usual…', '响应有点慢，仍在加载…') };
  if (snapshot && tapError) return { tone: 'bad', text: errorText(tapError, wording) };
  if (isLate && (pricing || turningTo)) return late;
  if (snapshot?.status.blocked && !isInDoubt(attempt)) return { tone: 'bad', text: wording.refusal('blocked') };
  if (snapshot && attempt) {
    if (attempt.stage === 'sending') return undefined;
    return attempt.stage === 'seen' || attempt.result ? outcomeOf(attempt, wording) : doubtOf(attempt, wording);
  }
  if (readError) {
    const staleness = snapshot ? t(' What you see may be out of date.', '当前内容可能不是最新的。') : '';
    return { tone: 'bad', text: errorText(readError, wording) + staleness, retry };
  }
  return isLate ? { ...late, retry } : undefined;
}

interface MessageProps {
  session: CalendarSession;
  wording: Wording;
  onRetry(tap: MouseEvent): void;
}

export function Message({ session, wording, onRetry }: MessageProps): VNode {
  const said = whatToSay(session, wording);
  return (
    <div class={said ? `message ${said.tone}` : 'unseen'} part="message">
      {said && <Icon name={ICONS[said.tone]} />}
      {/* A screen reader announces changes only in a region that was there before them. */}
      <p role="status">{said?.text}</p>
      {said?.retry && (
        <button type="button" onClick={onRetry}>
          {said.retry}
        </button>
      )}
    </div>
  );
}
