// The one thing that the card has to say about what has just happened.
import type { VNode } from 'preact';
import type { ApiError } from '../../shared/http.js';
import { sumByAsset } from '../../shared/words.js';
import { type Attempt, gainsOf, hasOtherReward, isInDoubt, type Order } from '../state/attempt.js';
import type { State, WriteState } from '../state/store.js';
import { Icon, type IconName } from './icon.js';
import type { OrderWords } from './order-words.js';
import type { Wording } from './wording.js';

interface Said {
  text: string;
  tone: 'good' | 'wait' | 'bad';
  /** In place of the tone's own. */
  icon?: IconName;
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

function doubtOf({ stage }: Attempt, { doubt, advice }: OrderWords, { t }: Wording): Said {
  if (stage === 'retrying') return { tone: 'wait', text: doubt + t(' Still trying…', '正在重试…') };
  return { tone: 'wait', text: doubt + advice, retry: t('Check again', '刷新结果') };
}

function outcomeOf({ write, result }: Attempt, { done }: OrderWords, { t, amounts, refusal }: Wording): Said {
  if (!result) return { tone: 'good', text: done };
  if (result.outcome === 'refused') return { tone: 'bad', text: refusal(result.reason) };
  if (result.outcome === 'duplicate')
    return { tone: 'good', text: t('That day already counts.', '这一天已经签过了。') };
  const paid = amounts(sumByAsset(gainsOf(result)));
  const got = paid && t(`. You got ${paid}.`, `，获得 ${paid}`);
  if (!hasOtherReward(write, result)) return { tone: 'good', text: done + got };
  const promised = amounts(write.promised);
  const change = t(` The reward changed after you were shown ${promised}.`, `。奖励有变，此前显示的是 ${promised}。`);
  return { tone: 'wait', icon: 'alert', text: done + (got || t('.', '')) + change };
}

function whatToSay({ session: { state, isLate }, wording, wordsOf }: MessageProps): Said | undefined {
  const { snapshot, attempt, tapError, readError, pricing, turningTo } = state;
  const { t } = wording;
  const retry = t('Try again', '重试');
  const late: Said = { tone: 'wait', text: t('This is taking longer than usual…', '响应有点慢，仍在加载…') };
  if (snapshot && tapError) return { tone: 'bad', text: errorText(tapError, wording) };
  if (isLate && (pricing || turningTo)) return late;
  if (snapshot?.status.blocked && !isInDoubt(attempt)) return { tone: 'bad', text: wording.refusal('blocked') };
  if (snapshot && attempt) {
    if (attempt.stage === 'sending') return undefined;
    return (isInDoubt(attempt) ? doubtOf : outcomeOf)(attempt, wordsOf(attempt.write, wording), wording);
  }
  if (readError) {
    const staleness = snapshot ? t(' What you see may be out of date.', '当前内容可能不是最新的。') : '';
    return { tone: 'bad', text: errorText(readError, wording) + staleness, retry };
  }
  return isLate ? { ...late, retry } : undefined;
}

interface MessageProps {
  session: { state: WriteState & Pick<State, 'turningTo'>; isLate: boolean };
  wording: Wording;
  wordsOf(order: Order, wording: Wording): OrderWords;
  onRetry(tap: MouseEvent): void;
}

export function Message(props: MessageProps): VNode {
  const said = whatToSay(props);
  return (
    <div class={said ? `message ${said.tone}` : 'unseen'} part="message">
      {said && <Icon name={said.icon ?? ICONS[said.tone]} />}
      {/* A screen reader announces changes only in a region that was there before them. */}
      <p role="status">{said?.text}</p>
      {said?.retry && (
        <button type="button" onClick={props.onRetry}>
          {said.retry}
        </button>
      )}
    </div>
  );
}
