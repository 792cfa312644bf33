// The kinds of ledger entry. The books, repairs and webhooks learn all that they need to know of a kind from this file.

export type EntryKind =
  | 'check_in'
  | 'make_up'
  | 'revoke'
  | 'excuse'
  | 'time_zone'
  | 'grant'
  | 'spend'
  | 'import'
  | 'expire'
  | 'end_excuse'
  | 'set_goal'
  | 'merge'
  | 'task'
  | 'buy'
  | 'reversal'
  | 'erase';

interface Traits {
  /** Whether the entry marks or clears one day, and so keeps that day. A revoke looks for it there. */
  hasDay: boolean;
  /**
   * How the books count its debits. A debit that names a rule is always `takenBack`.
   * `expired` is booked on the day after each lot's last day, and the others on the day of the entry.
   */
  debits: 'spent' | 'expired' | 'takenBack' | 'erased';
  /** Default: `issued`. */
  credits?: 'refunded';
  /**
   * The write has settled the user's freezes for the days before this one, which a repair must do again: `today` for a
   * rule that starts from `settledNow`, `its_day` for the entry's own day, and null if it settles none.
   */
  settlesUntil: 'today' | 'its_day' | null;
  /** Whether it counts against the monthly limit on make-ups. */
  usesMakeUp?: true;
}

const TRAITS: Record<EntryKind, Traits> = {
  check_in: { hasDay: true, debits: 'spent', settlesUntil: 'its_day' },
  make_up: { hasDay: true, debits: 'spent', settlesUntil: 'today', usesMakeUp: true },
  revoke: { hasDay: true, debits: 'spent', settlesUntil: 'today' },
  excuse: { hasDay: false, debits: 'spent', settlesUntil: 'today' },
  time_zone: { hasDay: false, debits: 'spent', settlesUntil: 'today' },
  grant: { hasDay: false, debits: 'spent', settlesUntil: 'today' },
  spend: { hasDay: false, debits: 'spent', settlesUntil: 'today' },
  import: { hasDay: false, debits: 'spent', settlesUntil: 'today' },
  expire: { hasDay: false, debits: 'expired', settlesUntil: null },
  end_excuse: { hasDay: false, debits: 'spent', settlesUntil: 'today' },
  set_goal: { hasDay: false, debits: 'spent', settlesUntil: 'today' },
  merge: { hasDay: false, debits: 'spent', settlesUntil: 'today' },
  task: { hasDay: false, debits: 'spent', settlesUntil: 'today' },
  buy: { hasDay: false, debits: 'spent', settlesUntil: 'today' },
  reversal: { hasDay: false, debits: 'takenBack', credits: 'refunded', settlesUntil: 'today' },
  erase: { hasDay: false, debits: 'erased', settlesUntil: null },
};

export const ENTRY_KINDS = Object.keys(TRAITS) as [EntryKind, ...EntryKind[]];

/** A damaged row can name any kind. It then counts as a grant, which only moves balances. */
export function traitsOf(kind: EntryKind): Traits {
  return TRAITS[kind] ?? TRAITS.grant;
}
