// What a user's ledger says their balances are, and whether it can be believed.

import type { Slot } from '../../formats/slots.js';
import type { EntryLink, StoredMember } from '../../formats/stored-member.js';
import { inWalletOrder } from '../../members/wallet-order.js';
import { addAmounts } from '../../plumbing/collections.js';
import { limits } from '../../plumbing/limits.js';
import type { EntryDetails } from '../../rules/entry-details.js';
import type { Lot, Member } from '../../rules/member/member.js';
import { rebuilt } from '../../rules/member/rebuild.js';
import type { Source } from '../../rules/program/source.js';
import { type EntryRow, scanLedgers } from '../../sql/ledger.js';
import { readVersionBoards } from '../../sql/names.js';
import { isRunningFor } from '../../sql/sweeps.js';
import { addChanges } from '../../store/carried.js';
import { programsOfWallet } from '../../store/catalog.js';
import { type EpochDay, utcDayOf } from '../../time/days.js';
import type { Context } from './snapshot.js';

export interface LedgerSum {
  sums: Map<string, number>;
  /** The assets that its `import` entries opened. */
  opened: string[];
  /** The day under which the newest entry is filed, and that entry's version. */
  day: EpochDay;
  version: number;
  /** The version of the oldest. */
  firstVersion: number;
  /** The latest version of the user's row in the wallet's owner that an entry names. */
  walletVersion: number;
  /** About how many memos its entries tell of. */
  memosTold: number;
  /** Each entry names the day of the entry before it. This is the day that the oldest names: null if it is the user's first. */
  dayBefore: EpochDay | null;
  /** Set if an entry names another day than that of the entry which was found before it. */
  hasHole: boolean;
  /** The entries whose changes cannot be read. */
  damaged: EntryLink[];
  /** For each damaged pack that holds entries of the user, the last day that those can have. */
  lost: EpochDay[];
  /** How a message names the first of those packs. */
  damagedPack?: string;
  /** Versions are missing between two entries. Some writes add no entry, so that is no fault, but it could hide one. */
  skipsVersions: boolean;
  /** What expired in entries that are dated in the future, less what was given back or forgiven since. The keys are `asset lastDay`. */
  expiredAhead?: Map<string, number>;
}

/** By program, and then by user. */
export type Ledgers = ReadonlyMap<number, ReadonlyMap<Slot, LedgerSum>>;

/** The sum of the entries that were dropped for their age, and the instant of the newest of them: 0 if none were. */
export type Carried = Pick<StoredMember, 'carried' | 'carriedAtMs'>;

function noteExpiries(ledger: LedgerSum, details: EntryDetails, atMs: number, nowMs: number): void {
  const { expired = [], restored = [], forgiven = [], mergedIn, mergedOut } = details;
  const isFromFuture = atMs > nowMs + limits.clockAheadMs;
  const byKey = (lots: readonly Lot[], sign: number): [string, number][] =>
    lots.map(({ asset, lastDay, amount }) => [`${asset} ${lastDay}`, sign * amount]);
  // A merge brings the guest's expiries without their times. One whose last day is after UTC's today came early in any zone.
  const brought =
    mergedIn?.expired.filter(([key]) => isFromFuture || Number(key.split(' ')[1]) > utcDayOf(nowMs)) ?? [];
  const amounts = [...byKey(isFromFuture ? expired : [], 1), ...brought, ...byKey([...restored, ...forgiven], -1)];
  if (mergedOut) ledger.expiredAhead = undefined;
  else if (amounts.length > 0) ledger.expiredAhead = addAmounts(ledger.expiredAhead ?? new Map(), amounts);
}

/** The programs whose entries add up to a wallet's balances. A deleted program counts until it has been purged. */
export function payersInto({ catalog, sweeps }: Context, wallet: number): Source[] {
  const deleted = [...catalog.deleted.values()].filter(
    (source) => source.wallet === wallet && isRunningFor(sweeps, 'purge', source.id),
  );
  return [...programsOfWallet(catalog, wallet), ...deleted];
}

