// A sorted list of users' scores: the highest first, and equal ones by slot. In a list of moves, a score is either taken
// or given up, so that adding the lists of two moments gives the later state.

import { limits } from '../plumbing/limits.js';
import type { ByteReader, ByteWriter } from './bytes.js';
import type { Slot } from './slots.js';

/** A position in such a list. */
export interface ScoreKey {
  score: number;
  slot: number;
}

/** Before every user. */
export const TOP: ScoreKey = { score: limits.score + 1, slot: 0 };

export class ScoreList {
  static readonly empty = new ScoreList(new Float64Array(0), new Uint32Array(0), new Int8Array(0));

  readonly #scores: Float64Array;
  readonly #slots: Uint32Array;
  /** 1 for a score that is taken, and −1 for one that is given up. */
  readonly #signs: Int8Array;

  private constructor(scores: Float64Array, slots: Uint32Array, signs: Int8Array) {
    this.#scores = scores;
    this.#slots = slots;
    this.#signs = signs;
  }

  static #withRoomFor(length: number): ScoreList {
    return new ScoreList(new Float64Array(length), new Uint32Array(length), new Int8Array(length));
  }

  /** From moves in any order. A score that is given up is negative. */
  static ofMoves(signedScores: readonly number[], slots: readonly number[]): ScoreList {
    const scores = signedScores.map(Math.abs);
    const order = slots
      .map((_, at) => at)
      .sort((a, b) => (scores[b] as number) - (scores[a] as number) || (slots[a] as number) - (slots[b] as number));
    const list = ScoreList.#withRoomFor(order.length);
    let length = 0;
    for (const at of order)
      length = list.#append(length, scores[at] as number, slots[at] as number, Math.sign(signedScores[at] as number));
    return list.slice(0, length);
  }

  /** Each list must lie wholly before the next. */
  static joined(lists: readonly ScoreList[]): ScoreList {
    const list = ScoreList.#withRoomFor(lists.reduce((total, { length }) => total + length, 0));
    let length = 0;
    for (const part of lists) {
      list.#scores.set(part.#scores, length);
      list.#slots.set(part.#slots, length);
      list.#signs.set(part.#signs, length);
      length += part.length;
    }
    return list;
  }

  /** A score is stored as its distance from the one before, and so is the slot of an equal one. */
  static read(from: ByteReader): ScoreList {
    const list = ScoreList.#withRoomFor(from.below(2 ** 20));
    const [scores, slots, signs] = [list.#scores, list.#slots, list.#signs];
    for (let at = 0, score = TOP.score, slot = 0; at < scores.length; at++) {
      const drop = from.unsigned();
      const slotAndSign = from.unsigned();
      score -= drop;
      slot = (drop === 0 ? slot : 0) + (slotAndSign >>> 1);
      scores[at] = score;
      slots[at] = slot;
      signs[at] = 1 - 2 * (slotAndSign & 1);
    }
    return list;
  }

  get length(): number {
    return this.#scores.length;
  }

  /** The scores that are taken, less those that are given up. */
  get net(): number {
    let net = 0;
    for (let at = 0; at < this.length; at++) net += this.#signs[at] as number;
    return net;
  }

  write(out: ByteWriter): void {
    out.unsigned(this.length);
    for (let at = 0; at < this.length; at++) {
      const drop = (at === 0 ? TOP.score : (this.#scores[at - 1] as number)) - (this.#scores[at] as number);
      const slot = (this.#slots[at] as number) - (drop === 0 ? (this.#slots[at - 1] as number) : 0);
      out.unsigned(drop);
      out.unsigned(2 * slot + Number(this.#signs[at] === -1));
    }
  }

  keyAt(at: number): ScoreKey & { slot: Slot } {
    return { score: this.#scores[at] as number, slot: this.#slots[at] as Slot };
  }

  signAt(at: number): number {
    return this.#signs[at] as number;
  }

  /** How many of the list come before a key. */
  indexOf({ score, slot }: ScoreKey): number {
    let [low, high] = [0, this.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#compare(middle, score, slot) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  slice(from: number, to = this.length): ScoreList {
    return new ScoreList(
      this.#scores.subarray(from, to),
      this.#slots.subarray(from, to),
      this.#signs.subarray(from, to),
    );
  }

  /** A score that one list takes and the other gives up is in neither. */
  plus(other: ScoreList): ScoreList {
    if (other.length === 0) return this;
    const sum = ScoreList.#withRoomFor(this.length + other.length);
    let length = 0;
    for (let own = 0, theirs = 0; own < this.length || theirs < other.length; ) {
      const isOwn =
        theirs === other.length ||
        (own < this.length && this.#compare(own, other.#scores[theirs] as number, other.#slots[theirs] as number) <= 0);
      const list = isOwn ? this : other;
      const at = isOwn ? own++ : theirs++;
      length = sum.#append(length, list.#scores[at] as number, list.#slots[at] as number, list.#signs[at] as number);
    }
    return sum.slice(0, length);
  }

  /** While a board waits for its recount, a user can give up a score that it never had. This drops those. */
  get taken(): ScoreList {
    if (!this.#signs.includes(-1)) return this;
    const isTaken = (_: number, at: number): boolean => this.#signs[at] === 1;
    return new ScoreList(this.#scores.filter(isTaken), this.#slots.filter(isTaken), this.#signs.filter(isTaken));
  }

  #compare(at: number, score: number, slot: number): number {
    return score - (this.#scores[at] as number) || (this.#slots[at] as number) - slot;
  }

  /** Adds a move after the first `length`, or lets it cancel the last of them. Gives the new length. */
  #append(length: number, score: number, slot: number, sign: number): number {
    const last = length - 1;
    if (length > 0 && this.#slots[last] === slot && this.#scores[last] === score && this.#signs[last] === -sign)
      return last;
    this.#scores[length] = score;
    this.#slots[length] = slot;
    this.#signs[length] = sign;
    return length + 1;
  }
}
