// Who has something that expires, under the last day of their soonest lot. It lets the worker find who is due without
// reading every user.
import { FIRST_SLOT, type Slot } from '../formats/slots.js';
import { chunksOf, groupBy } from '../plumbing/collections.js';
import { type EpochDay, FIRST_DAY, plus } from '../time/days.js';
import { IN_PARTITION, LIST_SIZE, type Queries, type Transaction, userSql } from './database.js';
import { tables } from './tables.js';

export interface ExpiryRow {
  source: number;
  lastDay: EpochDay;
  slot: Slot;
}

export function insertExpiries(tx: Transaction, expiries: readonly ExpiryRow[]): void {
  const rows = expiries.map(({ source, lastDay, slot }) => [source, lastDay, slot]);
  tx.insert(tables.expiries, rows, 'keep');
}

export function deleteExpiries(tx: Transaction, rows: readonly ExpiryRow[]): void {
  for (const alike of groupBy(rows, ({ source, lastDay }) => `${source} ${lastDay}`).values()) {
    const [{ source, lastDay }] = alike as [ExpiryRow];
    const slots = alike.map(({ slot }) => slot);
    for (const part of chunksOf(slots, LIST_SIZE))
      tx.run(userSql`DELETE FROM ${tables.expiries}
        WHERE ${IN_PARTITION} AND source = ${source} AND last_day = ${lastDay} AND slot IN ${part}`);
  }
}

/** A program's rows up to a last day, without those of some last days. A page has up to `LIST_SIZE`, all of one day. */
export async function* scanExpiries(
  queries: Queries,
  source: number,
  through: EpochDay,
  skipped?: ReadonlySet<EpochDay>,
): AsyncGenerator<ExpiryRow[]> {
  for (let from = FIRST_DAY; ; from = plus(from, 1)) {
    const [next] = await queries.all<{ last_day: EpochDay }>(userSql`SELECT last_day FROM ${tables.expiries}
      WHERE ${IN_PARTITION} AND source = ${source} AND last_day BETWEEN ${from} AND ${through} ORDER BY last_day LIMIT 1`);
    if (!next) return;
    const lastDay = next.last_day;
    let after: number | undefined = skipped?.has(lastDay) ? undefined : FIRST_SLOT - 1;
    while (after !== undefined) {
      const rows: { slot: Slot }[] = await queries.all(userSql`SELECT slot FROM ${tables.expiries}
        WHERE ${IN_PARTITION} AND source = ${source} AND last_day = ${lastDay}
        AND slot > ${after} ORDER BY slot LIMIT ${LIST_SIZE}`);
      if (rows.length > 0) yield rows.map(({ slot }) => ({ source, lastDay, slot }));
      after = rows[LIST_SIZE - 1]?.slot;
    }
    from = lastDay;
  }
}
