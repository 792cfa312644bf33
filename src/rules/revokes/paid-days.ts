// What a user's ledger says of how each of their days was paid.

import { addAmounts, getOrAdd, groupBy, sum } from '../../plumbing/collections.js';
import type { EpochDay } from '../../time/days.js';
import type { Lot } from '../member/member.js';
import type { Rules } from '../program/compiled.js';
import { LedgerSummary, lastDayIn, type PastEntry } from './ledger-summary.js';

/** A ledger entry with its place in the ledger. */
export interface FiledEntry extends PastEntry {
  source: number;
  /** Absent in what a merge's entry has inherited. */
  slot?: number;
  link: { version: number };
  atMs: number;
  /** Null in format 1. */
  rulesVersion: number | null;
}

/** One user's ledger in one program. */
export interface Ledger {
  source: number;
  /** Newest first. */
  entries: readonly FiledEntry[];
  /** The `LedgerSummary` of the entries that were dropped by age, as text. */
  dropped: string;
}

export interface DayPayment {
  day: EpochDay;
  /** The version of the rules that paid it. */
  rules: Rules;
  /** The entry that paid the day, or null if it was dropped by age. For a day that a merge brought, it is the guest's entry. */
  entry: FiledEntry | null;
  /** How many of the entry's draws from a pool are undone already. Draws are undone latest first. */
  drawsUndone(rule: string, pool: string): number;
}

/** Gives the rules that wrote an entry or, without one, those in force when the day ended. */
export type RulesOf = (day: EpochDay, entry: FiledEntry | null) => Rules;

/** By asset and last day: what one write has not taken back because it had expired. In a merge, a wallet's programs share it. */
export type Forgiven = Map<string, number>;

function summaryOf({ entries, dropped }: Ledger): LedgerSummary {
  return entries.reduceRight((soFar, entry) => soFar.add(entry), LedgerSummary.parse(dropped));
}

function covers({ details }: PastEntry, day: EpochDay): boolean {
  return details?.range !== undefined && details.range.from <= day && day <= details.range.to;
}

function clears(entry: PastEntry, day: EpochDay): boolean {
  return entry.kind === 'revoke' ? entry.day === day : entry.details?.mergedOut === true;
}

/**
 * The entry that gave a day its present mark, among entries that are newest first. Undefined if none did: the day is then
 * from an import, from a merge, or from an entry that has been dropped.
 */
function entryThatMarked(entries: readonly FiledEntry[], day: EpochDay, isExcused: boolean): FiledEntry | undefined {
  // Ending an excuse clears only excused days. After a change of zone, its range can also hold a day that counts.
  const ends = (entry: PastEntry): boolean => isExcused && entry.kind === 'end_excuse' && covers(entry, day);
  const cleared = entries.findIndex((entry) => clears(entry, day) || ends(entry));
  const since = entries.slice(0, cleared < 0 ? undefined : cleared);
  if (!isExcused) return since.find((entry) => entry.day === day);
  const excuses = since.filter(({ kind }) => kind === 'excuse');
  // Of excuses that overlap, the first marked the day. An excuse of format 1 does not name its days.
  return excuses.findLast((entry) => covers(entry, day)) ?? excuses.find(({ details }) => !details?.range);
}

/** Whether a revoke or a merge took the day away, with no merge since that could have brought it back. */
function wasCleared(entries: readonly PastEntry[], day: EpochDay): boolean {
  const latest = entries.find((entry) => entry.details?.mergedIn || clears(entry, day));
  return latest !== undefined && clears(latest, day);
}

/** A guest's entries as the account's own. They get versions between the merge's and the one before, to keep their order. */
function inheritedBy({ source, link, details }: FiledEntry): FiledEntry[] {
  const { inherited = [] } = details ?? {};
  return inherited.map((entry, index) => ({
    ...entry,
    source,
    kind: 'merge',
    link: { version: link.version - 1 + (index + 1) / (inherited.length + 1) },
  }));
}

/** The ledger as one revoke, reversal or merge sees it. Taking back changes `summary`, so it serves one write only. */
export class PaidDays {
  readonly summary: LedgerSummary;
  readonly #forgiven: Forgiven;
  /** Those of all the wallet's programs, because what one of them pays expires in the ledger of the wallet's owner. */
  readonly #summaries: LedgerSummary[];
  readonly #expiries = new Map<string, { entry: FiledEntry; amount: number }[]>();
  readonly #entriesByDay: Map<EpochDay | null, FiledEntry[]>;
  /** The entries that can mark or clear many days. */
  readonly #multiDayEntries: FiledEntry[];
  /** The entries that merges brought, by day. */
  readonly #inherited: Map<EpochDay | null, FiledEntry[]>;
  /** The entries that took prizes back. */
  readonly #undoings: FiledEntry[];
  readonly #rulesOf: RulesOf;

