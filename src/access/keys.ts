// Valid keys are part of the catalog, which every process keeps in memory and renews once a second.

import { hash, randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { actorOptions, parse } from '../input/fields.js';
import { DaybitError, invalid, invalidField } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { coalesced } from '../plumbing/waiting.js';
import { insertAudit } from '../sql/audit.js';
import type { Transaction } from '../sql/database.js';
import { insertKey, type KeyRow, readKeys, revokeKey } from '../sql/keys.js';
import type { Store } from '../store/store.js';
import type { ApiKey, Keys, NewApiKey, Role } from './api.js';
import { keyOptions } from './options.js';

const KEY = /^dbk_[\w-]{43}$/;
/** Unknown keys share one look at SQL, this far apart, however many they are. */
const LOOK_EVERY_MS = 100;
const LOOK_TIMEOUT_MS = 1000;

/** A key is 256 random bits, so a slow hash would add nothing. */
export function hashOfKey(key: string): string {
  return hash('sha256', key, 'base64url');
}

function formatInstant(instantMs: number | null): string | null {
  return instantMs === null ? null : new Date(instantMs).toISOString();
}

function describe({ id, role, label, createdMs, revokedMs, programs, expiresMs }: KeyRow): ApiKey {
  return {
    id,
    role: role as Role,
    label,
    createdAt: new Date(createdMs).toISOString(),
    programs: programs && [...programs],
    expiresAt: formatInstant(expiresMs),
    revokedAt: formatInstant(revokedMs),
  };
}

function addKey(tx: Transaction, fields: Omit<KeyRow, 'id' | 'hash' | 'revokedMs'>, actor?: string): NewApiKey {
  const [id, key] = [`key_${randomBytes(6).toString('hex')}`, `dbk_${randomBytes(32).toString('base64url')}`];
  const row = { ...fields, id, hash: hashOfKey(key), revokedMs: null };
  insertKey(tx, row);
  insertAudit(tx, { atMs: row.createdMs, actor, action: 'key_created', name: id });
  const { revokedAt: _, ...described } = describe(row);
  return { ...described, key };
}

/** Finds a key in memory. */
export function knownKeys({ catalogs, nowMs }: Store): Keys['known'] {
  const described = new WeakMap<KeyRow, ApiKey>();
  return (keyHash) => {
    const row = catalogs.current.keys.get(keyHash);
    if (!row || (row.expiresMs !== null && row.expiresMs <= nowMs())) return null;
    if (!described.has(row)) described.set(row, Object.freeze(describe(row)));
    return described.get(row) as ApiKey;
  };
}

/** Gives the function that waits for a look at SQL, after which a key that another process has just made is known. */
export function lookingForKeys({ catalogs }: Store): () => Promise<unknown> {
  return coalesced(async () => {
    await sleep(LOOK_EVERY_MS);
    // While SQL is down, the keys in memory are all that can be known.
    await Promise.race([catalogs.latest().catch(() => {}), sleep(LOOK_TIMEOUT_MS, undefined, { ref: false })]);
  });
}

export function createKeys(store: Store): Omit<Keys, 'known'> {
  const { db, catalogs, nowMs } = store;
  const [known, lookAgain] = [knownKeys(store), lookingForKeys(store)];

  return {
    create(options) {
      const { role, label = '', programs, expiresAt = null, actor } = parse(keyOptions, options, 'options');
      if (expiresAt !== null && expiresAt <= nowMs())
        throw invalidField('options.expiresAt', 'is past. Give a later instant.', { code: 'in_the_past' });
      return catalogs.change((tx, { keys }) => {
        if (keys.size >= limits.keys) throw invalid(`There are ${limits.keys} keys already. Revoke one first.`);
        return addKey(
          tx,
          { role, label, createdMs: nowMs(), programs: programs ? [...new Set(programs)] : null, expiresMs: expiresAt },
          actor,
        );
      });
    },

    async createFirst() {
      if ((await readKeys(db, 'all')).length > 0) return null;
      return catalogs.change(async (tx) =>
        (await readKeys(tx, 'all')).length > 0
          ? null
          : addKey(tx, { role: 'admin', label: 'First key', createdMs: nowMs(), programs: null, expiresMs: null }),
      );
    },

    list: async () => (await readKeys(db, 'all')).map(describe),

    async revoke(id, options = {}) {
      const { actor } = parse(actorOptions, options, 'options');
      await catalogs.change(async (tx) => {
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
    },

    async verify(key) {
      if (typeof key !== 'string' || !KEY.test(key)) return null;
      const keyHash = hashOfKey(key);
      if (!known(keyHash)) await lookAgain();
      return known(keyHash);
    },
  };
}
