import { createHmac, randomBytes, subtle, type webcrypto } from 'node:crypto';
import { actorOptions, parse, parseUser } from '../input/fields.js';
import { DaybitError, invalid } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { insertAudit } from '../sql/audit.js';
import { insertRevocation } from '../sql/revocations.js';
import { readSlots } from '../sql/users.js';
import type { Store } from '../store/store.js';
import type { Issuer, TokenClaims, TokenOptions, Tokens } from './api.js';
import { lookingForKeys } from './keys.js';
import { tokenOptions } from './options.js';
import type { Revocations } from './revocations.js';

const DEFAULT_TTL_SECONDS = 900;
/** 256 bits in base64url. The last character has two spare bits, which a decoder ignores. */
const SIGNATURE = /\.[\w-]{42}[AEIMQUYcgkosw048]$/;

/** `issued` is in milliseconds by the real clock, which no option moves. */
type Payload = Pick<TokenClaims, 'can' | 'programs' | 'rooms'> & {
  jti: string;
  sub: string;
  exp: number;
  issued: number;
  /** The key that asked for it: a stored one's id, or the fingerprint of a `DAYBIT_API_KEY`. */
  key?: string;
  adminKey?: string;
};
type Signing = [jose: typeof import('jose'), key: webcrypto.CryptoKey];

function ended(cause: string): DaybitError {
  return new DaybitError('unauthorized', `The user token ${cause}. Get a new one from your server.`);
}

export function createTokens(store: Store, revocations: Revocations): Tokens {
  const { db, catalogs, clock, nowMs } = store;
  const lookAgain = lookingForKeys(store);
  let keyIds = new Set<string>();
  catalogs.watch(({ keys }) => {
    keyIds = new Set([...keys.values()].map(({ id }) => id));
  });
  let loaded: Promise<Signing> | undefined;
  let loadedSecret: string | undefined;

  /** Loaded on first use, so that a program without tokens does not pay for them. */
  function signing(): Promise<Signing> {
    const { tokenSecret } = catalogs.current.settings;
    if (tokenSecret !== loadedSecret) loaded = undefined;
    loadedSecret = tokenSecret;
    loaded ??= Promise.all([
      import('jose'),
      subtle.importKey('raw', Buffer.from(tokenSecret, 'base64url'), { name: 'HMAC', hash: 'SHA-256' }, false, [
        'sign',
        'verify',
      ]),
    ]);
    return loaded;
  }

  /** A token's holder can read it, so it is keyed: they must not be able to test guesses at the key. */
  function fingerprintOf(adminKey: string): string {
    return createHmac('sha256', catalogs.current.settings.tokenSecret)
      .update(adminKey)
      .digest('base64url')
      .slice(0, 16);
  }

  async function issue(options: TokenOptions, issuer?: Issuer): ReturnType<Tokens['issue']> {
    const { user, can, programs = [], rooms = [], ttlSeconds } = parse(tokenOptions, options, 'options');
    // Under a clock that is ahead, it would outlast its time and every revocation.
    await clock.requireRight();
    const [{ SignJWT }, key] = await signing();
    const payload: Payload = {
      jti: randomBytes(12).toString('base64url'),
      sub: String(user),
      exp: Math.ceil(nowMs() / 1000) + (ttlSeconds ?? DEFAULT_TTL_SECONDS),
      issued: Date.now(),
      can: [...new Set(can)],
      programs,
      rooms,
    };
    if (issuer && 'adminKey' in issuer) payload.adminKey = fingerprintOf(issuer.adminKey);
    else if (issuer) {
      payload.key = issuer.id;
      if (issuer.expiresAt) payload.exp = Math.min(payload.exp, Math.floor(Date.parse(issuer.expiresAt) / 1000));
    }
    const token = await new SignJWT(payload).setProtectedHeader({ alg: 'HS256', typ: 'JWT' }).sign(key);
    if (token.length > limits.tokenCharacters)
      throw invalid('The token would be too long for a header. Name fewer programs and rooms.');
    return { token, expiresAt: new Date(payload.exp * 1000).toISOString() };
  }

  async function verify(token: string, isAdminKey: (fingerprint: string) => boolean): Promise<TokenClaims> {
    const [{ jwtVerify, errors }, secret] = await signing();
    const checks = {
      algorithms: ['HS256'],
      requiredClaims: ['jti', 'sub', 'exp', 'issued'],
      currentDate: new Date(nowMs()),
    };
    const refuse = (error?: unknown): never => {
      throw ended(error instanceof errors.JWTExpired ? 'has expired' : 'was altered, or not issued by this Daybit');
    };
    if (!SIGNATURE.test(token)) refuse();
    const { payload } = await jwtVerify<Payload>(token, secret, checks).catch(refuse);
    const { jti, sub, exp, can, programs, rooms, issued, key, adminKey } = payload;
    if (await revocations.hasEnded(sub, issued)) throw ended('has been revoked');
    if (key && !keyIds.has(key)) await lookAgain();
    if (key && !keyIds.has(key)) throw ended('was issued with a key that has been revoked');
    if (adminKey && !isAdminKey(adminKey))
      throw ended('was issued with a DAYBIT_API_KEY that this server does not have');
    // A later program of a deleted one's name is another program.
    const kept = programs.filter((name) => issued > (catalogs.current.deletedMs.get(name) ?? -1));
    return { id: jti, user: sub, can, programs: kept, rooms, expiresAt: new Date(exp * 1000).toISOString() };
  }

  return {
    issue: (options) => issue(options),
    issueFor: (issuer, options) => issue(options, issuer),
    verify: (token) => verify(token, () => true),
    verifyFor: (adminKey, token) =>
      verify(token, (fingerprint) => !!adminKey && fingerprint === fingerprintOf(adminKey)),

    async revoke(id, options = {}) {
      const user = parseUser(id);
      const { actor } = parse(actorOptions, options, 'options');
      await db.transaction(async (tx) => {
        insertAudit(tx, {
          atMs: nowMs(),
          actor,
          action: 'tokens_revoked',
          slot: (await readSlots(tx, [user])).get(user),
        });
        await insertRevocation(tx, user, nowMs());
      });
      await revocations.afterRevoking();
    },
  };
}
