// Packs are listed first and opened afterwards, and a merge can replace some of them in between. The queue notices that
// one has gone, and lists again. Its user then meets some entries a second time, and must drop those by their places.
import type { RowFilter } from '../formats/ledger-pack.js';
import type { Slot } from '../formats/slots.js';
import { NothingWritten } from '../plumbing/errors.js';
import type { DayRange } from '../time/days.js';
import type { Queries, Transaction } from './database.js';
import { firstDayIn, identityOf, labelOf, lastDayIn, type OpenPack, openPacks, type Pack } from './ledger-packs.js';
import { type EntryRow, entryIn, lostEntry } from './ledger-rows.js';

/** A pack with those of its entries that were asked for. */
export interface ReadPack {
  /** As it was listed, since the queue's order rests on that. An erasure can have taken days from it since. */
  pack: Pack;
  entries: EntryRow[];
}

function lostEntriesOf(pack: Pack, days: DayRange, isWanted: (slot: Slot) => boolean): EntryRow[] {
  const from = firstDayIn(pack, days);
  if (from === undefined) return [];
  const [lost, label] = [{ from, to: lastDayIn(pack) }, labelOf(pack)];
  return pack.slots.filter(isWanted).map((slot) => lostEntry(pack.source, slot, lost, label));
}

export class PackQueue {
  readonly #list: () => Promise<Pack[]>;
  readonly #opened = new Set<string>();
  #waiting: Pack[];

  private constructor(list: () => Promise<Pack[]>, packs: Pack[]) {
    this.#list = list;
    this.#waiting = packs;
  }

  /** `list` gives the packs in the order in which they are wanted. It must read each block in one statement. */
  static async of(list: () => Promise<Pack[]>): Promise<PackQueue> {
    return new PackQueue(list, await list());
  }

  /** Those that have not been opened. */
  get waiting(): readonly Pack[] {
    return this.#waiting;
  }

  get next(): Pack | undefined {
    return this.#waiting[0];
  }

  /**
   * What the next packs, which must be of one month, have under some days. A damaged pack gives a lost entry for each of
   * its wanted users. If a pack has gone it gives nothing, and `next` is from the new list.
   */
  async read(queries: Queries, count: number, days: DayRange, isWanted: (slot: Slot) => boolean): Promise<ReadPack[]> {
    const filter: RowFilter = (slot, day) => day >= days.from && day <= days.to && isWanted(slot);
    const listed = this.#waiting.slice(0, count);
    const opened = await this.#take(count, (packs) => openPacks(packs, (select) => queries.all(select), filter));
    return opened.map(({ pack, rows }, index) => ({
      pack: listed[index] as Pack,
      entries: rows?.map((row) => entryIn(pack.source, row)) ?? lostEntriesOf(pack, days, isWanted),
    }));
  }

  /** The same for whole packs, which no merge can then take until the transaction ends. */
  lock(tx: Transaction, count: number): Promise<OpenPack[]> {
    return this.#take(count, (packs) => openPacks(packs, (select) => tx.lock(select)));
  }

  async #take(count: number, open: (packs: Pack[]) => Promise<OpenPack[]>): Promise<OpenPack[]> {
    const packs = this.#waiting.splice(0, count);
    const opened = await open(packs);
    const found = new Set(opened.map(({ pack }) => identityOf(pack)));
    const gone = packs.find((pack) => !found.has(identityOf(pack)));
    if (!gone) {
      for (const identity of found) this.#opened.add(identity);
      return opened;
    }
    this.#waiting = (await this.#list()).filter((pack) => !this.#opened.has(identityOf(pack)));
    // A lock sees the latest commits even where the list is from a snapshot. Listing again would then never end.
    if (this.#waiting.some((pack) => identityOf(pack) === identityOf(gone)))
      throw new NothingWritten('unavailable', `The ${labelOf(gone)} changed while it was being read.`, 'Try again.');
    return [];
  }
}
