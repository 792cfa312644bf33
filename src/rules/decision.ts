import type { EpochDay } from '../time/days.js';
import type { EntryDetails } from './entry-details.js';
import type { Draft } from './member/draft.js';
import type { Member } from './member/member.js';
import type { Change, EntryKind, Refusal, WriteResult } from './results.js';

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
  /** A change that the same write makes first, with an entry of its own. */
  first?: Decision;
  /** The days that an import or a tracked event marked. Their callers get this number instead of a result. */
  added?: number;
}

export function refuse(reason: Refusal, day?: EpochDay): Decision {
  return { outcome: 'refused', reason, day, next: null, entry: null, changes: [] };
}

export function duplicate(day?: EpochDay): Decision {
  return { outcome: 'duplicate', day, next: null, entry: null, changes: [] };
}

export function record(entry: EntryKind | null, draft: Draft, day?: EpochDay): Decision {
  return { outcome: 'recorded', day, next: draft, entry, changes: draft.changes, details: draft.details };
}
