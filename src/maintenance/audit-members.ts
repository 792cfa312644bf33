// Checks members against their own rows of months and their ledgers.
import { isDeepStrictEqual } from 'node:util';
import { type Account, newAccount } from '../core/account.js';
import { decodeAccount } from '../core/account-codec.js';
import type { Source } from '../core/difference.js';
import type { MonthMarks } from '../core/marks.js';
import type { Slot } from '../core/slots.js';
import { Timeline } from '../core/timeline.js';
import type { Queries } from '../sql/database.js';
import { scanEntries } from '../sql/ledger.js';
import type { FullMemberRow } from '../sql/members.js';
import { withMonths } from '../store/accounts.js';
import { presentMonthOf } from '../store/changes.js';
import type { Problem } from './api.js';
import { addChanges } from './trim-ledger.js';

/** What a user's entries add up to, and where the newest is filed. */
export interface LedgerSum {
  sums: Map<string, number>;
  day: number;
  version: number;
}

export interface Audit {
  /** As it should be, with its whole history. */
  account: Account;
  problems: Problem[];
}

export async function sumLedgers(
  queries: Queries,
  source: number,
  slots: [first: Slot, last: Slot],
): Promise<Map<Slot, LedgerSum>> {
  const ledgers = new Map<Slot, LedgerSum>();
  for await (const page of scanEntries(queries, source, { slots })) {
    for (const { slot, changes, link } of page)
      ledgers.set(slot, { ...link, sums: addChanges(ledgers.get(slot)?.sums ?? new Map(), changes) });
  }
  return ledgers;
}

/** The rows of months that a timeline should have. */
export function monthRowsOf(timeline: Timeline): MonthMarks[] {
  const present = presentMonthOf(timeline);
  return timeline.months.filter((marks) => marks !== present);
}

function show(amounts: ReadonlyMap<string, number>): string {
  return JSON.stringify(Object.fromEntries(amounts));
}

/** The stored account with its whole history; from the plain columns alone if its bytes cannot be read. */
function recover(
  row: FullMemberRow,
  months: MonthMarks[],
  note: (kind: Problem['kind'], detail: string) => void,
): Account {
  try {
    const stored = decodeAccount(row.state);
    const account = withMonths(stored, months);
    const { past } = stored.member.timeline;
    const { timeline } = account.member;
    if (past && !isDeepStrictEqual(past, timeline.summedUpBefore(past.start).past))
      note('counters', 'The totals do not match the months.');
    if (!isDeepStrictEqual([months, row.present], [monthRowsOf(timeline), presentMonthOf(timeline)])) {
      note('months', "The rows of recent months do not match the member's state.");
    }
    return account;
  } catch {
    note('counters', "The member's state cannot be read. A repair keeps days and balances, and loses their zone.");
    const all = [...months.filter(({ month }) => month !== row.present?.month), ...(row.present ? [row.present] : [])];
    const timeline = new Timeline(
      all.sort((a, b) => a.month - b.month),
      null,
    );
    const asOf = timeline.lastDay ?? 0;
    return { ...newAccount, asOf, member: { ...newAccount.member, timeline, settled: asOf - 1 } };
  }
}

export function auditMember(
  source: Source,
  row: FullMemberRow,
  months: MonthMarks[],
  ledger: LedgerSum | undefined,
): Audit {
  const problems: Problem[] = [];
  const note = (kind: Problem['kind'], detail: string): void =>
    void problems.push({ kind, source: source.name, user: row.user, detail });
  const account = recover(row, months, note);

  const carried = [...account.carried].map(([asset, amount]) => ({ asset, amount }));
  const balances = addChanges(new Map(ledger?.sums), carried);
  if (!isDeepStrictEqual(balances, new Map(account.member.balances))) {
    note('balances', `The balances are ${show(account.member.balances)}, but the ledger adds up to ${show(balances)}.`);
  }
  if (problems.length === 0) return { account, problems };

  const overdrawn = [...balances].filter(([, amount]) => amount < 0);
  for (const [asset] of overdrawn) balances.delete(asset);
  return {
    problems,
    account: {
      ...account,
      version: Math.max(account.version, ledger?.version ?? 0) + 1,
      member: { ...account.member, balances },
      ledgerDay: ledger?.day ?? account.ledgerDay,
      // A ledger that has lost entries can add up to less than nothing. The difference is carried forward.
      carried: addChanges(
        new Map(account.carried),
        overdrawn.map(([asset, amount]) => ({ asset, amount: -amount })),
      ),
      carriedAtMs: account.carriedAtMs || Number(overdrawn.length > 0),
    },
  };
}
