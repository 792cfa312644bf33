// What a revoke needs to know of all of a user's entries together. When entries are dropped by age, their summary is stored.

import { addAmounts, sum } from '../../plumbing/collections.js';
import {
  daysIn,
  type EpochDay,
  type EpochMonth,
  FIRST_DAY,
  firstDayOf,
  later,
  monthOf,
  plus,
  utcDayOf,
} from '../../time/days.js';
import type { EntryDetails, Reversed, StoredSummary } from '../entry-details.js';
import type { EarnedAt } from '../payment-details.js';
import type { Change, EntryKind } from '../results.js';
import { highestBit } from '../streaks/marks.js';
import { Credits } from './credits.js';
import { Earnings } from './earnings.js';

export interface PastEntry extends EarnedAt {
  kind: EntryKind;
  day: EpochDay | null;
  changes: readonly Change[];
  details: EntryDetails | null;
}

/** A stored summary keeps only so many of the latest credits, and as many of the latest lots that expired. */
const KEPT_LOTS = 1000;

/** The last day that an entry gave its credits of an asset, or null if they had none. */
export function lastDayIn(entry: Pick<PastEntry, 'details'> | null, asset: string): EpochDay | null {
  return entry?.details?.lastDays?.find(([credited]) => credited === asset)?.[1] ?? null;
}

function bitOf(day: EpochDay): number {
  return 1 << (day - firstDayOf(monthOf(day)));
}

function setDay(masks: Map<EpochMonth, number>, day: EpochDay, isSet: boolean): void {
  const mask = masks.get(monthOf(day)) ?? 0;
  const changed = isSet ? mask | bitOf(day) : mask & ~bitOf(day);
  if (changed === 0) masks.delete(monthOf(day));
  else masks.set(monthOf(day), changed);
}

function latestOf(lots: ReadonlyMap<string, number>): [string, number][] | undefined {
  return lots.size > 0 ? [...lots].slice(-KEPT_LOTS) : undefined;
}

export class LedgerSummary {
  /** Format 1 dropped entries up to this instant, and kept only their sum. */
  unknownUntilMs = 0;
  credits = new Credits();
  /** `credits` has none for the days up to this one: there were too many to keep, or format 3 dropped their entries. */
  untrackedThrough = plus(FIRST_DAY, -1);
  /** Whoever stores the summary of newly added entries calls its `keepFor` first. */
  earnings = new Earnings();
  #latestDay = FIRST_DAY;
  /** By rule and asset: what was paid, less what was taken back. Draws are counted under their pool, and prizes not. */
  #paid = new Map<string, number>();
  /** By month, a mask of the days that a check-in or a make-up marked. */
  #days = new Map<EpochMonth, number>();
  /** The same for the days in the range of an excuse that paid something. Some may have had another mark already. */
  #excused = new Map<EpochMonth, number>();
  /** By asset and last day: what expired unspent, less what revokes have forgiven because of it. */
  #expired = new Map<string, number>();
  /** By asset and last day: what was credited and has not been reversed, and what reversals have displaced. */
  #standing = new Map<string, number>();
  #displaced = new Map<string, number>();

  static parse(text: string): LedgerSummary {
    return new LedgerSummary().#include(JSON.parse(text));
  }

  static unknownUntil(instantMs: number): LedgerSummary {
    return Object.assign(new LedgerSummary(), { unknownUntilMs: instantMs });
  }

