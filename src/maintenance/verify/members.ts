// Checks members against their own rows of months, their ledgers and the sums that were carried forward.

import { isDeepStrictEqual } from 'node:util';
import { checksumOf } from '../../formats/checksum.js';
import { checksumBeforeFormat4 } from '../../formats/older-formats.js';
import { newStoredMember, type StoredMember } from '../../formats/stored-member.js';
import { addAmounts } from '../../plumbing/collections.js';
import { type Flags, NO_FLAGS } from '../../rules/member/flags.js';
import { type Member, NONE, newMember } from '../../rules/member/member.js';
import type { Source } from '../../rules/program/source.js';
import type { MonthMarks } from '../../rules/streaks/marks.js';
import type { Timeline } from '../../rules/streaks/timeline.js';
import { lotsWithin } from '../../rules/wallets/lots.js';
import { freezesOf, sharedOf } from '../../rules/wallets/shared.js';
import { type CarriedRow, readCarried } from '../../sql/carried.js';
import { type FullMemberRow, readFullMembers } from '../../sql/members.js';
import { readMonths } from '../../sql/months.js';
import { readUserRows } from '../../sql/users.js';
import { addChanges } from '../../store/carried.js';
import { presentMonthOf } from '../../store/changes.js';
import { loadedIfReadable, salvagedMember, withMonths } from '../../store/members.js';
import { DAY_MS, later, utcDayOf } from '../../time/days.js';
import type { Problem } from '../results.js';
import { type Carried, doubtAbout, type LedgerSum, type Ledgers, memberByLedger, payersInto } from './ledger.js';
import type { Context } from './snapshot.js';

/** All that is stored of one member. */
export interface Evidence {
  row: FullMemberRow;
  /** Undefined if the row cannot be read. */
  stored: StoredMember | undefined;
  /** Only for a row that cannot be read: the member as a replay of their ledger leaves them. */
  rebuilt: Member;
  months: MonthMarks[];
  /** From the user's own row. */
  flags: Flags;
  ledger: LedgerSum | undefined;
  /** Only in a program that owns its wallet: the user's ledgers in every program of that wallet. */
  walletLedgers: (LedgerSum | undefined)[];
  carriedRow: CarriedRow | undefined;
  /** False until the upgrade from format 1 has written this member's `carriedRow`. Its absence proves nothing before then. */
  isCarriedCopied: boolean;
  /** For a wallet's owner: what the user's entries in its other programs add up to, in the shared assets. */
  elsewhere: ReadonlyMap<string, number>;
  /** The label of a damaged pack that holds entries of theirs: in this program or, for a wallet's owner, in another of the wallet. */
  damagedPack: string | undefined;
  /** False in a program that uses another's wallet. Its own rows hold only freezes. */
  holdsShared: boolean;
}

interface Verdict {
  /** The member as they should be stored, with their whole history. */
  stored: StoredMember;
  problems: Problem[];
  /** Whether any of the problems needs a decision. */
  isInDoubt: boolean;
  /** Whether storing that would mend something, without guessing at a balance. */
  mayStore: boolean;
}

type Note = (kind: Problem['kind'], detail: string) => void;

export async function gatherEvidence(
  context: Context,
  program: Source,
  users: readonly string[],
  ledgers: Ledgers,
): Promise<Evidence[]> {
  const { queries, sweeps } = context;
  const { id: source, wallet } = program;
  const rows = await readFullMembers(queries, source, users);
  const [slots, found] = [rows.map(({ slot }) => slot), rows.map(({ user }) => user)];
  const [months, carried, userRows] = await Promise.all([
    readMonths(queries, source, slots),
    readCarried(queries, source, slots),
    readUserRows(queries, found),
  ]);
  const copiedBelow =
    sweeps.find((sweep) => sweep.kind === 'copy_carried' && sweep.source === source)?.nextSlot ?? Infinity;
  const payers = payersInto(context, source);
  const others = payers.filter(({ id }) => id !== source);
  const carriedElsewhere = await Promise.all(others.map(({ id }) => readCarried(queries, id, slots)));

  const evidence: Evidence[] = [];
  for (const row of rows) {
    const { slot } = row;
    const ledgerIn = ({ id }: Source): LedgerSum | undefined => ledgers.get(id)?.get(slot);
    const [ledger, carriedRow] = [ledgerIn(program), carried.get(slot)];
    const loaded = loadedIfReadable(row)?.stored;
    // An empty state stands for a member who has not written yet, so it is damage if they have a ledger.
    const stored = loaded === newStoredMember && (ledger || carriedRow) ? undefined : loaded;
    const sums = others.flatMap((other, index) => [
      ...(ledgerIn(other)?.sums ?? []),
      ...(carriedElsewhere[index]?.get(slot)?.sums ?? []),
    ]);
    evidence.push({
      row,
      stored,
      rebuilt: stored ? newMember : await memberByLedger(context, program, slot),
      months: months.get(slot) ?? [],
      flags: userRows.get(row.user)?.flags ?? NO_FLAGS,
      ledger,
      walletLedgers: wallet === source ? payers.map(ledgerIn) : [],
      carriedRow,
      isCarriedCopied: slot < copiedBelow,
      elsewhere: others.length > 0 ? sharedOf(addAmounts(new Map(), sums)) : NONE,
      damagedPack: ledger?.damagedPack ?? others.map((other) => ledgerIn(other)?.damagedPack).find(Boolean),
      holdsShared: wallet === source,
    });
  }
  return evidence;
}

