// Redis answers a repeated tap for a fraction of what SQL costs. For a day's first tap, though, asking it is a wasted
// round trip. So a process asks first only while repeats are common.

/** One repeat pays for asking about so many taps. */
const TAPS_PER_REPEAT = 8;
const MOST_TAPS = 1000;

export class Repeats {
  /** How many more taps are worth asking about. */
  #taps = MOST_TAPS;

  /** Call once for each tap. */
  areLikely(): boolean {
    if (this.#taps === 0) return false;
    this.#taps--;
    return true;
  }

  noteOne(): void {
    this.#taps = Math.min(MOST_TAPS, this.#taps + TAPS_PER_REPEAT);
  }
}
