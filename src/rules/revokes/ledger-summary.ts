// What a revoke needs to know of all of a user's entries. Entries that are dropped by age leave theirs behind.

import { addAmounts, sum } from '../../plumbing/collections.js';
import { daysIn, type EpochDay, type EpochMonth, firstDayOf, monthOf, utcDayOf } from '../../time/days.js';
import type { EntryDetails, StoredSummary } from '../entry-details.js';
import type { Change, EntryKind } from '../results.js';

export interface PastEntry {
  kind: EntryKind;
  day: EpochDay | null;
  changes: readonly Change[];
  details: EntryDetails | null;
}

/** Of the lots that expired in dropped entries, only the latest are kept. */
const KEPT_EXPIRED_LOTS = 1000;

function bitOf(day: EpochDay): number {
  return 1 << (day - firstDayOf(monthOf(day)));
}

function setDay(masks: Map<EpochMonth, number>, day: EpochDay, isSet: boolean): void {
  const mask = masks.get(monthOf(day)) ?? 0;
  const changed = isSet ? mask | bitOf(day) : mask & ~bitOf(day);
  if (changed === 0) masks.delete(monthOf(day));
  else masks.set(monthOf(day), changed);
}

export class LedgerSummary {
  /** Format 1 dropped entries up to this instant, and kept only their sum. */
  unknownUntilMs = 0;
  /** By rule and asset: what was paid, less what was taken back. Draws are counted under their pool, and prizes not. */
  #paid = new Map<string, number>();
  /** By month, a mask of the days that a check-in or a make-up marked. */
  #days = new Map<EpochMonth, number>();
  /** The same for the days in the range of an excuse that paid something. Some may have had another mark already. */
  #excused = new Map<EpochMonth, number>();
  /** By asset and last day: what expired unspent, less what revokes have let off for that. */
  #expired = new Map<string, number>();

  static parse(text: string): LedgerSummary {
    return new LedgerSummary().#include(JSON.parse(text));
  }

  static unknownUntil(instantMs: number): LedgerSummary {
    return Object.assign(new LedgerSummary(), { unknownUntilMs: instantMs });
  }

  get stored(): StoredSummary {
    return {
      paid: [...this.#paid],
      days: [...this.#days],
      excused: [...this.#excused],
      expired: [...this.#expired].slice(-KEPT_EXPIRED_LOTS),
      unknownUntilMs: this.unknownUntilMs,
    };
  }

  toString(): string {
    return JSON.stringify(this.stored);
  }

  #include({ paid, days, excused, expired, unknownUntilMs }: StoredSummary): this {
    addAmounts(this.#paid, paid);
    addAmounts(this.#expired, expired);
    for (const [month, mask] of days) this.#days.set(month, mask | (this.#days.get(month) ?? 0));
    for (const [month, mask] of excused) this.#excused.set(month, mask | (this.#excused.get(month) ?? 0));
    this.unknownUntilMs = Math.max(this.unknownUntilMs, unknownUntilMs);
    return this;
  }

  /** Entries must come oldest first. */
  add({ kind, day, changes, details }: PastEntry): this {
    if (details?.mergedIn) return this.#include(details.mergedIn);
    if (details?.mergedOut) {
      for (const part of [this.#paid, this.#days, this.#excused, this.#expired]) part.clear();
      this.unknownUntilMs = 0;
    }
    const { draws = [], undone = [], expired = [], forgiven = [] } = details ?? {};
    const pay = (rule: string | undefined, asset: string, amount: number): void => {
      if (rule !== undefined) addAmounts(this.#paid, [[`${rule} ${asset}`, amount]]);
    };
    for (const { rule, asset, amount, pool } of changes) if (pool === undefined) pay(rule, asset, amount);
    for (const { rule, pool } of draws) pay(rule, pool, 1);
    for (const { rule, asset, amount } of [...undone, ...forgiven]) pay(rule, asset, -amount);
    for (const { asset, amount, lastDay } of expired) addAmounts(this.#expired, [[`${asset} ${lastDay}`, amount]]);
    for (const { asset, amount, lastDay } of forgiven) addAmounts(this.#expired, [[`${asset} ${lastDay}`, -amount]]);
    if (day !== null) {
      setDay(this.#days, day, kind !== 'revoke');
      setDay(this.#excused, day, false);
    }
    if (details?.range && (kind === 'end_excuse' || changes.some(({ rule }) => rule !== undefined)))
      for (const excused of daysIn(details.range)) setDay(this.#excused, excused, kind === 'excuse');
    return this;
  }

  paidBy(rule: string, asset: string): number {
    return this.unknownUntilMs > 0 ? Infinity : (this.#paid.get(`${rule} ${asset}`) ?? 0);
  }

  /** Whether the day came from a write that could pay, and not from an import. */
  wasPaidFor(day: EpochDay, isExcused: boolean): boolean {
    // In the furthest zone, a day begins before UTC's.
    const mayBeUnknown = this.unknownUntilMs > 0 && day <= utcDayOf(this.unknownUntilMs) + 1;
    return mayBeUnknown || (((isExcused ? this.#excused : this.#days).get(monthOf(day)) ?? 0) & bitOf(day)) !== 0;
  }

  /** Below zero in a program that let off what expired in its wallet's owner. */
  expiredUnspent(asset: string, lastDay: EpochDay): number {
    return this.#expired.get(`${asset} ${lastDay}`) ?? 0;
  }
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
export function entryThatMarked<Entry extends PastEntry>(
  entries: readonly Entry[],
  day: EpochDay,
  isExcused: boolean,
): Entry | undefined {
  // After travel, a day that counts can lie among the excused days that were ended, and it stays.
  const ends = (entry: PastEntry): boolean => isExcused && entry.kind === 'end_excuse' && covers(entry, day);
  const cleared = entries.findIndex((entry) => clears(entry, day) || ends(entry));
  const since = entries.slice(0, cleared < 0 ? undefined : cleared);
  if (!isExcused) return since.find((entry) => entry.day === day);
  const excuses = since.filter(({ kind }) => kind === 'excuse');
  // Of excuses that overlap, the first marked the day. One of format 1 does not name its days.
  return excuses.findLast((entry) => covers(entry, day)) ?? excuses.find(({ details }) => !details?.range);
}

/** How many of an entry's draws earlier revokes have undone. That happens to an excuse, which marks several days. */
export function drawsUndone(entries: readonly PastEntry[], marking: PastEntry, rule: string, pool: string): number {
  const undone = entries.flatMap(({ day, details }, index) => {
    if (day === null || !details?.undone) return [];
    const older = entries.slice(index + 1);
    return (entryThatMarked(older, day, false) ?? entryThatMarked(older, day, true)) === marking ? details.undone : [];
  });
  return sum(undone.filter((one) => one.rule === rule && one.asset === pool).map(({ amount }) => amount));
}

/** Whether a revoke or a merge took the day away, with no merge since that could have brought it back. */
export function wasCleared(entries: readonly PastEntry[], day: EpochDay): boolean {
  const latest = entries.find((entry) => entry.details?.mergedIn || clears(entry, day));
  return latest !== undefined && clears(latest, day);
}
