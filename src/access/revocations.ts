// Checking a token needs no SQL, so each process keeps the revocations of the last day in memory. Its beat tells it of new ones.

import { setTimeout as sleep } from 'node:timers/promises';
import { coalesced } from '../plumbing/waiting.js';
import { readCounters } from '../sql/counters.js';
import { erasureHashOf } from '../sql/erasures.js';
import { REVOCATIONS_AT_ONCE, type Revocation, readRevocations, revocationHashOf } from '../sql/revocations.js';
import type { Store } from '../store/store.js';

/** While SQL is down or slow, the revocations in memory are all that can be known. */
const LOAD_TIMEOUT_MS = 1000;

export class Revocations {
  readonly #store: Store;
  /** By the user's hash, oldest first. */
  #known = new Map<string, Revocation>();
  /** The number of the latest that was read. */
  #latest = 0;
  /** What the beat said when they were last read. */
  #heard = 0;
  /** How many restores there had been when they were last read. After one, the numbers are given out a second time. */
  #restores = 0;
  #loading: Promise<unknown> | undefined;
  readonly #load = coalesced(() => this.#readNew());

  constructor(store: Store) {
    this.#store = store;
  }

  /** `issuedMs` is by the real clock. */
  async hasEnded(user: string, issuedMs: number): Promise<boolean> {
    const { revocations = 0 } = this.#store.sync.sqlProgress;
    if (revocations !== this.#heard || this.#store.restores.count !== this.#restores) await this.#loadSoon();
    if (this.#known.size === 0) return false;
    const hashes = [revocationHashOf(user), erasureHashOf(this.#store.catalogs.current.settings, user)];
    return hashes.some((hash) => issuedMs <= (this.#known.get(hash)?.revokedMs ?? -1));
  }

  /** Once it resolves, this process refuses the tokens that it has just revoked, and takes those that are issued later. */
  async afterRevoking(): Promise<void> {
    await Promise.all([this.#load().catch(this.#store.onError), sleep(2)]);
  }

  #loadSoon(): Promise<unknown> {
    this.#loading ??= Promise.race([
      this.#load().catch(this.#store.onError),
      sleep(LOAD_TIMEOUT_MS, undefined, { ref: false }),
    ]).finally(() => {
      this.#loading = undefined;
    });
    return this.#loading;
  }

  async #readNew(): Promise<void> {
    const { db, clock, nowMs, restores, sync } = this.#store;
    const heard = sync.sqlProgress.revocations ?? 0;
    const { revocations = 0 } = await readCounters(db);
    await restores.check();
    const { count } = restores;
    const goesOn = count === this.#restores && revocations >= this.#latest;
    const known = goesOn ? this.#known : new Map<string, Revocation>();
    let after = goesOn ? this.#latest : 0;
    for (let isLast = after === revocations; !isLast; ) {
      const page = await readRevocations(db, after);
      for (const revocation of page) {
        known.delete(revocation.userHash);
        known.set(revocation.userHash, revocation);
      }
      after = page.at(-1)?.number ?? after;
      isLast = page.length < REVOCATIONS_AT_ONCE;
    }
    [this.#known, this.#latest, this.#heard, this.#restores] = [known, Math.max(after, revocations), heard, count];
    if (clock.isWrong) return;
    for (const [userHash, { untilMs }] of this.#known) {
      if (untilMs > nowMs()) break;
      this.#known.delete(userHash);
    }
  }
}
