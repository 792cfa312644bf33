// Puts the rows of a copy into their users' partitions, for a target that has partitions.
import type { PackedRow } from '../formats/ledger-pack.js';
import type { Slot } from '../formats/slots.js';
import { groupBy } from '../plumbing/collections.js';
import { insertedColumns, type Table, type Transaction, type Value } from '../sql/database.js';
import { partitionOfErasure } from '../sql/erasures.js';
import { insertPacks, lastSlotOfBlock, type Pack, unpack } from '../sql/ledger-packs.js';
import { onceEach } from '../sql/ledger-rows.js';
import { partitionedTables } from '../sql/partition-tables.js';
import { forPartition, partitionOf } from '../sql/partitions.js';
import { tables } from '../sql/tables.js';
import { insertNow } from '../sql/whole-tables.js';

/** The most entries that wait to be packed again. */
const HELD_ENTRIES = 50_000;

function isSameBlock(a: Pack, b: Pack): boolean {
  return a.source === b.source && a.month === b.month && lastSlotOfBlock(a.last.slot) === lastSlotOfBlock(b.last.slot);
}

/** It must be given the table of users first, from which it learns the partition of each slot. */
export class Partitioner {
  readonly #tx: Transaction;
  /** By slot. A row that an erased user has left behind goes to the first partition. */
  readonly #partitions: Uint8Array;

  constructor(tx: Transaction, slots: number) {
    this.#tx = tx;
    this.#partitions = new Uint8Array(slots);
  }

  async insert(table: Table, rows: Value[][]): Promise<void> {
    if (!partitionedTables.includes(table)) return insertNow(this.#tx, table, rows);
    const [userAt, slotAt] = ['user_id', 'slot'].map((name) => insertedColumns(table).indexOf(name)) as [
      number,
      number,
    ];
    if (table === tables.users)
      for (const row of rows) this.#partitions[row[slotAt] as Slot] = partitionOf(String(row[userAt]));
    const placeRow = (row: Value[]): number | undefined =>
      table === tables.erasures ? partitionOfErasure(String(row[0])) : this.#partitions[row[slotAt] as Slot];
    for (const [own, some] of this.#byPartition(rows, placeRow)) await insertNow(own, table, some);
  }

  /** A pack belongs to one partition, so the entries of each block are packed anew. */
  async insertPacks(pages: AsyncIterable<Value[][]>): Promise<void> {
    let held: { pack: Pack; rows: PackedRow[] } | undefined;
    for await (const page of pages) {
      for (const values of page) {
        const next = unpack(values);
        if (held && isSameBlock(held.pack, next.pack) && held.rows.length < HELD_ENTRIES) held.rows.push(...next.rows);
        else {
          if (held) await this.#pack(held.pack.source, held.rows);
          held = next;
        }
      }
    }
    if (held) await this.#pack(held.pack.source, held.rows);
  }

  async #pack(source: number, rows: PackedRow[]): Promise<void> {
    for (const [own, some] of this.#byPartition(onceEach(rows), ({ slot }) => this.#partitions[slot]))
      await insertPacks(own, source, some);
  }

  #byPartition<Row>(rows: readonly Row[], place: (row: Row) => number | undefined): [Transaction, Row[]][] {
    const groups = groupBy(rows, (row) => place(row) ?? 0);
    return [...groups].map(([partition, some]) => [forPartition(this.#tx, partition), some]);
  }
}
