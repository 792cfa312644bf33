// One bucket of a board. Scores are small integers, so a histogram gives every user an exact rank; only the best few
// users are kept by name.
import { ByteReader, ByteWriter } from './bytes.js';
import { limits } from './limits.js';
import type { Slot } from './slots.js';

/** A score and a slot in one number, so that the greater place is listed first: higher score, then lower slot. */
export type Place = number;

const SLOTS = 2 ** 32;
/** Twice what can be listed, so that leaders who drop out seldom leave the list short. */
const KEPT_LEADERS = 2 * limits.listedRanks;

export function placeOf(score: number, slot: Slot): Place {
  return score * SLOTS + (SLOTS - 1 - slot);
}

export function scoreAt(place: Place): number {
  return Math.floor(place / SLOTS);
}

export function slotAt(place: Place): Slot {
  return SLOTS - 1 - (place % SLOTS);
}

export class Tally {
  /** How many users have each score. */
  readonly users = new Map<number, number>();
  /** Every user at or above this place is among the leaders. At 0, all users are. */
  floor: Place = 0;
  #leaders = new Set<Place>();
  #leadersChanged = false;

  /** Without its leaders, which ranks and moves under the floor do not need. */
  static decode(counts: Buffer): Tally {
    const tally = new Tally();
    const from = new ByteReader(counts);
    tally.floor = from.unsigned();
    while (!from.done) tally.users.set(from.unsigned(), from.signed());
    return tally;
  }

  /** Lowest first. */
  static decodeLeaders(bytes: Buffer | null): Float64Array {
    const places: Place[] = [];
    for (const from = bytes && new ByteReader(bytes); from && !from.done; )
      places.push((places.at(-1) ?? 0) + from.unsigned());
    return Float64Array.from(places);
  }

  readLeaders(bytes: Buffer | null): void {
    this.#leaders = new Set(Tally.decodeLeaders(bytes));
  }

  /** A positive place enters; a negative one leaves. */
  move(signedPlace: number): void {
    const place = Math.abs(signedPlace);
    const score = scoreAt(place);
    const users = (this.users.get(score) ?? 0) + Math.sign(signedPlace);
    if (users === 0) this.users.delete(score);
    else this.users.set(score, users);
    if (place < this.floor) return;
    this.#leadersChanged = true;
    if (signedPlace < 0) this.#leaders.delete(place);
    else if (this.#leaders.add(place).size > 4 * KEPT_LEADERS) this.#trim();
  }

  get size(): number {
    return this.usersAbove(0);
  }

  /** While a board waits for its recount, users can leave scores that it never gave them. Those are not counted. */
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
    out.unsigned(this.floor);
    for (const [score, users] of this.users) {
      out.unsigned(score);
      out.signed(users);
    }
    return { counts: out.finish(), leaders };
  }

  #encodeLeaders(): Buffer {
    this.#trim();
    if (this.#leaders.size === this.size) this.floor = 0;
    const out = new ByteWriter(1024);
    let previous = 0;
    for (const place of this.leaders) {
      out.unsigned(place - previous);
      previous = place;
    }
    return out.finish();
  }

  #trim(): void {
    if (this.#leaders.size <= KEPT_LEADERS) return;
    const kept = this.leaders.subarray(-KEPT_LEADERS);
    this.floor = kept[0] ?? 0;
    this.#leaders = new Set(kept);
  }
}
