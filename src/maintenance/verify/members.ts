// Checks members against their own rows of months, their ledgers and the sums that were carried forward.

import { isDeepStrictEqual } from 'node:util';
import { checksumOf } from '../../formats/checksum.js';
import { checksumBeforeFormat4 } from '../../formats/older-formats.js';
import type { Slot } from '../../formats/slots.js';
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
import type { Queries } from '../../sql/database.js';
import { type FullMemberRow, readFullMembers } from '../../sql/members.js';
import { readMonths } from '../../sql/months.js';
import { isRunningFor, type TaskRow } from '../../sql/tasks.js';
import { readUserRows } from '../../sql/users.js';
import { addChanges } from '../../store/carried.js';
import { type Catalog, programsOfWallet } from '../../store/catalog.js';
import { presentMonthOf } from '../../store/changes.js';
import { loadedIfReadable, salvagedMember, withMonths } from '../../store/members.js';
import { DAY_MS, lastDayOf, later, monthOf, utcDayOf } from '../../time/days.js';
import type { Problem } from '../api.js';
import { type Carried, doubtAbout, type LedgerSum, memberByLedger } from './ledger.js';

/** All that is stored of one member. */
export interface Evidence {
  row: FullMemberRow;
  /** Undefined if the row cannot be read. `rebuilt` is then what the ledger tells of the member. */
  stored: StoredMember | undefined;
  rebuilt: Member;
  months: MonthMarks[];
  /** From the user's own row. */
  flags: Flags;
  ledger: LedgerSum | undefined;
  carriedRow: CarriedRow | undefined;
  /** False while the sums of a format 1 database are still being copied, when a missing row proves nothing. */
  isCarriedCopied: boolean;
  /** For a wallet's owner: what the user's entries in its other programs add up to, in the shared assets. */
  elsewhere: ReadonlyMap<string, number>;
  /** The label of a damaged pack that holds entries of theirs: in this program or, for a wallet's owner, in another of the wallet. */
  damagedPack: string | undefined;
  /** False in a program that has a `wallet`, whose rows hold only freezes. */
  holdsShared: boolean;
}

export interface Audit {
  /** As it should be, with its whole history. */
  stored: StoredMember;
  problems: Problem[];
  /** Whether storing `account` would mend something, without guessing at a balance. */
  mayStore: boolean;
}

type Note = (kind: Problem['kind'], detail: string) => void;

/** The programs whose entries add up to a wallet's balances. A deleted one's do until its purge has carried them forward. */
export function payersInto(catalog: Catalog, wallet: number, tasks: readonly TaskRow[]): Source[] {
  const deleted = [...catalog.deleted.values()].filter(
    (source) => source.wallet === wallet && isRunningFor(tasks, 'purge', source.id),
  );
  return [...programsOfWallet(catalog, wallet), ...deleted];
}

