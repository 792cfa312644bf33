// A reversal undoes a grant, a spend, a purchase or a task, wholly or in part. A memo remembers how much of it is undone.

import { invalidField } from '../../plumbing/errors.js';
import { type Decision, duplicate, type Fetched, need, record, refuse } from '../decision.js';
import type { Member } from '../member/member.js';
import type { Rules } from '../program/compiled.js';
import type { Refusal } from '../results.js';
import { settledNow } from '../streaks/freezes.js';
import { walletDayOf } from '../wallets/lots.js';
import { Reclaim } from './reclaim.js';
import { refund } from './refund.js';
import { reverseGrant } from './reverse-grant.js';
import { reverseTask } from './reverse-task.js';
import { isReversible, type Reversal, type Reversible } from './reversible.js';

function checkPart({ entry: { kind } }: Reversible, { amounts, times }: Reversal): void {
  if (kind === 'task' && amounts) throw invalidField('options.amounts', 'cannot go with a task. Give times.');
  if (kind !== 'task' && times) throw invalidField('options.times', `cannot go with a ${kind}. Give amounts.`);
}

/** Gives the reason if it cannot be done. The draft may be half changed by then. */
function undo(reclaim: Reclaim, rules: Rules, nowMs: number, reversible: Reversible, part: Reversal): Refusal | null {
  const { kind } = reversible.entry;
  if (kind === 'task') return reverseTask(reclaim, rules, reversible, part.times);
  if (kind === 'grant') return reverseGrant(reclaim, reversible, part.amounts);
  return refund(reclaim, rules, nowMs, reversible, part.amounts);
}

export function reverse(member: Member, rules: Rules, nowMs: number, reversal: Reversal, fetched: Fetched): Decision {
  const { reversible, paid } = fetched;
  if (reversible === undefined) return need('reversible');
  if (reversible === null) return refuse('no_such_entry');
  const { id, entry, memos, displaced } = reversible;
  if (!isReversible(entry)) return refuse('not_reversible');
  checkPart(reversible, reversal);
  const { amounts, times } = reversal;
  if (memos.undoneOf(entry).isWhole) return amounts || times ? refuse('exceeds_entry') : duplicate();

  const draft = settledNow(member, rules, nowMs);
  // Settling has made the only change so far, if any: the freezes that covered missed days.
  const usedFreezes = -(draft.changes[0]?.amount ?? 0);
  draft.details = usedFreezes > 0 ? { reverses: id, usedFreezes } : { reverses: id };
  const reclaim = new Reclaim(draft, rules.boards, { today: walletDayOf(member, rules, nowMs), paid, displaced });
  const obstacle = undo(reclaim, rules, nowMs, reversible, reversal);
  if (obstacle) return refuse(obstacle);
  return reclaim.lacksLedger ? need('paid') : record('reversal', draft);
}
