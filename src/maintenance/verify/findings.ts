import type { Slot } from '../../formats/slots.js';
import type { Source } from '../../rules/program/source.js';
import type { ShardName } from '../../sql/bitmaps.js';
import type { Bitmap } from '../../store/bitmap.js';
import type { Problem } from '../results.js';
import type { BookError } from './books.js';
import type { LowCounter } from './places.js';
import type { StockError } from './stock.js';

const LISTED_PROBLEMS = 100;

/** The users whom a stored shard lacks, and those whom it should not have. `extra` is null if it cannot be read. */
export interface Correction {
  name: ShardName;
  missing: Bitmap;
  extra: Bitmap | null;
}

/** What a pass has found, and where a repair must go. */
export class Findings {
  users = 0;
  problemCount = 0;
  readonly problems: Problem[] = [];
  /** The members whose own rows or memos are wrong. */
  readonly members: [Source, string][] = [];
  /** The members who lost points to a clock that was ahead. */
  readonly earlyExpiries: [Source, string][] = [];
  /** Records in Redis that differ from the snapshot. Each is wrong only if its user still has that slot. */
  readonly doubtfulRecords: { source: string; user: string; slot: Slot }[] = [];
  readonly shards = new Set<number>();
  readonly corrections: Correction[] = [];
  /** The names of the programs whose boards are wrong, or may be once their members are mended. */
  readonly boards = new Set<string>();
  readonly bookErrors: BookError[] = [];
  readonly stockErrors: StockError[] = [];
  readonly lowCounters: LowCounter[] = [];
  /** Also set where a member's balances are in doubt, because their program's books were then not checked. */
  booksMayBeWrong = false;

  add(problem: Problem): void {
    if (this.problemCount++ < LISTED_PROBLEMS) this.problems.push(problem);
    if (problem.kind === 'books' || problem.needsDecision) this.booksMayBeWrong = true;
    if (problem.kind === 'board' || problem.kind === 'counters') this.boards.add(problem.source);
  }

  addWrongRecord(source: string, user: string): void {
    this.add({ kind: 'cache', source, user, detail: 'The record in Redis is not the one in SQL.' });
  }
}
