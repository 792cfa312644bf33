import { checksumOf } from '../formats/checksum.js';
import { addDifference, addHeldScores } from '../formats/difference.js';
import { Effects, MERGED, slotIn } from '../formats/effects.js';
import { encodeMember } from '../formats/member-codec.js';
import { type Slot, shardOf } from '../formats/slots.js';
import type { StoredMember } from '../formats/stored-member.js';
import { chunksOf, getOrAdd } from '../plumbing/collections.js';
import { hashOf } from '../plumbing/hash.js';
import type { CachedRecord } from '../redis/cache.js';
import { CLUSTER_LANES } from '../redis/keys.js';
import { compacted, type Member } from '../rules/member/member.js';
import type { Source } from '../rules/program/source.js';
import { changedMonths } from '../rules/streaks/changed-months.js';
import { type MonthMarks, markedMask } from '../rules/streaks/marks.js';
import type { Timeline } from '../rules/streaks/timeline.js';
import { LIST_SIZE, type Transaction } from '../sql/database.js';
import { insertDeliveries, type NewDelivery } from '../sql/deliveries.js';
import { deleteExpiries, type ExpiryRow, insertExpiries } from '../sql/expiries.js';
import { type EntryRow, insertEntries } from '../sql/ledger.js';
import { type FullMemberRow, writeMembers } from '../sql/members.js';
import { type MemoRow, writeMemos } from '../sql/memos.js';
import { deleteMonths, type MonthOfMember, writeMonths } from '../sql/months.js';
import { insertEffects } from '../sql/outbox.js';
import { forPartition, forUser } from '../sql/partitions.js';
import { type ReceiptRow, writeReceipts } from '../sql/receipts.js';
import { addWins, countWins, type Wins } from '../sql/stock.js';
import { type StreakEnd, writeStreakEnds } from '../sql/streak-ends.js';
import { wantsLostStreaks } from '../sql/subscribers.js';
import { deleteTags } from '../sql/tags.js';
import { type EpochDay, monthOf } from '../time/days.js';
import type { Catalog } from './catalog.js';
import { firstKeptWeekEnd } from './fold-boards.js';
import { lifetimesIn } from './key-lifetimes.js';
import type { LoadedMember } from './members.js';
import { movedStreakEnd } from './streak-ends.js';

/** The month that lives in the member's row rather than in a row of its own. */
export function presentMonthOf(timeline: Timeline): MonthMarks | null {
  const { lastDay } = timeline;
  return lastDay === null ? null : timeline.monthMarks(monthOf(lastDay));
}

function monthOfMember({ source, slot }: LoadedMember, marks: MonthMarks): MonthOfMember {
  return { source, slot, marks };
}

/** A locked row, and the state that is to take the place of `row.stored`. They are the same while nothing has changed. */
export interface OpenRow {
  source: Source;
  row: LoadedMember;
  stored: StoredMember;
}

/** What some writes of one user have made. */
export interface Decided {
  rows: readonly OpenRow[];
  entries: readonly EntryRow[];
  receipts: readonly ReceiptRow[];
  memos: readonly MemoRow[];
  deliveries: readonly NewDelivery[];
  wins: Wins;
}

/** A class, as is all that a call holds until its commit: see `Call`. */
class MemberRecord implements CachedRecord {
  readonly source: number;
  readonly user: string;
  readonly bytes: Buffer;

  constructor(source: number, user: string, bytes: Buffer) {
    this.source = source;
    this.user = user;
    this.bytes = bytes;
  }
}

/** Gathers all that one transaction writes, so that each table takes one statement. */
export class Changes {
  /** A caller may replace it with a newer one, until the first change is made. */
  catalog: Catalog;
  readonly effects = new Effects();
  /** For Redis, once the transaction has committed. */
  readonly records: CachedRecord[] = [];
  readonly receipts: ReceiptRow[] = [];
  readonly deliveries: NewDelivery[] = [];
  readonly wins: Wins = new Map();
  readonly #memos: MemoRow[] = [];
  readonly #entries: EntryRow[] = [];
  readonly #joined = new Set<Source>();
  readonly #expiries: ExpiryRow[] = [];
  readonly #goneExpiries: ExpiryRow[] = [];
  readonly #streakEnds: StreakEnd[] = [];
  readonly #returned: Slot[] = [];
  readonly #nowMs: number;
  readonly #watchesStreaks: boolean;
  readonly #members: FullMemberRow[] = [];
  readonly #months: MonthOfMember[] = [];
  readonly #goneMonths: MonthOfMember[] = [];
  /** By partition, in a transaction that writes several. */
  readonly #ofPartitions = new Map<number, Changes>();
  /** Where `store` tries rows out. It is never written. */
  #scratch: Changes | undefined;

