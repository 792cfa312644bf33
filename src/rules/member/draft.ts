import type { Amounts } from '../../input/fields.js';
import { appended } from '../../plumbing/collections.js';
import { limits } from '../../plumbing/limits.js';
import type { EpochDay, EpochMonth } from '../../time/days.js';
import { FREEZES } from '../assets.js';
import type { DetailList, EntryDetails } from '../entry-details.js';
import type { Change } from '../results.js';
import type { Mark } from '../streaks/marks.js';
import type { Timeline } from '../streaks/timeline.js';
import type { Flags } from './flags.js';
import { balanceOf, type Lot, type Member, type Surroundings } from './member.js';

export function withAmount<Key>(amounts: ReadonlyMap<Key, number>, key: Key, amount: number): ReadonlyMap<Key, number> {
  // Copied by hand, which allocates a third of what the constructor does.
  const changed = new Map<Key, number>();
  amounts.forEach((held, heldKey) => void changed.set(heldKey, held));
  if (amount === 0) changed.delete(key);
  else changed.set(key, amount);
  return changed;
}

/** What a change to a balance is owed to: a rule or a boost, a prize, or a prize of a rule. */
export type Origin = Pick<Change, 'rule' | 'pool' | 'prize'>;

function changeOf(asset: string, amount: number, origin: Origin | undefined): Change {
  if (!origin) return { asset, amount };
  const { rule, pool, prize } = origin;
  if (pool === undefined) return { asset, amount, rule };
  return rule === undefined ? { asset, amount, pool, prize } : { asset, amount, rule, pool, prize };
}

/** A member on the way to its next state. Balances move only through here, so `changes` always explains them. */
export class Draft implements Member {
  timeline: Timeline;
  balances: ReadonlyMap<string, number>;
  lots: readonly Lot[];
  overpaid: ReadonlyMap<string, number>;
  debts: ReadonlyMap<string, number>;
  settled: EpochDay;
  timeZone: string | null;
  clockChanges: number;
  jumpsMs: readonly number[];
  makeUps: ReadonlyMap<EpochMonth, number>;
  opened: readonly string[];
  wins: ReadonlyMap<string, number>;
  goal: number | null;
  progress: ReadonlyMap<EpochDay, number>;
  flags: Flags;
  readonly surroundings: Surroundings;
  changes: Change[] = [];
  /** Null for most writes. */
  details: EntryDetails | null = null;
  readonly #maxFreezes: number;

  constructor(member: Member, maxFreezes: number) {
    this.timeline = member.timeline;
    this.balances = member.balances;
    this.overpaid = member.overpaid;
    this.debts = member.debts;
    this.settled = member.settled;
    this.timeZone = member.timeZone;
    this.clockChanges = member.clockChanges;
    this.jumpsMs = member.jumpsMs;
    this.makeUps = member.makeUps;
    this.opened = member.opened;
    this.lots = member.lots;
    this.wins = member.wins;
    this.goal = member.goal;
    this.progress = member.progress;
    this.flags = member.flags;
    this.surroundings = member.surroundings;
    this.#maxFreezes = maxFreezes;
  }

  mark(day: EpochDay, mark: Mark | null): void {
    this.timeline = this.timeline.with(day, mark);
  }

  roomFor(asset: string): number {
    return Math.max(0, (asset === FREEZES ? this.#maxFreezes : limits.balance) - balanceOf(this, asset));
  }

  /** Gives how much was added, since a credit is cut to fit. */
  credit(asset: string, amount: number, origin?: Origin): number {
    const added = Math.min(amount, this.roomFor(asset));
    this.#change(asset, added, origin);
    return added;
  }

  /** Takes as much of the amount as the balance allows, and gives what is still owed. */
  debit(asset: string, amount: number, origin?: Origin): number {
    const taken = Math.min(amount, balanceOf(this, asset));
    this.#change(asset, -taken, origin);
    return amount - taken;
  }

  note<List extends DetailList>(list: List, item: NonNullable<EntryDetails[List]>[number]): void {
    this.details ??= {};
    this.details[list] ??= [];
    (this.details[list] as unknown[]).push(item);
  }

  canAfford(cost: Amounts): boolean {
    return Object.entries(cost).every(([asset, amount]) => balanceOf(this, asset) >= amount);
  }

  overpaidBy(rule: string, asset: string): number {
    return this.overpaid.size === 0 ? 0 : (this.overpaid.get(`${rule} ${asset}`) ?? 0);
  }

  setOverpaid(rule: string, asset: string, amount: number): void {
    if (amount !== this.overpaidBy(rule, asset)) this.overpaid = withAmount(this.overpaid, `${rule} ${asset}`, amount);
  }

  /** Pays off as much of a debt as `amount` can, and gives how much that was. */
  withhold(rule: string, asset: string, amount: number): number {
    const debt = this.overpaidBy(rule, asset);
    const withheld = Math.min(debt, amount);
    this.setOverpaid(rule, asset, debt - withheld);
    return withheld;
  }

  addOverpaid(rule: string, asset: string, amount: number): void {
    this.setOverpaid(rule, asset, Math.min(limits.balance, this.overpaidBy(rule, asset) + amount));
  }

  addDebt(asset: string, amount: number): void {
    if (amount !== 0)
      this.debts = withAmount(this.debts, asset, Math.min(limits.balance, (this.debts.get(asset) ?? 0) + amount));
  }

  #change(asset: string, amount: number, origin: Origin | undefined): void {
    if (amount === 0) return;
    this.balances = withAmount(this.balances, asset, balanceOf(this, asset) + amount);
    // A rule's payments can be taken back in many parts, which a reader of the ledger wants as one.
    const isTakenBack = amount < 0 && origin?.rule !== undefined && origin.pool === undefined;
    const same =
      isTakenBack &&
      this.changes.find((one) => one.rule === origin.rule && one.asset === asset && !one.pool && one.amount < 0);
    if (same) same.amount += amount;
    else this.changes = appended(this.changes, changeOf(asset, amount, origin));
  }
}
