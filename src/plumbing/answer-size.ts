// Each part of an answer has a limit, but their product can be gigabytes: 1,000 statuses that each list 50,000 steps.
// So whoever gathers many parts counts them on the way, and stops before the memory is spent.
import { type DaybitError, invalid } from './errors.js';
import { limits } from './limits.js';

/** An entry can have thousands of changes, so the entries for an answer are read from SQL only this many at a time. */
export const ENTRIES_AT_ONCE = 128;
/** Added to the size of each part, so that a full page with its commas and its cursor is still within the limit. */
const SURROUNDING_BYTES = 256;

/** About how long a value is as JSON, without making that text. It stops counting once it is past `most`. */
export function jsonBytes(value: unknown, most: number = limits.answerBytes): number {
  if (typeof value === 'string') return Buffer.byteLength(value) + 2;
  if (typeof value !== 'object' || value === null) return String(value).length;
  let bytes = 2;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length && bytes <= most; index++)
      bytes += jsonBytes(value[index], most - bytes) + 1;
  } else {
    for (const key in value) bytes += key.length + 4 + jsonBytes(value[key as keyof object], most - bytes);
  }
  return bytes;
}

export function answerTooLarge(cure: string): DaybitError {
  return invalid(`The answer would be larger than ${limits.answerBytes / 2 ** 20} MiB. ${cure}`);
}

/** The size of an answer that is being gathered. */
export class AnswerSize {
  #bytes = 0;

  get isOver(): boolean {
    return this.#bytes > limits.answerBytes;
  }

  /** Counts a part, and says whether the answer still fits. */
  fits(part: unknown): boolean {
    this.#bytes += jsonBytes(part, limits.answerBytes - this.#bytes) + SURROUNDING_BYTES;
    return !this.isOver;
  }

  /** Counts a part and gives it back. If it does not fit, the error ends with `cure`, which says what to ask for instead. */
  counted<Part>(part: Part, cure: string): Part {
    if (!this.fits(part)) throw answerTooLarge(cure);
    return part;
  }
}
