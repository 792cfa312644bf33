// One user's movements of one asset, over all the programs of a wallet. Balances are worked out backwards from the
// member's row, and the cursor carries the last one on, so a page never reads the entries that are newer or older than it.

import { z } from 'zod';
import type { Slot } from '../formats/slots.js';
import { dayText, nextCursor, object, text, whole } from '../input/shapes.js';
import { ledgerEntryOf } from '../members/entries.js';
import { carriedEntryOf, endOfLedger } from '../members/ledger.js';
import { inWalletOrder } from '../members/wallet-order.js';
import type { Writer } from '../members/writer.js';
import { AnswerSize, ENTRIES_AT_ONCE } from '../plumbing/answer-size.js';
import { sum } from '../plumbing/collections.js';
import { damaged, quote } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { balanceOf } from '../rules/member/member.js';
import { type DeletedMove, Memos } from '../rules/memos.js';
import type { Source } from '../rules/program/source.js';
import { entryShape, type LedgerEntry } from '../rules/results.js';
import { afterExpiry } from '../rules/wallets/lots.js';
import { isShared } from '../rules/wallets/shared.js';
import { readCounters } from '../sql/counters.js';
import type { Queries } from '../sql/database.js';
import { damageOf, type EntryRow, walkEntries } from '../sql/ledger.js';
import { readMembers, readMembersOf } from '../sql/members.js';
import { forUser } from '../sql/partitions.js';
import { type Catalog, ownerOf, programsOfWallet } from '../store/catalog.js';
import { entryOfMove, moveOf, readDeletedLedgers } from '../store/deleted-moves.js';
import { type LoadedMember, loaded, readableMembers } from '../store/members.js';
import type { Store } from '../store/store.js';
import { FIRST_DAY, formatDay } from '../time/days.js';
import { cursorAt, placeIn, type StatementPlace, type Subject } from './statement-cursor.js';

const lineShape = object({
  program: text
    .nullable()
    .describe('Null if the credential does not reach it. The entry then has only its id, time, kind and this amount.'),
  entry: entryShape,
  amount: whole.describe(
    "The sum of the entry's changes to the asset. It is 0 if the entry only made or repaid a debt.",
  ),
  /** What was left after it. */
  balance: whole,
  lastDay: dayText.optional().describe('Of an expiry: the last day on which the amount could be used.'),
  debt: whole.optional().describe('Of a reversal, a revoke or a merge: all that was owed of the asset afterwards.'),
});
export interface StatementLine extends z.infer<typeof lineShape> {}

export const statementShape = object({
  /** Newest first. A page can have fewer than `limit`, or none, and yet not be the last. */
  lines: z.array(lineShape),
  nextCursor,
});
export interface Statement extends z.infer<typeof statementShape> {}

interface StatementQuery {
  program: string;
  user: string;
  asset: string;
  limit: number;
  cursor?: string | null;
}

/** What one snapshot has of a user in the programs that can move an asset. */
interface Account {
  queries: Queries;
  catalog: Catalog;
  /** The program whose row holds the balance. */
  holder: Source;
  /** Undefined if the user has no row in the holder. */
  held: LoadedMember | undefined;
  /** Also those in deleted programs that the purge has not reached. */
  rows: LoadedMember[];
  /** What the purge has left of the others. */
  purged: Map<number, EntryRow[]>;
}

/** The first look at all of a user's ledgers together reads about this many rows. */
const FIRST_ROWS = 4 * ENTRIES_AT_ONCE;

function deletedFrom({ deleted }: Catalog, holder: Source): number[] {
  return [...deleted.values()].flatMap(({ id, wallet }) => (wallet === holder.id ? id : []));
}

