import type { Amounts } from '../input/fields.js';
import type { EpochDay } from '../time/days.js';
import type { EntryDetails } from './entry-details.js';
import type { EntryKind } from './entry-kinds.js';
import type { Draft } from './member/draft.js';
import type { Member } from './member/member.js';
import type { Memo } from './memos.js';
import type { Chance } from './pools/draw.js';
import type { Change, Refusal, WriteResult } from './results.js';
import type { MergedMemos, Reversible } from './reversals/reversible.js';
import type { PaidDays } from './revokes/paid-days.js';
import type { EntryPosition } from './tasks/task-count.js';

/**
 * What costs a query, and so is missing until a rule asks for it: `if (!paid) return need('paid')`. The write path then
 * fetches it and runs the rule again. Each has an entry in members/needs.ts, which gives null for what does not exist.
 */
export interface Fetched {
  /** How the user's days were paid. */
  paid?: PaidDays;
  /** The entry that a reversal names. */
  reversible?: Reversible | null;
}

/** What a rule gets from outside the member and the program's rules. */
export interface Outside extends Fetched {
  /** Null leaves pools unopened. */
  chance: Chance | null;
  /** Given to a task: where its entry will be filed. */
  position?: EntryPosition;
  /** Given to the account's half of a merge that keeps the guest's balances. */
  merged?: MergedMemos;
}

/** What the rules make of one write. */
export interface Decision {
  outcome: WriteResult['outcome'];
  reason?: Refusal;
  day?: EpochDay;
  /** The state to store, or null if nothing changes. */
  next: Member | null;
  /** The ledger entry to add, if any. */
  entry: EntryKind | null;
  /** With `next`, how balances move. On a make-up refused for its cost, how they would have. */
  changes: Change[];
  /** What the entry keeps beside its changes. */
  details?: EntryDetails | null;
  memos?: readonly Memo[];
  /** The changes that the same write makes first, each with an entry of its own. */
  earlier?: readonly Decision[];
  /** Set for an expiry, which the books have on the day after its last day. */
  bookedDay?: EpochDay;
  /** The price that its result shows. */
  cost?: Amounts;
  /** How many days an import marked. */
  added?: number;
  /** Set if the rule could not decide without this. The rest then means nothing. */
  need?: keyof Fetched;
}

export function refuse(reason: Refusal, day?: EpochDay): Decision {
  return { outcome: 'refused', reason, day, next: null, entry: null, changes: [] };
}

export function duplicate(day?: EpochDay): Decision {
  return { outcome: 'duplicate', day, next: null, entry: null, changes: [] };
}

export function need(name: keyof Fetched): Decision {
  return { ...duplicate(), need: name };
}

export function record(entry: EntryKind | null, draft: Draft, day?: EpochDay): Decision {
  return {
    outcome: 'recorded',
    day,
    next: draft,
    entry,
    changes: draft.changes,
    details: draft.details,
    memos: draft.memos,
  };
}