  constructor(own: Ledger, othersOfWallet: readonly Ledger[], rulesOf: RulesOf, forgiven: Forgiven) {
    this.#forgiven = forgiven;
    this.summary = summaryOf(own);
    this.#summaries = [this.summary, ...othersOfWallet.map(summaryOf)];
    for (const entry of [own, ...othersOfWallet].flatMap(({ entries }) => entries))
      for (const { asset, lastDay, amount } of entry.details?.expired ?? [])
        getOrAdd(this.#expiries, `${asset} ${lastDay}`, () => []).push({ entry, amount });
    this.#entriesByDay = groupBy(own.entries, ({ day }) => day);
    this.#multiDayEntries = own.entries.filter(({ kind }) => ['merge', 'excuse', 'end_excuse'].includes(kind));
    this.#inherited = groupBy(this.#multiDayEntries.flatMap(inheritedBy), ({ day }) => day);
    this.#undoings = own.entries.filter(({ details }) => details?.undone);
    this.#rulesOf = rulesOf;
  }

  /** Null if the day came from nothing that could pay, such as an import. */
  paymentOf(day: EpochDay, isExcused: boolean): DayPayment | null {
    const entries = this.#entriesAbout(day);
    const clearedBy = entries.find((one) => clears(one, day))?.link.version ?? 0;
    const inherited = isExcused ? undefined : this.#inherited.get(day)?.find(({ link }) => link.version > clearedBy);
    const entry = entryThatMarked(entries, day, isExcused) ?? inherited ?? null;
    if (!entry && (wasCleared(entries, day) || !this.summary.wasPaidFor(day, isExcused))) return null;
    return {
      day,
      entry,
      rules: this.#rulesOf(day, entry),
      drawsUndone: (rule, pool) => (entry ? this.#drawsUndone(entry, rule, pool) : 0),
    };
  }

  /** Gives how much of a credit has expired unspent, and is not charged again. `paid` is the entry that is undone. */
  forgive({ asset, amount, lastDay }: Lot, paid: FiledEntry | null): number {
    const key = `${asset} ${lastDay}`;
    // A change of zone can take a user back into a day whose lot has expired already. If they are then paid into a lot
    // with the same last day, that earlier expiry took none of the payment, and must not count.
    const isOwnLot = paid && paid.kind !== 'merge' && lastDayIn(paid, asset) === lastDay;
    const earlier = (isOwnLot ? (this.#expiries.get(key) ?? []) : []).filter(
      ({ entry: { source, slot, link, atMs } }) =>
        source === paid?.source && slot === paid.slot ? link.version < paid.link.version : atMs < (paid?.atMs ?? 0),
    );
    const gone = Math.min(amount, this.#unforgiven(asset, lastDay) - sum(earlier.map((expiry) => expiry.amount)));
    if (gone > 0) addAmounts(this.#forgiven, [[key, gone]]);
    return Math.max(0, gone);
  }

  /**
   * Gives up to `most` of what has expired although its credit had been reversed. That is what expired on a day beyond the
   * credits that still stand. reversals/reclaim.ts says how it comes about.
   */
  forgiveLostTwice(asset: string, most: number): Lot[] {
    const displaced = addAmounts(
      new Map<EpochDay, number>(),
      this.#summaries.flatMap((summary) => summary.displacedOf(asset)),
    );
    const lots: Lot[] = [];
    let wanted = most;
    for (const [lastDay, bound] of [...displaced].sort(([a], [b]) => a - b)) {
      const standing = sum(this.#summaries.map((summary) => summary.standingOn(asset, lastDay)));
      const beyond = this.#unforgiven(asset, lastDay) - Math.max(0, standing);
      const amount = this.forgive({ asset, lastDay, amount: Math.min(wanted, bound, beyond) }, null);
      if (amount > 0) lots.push({ asset, amount, lastDay });
      wanted -= amount;
    }
    return lots;
  }

  #unforgiven(asset: string, lastDay: EpochDay): number {
    const expired = sum(this.#summaries.map((summary) => summary.expiredUnspent(asset, lastDay)));
    return expired - (this.#forgiven.get(`${asset} ${lastDay}`) ?? 0);
  }

  /** Newest first. */
  #entriesAbout(day: EpochDay): FiledEntry[] {
    return [...(this.#entriesByDay.get(day) ?? []), ...this.#multiDayEntries].sort(
      (a, b) => b.link.version - a.link.version,
    );
  }

  /** Earlier revokes can have undone some draws of an excuse, which marks several days. */
  #drawsUndone(marking: FiledEntry, rule: string, pool: string): number {
    const undone = this.#undoings.flatMap(({ day, details, link }) => {
      if (day === null) return [];
      const older = this.#entriesAbout(day).filter((entry) => entry.link.version < link.version);
      const marked = entryThatMarked(older, day, false) ?? entryThatMarked(older, day, true);
      return marked === marking ? (details?.undone ?? []) : [];
    });
    return sum(undone.filter((one) => one.rule === rule && one.asset === pool).map(({ amount }) => amount));
  }
}
