import type { Amounts } from '../../input/fields.js';
import type { EpochDay, EpochMonth } from '../../time/days.js';
import type { Change } from '../results.js';
import type { Mark } from '../streaks/marks.js';
import type { Timeline } from '../streaks/timeline.js';
import { balanceOf, FREEZES, type Member } from './member.js';

function withAmount<Key>(amounts: ReadonlyMap<Key, number>, key: Key, amount: number): ReadonlyMap<Key, number> {
  // Copied by hand, which allocates a third of what the constructor does.
  const changed = new Map<Key, number>();
  amounts.forEach((held, heldKey) => void changed.set(heldKey, held));
  if (amount === 0) changed.delete(key);
  else changed.set(key, amount);
  return changed;
}

/** A member on the way to its next state. Balances move only through here, so `changes` always explains them. */
export class Draft implements Member {
  timeline: Timeline;
  balances: ReadonlyMap<string, number>;
  overpaid: ReadonlyMap<string, number>;
  settled: EpochDay;
  timeZone: string | null;
  clockChanges: number;
  jumpsMs: readonly number[];
  makeUps: ReadonlyMap<EpochMonth, number>;
  opened: readonly string[];
  readonly changes: Change[] = [];
  readonly #maxFreezes: number;

  constructor(member: Member, maxFreezes: number) {
    this.timeline = member.timeline;
    this.balances = member.balances;
    this.overpaid = member.overpaid;
    this.settled = member.settled;
    this.timeZone = member.timeZone;
    this.clockChanges = member.clockChanges;
    this.jumpsMs = member.jumpsMs;
    this.makeUps = member.makeUps;
    this.opened = member.opened;
    this.#maxFreezes = maxFreezes;
  }

  mark(day: EpochDay, mark: Mark | null): void {
    this.timeline = this.timeline.with(day, mark);
  }

  get roomForFreezes(): number {
    return Math.max(0, this.#maxFreezes - balanceOf(this, FREEZES));
  }

  /** Freezes are cut to fit. */
  credit(asset: string, amount: number, rule?: string): void {
    this.#change(asset, asset === FREEZES ? Math.min(amount, this.roomForFreezes) : amount, rule);
  }

  /** Takes as much of the amount as the balance allows, and gives what is still owed. */
  debit(asset: string, amount: number, rule?: string): number {
    const taken = Math.min(amount, balanceOf(this, asset));
    this.#change(asset, -taken, rule);
    return amount - taken;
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

  #change(asset: string, amount: number, rule: string | undefined): void {
    if (amount === 0) return;
    this.balances = withAmount(this.balances, asset, balanceOf(this, asset) + amount);
    this.changes.push(rule === undefined ? { asset, amount } : { asset, amount, rule });
  }
}
