// One pass over the members of a program, which finds whose streak or balance lies in each of some ranges. It takes no
// lock, and keeps only a page of rows and a bit for each user whom it finds.

import { setImmediate as letOthersRun } from 'node:timers/promises';
import { offsetInShard, type Slot, shardOf } from '../../formats/slots.js';
import { added, chunksOf, groupBy } from '../../plumbing/collections.js';
import { Pacer } from '../../plumbing/pacer.js';
import { type Member, todayOf } from '../../rules/member/member.js';
import type { Source } from '../../rules/program/source.js';
import { fromRecentMonths } from '../../rules/streaks/timeline.js';
import { balanceNow, streakNow } from '../../rules/views/figures.js';
import { type MemberRow, readMembers, scanMembers } from '../../sql/members.js';
import { byPartition, everyPartition } from '../../sql/partitions.js';
import { Bitmap } from '../../store/bitmap.js';
import { loaded, wholeMembers } from '../../store/members.js';
import type { ReadShare } from '../../store/read-share.js';

/** Both ends are included, and `atLeast` is above 0, so a user without a member is in no range. */
export interface FigureRange {
  /** Null for the streak. */
  asset: string | null;
  atLeast: number;
  atMost: number;
}

/** The offsets of some users, by their shard. */
export type UsersByShard = Map<number, Bitmap>;

/** A member with years of months or lots is slow to decode, so the work can pause within a page. */
const ROWS_BETWEEN_PAUSES = 100;

export class Pass {
  /** The users of each range, in the order of the ranges. */
  readonly found: UsersByShard[];
  readonly #reads: ReadShare;
  readonly #source: Source;
  readonly #nowMs: number;
  /** The ranges by their figure, so that each figure is worked out once for a member. */
  readonly #figures: [asset: string | null, ranges: (FigureRange & { users: UsersByShard })[]][];
  /** The zones of the members that were read. Null is the program's. */
  readonly #zones = new Set<string | null>([null]);
  readonly #pacer = new Pacer();

  constructor(reads: ReadShare, source: Source, ranges: readonly FigureRange[], nowMs: number) {
    const wanted = ranges.map((range) => ({ ...range, users: new Map() }));
    this.found = wanted.map(({ users }) => users);
    this.#figures = [...groupBy(wanted, ({ asset }) => asset)];
    this.#reads = reads;
    this.#source = source;
    this.#nowMs = nowMs;
  }

  /** The first instant at which a day ends for any of the members. Until then, only a write changes their figures. */
  get holdsUntilMs(): number {
    const days = [...this.#zones].map((timeZone) => todayOf({ timeZone }, this.#source.rules, this.#nowMs));
    return Math.min(...days.map(({ nextDayAtMs }) => nextDayAtMs));
  }

  /** `onRead` is told the size of each page. */
  async readAll(onRead: (members: number) => void): Promise<void> {
    for (const reads of everyPartition(this.#reads)) {
      const pages = scanMembers(reads, this.#source.id);
      for (let page = await pages.next(); !page.done; ) {
        const rows = page.value;
        // The pause lets the query for the next page leave, so that the server finds it while this one is decoded.
        [page] = await Promise.all([pages.next(), letOthersRun().then(() => this.#sort(rows))]);
        onRead(rows.length);
      }
    }
  }

  async readOnly(users: readonly string[]): Promise<void> {
    await this.#sort(await readMembers(this.#reads, this.#source.id, users));
  }

  async #sort(rows: readonly MemberRow[]): Promise<void> {
    const needOlderMonths: string[] = [];
    for (const some of chunksOf(rows, ROWS_BETWEEN_PAUSES)) {
      for (const row of some) {
        const { member } = loaded(row).stored;
        if (fromRecentMonths(() => this.#add(row.slot, member)) === undefined) needOlderMonths.push(row.user);
      }
      await this.#pacer.pause();
    }
    for (const [reads, users] of byPartition(this.#reads, needOlderMonths, (user) => user)) {
      for (const some of chunksOf(users, ROWS_BETWEEN_PAUSES)) {
        // The rows are read again, since a write may have moved a month out of one meanwhile.
        const members = await reads.snapshot(async (tx) =>
          wholeMembers(tx, await readMembers(tx, this.#source.id, some)),
        );
        for (const { slot, stored } of members) this.#add(slot, stored.member);
        await this.#pacer.pause();
      }
    }
  }

  /** It works out every figure before it adds the user anywhere, so it is safe under `fromRecentMonths`. */
  #add(slot: Slot, member: Member): null {
    const { rules } = this.#source;
    const values = this.#figures.map(([asset]) =>
      asset === null ? streakNow(member, rules, this.#nowMs) : balanceNow(member, rules, this.#nowMs, asset),
    );
    if (member.timeZone !== null) this.#zones.add(member.timeZone);
    const shard = shardOf(slot);
    this.#figures.forEach(([, ranges], index) => {
      const value = values[index] as number;
      for (const { atLeast, atMost, users } of ranges) {
        if (value >= atLeast && value <= atMost)
          (users.get(shard) ?? added(users, shard, new Bitmap())).add(offsetInShard(slot));
      }
    });
    return null;
  }
}
