import { hash } from 'node:crypto';
import type { CheckInCommand } from '../rules/check-in.js';
import { type Command, definitionOf } from '../rules/commands.js';
import type { WriteResult } from '../rules/results.js';

/** What the caller of a write has to say about it, which its ledger entry keeps. */
export interface Remarks {
  note?: string;
  privateNote?: string;
  actor?: string;
}

/** One call that writes, on its way through the write path. */
export interface Write extends Remarks {
  source: number;
  /** The name that had this number when the call was made, since a restore can reuse it. The writer fills it in if need be. */
  sourceName?: string;
  user: string;
  command: Command;
  /** When the call was accepted. The rules act as of then, however long it waits. */
  nowMs: number;
  /** It gets the answer that it would have, with pools unopened and without an entry. Nothing is stored or counted. */
  dryRun?: boolean;
  /** For a write that brings the past, such as an import: it is refused if its user was erased since then, by the real clock. */
  unlessErasedSinceMs?: number;
  idempotency?: Idempotency;

  // The write path notes the rest, which must outlast a transaction that is given up.

  /** Its caller wants an `Answer` only, and not a whole `WriteResult`. */
  isBrief?: boolean;
  /** In a program with places: it rises from call to call. */
  order?: number;
  /** The random numbers of its draws, so that every attempt draws the same. */
  rolls?: number[];
  /** How long it has paused for its user's row or for its place. Time in a queue is not counted, so that a busy process fails no call by it. */
  pausedMs?: number;
  /** It has had to leave a batch because another transaction held the stock. */
  waitsForStock?: boolean;
  /** Its batch has found an erasure since `unlessErasedSinceMs`. */
  isErased?: boolean;
  /** Its user's registration has found that they were blocked when they were erased. */
  metOldBlock?: boolean;
}

export interface Idempotency {
  /** Hashes of the key, and of the call's other arguments. Receipts store both. */
  key: string;
  call: string;
  /** The key itself, if it is kept for good. The entry then shows it. */
  keptKey: string | undefined;
}

/** A check-in whose options have been checked. */
export interface CheckIn extends Remarks {
  command: CheckInCommand;
  idempotencyKey?: string;
}

/** What every write is answered with. A `WriteResult` is one, with more to it. */
export interface Answer {
  outcome: WriteResult['outcome'];
  replayed?: boolean;
  /** How many days an import marked. */
  added?: number;
}

/** The order in which a caller lists assets makes no difference. Every object in a command but a `range` lists assets. */
function withSortedAmounts(command: Command): object {
  const fields = Object.entries(command).map(([name, value]) => {
    const isAmounts = typeof value === 'object' && value !== null && !Array.isArray(value) && name !== 'range';
    return [name, isAmounts ? Object.entries(value).sort() : value];
  });
  return Object.fromEntries(fields);
}

export function hashOfKey(key: string): string {
  return hash('sha256', key, 'base64url').slice(0, 16);
}

/** The hashes are stored, so what goes into them must never change. The actor does not: a retry may come by another API key. */
export function idempotencyOf(
  key: string | undefined,
  command: Command,
  { note, privateNote }: Remarks,
): Idempotency | undefined {
  if (key === undefined) return undefined;
  const call =
    command.kind === 'check_in'
      ? [command.atMs, command.timeZone, note, ...(command.keepTimeZone ? [true] : [])]
      : [withSortedAmounts(command), note];
  const text = JSON.stringify(call) + (privateNote === undefined ? '' : JSON.stringify(privateNote));
  return {
    key: hashOfKey(key),
    call: hash('sha256', text, 'base64url').slice(0, 8),
    keptKey: definitionOf(command).key === 'for_good' ? key : undefined,
  };
}
