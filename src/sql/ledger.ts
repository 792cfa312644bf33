// The ledger is the largest table, and an index by user would slow every check-in. So entries are filed under the UTC
// day of their write, which keeps a day's inserts together. To find a user's entries, their account names the day of
// the newest, and each entry the day of the one before it.

import type { EntryLink } from '../formats/account.js';
import { FIRST_SLOT, LAST_SLOT, type Slot } from '../formats/slots.js';
import { chunksOf, groupBy } from '../plumbing/collections.js';
import type { EntryDetails } from '../rules/entry-details.js';
import type { Change, EntryKind } from '../rules/results.js';
import { daysIn, type EpochDay, FIRST_DAY, NO_END, plus } from '../time/days.js';
import { LIST_SIZE, type Queries, sql, type Text, type Transaction } from './database.js';
import { tables } from './tables.js';

export interface EntryRow {
  source: number;
  slot: Slot;
  link: EntryLink;
  previousDay: EpochDay | null;
  atMs: number;
  /** When it was written, by the real clock. It is part of the id. Null in entries of format 1. */
  writtenMs: number | null;
  kind: EntryKind;
  day: EpochDay | null;
  changes: Change[];
  details: EntryDetails | null;
  /** The version of the program's rules that it was made under. Null in entries of format 1. */
  rulesVersion: number | null;
  note: string | null;
  /** Its changes cannot be read, and are given as none. That stops only what needs them. */
  isDamaged?: boolean;
}

interface Row {
  source: number;
  filed_day: EpochDay;
  slot: Slot;
  version: number;
  previous_day: EpochDay | null;
  at_ms: number;
  written_ms: number | null;
  rules_version: number | null;
  details: Text | null;
  kind: Text;
  day: EpochDay | null;
  changes: Text;
  note: Text | null;
}

type StoredChange = [asset: string, amount: number, rule?: string | null, pool?: string, prize?: string];

/** How many days one query looks back over. A daily user's page then takes a query or two. */
const LOOK_BACK_DAYS = 64;

function changeIn([asset, amount, rule, pool, prize]: StoredChange): Change {
  const change = rule ? { asset, amount, rule } : { asset, amount };
  return pool === undefined ? change : { ...change, pool, prize };
}

function contentsOf({ changes, details }: Row): Pick<EntryRow, 'changes' | 'details'> | null {
  try {
    return { changes: JSON.parse(String(changes)).map(changeIn), details: details && JSON.parse(String(details)) };
  } catch {
    return null;
  }
}

function entryIn(row: Row): EntryRow {
  const contents = contentsOf(row);
  return {
    source: row.source,
    slot: row.slot,
    link: { day: row.filed_day, version: row.version },
    previousDay: row.previous_day,
    atMs: row.at_ms,
    writtenMs: row.written_ms,
    kind: String(row.kind) as EntryKind,
    day: row.day,
    changes: contents?.changes ?? [],
    details: contents?.details ?? null,
    isDamaged: contents === null,
    rulesVersion: row.rules_version,
    note: row.note === null ? null : String(row.note),
  };
}

/** A `StoredChange` as JSON. Names hold nothing that JSON would escape. */
function storedChange({ asset, amount, rule, pool, prize }: Change): string {
  if (pool !== undefined) return JSON.stringify([asset, amount, rule ?? null, pool, prize]);
  return rule === undefined ? `["${asset}",${amount}]` : `["${asset}",${amount},"${rule}"]`;
}

export function insertEntries(tx: Transaction, entries: readonly EntryRow[]): void {
  const rows = entries.map(
    ({ source, slot, link, previousDay, atMs, kind, day, changes, note, writtenMs, rulesVersion, details }) => {
      return [
        source,
        link.day,
        slot,
        link.version,
        previousDay,
        atMs,
        kind,
        day,
        `[${changes.map(storedChange)}]`,
        note,
        writtenMs,
        rulesVersion,
        details && JSON.stringify(details),
      ];
    },
  );
  tx.insert(tables.ledger, rows);
}

export async function readEntry(
  queries: Queries,
  source: number,
  slot: Slot,
  link: EntryLink,
): Promise<EntryRow | undefined> {
  const rows = await queries.all<Row>(sql`SELECT * FROM daybit_ledger
    WHERE source = ${source} AND filed_day = ${link.day} AND slot = ${slot} AND version = ${link.version}`);
  return rows.map(entryIn)[0];
}

