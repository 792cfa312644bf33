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

/** One write, waiting for its batch. */
export interface Job extends Remarks {
  source: number;
  /** What had that number when the call was made. A restore can give it to another. The writer fills it in if need be. */
  sourceName?: string;
  user: string;
  command: Command;
  /** When the call was accepted. The rules act as of then, however long it waits. */
  nowMs: number;
  dryRun?: boolean;
  /** The random numbers of its draws, kept so that deciding it again gives the same ones. */
  rolls?: number[];
  /** How long it has paused for its user's row. Time in a queue is not counted, so a busy process fails no call by it. */
  pausedMs?: number;
  /** Set once it has had to leave a batch because another transaction held the stock. */
  waitsForStock?: boolean;
  /** Of a write that brings the past: it is refused if its user was erased at this instant or later, by the real clock. */
  unlessErasedSinceMs?: number;
  /** Set once its batch has found such an erasure. */
  isErased?: boolean;
  /** Set once its user's registration has found a block that outlasted their erasure. */
  metOldBlock?: boolean;
  idempotency?: Idempotency;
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

/** An import and a tracked event answer with the number of days that they added, and an expiry with 1 or 0. */
export type Answer = WriteResult | number;

/** The order in which a caller lists assets makes no difference. Every object in a command but a `range` lists assets. */
function withSortedAmounts(command: Command): object {
  const fields = Object.entries(command).map(([name, value]) => {
    const isAmounts = typeof value === 'object' && value !== null && !Array.isArray(value) && name !== 'range';
    return [name, isAmounts ? Object.entries(value).sort() : value];
  });
  return Object.fromEntries(fields);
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
    key: hash('sha256', key, 'base64url').slice(0, 16),
    call: hash('sha256', text, 'base64url').slice(0, 8),
    keptKey: definitionOf(command).key === 'for_good' ? key : undefined,
  };
}
