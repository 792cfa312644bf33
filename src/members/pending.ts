import type { Slot } from '../formats/slots.js';
import type { Fetched, Outside } from '../rules/decision.js';
import type { Source } from '../rules/program/source.js';
import type { EntryRow } from '../sql/ledger.js';
import type { PlaceCounter } from '../sql/places.js';
import type { LoadedMember } from '../store/members.js';
import type { Remembered } from './receipts.js';
import type { Answer, Write } from './write.js';

/** What a transaction can fetch for a write. needs.ts says what each is, and how it is fetched. */
export type Need = keyof Fetched | 'olderMonths' | 'oldRules' | 'tags' | 'receipts' | 'stock';

/**
 * What only a later transaction can give it: a row, the lock on stock or a counter of places that another transaction holds,
 * or a slot for a new user who has something to store.
 */
export type Wait = 'row' | 'stockLock' | 'slot' | PlaceCounter;

/** Hands a rule something that has been fetched, brought up to date with the entries that the user's earlier writes made. */
type Provider = (write: Write, source: Source, newEntries: readonly EntryRow[]) => Omit<Outside, 'chance'>;

/** Stands in the rows of a user who is not registered. Nothing is ever stored under it. */
export const NO_SLOT = -1 as Slot;

const NONE: readonly never[] = [];

/** One user's writes to one wallet within a transaction, with all that has been fetched for them. */
export class Pending {
  readonly writes: readonly Write[];
  /** They are locked. The wallet's owner comes first, and then the other programs that the writes name. */
  rows: readonly LoadedMember[];

  tags: ReadonlySet<string> | undefined;
  remembered: Remembered | undefined;
  providers: readonly Provider[] = NONE;

  /** What the latest attempt lacked. */
  needs: readonly Need[] = NONE;
  waitsFor: Wait | null = null;
  /** One for each write that is decided. Those after a check-in that gets a place are left for a later transaction. */
  answers: (Answer | Error)[] | null = null;

  constructor(writes: readonly Write[], rows: readonly LoadedMember[] = NONE) {
    this.writes = writes;
    this.rows = rows;
  }

  get wallet(): LoadedMember {
    return this.rows[0] as LoadedMember;
  }

  get lacksNothing(): boolean {
    return this.needs.length === 0 && this.waitsFor === null;
  }

  need(name: Need): void {
    if (!this.needs.includes(name)) this.needs = [...this.needs, name];
  }

  forgetNeeds(): void {
    this.needs = NONE;
    this.waitsFor = null;
  }

  provide(provider: Provider): void {
    this.providers = [...this.providers, provider];
  }

  /** It lets go of the rows, or each garbage collection until the end of the batch would copy them. */
  succeed(answers: (Answer | Error)[]): void {
    this.answers = answers;
    this.rows = NONE;
  }

  fail(error: unknown): void {
    this.answers = this.writes.map(() => error as Error);
  }
}