/** A user's entries that are older than `before`, newest first, at most `pageSize` to a query. */
export async function* walkEntries(
  queries: Queries,
  source: number,
  slot: Slot,
  before: EntryLink,
  pageSize: number,
): AsyncGenerator<EntryRow> {
  for (let { day, version } = before; ; ) {
    const rows = await queries.all<Row>(sql`SELECT * FROM daybit_ledger
      WHERE source = ${source} AND filed_day IN ${daysIn({ from: plus(day, 1 - LOOK_BACK_DAYS), to: day })}
      AND slot = ${slot} AND version < ${version} ORDER BY filed_day DESC, version DESC LIMIT ${pageSize}`);
    yield* rows.map(entryIn);
    const last = rows.at(-1);
    if (!last || last.previous_day === null) return;
    [day, version] = [last.previous_day, last.version];
  }
}

const PAGE_SIZE = 2000;

/** The first day from `from` on under which a source has entries. */
async function nextFiledDay(queries: Queries, source: number, from: EpochDay): Promise<EpochDay | undefined> {
  const [row] = await queries.all<Pick<Row, 'filed_day'>>(
    sql`SELECT filed_day FROM daybit_ledger WHERE source = ${source} AND filed_day >= ${from} ORDER BY filed_day LIMIT 1`,
  );
  return row?.filed_day;
}

export async function hasEntries(queries: Queries, source: number): Promise<boolean> {
  return (await nextFiledDay(queries, source, FIRST_DAY)) !== undefined;
}

/** Where a scan of the ledger has got to. */
export interface LedgerPosition extends EntryLink {
  slot: Slot;
}

export interface LedgerScan {
  /** It starts after this position, and ends with the entries that are filed under `through`. */
  after?: LedgerPosition;
  through?: EpochDay;
  slots?: [first: Slot, last: Slot];
}

/** A source's entries in pages: by day, then by user, oldest first. */
export async function* scanEntries(
  queries: Queries,
  source: number,
  { after: start, through = NO_END, slots = [FIRST_SLOT, LAST_SLOT] }: LedgerScan = {},
): AsyncGenerator<EntryRow[]> {
  let day = await nextFiledDay(queries, source, start?.day ?? FIRST_DAY);
  while (day !== undefined && day <= through) {
    for (
      let after: Pick<Row, 'slot' | 'version'> | undefined =
        day === start?.day ? start : { slot: slots[0], version: 0 };
      after;
    ) {
      const rows: Row[] = await queries.all<Row>(sql`SELECT * FROM daybit_ledger
        WHERE source = ${source} AND filed_day = ${day} AND slot BETWEEN ${after.slot} AND ${slots[1]}
        AND (slot > ${after.slot} OR version > ${after.version}) ORDER BY slot, version LIMIT ${PAGE_SIZE}`);
      if (rows.length > 0) yield rows.map(entryIn);
      after = rows[PAGE_SIZE - 1];
    }
    day = await nextFiledDay(queries, source, plus(day, 1));
  }
}

/** The entries of one list's worth of users under one day. */
export async function readEntriesOn(
  queries: Queries,
  source: number,
  day: EpochDay,
  slots: readonly Slot[],
): Promise<EntryRow[]> {
  const select = sql`SELECT * FROM daybit_ledger WHERE source = ${source} AND filed_day = ${day} AND slot IN ${slots}`;
  return (await queries.all<Row>(select)).map(entryIn);
}

export function clearChanges(tx: Transaction, source: number, slot: Slot, { day, version }: EntryLink): void {
  tx.run(
    sql`UPDATE daybit_ledger SET changes = '[]', details = NULL WHERE source = ${source} AND filed_day = ${day} AND slot = ${slot} AND version = ${version}`,
  );
}

/** Deletes all that is filed under the same source, day and user as any of these. */
export function deleteEntries(tx: Transaction, source: number, entries: readonly EntryRow[]): void {
  for (const [day, filed] of groupBy(entries, ({ link }) => link.day)) {
    for (const slots of chunksOf([...new Set(filed.map(({ slot }) => slot))], LIST_SIZE)) {
      tx.run(sql`DELETE FROM daybit_ledger WHERE source = ${source} AND filed_day = ${day} AND slot IN ${slots}`);
    }
  }
}
