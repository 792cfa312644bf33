// A memo is a small fact about a member that only a reversal, a merge or a statement reads. There can be one for each of a user's days
// and orders, so memos are kept in a table, and not in the member's row. Their names and values are part of the stored format.

import type { EpochDay } from '../time/days.js';
import type { Adjustment, DoneTask, Draw, EarnedAt } from './payment-details.js';
import type { Change } from './results.js';
import type { TaskCount } from './tasks/task-count.js';

/** How much of an entry has been undone so far. */
export interface Undone {
  /** By asset or pool. For a task, the key begins with the id of the task or the boost and a space. */
  amounts: [key: string, amount: number][];
  /** Of a task: how many of its `times` were reversed, and how many of the payments that it made were taken back. */
  times?: number;
  payments?: number;
  /** Nothing is left to reverse. */
  isWhole?: true;
}

/** The entries of one user that a merge has passed to another: those with a version above `after`, up to `through`. */
export interface BroughtEntries {
  slot: number;
  after: number;
  through: number;
  /** The day under which the newest of them is filed. */
  filedDay: EpochDay;
}

/** One payment of a task that a merge made. See tasks/merge-payments.ts. */
export interface MergePayment extends EarnedAt {
  atMs: number;
  changes: Change[];
  details: {
    task: DoneTask;
    adjustments: Adjustment[];
    draws: Draw[];
    lastDays?: [asset: string, lastDay: EpochDay][];
  };
}

/** What stays of an entry by which a deleted program moved the wallet. See store/deleted-moves.ts. */
export type DeletedMove = [
  source: number,
  version: number,
  walletVersion: number | null,
  atMs: number,
  writtenMs: number | null,
  changes: [asset: string, amount: number][],
];

/** By the first word of a memo's name, its value. */
interface Values {
  /** The counts of a task in a period that the member's row no longer holds. */
  task: TaskCount & { id: string };
  /** The payments of a task in one period that merges made, and that have not been taken back. */
  merged: MergePayment[];
  undone: Undone;
  guests: BroughtEntries[];
  /** The soonest last day of a credit that was taken back from other credits. See reversals/reclaim.ts. */
  displaced: EpochDay;
  /** In a wallet's owner. Each program's are oldest first. */
  deleted: DeletedMove[];
}

export type MemoKind = keyof Values;
export type MemoName<Kind extends keyof Values> = Kind | `${Kind} ${string}`;

export interface Memo {
  name: string;
  value: Values[keyof Values];
}

/** Names an entry among those of one program. */
export interface EntryPlace {
  slot: number;
  link: { version: number };
}

export function taskMemoName(id: string, { round, until }: TaskCount): MemoName<'task'> {
  return `task ${id} ${round} ${until ?? 'total'}`;
}

export function mergePaymentsMemoName(id: string, { round, until }: TaskCount): MemoName<'merged'> {
  return `merged ${id} ${round} ${until ?? 'total'}`;
}

export function undoneMemoName({ slot, link }: EntryPlace): MemoName<'undone'> {
  return `undone ${slot} ${link.version}`;
}

export function memo<Kind extends keyof Values>(name: MemoName<Kind>, value: Values[Kind]): Memo {
  return { name, value };
}

/** Some memos of one member, as they were read. */
export class Memos {
  readonly #values = new Map<string, Memo['value']>();

  constructor(memos: Iterable<Memo> = []) {
    this.add(memos);
  }

  get isEmpty(): boolean {
    return this.#values.size === 0;
  }

  add(memos: Iterable<Memo>): void {
    for (const { name, value } of memos) this.#values.set(name, value);
  }

  get<Kind extends keyof Values>(name: MemoName<Kind>): Values[Kind] | undefined {
    return this.#values.get(name) as Values[Kind] | undefined;
  }

  ofKind<Kind extends keyof Values>(kind: Kind): { name: MemoName<Kind>; value: Values[Kind] }[] {
    return [...this.#values].flatMap(([name, value]) =>
      name.split(' ')[0] === kind ? [{ name: name as MemoName<Kind>, value: value as Values[Kind] }] : [],
    );
  }

  undoneOf(entry: EntryPlace): Undone {
    return this.get<'undone'>(undoneMemoName(entry)) ?? { amounts: [] };
  }
}
