// The one thing that a card which writes has to say about what has just happened.
import { sumByAsset } from '../../shared/words.js';
import { type Attempt, gainsOf, hasOtherReward, isInDoubt, type Order, repaidBy } from '../state/attempt.js';
import type { Session } from '../state/session.js';
import type { State, WriteState } from '../state/store.js';
import type { OrderWords } from './order-words.js';
import { errorText, lateness, type Said, troubleOf } from './trouble.js';
import type { Wording } from './wording.js';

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
  const repaid = amounts(repaidBy(result));
  const toDebt = repaid && t(`, of which ${repaid} repaid a debt`, `，其中 ${repaid}用于抵扣`);
  const got = paid && t(`. You got ${paid}${toDebt}.`, `，获得 ${paid}${toDebt}`);
  if (!hasOtherReward(write, result)) return { tone: 'good', text: done + got };
  const promised = amounts(write.promised);
  const change = t(` The reward changed after you were shown ${promised}.`, `。奖励有变，此前显示的是 ${promised}。`);
  return { tone: 'wait', icon: 'alert', text: done + (got || t('.', '')) + change };
}

/** `unavailable` says that the element's content is not available. */
export function whatToSay(
  session: Pick<Session<WriteState & Pick<State, 'turningTo'>>, 'state' | 'isLate' | 'user'>,
  wording: Wording,
  wordsOf: (order: Order, wording: Wording) => OrderWords,
  unavailable: string,
): Said | undefined {
  const { snapshot, attempt, tapError, pricing, turningTo } = session.state;
  if (snapshot && tapError) return { tone: 'bad', text: errorText(tapError, session, wording, unavailable) };
  if (session.isLate && (pricing || turningTo)) return lateness(wording);
  if (snapshot?.status.blocked && !isInDoubt(attempt)) return { tone: 'bad', text: wording.refusal('blocked') };
  if (!snapshot || !attempt) return troubleOf(session, wording, unavailable);
  if (attempt.stage === 'sending') return undefined;
  return (isInDoubt(attempt) ? doubtOf : outcomeOf)(attempt, wordsOf(attempt.write, wording), wording);
}
