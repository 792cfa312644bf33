// What a transaction means for the bitmaps, boards, books and Redis. All users share those, so a check-in that changed
// them itself would wait for every other check-in. It stores its effects in an outbox row instead, and a fold applies them.

import { added } from '../plumbing/collections.js';
import { BOARDS } from '../rules/boards/board-rule.js';
import type { Board, Section } from '../rules/views/scores.js';
import { type EpochDay, FIRST_DAY } from '../time/days.js';
import { ByteReader, ByteWriter } from './bytes.js';
import { MOVEMENTS, type Movement, Postings } from './postings.js';
import { rankKeyOf, scoreAt } from './ranking.js';
import type { Slot } from './slots.js';

/** The order is part of the stored format. */
const SET_KINDS = ['active', 'first', 'tag', 'erased'] as const;
type SetKind = (typeof SET_KINDS)[number];

/** A stored set of users, such as those who were active in one program on one day. */
export interface SetName {
  source: number;
  kind: SetKind;
  day: EpochDay;
}

/** The day under which a set that has none is stored. */
export const UNDATED = FIRST_DAY;
export const ERASED: SetName = { source: 0, kind: 'erased', day: UNDATED };
/** Users who were merged into another and have not come back. They are stored as a tag of source 0. */
export const MERGED: SetName = { source: 0, kind: 'tag', day: UNDATED };

export interface BitChanges extends SetName {
  /**
   * Who joins and leaves the set, oldest change first. To keep this one flat array, a user who leaves is stored as
   * `~slot`, which is negative.
   */
  slots: number[];
}

export interface BoardMoves extends Section {
  source: number;
  /** Who takes and gives up a score, oldest change first. The key of a score that is given up is negated. */
  rankKeys: number[];
}

/** The tree of one board of amounts in one period, or of one day's places. */
export interface TreeName {
  source: number;
  /** The board's number. */
  board: number;
  /** The period's last day. */
  period: EpochDay;
}

export interface TreeMoves extends TreeName {
  /** The scores that are taken and given up, and whose each is. One that is given up is negated. */
  scores: number[];
  slots: number[];
}

export function slotIn(change: number): Slot {
  return (change < 0 ? ~change : change) as Slot;
}

/** More than the days from 1970 to 2199, so that a numeric key has room for any day. */
const DAYS = 100_000;

export function setKey({ source, kind, day }: SetName): number {
  return (source * SET_KINDS.length + SET_KINDS.indexOf(kind)) * DAYS + day;
}

/** A number unless the section has a zone. Making text is slower. */
export function sectionKey(source: number, { board, zone, from, until }: Section): number | string {
  const key = ((source * BOARDS.length + BOARDS.indexOf(board)) * DAYS + from) * DAYS + Math.min(until, DAYS - 1);
  return zone === '' ? key : `${key} ${zone}`;
}

export class Effects {
  /** Names the transaction, so that Redis can say whether it has these changes. */
  transactionId = '';
  /** The version of the catalog under which these were worked out. After `append`, the oldest of all. */
  config = Infinity;
  /** The lanes of Redis that hold what changed. */
  readonly lanes = new Set<number>();
  /** By program, the members whose cached records are out of date. */
  readonly members = new Map<number, Slot[]>();
  /** Hashes of the ids of erased users, which locate their cached records. */
  readonly erased: number[] = [];
  readonly bits = new Map<number, BitChanges>();
  readonly moves = new Map<number | string, BoardMoves>();
  readonly treeMoves = new Map<string, TreeMoves>();
  readonly postings = new Postings();
  /** By board and last day, the latest section that was asked for. That key is a small integer, which is much quicker to look up. */
  readonly #latestMoves = new Map<number, BoardMoves>();

  get isEmpty(): boolean {
    return (
      this.members.size === 0 &&
      this.bits.size === 0 &&
      this.moves.size + this.treeMoves.size === 0 &&
      this.postings.isEmpty
    );
  }

  bitsOf({ source, kind, day }: SetName): number[] {
    const key = setKey({ source, kind, day });
    return (this.bits.get(key) ?? added(this.bits, key, { source, kind, day, slots: [] })).slots;
  }

