import type { ActorOptions, UserId } from '../input/fields.js';
import type { AuditAction } from '../rules/audit-action.js';

/** `read` changes nothing, `write` acts for users, and `admin` also manages programs, keys, webhooks and erasure. */
export type Role = 'admin' | 'write' | 'read';

export interface ApiKey {
  /** Names the key in lists and logs. It is no secret. */
  id: string;
  role: Role;
  label: string;
  createdAt: string;
  /** The programs that it reaches, or null for all. It loses one that is deleted. */
  programs: string[] | null;
  expiresAt: string | null;
  revokedAt: string | null;
}

export interface NewApiKey extends Omit<ApiKey, 'revokedAt'> {
  /** Given this once. Only its hash is stored. */
  key: string;
}

export interface KeyOptions extends ActorOptions {
  role: Role;
  label?: string;
  /** The key then reaches no other program, and nothing that all programs share. */
  programs?: readonly string[];
  /** A Date, or ISO text with an offset. */
  expiresAt?: Date | string;
}

/** The keys with which servers call the HTTP API. */
export interface Keys {
  create(options: KeyOptions): Promise<NewApiKey>;
  /** A new admin key, or null if a key was ever made. Of processes that race, one gets it. */
  createFirst(): Promise<NewApiKey | null>;
  /** Oldest first, with those that were revoked. */
  list(): Promise<ApiKey[]>;
  /** The key and its tokens stop working in this process at once, and in every other within about a second. */
  revoke(id: string, options?: ActorOptions): Promise<void>;
  /** Null for a key that is unknown, revoked or expired. A valid key needs no SQL, so it also works while SQL is down. */
  verify(key: string): Promise<ApiKey | null>;
  /** @internal Looks in memory only, so it may miss a key that another process made in the last second. */
  known(keyHash: string): ApiKey | null;
}

/** `read` is the user's own data and the program's rules. `leaderboard` shows other users' ids. */
export type Ability =
  'read' | 'check_in' | 'progress' | 'set_goal' | 'make_up' | 'time_zone' | 'heartbeat' | 'leaderboard';

export interface TokenOptions {
  user: UserId;
  /** There is no default. */
  can: readonly Ability[];
  /** Where the abilities hold: `heartbeat` in these rooms, the others in these programs. */
  programs?: readonly string[];
  rooms?: readonly string[];
  /** Default 900, at most 86,400. */
  ttlSeconds?: number;
}

export interface TokenClaims {
  id: string;
  user: string;
  can: Ability[];
  programs: string[];
  rooms: string[];
  expiresAt: string;
}

/** @internal A stored key, or a server's `DAYBIT_API_KEY`. */
export type Issuer = Pick<ApiKey, 'id' | 'expiresAt'> | { adminKey: string };

/** Short-lived JWTs with which one user's browser or app calls the HTTP API. They need no SQL. */
export interface Tokens {
  issue(options: TokenOptions): Promise<{ token: string; expiresAt: string }>;
  /** @internal For a request that came with a key. The token ends when that key does. */
  issueFor(issuer: Issuer, options: TokenOptions): Promise<{ token: string; expiresAt: string }>;
  /** Rejects with `unauthorized` unless this database issued the token and neither it nor its key has ended. */
  verify(token: string): Promise<TokenClaims>;
  /** @internal For a server, which also ends the tokens of any `DAYBIT_API_KEY` other than its own. */
  verifyFor(adminKey: string | undefined, token: string): Promise<TokenClaims>;
  /** Ends the tokens issued to a user so far: in this process at once, and in every other within 10 seconds. */
  revoke(user: UserId, options?: ActorOptions): Promise<void>;
}

/** A change that no ledger holds. */
export interface AuditEntry {
  at: string;
  actor: string | null;
  action: AuditAction;
  /** A name, a key's id or a user's. Null for a user who has been erased, or was never seen. */
  subject: string | null;
  /** Of a merge: the account that the subject joined. */
  into?: string | null;
}

export interface AuditPage {
  /** Newest first. */
  entries: AuditEntry[];
  /** Null on the last page. */
  nextCursor: string | null;
}