async function sumLedgers(
  { queries, nowMs }: Context,
  source: number,
  slots: [first: Slot, last: Slot],
): Promise<Map<Slot, LedgerSum>> {
  const ledgers = new Map<Slot, LedgerSum>();
  for await (const page of scanLedgers(queries, source, { slots })) {
    for (const entry of page) {
      const { slot, kind, changes, link, previousDay, isDamaged, isLost, packLabel, atMs, details } = entry;
      const known = ledgers.get(slot);
      const ledger: LedgerSum = known ?? {
        ...link,
        sums: new Map(),
        opened: [],
        firstVersion: link.version,
        walletVersion: 0,
        memosTold: 0,
        dayBefore: previousDay,
        hasHole: false,
        damaged: [],
        lost: [],
        skipsVersions: false,
      };
      ledgers.set(slot, ledger);
      if (isLost) {
        ledger.lost.push(entry.lostThrough as EpochDay);
        ledger.damagedPack ??= packLabel;
        continue;
      }
      ledger.hasHole ||= known !== undefined && previousDay !== known.day;
      ledger.skipsVersions ||= known !== undefined && link.version !== known.version + 1;
      if (isDamaged) ledger.damaged.push(link);
      addChanges(ledger.sums, changes);
      if (kind === 'import') ledger.opened.push(...changes.map(({ asset }) => asset));
      if (details) noteExpiries(ledger, details, atMs, nowMs);
      if (details?.task || details?.memos) ledger.memosTold += details.memos?.length ?? 1;
      ledger.walletVersion = entry.walletVersion ?? ledger.walletVersion;
      Object.assign(ledger, link);
    }
  }
  return ledgers;
}

/** Sums the ledgers of some users, in every program that pays into one of these wallets. */
export async function sumWallets(context: Context, wallets: Iterable<number>, slots: [Slot, Slot]): Promise<Ledgers> {
  const ledgers = new Map<number, Map<Slot, LedgerSum>>();
  for (const wallet of wallets)
    for (const { id } of payersInto(context, wallet)) ledgers.set(id, await sumLedgers(context, id, slots));
  return ledgers;
}

/** Why the ledger may lack entries, or null if each entry leads to the one before. `stored` is null if it cannot be read. */
export function doubtAbout(
  ledger: LedgerSum | undefined,
  carried: Carried | null,
  stored: StoredMember | null,
): string | null {
  if (!carried) return 'what their dropped entries added up to is not known';
  if (ledger?.damaged.length) return 'an entry of theirs cannot be read';
  const lastDroppedDay = carried.carriedAtMs ? utcDayOf(carried.carriedAtMs) : null;
  const lacksOldest = ledger !== undefined && ledger.dayBefore !== lastDroppedDay;
  const lacksNewest = stored !== null && stored.ledgerDay !== (ledger?.day ?? lastDroppedDay);
  if (lacksOldest || lacksNewest || ledger?.hasHole) return 'entries are missing from their ledger';
  const mayHideEntries = ledger && (ledger.skipsVersions || (stored !== null && stored.version !== ledger.version));
  return mayHideEntries ? 'entries may be missing from their ledger' : null;
}

/** Replays a user's entries in all the programs of a wallet, and gives their member in one of those programs. */
export async function memberByLedger(context: Context, { id, wallet }: Source, slot: Slot): Promise<Member> {
  const payers = payersInto(context, wallet);
  const ledgers: Iterator<EntryRow>[] = [];
  for (const payer of payers) {
    const readable: EntryRow[] = [];
    for await (const page of scanLedgers(context.queries, payer.id, { slots: [slot, slot] }))
      readable.push(...page.filter(({ isDamaged }) => !isDamaged));
    ledgers.push(readable.reverse().values());
  }
  const entries: EntryRow[] = [];
  for await (const entry of inWalletOrder(wallet, ledgers)) entries.push(entry);
  const hasHadBoards = context.catalog.written.get(id)?.history.boards?.lastNumber;
  const boards = hasHadBoards ? await readVersionBoards(context.queries, id) : new Map();
  return rebuilt(id, wallet, entries.reverse(), new Map(payers.map((payer) => [payer.id, payer.rules])), boards);
}