  rankKeysOf(source: number, section: Section): number[] {
    const { board, zone, from, until } = section;
    const shortKey = until * BOARDS.length + BOARDS.indexOf(board);
    const latest = this.#latestMoves.get(shortKey);
    if (latest?.source === source && latest.from === from && latest.zone === zone) return latest.rankKeys;
    const key = sectionKey(source, section);
    const moves = this.moves.get(key) ?? added(this.moves, key, { source, board, zone, from, until, rankKeys: [] });
    return added(this.#latestMoves, shortKey, moves).rankKeys;
  }

  movesIn({ source, board, period }: TreeName): TreeMoves {
    const key = `${source} ${board} ${period}`;
    return this.treeMoves.get(key) ?? added(this.treeMoves, key, { source, board, period, scores: [], slots: [] });
  }

  membersOf(source: number): Slot[] {
    return this.members.get(source) ?? added(this.members, source, []);
  }

  /** Puts a user into the sets and sections that the one new user of `model` joins. No cached record is out of date by that. */
  addNewUser(model: Effects, slot: Slot): void {
    // A recount looks only at the moves of the programs that are listed here.
    for (const source of model.members.keys()) this.membersOf(source);
    for (const set of model.bits.values()) this.bitsOf(set).push(slot);
    for (const section of model.moves.values())
      for (const rankKey of section.rankKeys)
        this.rankKeysOf(section.source, section).push(rankKeyOf(scoreAt(rankKey), slot));
  }

  encode(): Buffer {
    const out = new ByteWriter(1024);
    out.text(this.transactionId);
    out.signedList([...this.lanes]);
    out.signedList(this.erased);
    out.unsigned(this.members.size);
    for (const [source, slots] of this.members) {
      out.unsigned(source);
      out.signedList(slots);
    }
    out.unsigned(this.bits.size);
    for (const { source, kind, day, slots } of this.bits.values()) {
      for (const number of [source, SET_KINDS.indexOf(kind), day]) out.unsigned(number);
      out.signedList(slots);
    }
    out.unsigned(this.moves.size);
    for (const { source, board, zone, from, until, rankKeys } of this.moves.values()) {
      for (const number of [source, BOARDS.indexOf(board), from, until]) out.unsigned(number);
      out.text(zone);
      out.signedList(rankKeys);
    }
    out.unsigned(this.config);
    const postings = this.postings.all;
    out.unsigned(postings.length);
    for (const { source, day, asset, movement, rule, amount } of postings) {
      out.unsigned(source);
      out.signed(day);
      out.text(asset);
      out.unsigned(MOVEMENTS.indexOf(movement));
      out.text(rule);
      out.unsigned(amount);
    }
    out.unsigned(this.treeMoves.size);
    for (const { source, board, period, scores, slots } of this.treeMoves.values()) {
      for (const number of [source, board, period]) out.signed(number);
      out.signedList(scores);
      out.signedList(slots);
    }
    return out.finish();
  }

  /** Adds encoded effects after those already here, and gives their transaction's id and lanes. */
  append(encoded: Buffer): { transactionId: string; lanes: number[] } {
    const from = new ByteReader(encoded);
    const transactionId = from.text();
    const lanes = from.signedList();
    for (const lane of lanes) this.lanes.add(lane);
    from.signedList(this.erased);
    from.list(() => from.signedList(this.membersOf(from.unsigned())));
    from.list(() => {
      const [source, kind] = [from.unsigned(), SET_KINDS[from.unsigned()] as SetKind];
      from.signedList(this.bitsOf({ source, kind, day: from.unsigned() as EpochDay }));
    });
    from.list(() => {
      const [source, board] = [from.unsigned(), BOARDS[from.unsigned()] as Board];
      const section = { board, from: from.unsigned(), until: from.unsigned(), zone: from.text() };
      from.signedList(this.rankKeysOf(source, section));
    });
    // A row of format 1 ends here.
    this.config = Math.min(this.config, from.done ? 0 : from.unsigned());
    for (let left = from.done ? 0 : from.unsigned(); left > 0; left--) {
      const [source, day, asset] = [from.unsigned(), from.signed() as EpochDay, from.text()];
      const movement = MOVEMENTS[from.below(MOVEMENTS.length)] as Movement;
      this.postings.add(source, day, asset, movement, from.text(), from.unsigned());
    }
    // A row from before migration 6 ends here.
    for (let left = from.done ? 0 : from.unsigned(); left > 0; left--) {
      const { scores, slots } = this.movesIn({
        source: from.signed(),
        board: from.signed(),
        period: from.signed() as EpochDay,
      });
      from.signedList(scores);
      from.signedList(slots);
    }
    return { transactionId, lanes };
  }
}
