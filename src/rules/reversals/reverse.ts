// A reversal undoes a grant, a spend, a purchase or a task, wholly or in part. A memo remembers how much of it is undone.

import { invalidField } from '../../plumbing/errors.js';
import { type Decision, duplicate, type Fetched, need, record, refuse } from '../decision.js';
import type { Member } from '../member/member.js';
import type { Rules } from '../program/compiled.js';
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
  const usedFreezes = -(draft.changes[0]?.amount ?? 0);
  draft.details = usedFreezes > 0 ? { reverses: id, usedFreezes } : { reverses: id };
  const reclaim = new Reclaim(draft, { today: walletDayOf(member, rules, nowMs), paid, displaced });
  const obstacle =
    entry.kind === 'task'
      ? reverseTask(reclaim, rules, reversible, times)
      : entry.kind === 'grant'
        ? reverseGrant(reclaim, reversible, amounts)
        : refund(reclaim, rules, nowMs, reversible, amounts);
  if (obstacle) return refuse(obstacle);
  return reclaim.lacksLedger ? need('paid') : record('reversal', draft);
}
