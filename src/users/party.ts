import type { Slot } from '../formats/slots.js';
import type { Receipt } from '../formats/stored-member.js';
import { Attempt, type Context } from '../members/attempt.js';
import { decideAlone } from '../members/needs.js';
import { Pending } from '../members/pending.js';
import { type Flags, NO_FLAGS } from '../rules/member/flags.js';
import type { Member } from '../rules/member/member.js';
import type { Source } from '../rules/program/source.js';
import { forUser } from '../sql/partitions.js';
import type { ReceiptRow } from '../sql/receipts.js';
import type { UserRow } from '../sql/users.js';
import type { OpenRow } from '../store/changes.js';
import { type LoadedMember, unwritten } from '../store/members.js';

/** One of the two users of a merge, with all their rows locked. It gathers their changes, and stores none until `store`. */
export class Party {
  readonly user: string;
  readonly slot: Slot;
  /** Those that the merge leaves them with. */
  readonly flags: Flags;
  /** By source, as they were before the merge. */
  readonly rows: ReadonlyMap<number, LoadedMember>;
  /** With the `tx` and `changes` of their own partition, which can be on another server than the other user's. */
  readonly context: Context;
  readonly #attempts: Attempt[] = [];
  /** By source, the rows of those attempts. */
  readonly #open = new Map<number, OpenRow>();
  readonly #addedReceipts: ReceiptRow[] = [];

  constructor(context: Context, user: string, { slot, flags }: UserRow, rows: ReadonlyMap<number, LoadedMember>) {
    this.user = user;
    this.slot = slot;
    this.flags = flags;
    this.rows = rows;
    this.context = { ...context, tx: forUser(context.tx, user), changes: context.changes.forUser(context.tx, user) };
  }

  get hasChanges(): boolean {
    return this.#attempts.length > 0;
  }

  rowIn({ id }: Source): LoadedMember {
    return this.rows.get(id) ?? unwritten(id, this.user, { slot: this.slot, flags: NO_FLAGS });
  }

  /** None of its rows may have been decided on or changed before. */
  async decide(pending: Pending): Promise<Attempt> {
    return this.#keep(await decideAlone(pending, this.context));
  }

  /** A change that has no ledger entry. However many a row gets, they make one new version. */
  change(source: Source, changed: Partial<Member>): OpenRow {
    const open =
      this.#open.get(source.id) ??
      this.#keep(new Attempt(this.context, new Pending([], [this.rowIn(source)]))).rowIn(source.id);
    const { row, stored } = open;
    const version = Math.max(stored.version, row.stored.version + 1);
    open.stored = { ...stored, version, member: { ...stored.member, ...changed } };
    return open;
  }

  /** They go into the table. One of the user's own with the same key expires sooner, and must not overwrite it there later. */
  addReceipts(source: Source, added: readonly Receipt[]): void {
    const open = this.change(source, {});
    const receipts = open.stored.receipts.filter(({ key }) => !added.some((receipt) => receipt.key === key));
    open.stored = { ...open.stored, receipts, hasReceiptRows: true };
    for (const receipt of added) this.#addedReceipts.push({ source: source.id, slot: this.slot, receipt });
  }

  /** Every row of theirs gets the new flags, also one that has not changed otherwise. */
  store(): void {
    const { flags, context } = this;
    for (const [id, { stored }] of this.rows) if (stored.member.flags !== flags) this.change(context.sourceOf(id), {});
    for (const { source, row, stored } of this.#open.values())
      if (stored !== row.stored) this.change(source, { flags });
    for (const attempt of this.#attempts) context.changes.store(attempt);
    for (const receipt of this.#addedReceipts) context.changes.receipts.push(receipt);
  }

  #keep(attempt: Attempt): Attempt {
    this.#attempts.push(attempt);
    for (const open of attempt.rows) this.#open.set(open.source.id, open);
    return attempt;
  }
}
