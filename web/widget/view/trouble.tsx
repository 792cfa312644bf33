// A card's message, and what every element says when a call fails or is late.
import type { VNode } from 'preact';
import type { ApiError } from '../../shared/http.js';
import type { Session } from '../state/session.js';
import { Icon, type IconName } from './icon.js';
import type { Wording } from './wording.js';

export interface Said {
  text: string;
  tone: 'good' | 'wait' | 'bad';
  /** In place of the tone's own. */
  icon?: IconName;
  /** The label of a button that reads everything again. */
  retry?: string;
}

type Seen = Pick<Session, 'state' | 'isLate' | 'user'>;

const ICONS = { good: 'check', wait: 'clock', bad: 'alert' } as const;

export function errorText({ code, status }: ApiError, { user }: Seen, { t }: Wording, unavailable: string): string {
  if (status === 401)
    return user ? t('Please sign in again.', '登录已过期，请重新登录。') : t('Please sign in.', '请先登录。');
  if (status === 429 || code === 'rate_limited') return t('Too many tries. Wait a moment.', '操作太频繁，请稍后再试。');
  if (code === 'network') return t('No connection. Please try again.', '网络不太顺畅，请重试。');
  return unavailable;
}

export function lateness({ t }: Wording): Said {
  return { tone: 'wait', text: t('This is taking longer than usual…', '响应有点慢，仍在加载…') };
}

/** What to say of a read that has failed or is late. */
export function troubleOf(session: Seen, wording: Wording, unavailable: string): Said | undefined {
  const { snapshot, readError } = session.state;
  const retry = wording.t('Try again', '重试');
  if (!readError) return session.isLate ? { ...lateness(wording), retry } : undefined;
  const staleness = snapshot ? wording.t(' What you see may be out of date.', '当前内容可能不是最新的。') : '';
  return { tone: 'bad', text: errorText(readError, session, wording, unavailable) + staleness, retry };
}

export function MessageLine({ said, onRetry }: { said: Said | undefined; onRetry(tap: MouseEvent): void }): VNode {
  return (
    <div class={said ? `message ${said.tone}` : 'unseen'} part="message">
      {said && <Icon name={said.icon ?? ICONS[said.tone]} />}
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
