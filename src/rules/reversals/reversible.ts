// What the write path reads for a reversal.

import type { Amounts } from '../../input/fields.js';
import type { EpochDay } from '../../time/days.js';
import type { EntryKind } from '../entry-kinds.js';
import type { BroughtEntries, Memos } from '../memos.js';
import type { FiledEntry } from '../revokes/paid-days.js';

export interface Reversal {
  /** One of these two names the entry: its id, or its idempotency key. */
  entry?: string;
  key?: string;
  amounts?: Amounts;
  times?: number;
}

/** An entry of the user, or of a guest who was merged into them. */
export interface HeldEntry extends FiledEntry {
  slot: number;
}

export interface Reversible {
  id: string;
  entry: HeldEntry;
  /** For a task: the other entries of its period that paid, as far as the reversal can need them. */
  otherPayments: readonly HeldEntry[];
  /** What has been undone of all these entries, and of a task's period: what merges paid, and its counts if it is past. */
  memos: Memos;
  /** The memo `displaced`: the soonest in all the wallet's programs. */
  displaced: EpochDay | undefined;
}

export const REVERSIBLE_KINDS: readonly EntryKind[] = ['grant', 'spend', 'task', 'buy'];

/** A repair gives back what expired too early in an entry of the kind `grant`, which no caller made. */
export function isReversible({ kind, details }: FiledEntry): boolean {
  return REVERSIBLE_KINDS.includes(kind) && !details?.restored;
}

/** What the write path reads of one program for a merge that keeps the guest's balances. */
export interface MergedMemos {
  own: Memos;
  guest: Memos;
  /** The guest's entries that can be reversed, with those of their own guests. Each user's are newest first. */
  guestEntries: readonly HeldEntry[];
  /** Which of the guest's own entries pass to the account. Null if none of them can be reversed. */
  brought: BroughtEntries | null;
  /** The memo `displaced`: the sooner of the two users'. */
  displaced: EpochDay | undefined;
}