async function readAccount(store: Store, queries: Queries, holder: Source, query: StatementQuery): Promise<Account> {
  const [held] = (await readMembers(queries, holder.id, [query.user])).map(loaded);
  // That began the snapshot. A catalog that is read afterwards has every program that the snapshot has.
  const catalog = await store.catalogs.at((await readCounters(queries)).config, queries);
  const payers = isShared(query.asset) ? programsOfWallet(catalog, holder.id) : [];
  const others = payers.flatMap(({ id }) => (id === holder.id ? [] : id));
  const deleted = isShared(query.asset) ? deletedFrom(catalog, holder) : [];
  const rows = [
    ...(held ? [held] : []),
    ...(await readMembersOf(queries, others, query.user)).map(loaded),
    ...readableMembers(await readMembersOf(queries, deleted, query.user)),
  ];
  const purged = held ? await readDeletedLedgers(queries, held, rows) : new Map();
  return { queries, catalog, holder: catalog.sourcesById.get(holder.id) ?? holder, held, rows, purged };
}

function startOf({ held, rows, purged }: Account, slot: Slot, asset: string): StatementPlace {
  const written = rows.filter(({ stored }) => stored.ledgerDay !== null);
  return {
    slot,
    balance: held ? balanceOf(held.stored.member, asset) : 0,
    before: new Map([
      ...written.map((row) => [row.source, endOfLedger(row)] as const),
      ...[...purged].map(
        ([source, [newest]]) => [source, { day: FIRST_DAY, version: (newest as EntryRow).link.version + 1 }] as const,
      ),
    ]),
  };
}

function entriesFrom(
  { queries, holder, rows, purged }: Account,
  { before }: StatementPlace,
  limit: number,
): AsyncGenerator<EntryRow> {
  const firstRows = Math.min(limit + 1, ENTRIES_AT_ONCE, Math.ceil(FIRST_ROWS / before.size));
  const ledgers = rows.flatMap((row) => {
    const link = before.get(row.source);
    return link ? walkEntries(queries, row.source, row.slot, link, firstRows) : [];
  });
  const left = [...purged].map(([source, entries]) =>
    entries.filter(({ link }) => link.version < (before.get(source)?.version ?? 0)).values(),
  );
  return inWalletOrder(holder.id, [...ledgers, ...left]);
}

/** What an entry's time and changes do not tell of an asset. */
function factsOf({ details }: EntryRow, asset: string): Pick<StatementLine, 'lastDay' | 'debt'> {
  const [lot, ...others] = details?.expired?.filter((one) => one.asset === asset) ?? [];
  // An expiry from before storage format 4 can stand for several last days.
  if (lot) return others.length === 0 ? { lastDay: formatDay(lot.lastDay) } : {};
  const debt = new Map(details?.after?.debts).get(asset);
  return debt ? { debt } : {};
}

/** True if an entry took back some of an asset and left a debt of it. From an empty balance, that makes no change. */
function leftDebt(row: EntryRow, asset: string): boolean {
  if (!factsOf(row, asset).debt) return false;
  // `owed` has only what a rule or a task had paid. Of a grant, the memo names all that is undone so far.
  const { owed = [], memos } = row.details ?? {};
  const undone = new Memos(memos).ofKind('undone').flatMap(({ value }) => value.amounts);
  return owed.some((one) => one.asset === asset) || new Map(undone).has(asset);
}

/** A deleted program's entry looks the same before the purge as after it. */
function shownEntry(
  { catalog, holder }: Account,
  row: EntryRow,
  asset: string,
): Omit<StatementLine, 'amount' | 'balance'> {
  const program = row.source === holder.id ? holder : catalog.sourcesById.get(row.source);
  if (program) return { program: program.name, entry: ledgerEntryOf(catalog.settings, row), ...factsOf(row, asset) };
  const entry = ledgerEntryOf(catalog.settings, entryOfMove(row.slot, moveOf(row) as DeletedMove));
  return { program: holder.name, entry: { ...entry, kind: 'carried_forward' } };
}

/** The time of the entries that are gone without a trace in the statement, or 0 if none can be. */
function carriedAtMsOf({ catalog, holder, rows }: Account, nowMs: number): number {
  // What cannot be read of a deleted program is carried forward only when the purge reaches the user.
  const hasDeleted = deletedFrom(catalog, holder).length > 0;
  return Math.max(...rows.map(({ stored }) => stored.carriedAtMs)) || (hasDeleted ? nowMs : 0);
}

