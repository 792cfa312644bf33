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

/** Sorted keys, with those that have been taken and without those that have been given up. */
function withMoves(rankKeys: Float64Array, isTaken: ReadonlyMap<RankKey, boolean>): Float64Array {
  const merged = new Float64Array(rankKeys.length + isTaken.size);
  let [read, written] = [0, 0];
  for (const moved of new Float64Array([...isTaken.keys()]).sort()) {
    while (read < rankKeys.length && (rankKeys[read] as RankKey) < moved)
      merged[written++] = rankKeys[read++] as RankKey;
    if (rankKeys[read] === moved) read++;
    if (isTaken.get(moved)) merged[written++] = moved;
  }
  merged.set(rankKeys.subarray(read), written);
  return merged.subarray(0, written + rankKeys.length - read);
}

export class Ranking {
  /** How many users have each score. */
  readonly users = new Map<number, number>();
  /** Only the users at or above this key are leaders. It is 0 until there are too many to keep all. */
  cutoff: RankKey = 0;
  /** Lowest first, and without `#moved`. */
  #leaders: Float64Array = new Float64Array(0);
  /** The keys at or above the cutoff that have been taken (true) or given up since the leaders were last put in order. */
  readonly #moved = new Map<RankKey, boolean>();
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
    if (!bytes) return new Float64Array(0);
    // Each takes a byte at least.
    const [rankKeys, from] = [new Float64Array(bytes.length), new ByteReader(bytes)];
    let count = 0;
    for (let rankKey = 0; !from.done; count++) {
      rankKey += from.unsigned();
      rankKeys[count] = rankKey;
    }
    return rankKeys.slice(0, count);
  }

  readLeaders(bytes: Buffer | null): void {
    this.#leaders = Ranking.decodeLeaders(bytes);
  }

  /** Each key adds a user's score or, if it is negated, takes it away. */
  moveAll(signedKeys: readonly number[]): void {
    const gainsByScore: number[] = [];
    for (let index = 0; index < signedKeys.length; index++) {
      const isTaken = (signedKeys[index] as number) > 0;
      const rankKey = Math.abs(signedKeys[index] as number);
      const score = scoreAt(rankKey);
      gainsByScore[score] = (gainsByScore[score] ?? 0) + (isTaken ? 1 : -1);
      if (rankKey >= this.cutoff) this.#moveLeader(rankKey, isTaken);
    }
    gainsByScore.forEach((gain, score) => {
      const users = (this.users.get(score) ?? 0) + gain;
      if (users === 0) this.users.delete(score);
      else this.users.set(score, users);
    });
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
    if (this.#moved.size > 0) this.#leaders = withMoves(this.#leaders, this.#moved);
    this.#moved.clear();
    return this.#leaders;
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

  #moveLeader(rankKey: RankKey, isTaken: boolean): void {
    this.#leadersChanged = true;
    this.#moved.set(rankKey, isTaken);
    if (this.#moved.size >= KEPT_LEADERS && this.leaders.length > 3 * KEPT_LEADERS) this.#trim();
  }

  #encodeLeaders(): Buffer {
    this.#trim();
    const { leaders } = this;
    if (leaders.length === this.size) this.cutoff = 0;
    const out = new ByteWriter(64 + 3 * leaders.length);
    for (let index = 0, previous = 0; index < leaders.length; previous = leaders[index++] as RankKey)
      out.unsigned((leaders[index] as RankKey) - previous);
    return out.finish();
  }

  #trim(): void {
    if (this.leaders.length <= KEPT_LEADERS) return;
    this.#leaders = this.leaders.subarray(-KEPT_LEADERS);
    this.cutoff = this.#leaders[0] ?? 0;
  }
}
