// What a user's ledger says their balances are, and whether it can be believed.

import type { Slot } from '../../formats/slots.js';
import type { EntryLink, StoredMember } from '../../formats/stored-member.js';
import { addAmounts } from '../../plumbing/collections.js';
import { limits } from '../../plumbing/limits.js';
import type { EntryDetails } from '../../rules/entry-details.js';
import type { Lot, Member } from '../../rules/member/member.js';
import { rebuilt } from '../../rules/member/rebuild.js';
import type { Source } from '../../rules/program/source.js';
import type { Queries } from '../../sql/database.js';
import { type EntryRow, scanLedgers } from '../../sql/ledger.js';
import { addChanges } from '../../store/carried.js';
import { type EpochDay, utcDayOf } from '../../time/days.js';

export interface LedgerSum {
  sums: Map<string, number>;
  /** The assets that its `import` entries opened. */
  opened: string[];
  /** Where the newest entry is filed. */
  day: EpochDay;
  version: number;
  /** The day of the entry before the oldest, as that one names it. Null if the oldest is the user's first. */
  dayBefore: EpochDay | null;
  /** An entry names a day before it under which nothing is filed. */
  hasHole: boolean;
  /** The entries whose changes cannot be read. */
  damaged: EntryLink[];
  /** Days from which on damaged packs hold entries of theirs. */
  lost: EpochDay[];
  /** How a message names the first of those packs. */
  damagedPack?: string;
  /** Versions are missing between two entries. Some writes add no entry, so that is no fault, but it could hide one. */
  skipsVersions: boolean;
  /** By asset and last day: what expired in entries from the future, less what has been given back or let off. */
  expiredAhead?: Map<string, number>;
}

/** The sum of the entries that were dropped by age, and the instant of the newest of them: 0 if none were. */
export type Carried = Pick<StoredMember, 'carried' | 'carriedAtMs'>;

function noteExpiries(ledger: LedgerSum, details: EntryDetails, atMs: number, nowMs: number): void {
  const { expired = [], restored = [], forgiven = [], mergedIn, mergedOut } = details;
  const isFromFuture = atMs > nowMs + limits.clockAheadMs;
  const byKey = (lots: readonly Lot[], sign: number): [string, number][] =>
    lots.map(({ asset, lastDay, amount }) => [`${asset} ${lastDay}`, sign * amount]);
  // A guest's expiries come without their time. A last day that is after UTC's today is not over in any zone.
  const brought =
    mergedIn?.expired.filter(([key]) => isFromFuture || Number(key.split(' ')[1]) > utcDayOf(nowMs)) ?? [];
  const amounts = [...byKey(isFromFuture ? expired : [], 1), ...brought, ...byKey([...restored, ...forgiven], -1)];
  if (mergedOut) ledger.expiredAhead = undefined;
  else if (amounts.length > 0) ledger.expiredAhead = addAmounts(ledger.expiredAhead ?? new Map(), amounts);
}

export async function sumLedgers(
  queries: Queries,
  source: number,
  slots: [first: Slot, last: Slot],
  nowMs: number,
): Promise<Map<Slot, LedgerSum>> {
  const ledgers = new Map<Slot, LedgerSum>();
  for await (const page of scanLedgers(queries, source, { slots })) {
    for (const { slot, kind, changes, link, previousDay, isDamaged, isLost, packLabel, atMs, details } of page) {
      const known = ledgers.get(slot);
      const ledger: LedgerSum = known ?? {
        ...link,
        sums: new Map(),
        opened: [],
        dayBefore: previousDay,
        hasHole: false,
        damaged: [],
        lost: [],
        skipsVersions: false,
      };
      ledgers.set(slot, ledger);
      if (isLost) {
        ledger.lost.push(link.day);
        ledger.damagedPack ??= packLabel;
        continue;
      }
      ledger.hasHole ||= known !== undefined && previousDay !== known.day;
      ledger.skipsVersions ||= known !== undefined && link.version !== known.version + 1;
      if (isDamaged) ledger.damaged.push(link);
      addChanges(ledger.sums, changes);
      if (kind === 'import') ledger.opened.push(...changes.map(({ asset }) => asset));
      if (details) noteExpiries(ledger, details, atMs, nowMs);
      Object.assign(ledger, link);
    }
  }
  return ledgers;
}

/** Why the ledger may lack entries, or null if its chain is whole. `stored` is the account, if it can be read. */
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

/** What one user's ledgers in a wallet tell of their member in one of its programs. `payers` are all those programs. */
export async function memberByLedger(
  queries: Queries,
  { id, wallet }: Source,
  payers: readonly Source[],
  slot: Slot,
): Promise<Member> {
  const entries: EntryRow[] = [];
  for (const payer of payers)
    for await (const page of scanLedgers(queries, payer.id, { slots: [slot, slot] })) entries.push(...page);
  // Versions order the entries of one program only. Those of format 1 lack this time, and stay first.
  if (payers.length > 1) entries.sort((a, b) => (a.writtenMs ?? 0) - (b.writtenMs ?? 0));
  const readable = entries.filter(({ isDamaged }) => !isDamaged);
  return rebuilt(id, wallet, readable, new Map(payers.map((payer) => [payer.id, payer.rules])));
}