export async function gatherEvidence(
  queries: Queries,
  catalog: Catalog,
  program: Source,
  users: readonly string[],
  ledgers: ReadonlyMap<number, ReadonlyMap<Slot, LedgerSum>>,
  tasks: readonly TaskRow[],
): Promise<Evidence[]> {
  const { id: source, wallet } = program;
  const rows = await readFullMembers(queries, source, users);
  const slots = rows.map(({ slot }) => slot);
  const [months, carried, userRows] = await Promise.all([
    readMonths(queries, source, slots),
    readCarried(queries, source, slots),
    readUserRows(
      queries,
      rows.map(({ user }) => user),
    ),
  ]);
  const copiedBelow =
    tasks.find((task) => task.kind === 'copy_carried' && task.source === source)?.nextSlot ?? Infinity;
  const guests = payersInto(catalog, source, tasks).filter(({ id }) => id !== source);
  const carriedByGuests = await Promise.all(guests.map(({ id }) => readCarried(queries, id, slots)));
  const sumElsewhere = (slot: Slot): Map<string, number> => {
    const sums = guests.flatMap(({ id }, index) => [
      ...(ledgers.get(id)?.get(slot)?.sums ?? []),
      ...(carriedByGuests[index]?.get(slot)?.sums ?? []),
    ]);
    return sharedOf(addAmounts(new Map(), sums));
  };
  const evidence = rows.map(
    (row): Evidence => ({
      stored: loadedIfReadable(row)?.stored,
      rebuilt: newMember,
      elsewhere: guests.length > 0 ? sumElsewhere(row.slot) : NONE,
      damagedPack: [source, ...guests.map(({ id }) => id)]
        .map((id) => ledgers.get(id)?.get(row.slot)?.damagedPack)
        .find(Boolean),
      holdsShared: wallet === source,
      row,
      months: months.get(row.slot) ?? [],
      flags: userRows.get(row.user)?.flags ?? NO_FLAGS,
      ledger: ledgers.get(source)?.get(row.slot),
      carriedRow: carried.get(row.slot),
      isCarriedCopied: row.slot < copiedBelow,
    }),
  );
  for (const one of evidence) {
    // No bytes are a member who has not written yet, which one with a ledger has.
    if (one.stored === newStoredMember && (one.ledger || one.carriedRow)) one.stored = undefined;
    if (!one.stored)
      one.rebuilt = await memberByLedger(queries, program, payersInto(catalog, wallet, tasks), one.row.slot);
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

function show(amounts: ReadonlyMap<string, number>): string {
  return JSON.stringify(Object.fromEntries(amounts));
}

/** The stored account with its whole history. Null if it cannot be read. */
function readStoredMember(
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

/** In place of an account that cannot be read: the days of its plain columns, and the rest from the ledger. */
function rebuiltStoredMember({ row, months, flags, rebuilt }: Evidence): StoredMember {
  const salvaged = salvagedMember(row, months, flags);
  const { timeline, settled } = salvaged.member;
  return {
    ...salvaged,
    hasReceiptRows: true,
    member: { ...rebuilt, timeline, flags, settled: later(settled, rebuilt.settled) },
  };
}

/** What was carried forward, from outside the member's own row. Null if that is not known. */
function carriedCopyOf({ carriedRow, isCarriedCopied, ledger }: Evidence): Carried | null {
  if (carriedRow?.sums) return { carried: carriedRow.sums, carriedAtMs: carriedRow.atMs };
  const noneDropped = ledger ? ledger.dayBefore === null : !carriedRow && isCarriedCopied;
  return noneDropped ? newStoredMember : null;
}

/** The account with the balances that the ledger gives. Where that is less than nothing, the lack is carried forward. */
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

/** The account with its balances as they are. What the entries of damaged packs must have added up to is carried forward. */
function withLostEntriesCarried(stored: StoredMember, evidence: Evidence): StoredMember {
  const readable = [...balancesBy(evidence, stored)].map(([asset, amount]) => [asset, -amount] as const);
  const monthEndsMs = evidence.ledger?.lost.map((day) => (lastDayOf(monthOf(day)) + 1) * DAY_MS - 1) ?? [];
  return {
    ...stored,
    carried: addAmounts(new Map(stored.carried), [...stored.member.balances, ...readable]),
    carriedAtMs: Math.max(stored.carriedAtMs, 1, ...monthEndsMs),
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
      : 'their ledger does not add up to all that they last had: balances, last days, debts, wins, make-ups, zone, goal, progress and keys';
  // The chain of entries vouches for one program's ledger only.
  return elsewhere.size === 0
    ? doubtAbout(ledger, carried, found)
    : 'their ledger does not add up to what they last held';
}

/** With `trustLedger`, balances are set from the ledger even where it may lack entries. */
export function verifyMember(source: Source, evidence: Evidence, trustLedger = false): Audit {
  const { row, ledger, carriedRow, isCarriedCopied } = evidence;
  const problems: Problem[] = [];
  const note: Note = (kind, detail) => void problems.push({ kind, source: source.name, user: row.user, detail });
  const found = readStoredMember(source, evidence, note);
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
      if (!found) return { stored, problems, mayStore: false };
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
  if (mayStore) stored = { ...stored, version: Math.max(stored.version, ledger?.version ?? 0) + 1 };
  return { stored, problems, mayStore };
}