  get stored(): StoredSummary {
    const credits = this.credits.stored;
    const [, newestCut = this.untrackedThrough] = credits.splice(0, credits.length - KEPT_LOTS).at(-1) ?? [];
    return {
      paid: [...this.#paid],
      days: [...this.#days],
      excused: [...this.#excused],
      expired: [...this.#expired].slice(-KEPT_LOTS),
      credits,
      untrackedThrough: later(this.untrackedThrough, newestCut),
      unknownUntilMs: this.unknownUntilMs,
      standing: latestOf(this.#standing),
      displaced: latestOf(this.#displaced),
      earnings: this.earnings.stored,
    };
  }

  /** Whether it has anything that decides what a later revoke or reversal forgives. */
  get hasExpiries(): boolean {
    return this.#expired.size + this.#standing.size + this.#displaced.size > 0;
  }

  toString(): string {
    return JSON.stringify(this.stored);
  }

  #include(stored: StoredSummary): this {
    const { paid, days, excused, expired, unknownUntilMs, credits = [], untrackedThrough } = stored;
    addAmounts(this.#standing, stored.standing ?? []);
    addAmounts(this.#displaced, stored.displaced ?? []);
    addAmounts(this.#paid, paid);
    addAmounts(this.#expired, expired);
    for (const [month, mask] of days) this.#days.set(month, mask | (this.#days.get(month) ?? 0));
    for (const [month, mask] of excused) this.#excused.set(month, mask | (this.#excused.get(month) ?? 0));
    this.unknownUntilMs = Math.max(this.unknownUntilMs, unknownUntilMs);
    for (const credit of credits) this.credits.add(...credit);
    const earnings = new Map(stored.earnings);
    for (const [key, ofRule] of earnings) for (const earning of ofRule) this.earnings.add(key, earning);
    // No board counted these, but a revoke of their days must find them in place of later payments.
    for (const [key, asOf, , amount] of credits) if (!earnings.has(key)) this.earnings.add(key, { asOf, amount });
    const latestDay = days.map(([month, mask]) => plus(firstDayOf(month), highestBit(mask))).reduce(later, FIRST_DAY);
    this.#latestDay = later(this.#latestDay, latestDay);
    this.untrackedThrough = later(this.untrackedThrough, untrackedThrough ?? latestDay);
    return this;
  }

  /** Entries must come oldest first. */
  add(entry: PastEntry): this {
    const { kind, day, changes, details } = entry;
    if (details?.mergedIn) this.#include(details.mergedIn);
    if (details?.mergedOut) {
      for (const part of [this.#paid, this.#days, this.#excused, this.#expired, this.#standing, this.#displaced])
        part.clear();
      this.unknownUntilMs = 0;
      this.credits = new Credits();
      this.earnings = new Earnings();
      this.untrackedThrough = plus(FIRST_DAY, -1);
      this.#latestDay = FIRST_DAY;
    }
    if (day !== null) this.#latestDay = later(this.#latestDay, day);
    this.#addAmounts(changes, details ?? {});
    this.#addStanding(changes, details ?? {});
    if (kind !== 'task') this.#addEarnings(entry);
    if (day !== null) {
      setDay(this.#days, day, kind !== 'revoke');
      setDay(this.#excused, day, false);
    }
    if (details?.range && (kind === 'end_excuse' || changes.some(({ rule }) => rule !== undefined)))
      for (const excused of daysIn(details.range)) setDay(this.#excused, excused, kind === 'excuse');
    return this;
  }

  #addAmounts(changes: readonly Change[], details: EntryDetails): void {
    const { draws = [], undone = [], owed = [], reclaimed = [], expired = [], forgiven = [], restored = [] } = details;
    for (const [key, earnedBy, lastDay, amount] of reclaimed) this.credits.take(key, earnedBy, amount, lastDay);
    for (const { rule, asset, amount, pool } of changes)
      if (rule !== undefined && pool === undefined && amount > 0)
        this.credits.add(`${rule} ${asset}`, this.#latestDay, lastDayIn({ details }, asset), amount);
    const pay = (rule: string | undefined, asset: string, amount: number): void => {
      if (rule !== undefined) addAmounts(this.#paid, [[`${rule} ${asset}`, amount]]);
    };
    for (const { rule, asset, amount, pool } of changes) if (pool === undefined) pay(rule, asset, amount);
    for (const { rule, pool } of draws) pay(rule, pool, 1);
    for (const { rule, asset, amount } of [...undone, ...owed, ...forgiven]) pay(rule, asset, -amount);
    for (const { asset, amount, lastDay } of expired) addAmounts(this.#expired, [[`${asset} ${lastDay}`, amount]]);
    for (const { asset, amount, lastDay } of [...forgiven, ...restored])
      addAmounts(this.#expired, [[`${asset} ${lastDay}`, -amount]]);
  }

  #addEarnings({ day, changes, details, bookedDay, rulesVersion }: PastEntry): void {
    const { reclaimed = [], unearned = [] } = details ?? {};
    for (const taken of unearned) this.earnings.take(...taken);
    for (const [key, earnedBy, , amount] of reclaimed)
      if (!unearned.some(([ranked]) => ranked === key)) this.earnings.take(key, earnedBy, amount);
    const days = day === null ? details?.range : { from: day, to: day };
    for (const { rule, asset, amount, pool } of changes)
      if (rule !== undefined && pool === undefined && amount > 0)
        this.earnings.add(`${rule} ${asset}`, { asOf: this.#latestDay, days, amount, bookedDay, rulesVersion });
  }

  #addStanding(changes: readonly Change[], { lastDays = [], brought = [], reversed = [] }: EntryDetails): void {
    for (const [asset, lastDay] of lastDays) {
      const credited = sum(changes.map((change) => (change.asset === asset ? Math.max(0, change.amount) : 0)));
      // A guest's balances keep their own last days, and stand in the guest's summary.
      const ofGuest = sum(brought.map(([name, amount]) => (name === asset ? amount : 0)));
      addAmounts(this.#standing, [[`${asset} ${lastDay}`, credited - ofGuest]]);
    }
    for (const credit of reversed) this.addReversed(credit);
  }

  addReversed([asset, lastDay, amount, displaced]: Reversed): void {
    addAmounts(this.#standing, [[`${asset} ${lastDay}`, -amount]]);
    addAmounts(this.#displaced, [[`${asset} ${lastDay}`, displaced]]);
  }

  standingOn(asset: string, lastDay: EpochDay): number {
    return this.#standing.get(`${asset} ${lastDay}`) ?? 0;
  }

  displacedOf(asset: string): [lastDay: EpochDay, amount: number][] {
    return [...this.#displaced].flatMap(([key, amount]) =>
      key.startsWith(`${asset} `) ? [[Number(key.slice(asset.length)) as EpochDay, amount]] : [],
    );
  }

  paidBy(rule: string, asset: string): number {
    return this.unknownUntilMs > 0 ? Infinity : (this.#paid.get(`${rule} ${asset}`) ?? 0);
  }

  /** Whether the day came from a write that could pay, and not from an import. */
  wasPaidFor(day: EpochDay, isExcused: boolean): boolean {
    // A user's date can be one day ahead of that of UTC.
    const mayBeUnknown = this.unknownUntilMs > 0 && day <= utcDayOf(this.unknownUntilMs) + 1;
    return mayBeUnknown || (((isExcused ? this.#excused : this.#days).get(monthOf(day)) ?? 0) & bitOf(day)) !== 0;
  }

  /** It can be below zero: a program with a `wallet` forgives what has expired in the ledger of the wallet's owner. */
  expiredUnspent(asset: string, lastDay: EpochDay): number {
    return this.#expired.get(`${asset} ${lastDay}`) ?? 0;
  }
}
