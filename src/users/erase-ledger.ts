// What an erasure does to a user's ledgers. It closes each, and moves its entries to where the books still find them, without
// anything that tells whose they were.

import { nextEntryRow } from '../members/entries.js';
import { readAllEntries } from '../members/ledger.js';
import type { Write } from '../members/write.js';
import { addAmounts } from '../plumbing/collections.js';
import type { Decision } from '../rules/decision.js';
import { bookedDayAt, type Source } from '../rules/program/source.js';
import { expiriesOf } from '../rules/wallets/expiries.js';
import { isShared } from '../rules/wallets/shared.js';
import type { Transaction } from '../sql/database.js';
import { type EntryRow, eraseEntries, scanLedgers } from '../sql/ledger.js';
import { sumOfLedger } from '../store/carried.js';
import type { Changes } from '../store/changes.js';
import { keepWithoutUser } from '../store/erased-entries.js';
import { fillBooksFor } from '../store/fill-books.js';
import type { LoadedMember } from '../store/members.js';
import type { EpochDay } from '../time/days.js';

/** The user's locked row in one source. */
export interface ErasedMember {
  source: Source;
  row: LoadedMember & { isSalvaged: boolean };
}

/** Each entry names the day of the one before. Where that chain is broken or its end unknown, this looks under every day. */
async function allEntriesOf(tx: Transaction, row: ErasedMember['row']): Promise<EntryRow[]> {
  const chain = row.isSalvaged ? null : await readAllEntries(tx, row);
  if (chain && !chain.some(({ isLost }) => isLost)) return chain;
  const entries: EntryRow[] = [];
  for await (const page of scanLedgers(tx, row.source, { slots: [row.slot, row.slot] })) entries.push(...page);
  return entries;
}

/** What an unreadable row held. The row of a wallet's owner holds what the ledgers of all its programs add up to. */
async function balancesByLedgers(
  tx: Transaction,
  holder: Source,
  members: readonly ErasedMember[],
): Promise<Map<string, number>> {
  const balances = new Map<string, number>();
  for (const { source, row } of members) {
    if (source !== holder && source.wallet !== holder.id) continue;
    const sums = await sumOfLedger(tx, source.id, row.slot);
    const isHeld = (asset: string): boolean => (isShared(asset) ? source.wallet : source.id) === holder.id;
    addAmounts(
      balances,
      [...sums].filter(([asset]) => isHeld(asset)),
    );
  }
  return balances;
}

/** The expiries that are due, on their own days, and then an `erase` that debits what is left. */
function closingEntries(
  { source, row }: ErasedMember,
  entries: readonly EntryRow[],
  balances: ReadonlyMap<string, number>,
  nowMs: number,
): EntryRow[] {
  const expiries = expiriesOf(row.stored.member, source, nowMs) ?? [];
  const left = [...(expiries.at(-1)?.next?.balances ?? balances)].filter(([, amount]) => amount > 0);
  const changes = left.sort(([a], [b]) => (a < b ? -1 : 1)).map(([asset, amount]) => ({ asset, amount: -amount }));
  const erasure: Decision = { outcome: 'recorded', next: null, entry: 'erase', changes };
  const write: Write = { source: source.id, user: row.user, command: { kind: 'expire' }, nowMs };
  // A salvaged row does not know its version.
  const version = entries.reduce((highest, { link }) => Math.max(highest, link.version), row.stored.version);
  return [...expiries, erasure].map((decision, index) => {
    const stored = { ...row.stored, version: version + index };
    return nextEntryRow(write, { source, row, stored }, decision) as EntryRow;
  });
}

/** `members` are all of the user's. Their rows and what they carried forward must still be there. */
export async function eraseLedgers(
  tx: Transaction,
  { catalog, effects: { postings } }: Changes,
  members: readonly ErasedMember[],
  nowMs: number,
): Promise<void> {
  const programs = members.filter(({ source }) => source.kind === 'program');
  const salvaged = new Map<Source, Map<string, number>>();
  for (const { source, row } of programs)
    if (row.isSalvaged) salvaged.set(source, await balancesByLedgers(tx, source, programs));

  for (const { source, row } of programs) {
    const entries = await allEntriesOf(tx, row);
    await fillBooksFor(tx, postings, source, row, entries);
    const closing = closingEntries({ source, row }, entries, salvaged.get(source) ?? row.stored.member.balances, nowMs);
    for (const entry of closing) postings.addEntry(entry, entry.bookedDay as EpochDay);
    if (entries.some(({ isDamaged }) => isDamaged)) postings.noteGone(source.id, bookedDayAt(source, nowMs));
    await keepWithoutUser(tx, catalog, source, [...entries, ...closing]);
    const days = entries.map(({ link }) => link.day);
    await eraseEntries(tx, source.id, [row.slot], days);
  }
}
