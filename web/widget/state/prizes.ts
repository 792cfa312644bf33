// Shows each draw once, whoever made its write. The ledger says what was drawn, and the browser remembers what it has shown.
import type { LedgerEntry } from '../../../src/index.js';
import type { Client } from './client.js';

/** A browser that is new to the user shows no draws that are older than this. */
const FIRST_LOOK_BACK_MS = 86_400_000;
/** Twice the page of the ledger that is read. */
const IDS_KEPT = 100;

/** Entries from `sinceMs` on are still to be shown, except those with these `ids`. */
interface Shown {
  sinceMs: number;
  ids: string[];
}

export class Prizes {
  readonly #client: Client;
  /** All that is remembered where the browser gives the page no storage. */
  #shown: Shown | undefined;

  constructor(client: Client) {
    this.#client = client;
  }

  /** Gives the entries whose draws no element in this browser has shown. From then on they count as shown. */
  take(entries: LedgerEntry[]): LedgerEntry[] {
    const name = this.#client.storageName('prizes');
    try {
      this.#shown = JSON.parse(localStorage.getItem(name) ?? 'null') ?? this.#shown;
    } catch {}
    const { sinceMs = this.#client.serverNowMs - FIRST_LOOK_BACK_MS, ids = [] } = this.#shown ?? {};
    const unshown = entries.filter(({ id, at, draws }) => draws && Date.parse(at) >= sinceMs && !ids.includes(id));
    this.#shown = { sinceMs, ids: [...ids, ...unshown.map(({ id }) => id)].slice(-IDS_KEPT) };
    try {
      localStorage.setItem(name, JSON.stringify(this.#shown));
    } catch {}
    return unshown;
  }
}

/** True if a later entry of the ledger, which is newest first, has taken back what this one gave. */
export function isUndone({ id, day }: LedgerEntry, ledger: LedgerEntry[]): boolean {
  const position = ledger.findIndex((entry) => entry.id === id);
  return ledger.some(
    (later, index) => index < position && (later.reverses === id || (later.kind === 'revoke' && later.day === day)),
  );
}
