// API keys. Those that are not revoked are part of the catalog, so checking one needs no SQL.

import { hash, randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { DaybitError, invalid, invalidField } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { coalesced, settlesWithin, withDeadline } from '../plumbing/waiting.js';
import { insertAudit } from '../sql/audit.js';
import type { Transaction } from '../sql/database.js';
import { insertKey, type KeyRow, readKeys, revokeKey } from '../sql/keys.js';
import type { Store } from '../store/store.js';
import type { ApiKey, NewApiKey, Role } from './results.js';

const KEY = /^dbk_[\w-]{43}$/;
/** An unknown key may be new, so it has the catalog read again. A flood of them causes only one read in this time. */
const RELOAD_EVERY_MS = 100;
/** While SQL is down or slow, the keys in memory have to do. */
const RELOAD_TIMEOUT_MS = 1000;

type KeyFields = Pick<KeyRow, 'role' | 'label' | 'programs' | 'expiresMs'>;

export interface KeyEnd {
  code: 'key_revoked' | 'key_expired';
  at: string;
}

/** A key is 256 random bits, so a slow hash would add nothing. */
export function hashOfKey(key: string): string {
  return hash('sha256', key, 'base64url');
}

function describe({ id, role, label, createdMs, revokedMs, programs, expiresMs }: KeyRow): ApiKey {
  return {
    id,
    role: role as Role,
    label,
    createdAt: new Date(createdMs).toISOString(),
    programs: programs && [...programs],
    expiresAt: expiresMs === null ? null : new Date(expiresMs).toISOString(),
    revokedAt: revokedMs === null ? null : new Date(revokedMs).toISOString(),
  };
}

export class ApiKeys {
  readonly #store: Store;
  /** Every request asks for its key, so each is described only once. */
  readonly #described = new WeakMap<KeyRow, ApiKey>();
  #unrevokedIds = new Set<string>();
  /** By hash, when each key was revoked. `asOf` is the keys of the catalog for which that was read. */
  #revoked?: { asOf: object; atMs: Promise<Map<string, number | null>> };
  readonly #reload = coalesced(async () => {
    await sleep(RELOAD_EVERY_MS);
    await settlesWithin(this.#store.catalogs.latest(), RELOAD_TIMEOUT_MS);
  });

  constructor(store: Store) {
    this.#store = store;
    store.catalogs.watch(({ keys }) => {
      this.#unrevokedIds = new Set([...keys.values()].map(({ id }) => id));
    });
  }

  /** Looks in memory only, so it may miss a key that another process made in the last second. */
  known(keyHash: string): ApiKey | null {
    const row = this.#store.catalogs.current.keys.get(keyHash);
    if (!row || (row.expiresMs !== null && row.expiresMs <= this.#store.nowMs())) return null;
    if (!this.#described.has(row)) this.#described.set(row, Object.freeze(describe(row)));
    return this.#described.get(row) as ApiKey;
  }

  async verify(key: unknown): Promise<ApiKey | null> {
    if (typeof key !== 'string' || !KEY.test(key)) return null;
    const keyHash = hashOfKey(key);
    if (!this.known(keyHash)) await this.#reload();
    return this.known(keyHash);
  }

  /** Why `verify` gave null, if this was once a valid key. A flood of unknown keys causes one read for each catalog. */
  async endOf(key: string): Promise<KeyEnd | undefined> {
    if (!KEY.test(key)) return undefined;
    const { keys } = this.#store.catalogs.current;
    const keyHash = hashOfKey(key);
    const expiresMs = keys.get(keyHash)?.expiresMs;
    if (expiresMs) return { code: 'key_expired', at: new Date(expiresMs).toISOString() };
    if (this.#revoked?.asOf !== keys) this.#revoked = { asOf: keys, atMs: this.#readRevoked() };
    const revokedMs = (await this.#revoked.atMs).get(keyHash);
    return revokedMs ? { code: 'key_revoked', at: new Date(revokedMs).toISOString() } : undefined;
  }

  /** While SQL is down or slow, a key is refused without a reason. */
  async #readRevoked(): Promise<Map<string, number | null>> {
    const reading = withDeadline(readKeys(this.#store.db, 'all'), RELOAD_TIMEOUT_MS, () => new Error('late'));
    const rows = await reading.catch(() => []);
    return new Map(rows.map(({ hash, revokedMs }) => [hash, revokedMs]));
  }

  async isRevoked(id: string): Promise<boolean> {
    if (!this.#unrevokedIds.has(id)) await this.#reload();
    return !this.#unrevokedIds.has(id);
  }

  async list(): Promise<ApiKey[]> {
    return (await readKeys(this.#store.db, 'all')).map(describe);
  }

  create(fields: KeyFields, actor?: string): Promise<NewApiKey> {
    if (fields.expiresMs !== null && fields.expiresMs <= this.#store.nowMs())
      throw invalidField('options.expiresAt', 'is past. Give a later instant.', { code: 'in_the_past' });
    return this.#store.catalogs.change((tx, { keys }) => {
      if (keys.size >= limits.keys) throw invalid(`There are ${limits.keys} keys already. Revoke one first.`);
      return this.#add(tx, fields, actor);
    });
  }

  async createFirst(): Promise<NewApiKey | null> {
    if ((await this.list()).length > 0) return null;
    return this.#store.catalogs.change(async (tx) => {
      if ((await readKeys(tx, 'all')).length > 0) return null;
      return this.#add(tx, { role: 'admin', label: 'First key', programs: null, expiresMs: null });
    });
  }

  revoke(id: string, actor?: string): Promise<void> {
    const { catalogs, nowMs } = this.#store;
    return catalogs.change(async (tx) => {
      const key = (await readKeys(tx, 'all')).find((row) => row.id === id);
      // The message leaves the value out, because it may be the key itself.
      if (!key)
        throw new DaybitError(
          'not_found',
          'No key has that id. Give an id from the list of keys, as key_0123456789ab.',
        );
      if (key.revokedMs !== null) return;
      revokeKey(tx, id, nowMs());
      insertAudit(tx, { atMs: nowMs(), actor, action: 'key_revoked', name: id });
    });
  }

  #add(tx: Transaction, fields: KeyFields, actor?: string): NewApiKey {
    const [id, key] = [`key_${randomBytes(6).toString('hex')}`, `dbk_${randomBytes(32).toString('base64url')}`];
    const row = { ...fields, id, hash: hashOfKey(key), createdMs: this.#store.nowMs(), revokedMs: null };
    insertKey(tx, row);
    insertAudit(tx, { atMs: row.createdMs, actor, action: 'key_created', name: id });
    const { revokedAt: _, ...described } = describe(row);
    return { ...described, key };
  }
}
