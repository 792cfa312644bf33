// After a change to a whole user has committed, their tokens, the boards, the queue and the rooms must follow it.

import type { Revocations } from '../access/revocations.js';
import type { Slot } from '../formats/slots.js';
import type { CheckInQueue } from '../members/queue.js';
import { invalid } from '../plumbing/errors.js';
import type { Presence } from '../presence/presence.js';
import { isHidden } from '../rules/member/flags.js';
import type { Store } from '../store/store.js';
import { eraseWithGuests } from './erase.js';
import { changeFlags, type FlagAction, type FlagRequest } from './flags.js';
import { merge } from './merge.js';
import type { MergeResult, UserState } from './results.js';

interface Parts {
  store: Store;
  queue: CheckInQueue;
  revocations: Revocations;
  presence: Presence;
}

export async function flagUser(parts: Parts, action: FlagAction, request: FlagRequest): Promise<UserState> {
  const flags = await changeFlags(parts.store, action, request);
  if (action === 'user_blocked') await parts.revocations.afterRevoking();
  await parts.store.sync.tryFlush();
  return { hidden: isHidden(flags), blocked: flags.blocked };
}

export async function mergeUsers(
  { store, revocations }: Parts,
  input: { from: string; into: string; balances: 'add' | 'drop'; dryRun?: boolean; actor?: string; reason?: string },
): Promise<MergeResult> {
  const { from, into, balances, dryRun = false, actor, reason } = input;
  if (from === into)
    throw invalid('from and into are the same user. Give the guest, and then the account that they join.');
  const result = await merge(store, { from, into, keepsBalances: balances === 'add', dryRun, actor, reason });
  if (!dryRun) await Promise.all([revocations.afterRevoking(), store.sync.tryFlush()]);
  return result;
}

/** The erasures are stored whatever becomes of this. Any process's next fold takes them to the boards and to Redis. */
async function clearAfter(
  { store, queue, revocations, presence }: Parts,
  erased: ReadonlyMap<string, Slot | undefined>,
): Promise<void> {
  await Promise.all([
    revocations.afterRevoking(),
    store.sync.tryFlush(),
    // A worker drops the waiting check-ins that this misses.
    queue.forget(new Set(erased.keys())).catch(store.onError),
  ]);
  // What a Redis that is down still holds expires, or goes with the next rebuild.
  for (const slot of erased.values()) if (slot !== undefined) await presence.leaveEveryRoom(slot).catch(store.onError);
}

export async function eraseUser(parts: Parts, user: string, actor?: string): Promise<{ erased: boolean }> {
  const erased = new Map<string, Slot | undefined>();
  try {
    for await (const [one, slot] of eraseWithGuests(parts.store, user, actor)) erased.set(one, slot);
  } finally {
    if (erased.size > 0) await clearAfter(parts, erased);
  }
  return { erased: erased.get(user) !== undefined };
}