/** The rows of months that a timeline should have. */
export function monthRowsOf(timeline: Timeline): MonthMarks[] {
  const present = presentMonthOf(timeline);
  return timeline.months.filter((marks) => marks !== present);
}

/** The balances that the member's row should hold, by their entries over the whole wallet. */
function balancesBy({ ledger, elsewhere, holdsShared }: Evidence, { carried }: Carried): Map<string, number> {
  const sums = addAmounts(addAmounts(new Map(ledger?.sums), carried), elsewhere);
  return holdsShared ? sums : new Map(freezesOf(sums));
}

export function show(amounts: ReadonlyMap<string, number>): string {
  return JSON.stringify(Object.fromEntries(amounts));
}

/** Checks all but the balances, and gives the member with their whole history. Null if their row cannot be read. */
function checkDaysAndFlags(
  { rules }: Source,
  { row, stored: found, months, flags }: Evidence,
  note: Note,
): StoredMember | null {
  if (!found) return null;
  const stored = withMonths(found, months);
  const { past } = found.member.timeline;
  const { timeline } = stored.member;
  const summedUp = past && timeline.under(rules.schedule).summedUpBefore(past.start).past;
  // Months that were summed up before the program had a `weekGoal` have no sum of weeks.
  if (past && !isDeepStrictEqual(past, { ...summedUp, weeks: past.weeks && summedUp?.weeks }))
    note('counters', 'The totals do not match the months.');
  if (!isDeepStrictEqual([months, row.present], [monthRowsOf(timeline), presentMonthOf(timeline)]))
    note('months', "The rows of recent months do not match the member's state.");
  if (found.member.flags === flags) return stored;
  note('counters', 'Whether the user is hidden or blocked is not what their own row says.');
  return { ...stored, member: { ...stored.member, flags } };
}

/** For a member whose state cannot be read: their days come from the columns of masks, and the rest from the ledger. */
function rebuiltStoredMember({ row, months, flags, rebuilt }: Evidence): StoredMember {
  const salvaged = salvagedMember(row, months, flags);
  const { timeline, settled } = salvaged.member;
  return {
    ...salvaged,
    hasReceiptRows: true,
    member: { ...rebuilt, timeline, flags, settled: later(settled, rebuilt.settled) },
  };
}

/** What the member's dropped entries added up to, by the second copy of that sum. Null if it is not known. */
function carriedCopyOf({ carriedRow, isCarriedCopied, ledger }: Evidence): Carried | null {
  if (carriedRow?.sums) return { carried: carriedRow.sums, carriedAtMs: carriedRow.atMs };
  const noneDropped = ledger ? ledger.dayBefore === null : !carriedRow && isCarriedCopied;
  return noneDropped ? newStoredMember : null;
}

/** Sets the balances to what the ledger gives. A negative one becomes 0, and the difference is added to the carried sum. */
function withLedgerBalances(stored: StoredMember, evidence: Evidence, carried: Carried): StoredMember {
  const { ledger } = evidence;
  const balances = balancesBy(evidence, carried);
  const lacking = [...balances]
    .filter(([, amount]) => amount < 0)
    .map(([asset, amount]) => ({ asset, amount: -amount }));
  return {
    ...stored,
    member: {
      ...stored.member,
      balances: addChanges(balances, lacking),
      lots: lotsWithin({ lots: stored.member.lots, balances }),
    },
    ledgerDay: ledger?.day ?? stored.ledgerDay ?? (carried.carriedAtMs ? utcDayOf(carried.carriedAtMs) : null),
    carried: addChanges(new Map(carried.carried), lacking),
    carriedAtMs: carried.carriedAtMs || Number(lacking.length > 0),
  };
}

