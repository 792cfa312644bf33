// Checking a token must not need SQL, so each process keeps the last day's revocations in memory. It learns of new ones
// from the counter `revocations`, which it reads once a second.

import { setTimeout as sleep } from 'node:timers/promises';
import { coalesced, settlesWithin } from '../plumbing/waiting.js';
import { readCounters } from '../sql/counters.js';
import { erasureHashOf } from '../sql/erasures.js';
import { REVOCATIONS_AT_ONCE, type Revocation, readRevocations, revocationHashOf } from '../sql/revocations.js';
import type { Store } from '../store/store.js';

/** While SQL is down or slow, the revocations in memory have to do. */
const LOAD_TIMEOUT_MS = 1000;

export class Revocations {
  readonly #store: Store;
  /** By the user's hash, oldest first. */
  #known = new Map<string, Revocation>();
  /** Revocations are numbered in order. This is the number of the latest that was read. */
  #latest = 0;
  /** The counter's value in `sqlProgress` when they were last read. */
  #seenCounter = 0;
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
    if (revocations !== this.#seenCounter || this.#store.restores.count !== this.#restores) await this.#loadSoon();
    if (this.#known.size === 0) return false;
    // An erased user's revocation is stored under a keyed hash, so that nobody can test ids against it.
    const hashes = [revocationHashOf(user), erasureHashOf(this.#store.catalogs.current.settings, user)];
    return hashes.some((hash) => issuedMs <= (this.#known.get(hash)?.revokedMs ?? -1));
  }

  /**
   * Once it resolves, this process refuses the tokens that it has just revoked. The short sleep makes sure that a token
   * that is issued afterwards has a later millisecond, and so is valid.
   */
  async afterRevoking(): Promise<void> {
    await Promise.all([this.#load().catch(this.#store.onError), sleep(2)]);
  }

  /** Calls that come during a load share its wait. */
  #loadSoon(): Promise<unknown> {
    this.#loading ??= settlesWithin(this.#load().catch(this.#store.onError), LOAD_TIMEOUT_MS).finally(() => {
      this.#loading = undefined;
    });
    return this.#loading;
  }

  async #readNew(): Promise<void> {
    const { db, clock, nowMs, restores, sync } = this.#store;
    const seenCounter = sync.sqlProgress.revocations ?? 0;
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
    [this.#known, this.#latest, this.#seenCounter, this.#restores] = [
      known,
      Math.max(after, revocations),
      seenCounter,
      count,
    ];
    // A revocation is dropped once all its tokens have expired, which a wrong clock cannot tell.
    if (clock.isWrong) return;
    for (const [userHash, { untilMs }] of this.#known) {
      if (untilMs > nowMs()) break;
      this.#known.delete(userHash);
    }
  }
}
