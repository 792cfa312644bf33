import type { Amounts } from '../../input/fields.js';
import { appended } from '../../plumbing/collections.js';
import { limits } from '../../plumbing/limits.js';
import type { EpochDay } from '../../time/days.js';
import { FREEZES } from '../assets.js';
import type { DetailList, EntryDetails } from '../entry-details.js';
import type { Memo } from '../memos.js';
import type { Change } from '../results.js';
import type { Mark } from '../streaks/marks.js';
import type { TaskCount } from '../tasks/task-count.js';
import { balanceOf, type Member, MemberCopy } from './member.js';

/** A copy in which one key has a new amount. A key at zero is left out. */
export function withAmount<Key>(amounts: ReadonlyMap<Key, number>, key: Key, amount: number): ReadonlyMap<Key, number> {
  // Copying by hand allocates a third of the memory that `new Map(amounts)` does.
  const changed = new Map<Key, number>();
  amounts.forEach((held, heldKey) => void changed.set(heldKey, held));
  if (amount === 0) changed.delete(key);
  else changed.set(key, amount);
  return changed;
}

/** What caused a change to a balance: a rule or a boost, a prize, or a prize from a rule's draw. */
export type Origin = Pick<Change, 'rule' | 'pool' | 'prize'>;

function changeOf(asset: string, amount: number, origin: Origin | undefined): Change {
  if (!origin) return { asset, amount };
  const { rule, pool, prize } = origin;
  if (pool === undefined) return { asset, amount, rule };
  return rule === undefined ? { asset, amount, pool, prize } : { asset, amount, rule, pool, prize };
}

/** A member while a write is changing it. Balances move only by `credit` and `debit`, so `changes` always explains them. */
export class Draft extends MemberCopy {
  changes: Change[] = [];
  /** What the ledger entry will keep beside the changes. Null for most writes. */
  details: EntryDetails | null = null;
  /** The memos to store. Of two with the same name, the later one stays. */
  memos: Memo[] | undefined;
  readonly #maxFreezes: number;

  constructor(member: Member, maxFreezes: number) {
    super(member);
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

  /** Adds an item to one of the lists in `details`. */
  note<List extends DetailList>(list: List, item: NonNullable<EntryDetails[List]>[number]): void {
    this.details ??= {};
    this.details[list] ??= [];
    (this.details[list] as unknown[]).push(item);
  }

  keep(memo: Memo): void {
    this.memos = appended(this.memos ?? [], memo);
  }

  setTaskCount(id: string, count: TaskCount): void {
    this.tasks = new Map(this.tasks).set(id, count);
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

  /** Uses up to `amount` to pay off what a rule has overpaid, and gives how much it used. */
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
