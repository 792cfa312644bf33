// What the maintenance calls answer.

import { z } from 'zod';
import { flag, object, text, whole } from '../input/shapes.js';

export const problemCodeShape = z.enum([
  'sql_down',
  'worker_down',
  'writes_failing',
  'clock_wrong',
  'lock_held',
  'user_locked',
  'overloaded',
  'outbox_stuck',
  'recounting',
  'damaged',
  'not_durable',
  'redis_down',
  'no_worker',
  'webhooks_held',
  'webhooks_failing',
]);

const healthProblemShape = object({ code: problemCodeShape, detail: text });
export interface HealthProblem extends z.infer<typeof healthProblemShape> {}

export const healthShape = object({
  /** True while check-ins can be recorded, which takes SQL alone. */
  ok: flag,
  /** All that is wrong now, whether or not it stops check-ins. Empty when all is well. */
  problems: z.array(healthProblemShape),
  sql: object({ ok: flag, engine: z.enum(['sqlite', 'mysql', 'postgres']), address: text, error: text.optional() }),
  /** Null without Redis. `trusted` is true while reads are answered from it. */
  redis: object({ ok: flag, trusted: flag, address: text, error: text.optional() }).nullable(),
  timeZone: text,
  /** The users that the database knows. */
  users: whole,
  /** Calls in this process that wait for a transaction. */
  waitingWrites: whole,
  /** Transactions that boards and reports do not show yet, and how far behind those may be. Null while SQL or a worker of Citus is down. */
  outbox: object({ rows: whole, lagSeconds: z.number() }).nullable(),
  /** Null without Redis, or while it is down. */
  queue: object({ waiting: whole, setAside: whole, lagSeconds: z.number() }).nullable(),
  /** Counted up to 100,000 for each subscriber. Null while SQL or a worker of Citus is down. */
  webhooks: object({ pending: whole, failing: whole, givenUp: whole, lagSeconds: z.number() }).nullable(),
  /** The latest month that has been archived, and how many closed months wait for it. */
  archive: object({ through: text.nullable(), lagMonths: whole }),
});
export interface Health extends z.infer<typeof healthShape> {}

export interface Diagnosis {
  check: string;
  status: 'ok' | 'warning' | 'failure';
  detail: string;
  /** What to do, unless it is `ok`. */
  cure?: string;
}

export interface ArchiveResult {
  /** The latest month that has closed. */
  through: string;
  freedKeys: number;
  /** The `expire` entries that it wrote. */
  expiries: number;
  droppedEntries: number;
  /** The ledger entries that it moved into packs. They read as before. */
  packedEntries: number;
}

export interface Problem {
  kind: 'counters' | 'months' | 'balances' | 'bitmap' | 'board' | 'books' | 'cache' | 'memos' | 'stock';
  /** The program, event or tag. */
  source: string;
  user?: string;
  detail: string;
  /** Set where a repair cannot be sure of what the user had, and so leaves it as it is. */
  needsDecision?: boolean;
}

export interface VerifyResult {
  /** True if nothing was wrong. */
  ok: boolean;
  users: number;
  /** How many things were wrong, and the first 100 of them. */
  problemCount: number;
  problems: Problem[];
  /** True if they were all mended. */
  repaired: boolean;
}

export interface DetachResult {
  /** The new identity. It starts the ids of new entries, and follows the prefix of keys in Redis. */
  installation: string;
  /** The names of the subscribers that were dropped. */
  subscribers: string[];
  /** The ids of the API keys that were revoked. */
  keys: string[];
}
