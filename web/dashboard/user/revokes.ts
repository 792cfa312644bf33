// A revoked day looks like any missed day, and only the ledger tells the two apart.
import type { LedgerEntry } from '../../../src/index.js';
import { pagesOf } from '../api.js';
import { instant } from '../format.js';
import { t } from '../preferences.js';
import { LARGEST_PAGE, readLedger, type Subject } from './profile.js';

const PAGES_SEARCHED = 2;

/** By day, its latest revoke. */
export type Revokes = ReadonlyMap<string, LedgerEntry>;

export async function readRevokes(subject: Subject): Promise<Revokes> {
  const revokes = new Map<string, LedgerEntry>();
  for await (const { entries } of pagesOf((cursor) => readLedger(subject, LARGEST_PAGE, cursor), PAGES_SEARCHED))
    for (const entry of entries)
      if (entry.kind === 'revoke' && entry.day && !revokes.has(entry.day)) revokes.set(entry.day, entry);
  return revokes;
}

/** Such as "2025-03-09 was revoked by Ana at 2025-03-11 10:00 (a script)". */
export function revokeText({ day, at, actor, note, privateNote }: LedgerEntry, timeZone: string): string {
  const [when, why] = [instant(at, timeZone), privateNote ?? note];
  return t(
    `${day} was revoked${actor ? ` by ${actor}` : ''} at ${when}${why ? ` (${why})` : ''}`,
    `${day} 的记录已于 ${when} 被${actor ? ` ${actor} ` : ''}撤销${why ? `（${why}）` : ''}`,
  );
}
