import { hash } from 'node:crypto';
import type { CheckInCommand } from '../rules/check-in.js';
import type { Command } from '../rules/commands.js';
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
  /**
   * Hashes of the idempotency key, in each spelling under which it may be stored, and of the other arguments. `shownKey`
   * is the key itself, where the entry keeps it.
   */
  idempotency?: { keys: [string, ...string[]]; call: string; shownKey: string | undefined };
}

/** A check-in whose options have been checked. */
export interface CheckIn extends Remarks {
  command: CheckInCommand;
  idempotencyKey?: string;
}

/** An import and a tracked event answer with the number of days that they added, and an expiry with 1 or 0. */
export type Answer = WriteResult | number;

/** The key of such a command, or of such an entry, is kept for good. */
export function movesMoney({ kind }: { kind: string }): boolean {
  return kind === 'grant' || kind === 'spend';
}

function hashOfKey(key: string): string {
  return hash('sha256', key, 'base64url').slice(0, 16);
}

/** The actor is no argument of the call: a retry may come through another key. */
export function idempotencyOf(
  key: string | undefined,
  command: Command,
  { note, privateNote }: Remarks,
): Job['idempotency'] {
  if (key === undefined) return undefined;
  // The order in which a caller lists assets is no difference.
  const inOrder = (name: string, value: object): unknown =>
    value && ['amounts', 'cost', 'give', 'maxCost'].includes(name) ? Object.entries(value).sort() : value;
  const call =
    command.kind === 'check_in'
      ? JSON.stringify([command.atMs, command.timeZone, note, ...(command.keepTimeZone ? [true] : [])])
      : JSON.stringify([command, note], inOrder);
  // Format 1 stored a quoted Idempotency-Key header with its quotes. A retry across the upgrade must still not pay twice.
  return {
    shownKey: movesMoney(command) ? key : undefined,
    keys: movesMoney(command) ? [hashOfKey(key), hashOfKey(JSON.stringify(key))] : [hashOfKey(key)],
    call: hash('sha256', privateNote === undefined ? call : `${call}${JSON.stringify(privateNote)}`, 'base64url').slice(
      0,
      8,
    ),
  };
}
