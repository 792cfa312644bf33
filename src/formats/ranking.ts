// The ranking of one section of a board. Scores are small integers, so a histogram of them gives every user an exact
// rank. Only the best users, its leaders, are also listed one by one.

import { limits } from '../plumbing/limits.js';
import { ByteReader, ByteWriter } from './bytes.js';
import type { Slot } from './slots.js';

/** A score and a slot in one number, so that the greater key is listed first: higher score, then lower slot. */
export type RankKey = number;

const SLOTS = 2 ** 32;
/** Twice what can be listed, so that leaders who drop out seldom leave the list short. */
const KEPT_LEADERS = 2 * limits.listedRanks;

export function rankKeyOf(score: number, slot: Slot): RankKey {
  return score * SLOTS + (SLOTS - 1 - slot);
}

export function scoreAt(rankKey: RankKey): number {
  return Math.floor(rankKey / SLOTS);
}

export function slotAt(rankKey: RankKey): Slot {
  return (SLOTS - 1 - (rankKey % SLOTS)) as Slot;
}

export class Ranking {
  /** How many users have each score. */
  readonly users = new Map<number, number>();
  /** Only the users at or above this key are leaders. It is 0 until there are too many to keep all. */
  cutoff: RankKey = 0;
  #leaders = new Set<RankKey>();
  #leadersChanged = false;

  /** The leaders are read apart, by `readLeaders`: neither a rank nor a move below the cutoff needs them. */
  static decode(counts: Buffer): Ranking {
    const ranking = new Ranking();
    const from = new ByteReader(counts);
    ranking.cutoff = from.unsigned();
    while (!from.done) ranking.users.set(from.unsigned(), from.signed());
    return ranking;
  }

  /** Lowest first. */
  static decodeLeaders(bytes: Buffer | null): Float64Array {
    const rankKeys: RankKey[] = [];
    for (const from = bytes && new ByteReader(bytes); from && !from.done; )
      rankKeys.push((rankKeys.at(-1) ?? 0) + from.unsigned());
    return Float64Array.from(rankKeys);
  }

  readLeaders(bytes: Buffer | null): void {
    this.#leaders = new Set(Ranking.decodeLeaders(bytes));
  }

  moveAll(signedKeys: readonly number[]): void {
    for (let index = 0; index < signedKeys.length; index++) this.move(signedKeys[index] as number);
  }

  /** Adds a user's score or, if the key is negated, takes it away. */
  move(signedKey: number): void {
    const rankKey = Math.abs(signedKey);
    const score = scoreAt(rankKey);
    const users = (this.users.get(score) ?? 0) + Math.sign(signedKey);
    if (users === 0) this.users.delete(score);
    else this.users.set(score, users);
    if (rankKey < this.cutoff) return;
    this.#leadersChanged = true;
    if (signedKey < 0) this.#leaders.delete(rankKey);
    else if (this.#leaders.add(rankKey).size > 4 * KEPT_LEADERS) this.#trim();
  }

  get size(): number {
    return this.usersAbove(0);
  }

  /** While a board waits for its recount, a user can give up a score that it never had. The negative count is ignored. */
  usersAbove(score: number): number {
    let above = 0;
    for (const [other, users] of this.users) if (other > score && users > 0) above += users;
    return above;
  }

  /** Lowest first. */
  get leaders(): Float64Array {
    return Float64Array.from(this.#leaders).sort();
  }

  /** `leaders` is null if no move has touched them. */
  encode(): { counts: Buffer; leaders: Buffer | null } {
    const leaders = this.#leadersChanged ? this.#encodeLeaders() : null;
    const out = new ByteWriter(64);
    out.unsigned(this.cutoff);
    for (const [score, users] of this.users) {
      out.unsigned(score);
      out.signed(users);
    }
    return { counts: out.finish(), leaders };
  }

  #encodeLeaders(): Buffer {
    this.#trim();
    if (this.#leaders.size === this.size) this.cutoff = 0;
    const out = new ByteWriter(1024);
    let previous = 0;
    for (const rankKey of this.leaders) {
      out.unsigned(rankKey - previous);
      previous = rankKey;
    }
    return out.finish();
  }

  #trim(): void {
    if (this.#leaders.size <= KEPT_LEADERS) return;
    const kept = this.leaders.subarray(-KEPT_LEADERS);
    this.cutoff = kept[0] ?? 0;
    this.#leaders = new Set(kept);
  }
}