/** Keeps the balances, and adds to the carried sum whatever the entries of the damaged packs must have added up to. */
function withLostEntriesCarried(stored: StoredMember, evidence: Evidence): StoredMember {
  const readable = [...balancesBy(evidence, stored)].map(([asset, amount]) => [asset, -amount] as const);
  const dayEndsMs = evidence.ledger?.lost.map((day) => (day + 1) * DAY_MS - 1) ?? [];
  return {
    ...stored,
    carried: addAmounts(new Map(stored.carried), [...stored.member.balances, ...readable]),
    carriedAtMs: Math.max(stored.carriedAtMs, 1, ...dayEndsMs),
  };
}

/** Why the ledger may not give what the member had, or null if it surely does. */
function doubtAboutBalances(evidence: Evidence, carried: Carried | null, found: StoredMember | null): string | null {
  const { row, ledger, elsewhere } = evidence;
  if (evidence.damagedPack) return `the ${evidence.damagedPack} cannot be read`;
  if (!carried || ledger?.damaged.length) return doubtAbout(ledger, carried, found);
  const balances = balancesBy(evidence, carried);
  if (checksumOf({ ...(found?.member ?? evidence.rebuilt), balances }, found?.receipts ?? []) === row.checksum)
    return null;
  const hasOlderChecksum = checksumBeforeFormat4(balances) === row.checksum;
  if (found && hasOlderChecksum) return null;
  if ([...balances.values()].some((amount) => !(amount > 0))) return 'their ledger adds up to less than nothing';
  if (!found)
    return hasOlderChecksum || row.checksum === null
      ? 'it is from before format 4, whose ledger does not tell their zone or their debts'
      : 'their ledger does not add up to all that they last had: balances, last days, debts, tasks, purchases, draws, make-ups, zone, goal, progress, scores and keys';
  // The links between entries can show that one program's ledger is whole, but say nothing of the wallet's other programs.
  return elsewhere.size === 0
    ? doubtAbout(ledger, carried, found)
    : 'their ledger does not add up to what they last held';
}

/** With `trustLedger`, balances are set from the ledger even where it may lack entries. */
export function verifyMember(source: Source, evidence: Evidence, trustLedger = false): Verdict {
  const { row, ledger, carriedRow, isCarriedCopied } = evidence;
  const problems: Problem[] = [];
  const note: Note = (kind, detail) => void problems.push({ kind, source: source.name, user: row.user, detail });
  const found = checkDaysAndFlags(source, evidence, note);
  const copy = carriedCopyOf(evidence);
  let stored = found ?? rebuiltStoredMember(evidence);
  const addsUpWith = (carried: Carried | null): boolean =>
    found !== null &&
    carried !== null &&
    isDeepStrictEqual(balancesBy(evidence, carried), new Map(found.member.balances));

  if (found && evidence.damagedPack && trustLedger) {
    note('balances', `The ${evidence.damagedPack} cannot be read.`);
    stored = withLostEntriesCarried(stored, evidence);
  } else if (found && addsUpWith(found) && !ledger?.damaged.length && !evidence.damagedPack) {
    const isCopyDue = carriedRow !== undefined || (isCarriedCopied && found.carriedAtMs > 0);
    if (isCopyDue && !isDeepStrictEqual(carriedRow?.sums, new Map(found.carried)))
      note('balances', 'The second copy of the sums that were carried forward is wrong or missing.');
  } else {
    const carried = copy ?? found;
    const doubt = trustLedger || source.kind === 'event' ? null : doubtAboutBalances(evidence, carried, found);
    const [kind, finding]: Parameters<Note> = found
      ? [
          'balances',
          `The balances are ${show(found.member.balances)}, but the ledger adds up to ${show(balancesBy(evidence, found))}.`,
        ]
      : ['counters', "The member's state cannot be read."];
    if (doubt) {
      const detail = `${finding} A repair changes no balance, because ${doubt}. Restore the user's rows from a backup, or accept the ledger as it is with --trust-ledger.`;
      problems.push({ kind, source: source.name, user: row.user, detail, needsDecision: true });
      if (!found) return { stored, problems, isInDoubt: true, mayStore: false };
    } else {
      note(kind, found ? finding : `${finding} A repair makes it again from their ledger.`);
      const opened = new Set([...stored.member.opened, ...(carriedRow?.opened ?? []), ...(ledger?.opened ?? [])]);
      stored = withLedgerBalances(
        { ...stored, member: { ...stored.member, opened: [...opened] } },
        evidence,
        carried ?? newStoredMember,
      );
    }
  }
  const mayStore = problems.some(({ needsDecision }) => !needsDecision);
  if (mayStore) {
    // The entries of a wallet's other programs are ordered by its owner's versions, so none of those may be used again.
    const named = evidence.walletLedgers.map((other) => other?.walletVersion ?? 0);
    stored = { ...stored, version: Math.max(stored.version, ledger?.version ?? 0, ...named) + 1 };
  }
  return { stored, problems, isInDoubt: problems.some(({ needsDecision }) => needsDecision), mayStore };
}