  constructor(catalog: Catalog, nowMs: number) {
    this.#nowMs = nowMs;
    this.catalog = catalog;
    this.#watchesStreaks = catalog.subscribers.some(wantsLostStreaks);
  }

  /** Where a user's changes go. In a transaction over several partitions, each partition has its own. */
  forUser(tx: Transaction, user: string): Changes {
    const { partition } = forUser(tx, user);
    return partition === undefined || partition === tx.partition
      ? this
      : getOrAdd(this.#ofPartitions, partition, () => new Changes(this.catalog, this.#nowMs));
  }

  /** This object, and those that `forUser` has made for other partitions. */
  get parts(): Changes[] {
    return [this, ...this.#ofPartitions.values()];
  }

  /** The programs in which a user gets their first ledger entry, in the order in which they are locked. */
  get joinedPrograms(): Source[] {
    return [...new Set(this.parts.flatMap((part) => [...part.#joined]))].sort((a, b) => a.id - b.id);
  }

  /** Stores all that an attempt has made. If it is stopped for want of older months, it has changed nothing. */
  store(decided: Decided): void {
    this.prepare(decided);
    this.complete(decided);
  }

  /** The first half of `store`, and the only one that can be stopped. It leaves out all that shows a place. */
  prepare({ rows, receipts, memos, wins }: Decided): void {
    // Storing a row can ask about older months, and must not do so after another row has been stored. So all rows but the
    // last are first tried out on a scratch copy, and the last is stored first. Mostly there is only one.
    for (let index = 0; index < rows.length - 1; index++) {
      const { source, row, stored } = rows[index] as OpenRow;
      if (stored === row.stored || !row.stored.member.timeline.past) continue;
      this.#scratch ??= new Changes(this.catalog, this.#nowMs);
      this.#scratch.#noteDifference(source, row, stored);
    }
    for (let index = rows.length - 1; index >= 0; index--) {
      const { source, row, stored } = rows[index] as OpenRow;
      if (stored !== row.stored) this.#noteDifference(source, row, stored);
    }
    for (const receipt of receipts) this.receipts.push(receipt);
    for (const memo of memos) this.#memos.push(memo);
    if (wins.size > 0) countWins(this.wins, wins.values());
  }

  /** For a member who has been given a place since `prepare`. */
  notePlace({ source, row, stored }: OpenRow, before: Member): void {
    addHeldScores(this.effects, source, row.slot, before, stored.member);
  }

  /** The second half of `store`. */
  complete({ rows, entries, deliveries }: Decided): void {
    for (const { source, row, stored } of rows) if (stored !== row.stored) this.rewrite(source, row, stored);
    for (const entry of entries) this.#entries.push(entry);
    for (const delivery of deliveries) this.deliveries.push(delivery);
  }

  /** Stores a member in place of a locked row. If it is stopped for want of older months, it has changed nothing. */
  replace(source: Source, row: LoadedMember, after: StoredMember): void {
    this.#noteDifference(source, row, after);
    this.rewrite(source, row, after);
  }

  /** All that follows from a change of a member, beside their own row. */
  #noteDifference(source: Source, row: LoadedMember, after: StoredMember): void {
    const was = row.stored.member.timeline;
    const is = after.member.timeline;
    const oldPresent = presentMonthOf(was);
    const present = presentMonthOf(is);
    const streakEnd = this.#watchesStreaks && source.kind === 'program' && movedStreakEnd(source, row, after);
    addDifference(this.effects, source, row.slot, row.stored, after, firstKeptWeekEnd(source, this.#nowMs));
    if (streakEnd) this.#streakEnds.push(streakEnd);
    if (after.member.flags.merged && was.months.length === 0 && is.months.length > 0) this.noteReturn(row.slot);

    for (const { marks } of changedMonths(was, is))
      if (marks.month !== present?.month && marks.month !== oldPresent?.month)
        (markedMask(marks) ? this.#months : this.#goneMonths).push(monthOfMember(row, marks));
    if (present?.month !== oldPresent?.month) {
      const turnedOver = oldPresent && is.monthMarks(oldPresent.month);
      if (turnedOver && markedMask(turnedOver)) this.#months.push(monthOfMember(row, turnedOver));
      if (present && markedMask(was.monthMarks(present.month))) this.#goneMonths.push(monthOfMember(row, present));
    }
    this.moveExpiry(row, row.stored.member, after.member);
    if (source.kind === 'program' && row.stored.ledgerDay === null && after.ledgerDay !== null)
      this.#joined.add(source);
  }

  /** A user who was merged into another is a user of their own again, once they have a day or a tag. */
  noteReturn(slot: Slot): void {
    this.#returned.push(slot);
    this.effects.bitsOf(MERGED).push(~slot);
  }

  /** The table of expiries lists each member under the last day of their soonest lot, so that a worker can find them. */
  moveExpiry({ source, slot }: Pick<LoadedMember, 'source' | 'slot'>, before: Member, after: Member): void {
    const was = before.lots[0]?.lastDay;
    const is = after.lots[0]?.lastDay;
    if (was === is) return;
    if (was !== undefined) this.#goneExpiries.push({ source, lastDay: was, slot });
    if (is !== undefined) this.#expiries.push({ source, lastDay: is, slot });
  }

  /** Stores a member's own row, and nothing that follows from it. */
  rewrite(source: Source, { user, slot }: Pick<LoadedMember, 'user' | 'slot'>, stored: StoredMember): void {
    const member = compacted(stored.member, source.rules);
    const { state, cachedPart } = encodeMember(member === stored.member ? stored : { ...stored, member });
    this.#members.push({
      source: source.id,
      user,
      slot,
      state,
      present: presentMonthOf(member.timeline),
      checksum: checksumOf(member, stored.receipts),
    });
    if (source.kind !== 'program') return;
    this.records.push(new MemberRecord(source.id, user, cachedPart));
    this.effects.membersOf(source.id).push(slot);
    this.effects.lanes.add(hashOf(user) % CLUSTER_LANES);
  }

  /** The members' rows that are still to be written. */
  get memberRows(): readonly FullMemberRow[] {
    return this.#members;
  }

  /**
   * Gives a user whom this transaction has registered all that follows from the days that `model` holds for another new user.
   * The caller inserts their `memberRows`. The model must have no ledger entry, nor anything that comes with one.
   */
  addNewUser(model: Changes, slot: Slot): void {
    for (const { source, marks } of model.#months) this.#months.push({ source, slot, marks });
    for (const end of model.#streakEnds) this.#streakEnds.push({ ...end, slot });
    this.effects.addNewUser(model.effects, slot);
  }

  /** Writes those gathered so far, and lets go of them, or each garbage collection during the commit would copy them. */
  writeMembersAndEntries(tx: Transaction): void {
    const entries = this.#entries.splice(0);
    writeMembers(tx, this.#members.splice(0));
    insertEntries(tx, entries);
    for (const entry of entries) this.effects.postings.addEntry(entry, entry.bookedDay as EpochDay);
  }

  async writeTo(tx: Transaction): Promise<void> {
    for (const [partition, part] of this.#ofPartitions) await part.writeTo(forPartition(tx, partition));
    this.writeMembersAndEntries(tx);
    deleteMonths(tx, this.#goneMonths);
    writeMonths(tx, this.#months);
    writeReceipts(tx, this.receipts, lifetimesIn(this.catalog));
    writeMemos(tx, this.#memos);
    insertDeliveries(tx, this.deliveries, Date.now());
    deleteExpiries(tx, this.#goneExpiries);
    insertExpiries(tx, this.#expiries);
    writeStreakEnds(tx, this.#streakEnds, 'keep');
    for (const slots of chunksOf(this.#returned, LIST_SIZE)) deleteTags(tx, MERGED.source, slots);
    await this.#writeEffects(tx);
    // Wins come last, because every winner shares these rows, and they stay locked until the commit.
    addWins(tx, this.wins);
  }

  async #writeEffects(tx: Transaction): Promise<void> {
    const { effects } = this;
    if (effects.isEmpty) return;
    effects.config = this.catalog.config;
    for (const { slots } of effects.bits.values())
      for (const change of slots) effects.lanes.add(shardOf(slotIn(change)) % CLUSTER_LANES);
    await insertEffects(tx, effects);
  }
}
