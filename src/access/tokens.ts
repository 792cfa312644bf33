import { randomBytes, subtle, type webcrypto } from 'node:crypto';
import { actorOptions, parse, parseUser } from '../input/fields.js';
import { DaybitError, invalid } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { insertAudit } from '../sql/audit.js';
import { insertRevocation } from '../sql/revocations.js';
import { readSlots } from '../sql/users.js';
import type { Store } from '../store/store.js';
import type { TokenClaims, Tokens } from './api.js';
import { tokenOptions } from './options.js';
import type { Revocations } from './revocations.js';

const DEFAULT_TTL_SECONDS = 900;
/** 256 bits in base64url. The last character has two spare bits, which a decoder ignores. */
const SIGNATURE = /\.[\w-]{42}[AEIMQUYcgkosw048]$/;

/** `issued` is in milliseconds by the real clock, which no option moves. Format 1 did not give it. */
type Payload = Pick<TokenClaims, 'can' | 'programs' | 'rooms'> & {
  jti: string;
  sub: string;
  exp: number;
  issued?: number;
};
type Signing = [jose: typeof import('jose'), key: webcrypto.CryptoKey];

export function createTokens({ db, catalogs, nowMs }: Store, revocations: Revocations): Tokens {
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

  return {
    async issue(options) {
      const { user, can, programs = [], rooms = [], ttlSeconds } = parse(tokenOptions, options, 'options');
      const [{ SignJWT }, key] = await signing();
      const exp = Math.ceil(nowMs() / 1000) + (ttlSeconds ?? DEFAULT_TTL_SECONDS);
      const jti = randomBytes(12).toString('base64url');
      const payload: Payload = {
        jti,
        sub: String(user),
        exp,
        issued: Date.now(),
        can: [...new Set(can)],
        programs,
        rooms,
      };
      const token = await new SignJWT(payload).setProtectedHeader({ alg: 'HS256', typ: 'JWT' }).sign(key);
      if (token.length > limits.tokenCharacters)
        throw invalid('The token would be too long for a header. Name fewer programs and rooms.');
      return { token, expiresAt: new Date(exp * 1000).toISOString() };
    },

    async verify(token) {
      const [{ jwtVerify, errors }, key] = await signing();
      const checks = { algorithms: ['HS256'], requiredClaims: ['jti', 'sub', 'exp'], currentDate: new Date(nowMs()) };
      const refuse = (error?: unknown): never => {
        const cause = error instanceof errors.JWTExpired ? 'has expired' : 'was altered, or not issued by this Daybit';
        throw new DaybitError('unauthorized', `The user token ${cause}. Get a new one from your server.`);
      };
      if (!SIGNATURE.test(token)) refuse();
      const { payload } = await jwtVerify<Payload>(token, key, checks).catch(refuse);
      const { jti, sub, exp, can, programs, rooms, issued = 0 } = payload;
      if (await revocations.hasEnded(sub, issued))
        throw new DaybitError('unauthorized', 'The user token has been revoked. Get a new one from your server.');
      return { id: jti, user: sub, can, programs, rooms, expiresAt: new Date(exp * 1000).toISOString() };
    },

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
