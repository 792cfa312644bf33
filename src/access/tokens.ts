// User tokens: JWTs that are signed with a secret in the catalog, so that checking one needs no SQL.

import { createHmac, randomBytes, subtle, type webcrypto } from 'node:crypto';
import { DaybitError, invalid, invalidField } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { insertAudit } from '../sql/audit.js';
import { insertRevocation } from '../sql/revocations.js';
import { readSlots } from '../sql/users.js';
import type { Store } from '../store/store.js';
import type { ApiKeys } from './keys.js';
import type { ApiKey, TokenClaims } from './results.js';
import type { Revocations } from './revocations.js';

/** 256 bits in base64url. Decoders ignore the last character's two spare bits, so only this check sees them altered. */
const SIGNATURE = /\.[\w-]{42}[AEIMQUYcgkosw048]$/;
const CHECKS = { algorithms: ['HS256'], requiredClaims: ['jti', 'sub', 'exp', 'issued'] };

/** The key that asks for a token over HTTP: a stored one, or the server's `DAYBIT_API_KEY`. The token ends when it does. */
export type Issuer = Pick<ApiKey, 'id' | 'expiresAt'> | { adminKey: string };
/** The server that checks a token. It refuses the tokens of any `DAYBIT_API_KEY` other than its own. */
export type Verifier = { adminKey: string | undefined };

type Rights = Pick<TokenClaims, 'can' | 'programs' | 'rooms'>;

interface Payload extends Rights {
  jti: string;
  sub: string;
  exp: number;
  /** In milliseconds by the real clock, which the option `now` does not move. Revocations are compared with it. */
  issued: number;
  /** Its issuer, if it has one: a stored key's id, or the fingerprint of a `DAYBIT_API_KEY`. */
  key?: string;
  adminKey?: string;
}

type Signing = [jose: typeof import('jose'), key: webcrypto.CryptoKey];

function ended(cause: string): DaybitError {
  return new DaybitError('unauthorized', `The user token ${cause}. Get a new one from your server.`);
}

/** Throws if an ability has no program or room in which it could be used. */
function requirePlaces(rights: Rights): void {
  for (const ability of rights.can) {
    // `read` also shows whether the user is online, so a room alone is enough for it.
    if (ability === 'read' && rights.rooms.length > 0) continue;
    const field = ability === 'heartbeat' ? 'rooms' : 'programs';
    if (rights[field].length === 0)
      throw invalidField(field, `is missing or empty. Name the ${field} in which the token can ${ability}.`);
  }
}

export class UserTokens {
  readonly #store: Store;
  readonly #keys: ApiKeys;
  readonly #revocations: Revocations;
  #loaded: { secret: string; signing: Promise<Signing> } | undefined;

  constructor(store: Store, keys: ApiKeys, revocations: Revocations) {
    this.#store = store;
    this.#keys = keys;
    this.#revocations = revocations;
  }

  async issue(
    user: string,
    rights: Rights,
    ttlSeconds: number,
    issuer?: Issuer,
  ): Promise<{ token: string; expiresAt: string }> {
    requirePlaces(rights);
    // A token from a clock that is ahead would outlast its time, and count as newer than every revocation.
    await this.#store.clock.requireRight();
    const [{ SignJWT }, key] = await this.#signing();
    const payload: Payload = {
      jti: randomBytes(12).toString('base64url'),
      sub: user,
      exp: Math.ceil(this.#store.nowMs() / 1000) + ttlSeconds,
      issued: Date.now(),
      ...rights,
    };
    if (issuer && 'adminKey' in issuer) payload.adminKey = this.#fingerprintOf(issuer.adminKey);
    else if (issuer) {
      payload.key = issuer.id;
      if (issuer.expiresAt) payload.exp = Math.min(payload.exp, Math.floor(Date.parse(issuer.expiresAt) / 1000));
    }
    const token = await new SignJWT({ ...payload }).setProtectedHeader({ alg: 'HS256', typ: 'JWT' }).sign(key);
    if (token.length > limits.tokenCharacters)
      throw invalid('The token would be too long for a header. Name fewer programs and rooms.');
    return { token, expiresAt: new Date(payload.exp * 1000).toISOString() };
  }

  async verify(token: string, server?: Verifier): Promise<TokenClaims> {
    const { catalogs, nowMs } = this.#store;
    const [{ jwtVerify, errors }, secret] = await this.#signing();
    const refuse = (error?: unknown): never => {
      throw ended(error instanceof errors.JWTExpired ? 'has expired' : 'was altered, or not issued by this Daybit');
    };
    if (!SIGNATURE.test(token)) refuse();
    const { payload } = await jwtVerify<Payload>(token, secret, { ...CHECKS, currentDate: new Date(nowMs()) }).catch(
      refuse,
    );
    const { jti, sub, exp, can, programs, rooms, issued, key, adminKey } = payload;
    if (await this.#revocations.hasEnded(sub, issued)) throw ended('has been revoked');
    if (key && (await this.#keys.isRevoked(key))) throw ended('was issued with a key that has been revoked');
    if (adminKey && server && !(server.adminKey && adminKey === this.#fingerprintOf(server.adminKey)))
      throw ended('was issued with a DAYBIT_API_KEY that this server does not have');
    // A token loses a program that is deleted, so that it does not reach a later one of the same name.
    const kept = programs.filter((name) => issued > (catalogs.current.deletedMs.get(name) ?? -1));
    return { id: jti, user: sub, can, programs: kept, rooms, expiresAt: new Date(exp * 1000).toISOString() };
  }

  async revoke(user: string, actor?: string): Promise<void> {
    const { db, nowMs } = this.#store;
    await db.transaction(async (tx) => {
      const slot = (await readSlots(tx, [user])).get(user);
      insertAudit(tx, { atMs: nowMs(), actor, action: 'tokens_revoked', slot });
      await insertRevocation(tx, user, nowMs());
    });
    await this.#revocations.afterRevoking();
  }

  /** Loaded on first use, so that a program without tokens does not pay for them. Detaching a copy changes the secret. */
  #signing(): Promise<Signing> {
    const secret = this.#store.catalogs.current.settings.tokenSecret;
    if (this.#loaded?.secret !== secret) {
      const bytes = Buffer.from(secret, 'base64url');
      const key = subtle.importKey('raw', bytes, { name: 'HMAC', hash: 'SHA-256' }, false, ['sign', 'verify']);
      this.#loaded = { secret, signing: Promise.all([import('jose'), key]) };
    }
    return this.#loaded.signing;
  }

  /** Whoever holds a token can read this. It is an HMAC, so that they cannot use it to test guesses at the key. */
  #fingerprintOf(adminKey: string): string {
    const { tokenSecret } = this.#store.catalogs.current.settings;
    return createHmac('sha256', tokenSecret).update(adminKey).digest('base64url').slice(0, 16);
  }
}