/** Stands for all that the lines above it leave of a balance. */
function carriedLine(
  { catalog, holder, rows }: Account,
  asset: string,
  amount: number,
  carriedAtMs: number,
): StatementLine {
  const [row] = rows as [LoadedMember];
  const stored = { ...row.stored, carried: new Map([[asset, amount]]), carriedAtMs };
  const entry = carriedEntryOf(catalog.settings, { ...row, stored });
  if (!entry) throw damaged(`The ledger of user ${quote(row.user)}`);
  return { program: holder.name, entry, amount, balance: amount };
}

async function pageOf(
  account: Account,
  { user, asset, limit, cursor }: StatementQuery,
  nowMs: number,
): Promise<Statement> {
  const { catalog, holder, rows } = account;
  const { settings } = catalog;
  const subject: Subject = [holder.id, user, asset];
  const slot = rows[0]?.slot;
  const given = typeof cursor === 'string' ? placeIn(settings, subject, cursor) : undefined;
  // A user who was erased since the last page has no slot, or a new one.
  if (slot === undefined || (given && given.slot !== slot)) return { lines: [], nextCursor: null };

  const place = given ?? startOf(account, slot, asset);
  const [lines, size]: [StatementLine[], AnswerSize] = [[], new AnswerSize()];
  const cutShort = (): Statement => ({ lines, nextCursor: cursorAt(settings, subject, place) });
  const carriedAtMs = carriedAtMsOf(account, nowMs);
  let passed = 0;
  for await (const row of entriesFrom(account, place, limit)) {
    if (row.isDamaged && !catalog.deleted.has(row.source)) throw damageOf(row);
    const amounts = row.changes.flatMap((change) => (change.asset === asset ? change.amount : []));
    if (amounts.length > 0 || (catalog.sourcesById.has(row.source) && leftDebt(row, asset))) {
      // No balance was below zero before this entry. So a later debit is gone, and no older balance can be known.
      if (carriedAtMs && sum(amounts) > place.balance) break;
      if (lines.length === limit) return cutShort();
      const line = { ...shownEntry(account, row, asset), amount: sum(amounts), balance: place.balance };
      if (!size.fits(line)) return cutShort();
      lines.push(line);
      place.balance -= line.amount;
    } else if (++passed > limits.statementPassed) return cutShort();
    if (row.previousDay === null) place.before.delete(row.source);
    else place.before.set(row.source, { day: row.previousDay, version: row.link.version });
  }
  if (place.balance === 0) return { lines, nextCursor: null };
  if (lines.length === limit) return cutShort();
  return { lines: [...lines, carriedLine(account, asset, place.balance, carriedAtMs)], nextCursor: null };
}

function isExpiryDue({ held, holder }: Account, asset: string, nowMs: number): boolean {
  const changes = (held && afterExpiry(held.stored.member, holder.rules, nowMs)?.changes) ?? [];
  return changes.some((change) => change.asset === asset);
}

export async function statementOf(store: Store, writer: Writer, query: StatementQuery): Promise<Statement> {
  const { user, asset, cursor } = query;
  const program = await store.catalogs.source(query.program, 'program');
  const holder = isShared(asset) ? ownerOf(store.catalogs.current, program) : program;
  const nowMs = store.nowMs();
  const read = <Result>(use: (account: Account) => Promise<Result>): Promise<Result> =>
    forUser(store.reads, user).snapshot(async (tx) => use(await readAccount(store, tx, holder, query)));

  const page = await read(async (account) =>
    !cursor && isExpiryDue(account, asset, nowMs) ? null : pageOf(account, query, nowMs),
  );
  if (page) return page;
  await writer.submitBrief({ source: holder.id, user, nowMs, command: { kind: 'expire' } });
  return read((account) => pageOf(account, query, nowMs));
}

/** For a reader who does not reach the line's program. It keeps what they need for the balances to run on. */
export function withoutProgram(
  { entry: { id, at, kind }, amount, balance }: StatementLine,
  asset: string,
): StatementLine {
  const entry: LedgerEntry = { id, at, kind, changes: [{ asset, amount }] };
  return { program: null, entry, amount, balance };
}
