import type { Revocations } from '../access/revocations.js';
import type { Slot } from '../formats/slots.js';
import { actorField, actorOptions, flagField, oneOf, parse, parseUser, strict } from '../input/fields.js';
import type { CheckInQueue } from '../members/queue.js';
import type { Reader } from '../members/reader.js';
import { AnswerSize } from '../plumbing/answer-size.js';
import { invalid } from '../plumbing/errors.js';
import { isHidden } from '../rules/member/flags.js';
import type { Store } from '../store/store.js';
import type { UserState, Users } from './api.js';
import { eraseWithGuests } from './erase.js';
import { exportUser } from './export.js';
import { changeFlags, type FlagAction } from './flags.js';
import { merge } from './merge.js';

const mergeOptions = strict({
  balances: oneOf(['add', 'drop']),
  dryRun: flagField.optional(),
  actor: actorField.optional(),
});

export interface UsersParts {
  store: Store;
  reader: Reader;
  queue: CheckInQueue;
  revocations: Revocations;
  leaveEveryRoom(slot: Slot): Promise<void>;
}

export function createUsers({ store, reader, queue, revocations, leaveEveryRoom }: UsersParts): Users {
  async function flag(action: FlagAction, id: unknown, options: unknown = {}): Promise<UserState> {
    const flags = await changeFlags(store, action, parseUser(id), parse(actorOptions, options, 'options').actor);
    if (action === 'user_blocked') await revocations.afterRevoking();
    await store.sync.tryFlush();
    return { hidden: isHidden(flags), blocked: flags.blocked };
  }

  /** The erasures are stored whatever becomes of this. Any process's next fold takes them to the boards and to Redis. */
  async function clearAfter(erased: ReadonlyMap<string, Slot | undefined>): Promise<void> {
    if (erased.size === 0) return;
    await Promise.all([
      revocations.afterRevoking(),
      store.sync.tryFlush(),
      // A worker drops the waiting check-ins that this misses.
      queue.forget(new Set(erased.keys())).catch(store.onError),
    ]);
    // What a Redis that is down still holds expires, or goes with the next rebuild.
    for (const slot of erased.values()) if (slot !== undefined) await leaveEveryRoom(slot).catch(store.onError);
  }

  return {
    hide: (user, options) => flag('user_hidden', user, options),
    show: (user, options) => flag('user_shown', user, options),
    block: (user, options) => flag('user_blocked', user, options),
    unblock: (user, options) => flag('user_unblocked', user, options),

    async merge(guest, stored, options) {
      const [from, into] = [parseUser(guest, 'from'), parseUser(stored, 'into')];
      const { balances, dryRun = false, actor } = parse(mergeOptions, options ?? {}, 'options');
      if (from === into)
        throw invalid('from and into are the same user. Give the guest, and then the account that they join.');
      const result = await merge(store, { from, into, keepsBalances: balances === 'add', dryRun, actor });
      if (!dryRun) await Promise.all([revocations.afterRevoking(), store.sync.tryFlush()]);
      return result;
    },

    export: (user) => exportUser(store, reader, parseUser(user)),
    exportAsAnswer: (user) => exportUser(store, reader, parseUser(user), new AnswerSize()),
    async erase(id, options = {}) {
      const user = parseUser(id);
      const { actor } = parse(actorOptions, options, 'options');
      const erased = new Map<string, Slot | undefined>();
      try {
        for await (const [one, slot] of eraseWithGuests(store, user, actor)) erased.set(one, slot);
      } finally {
        await clearAfter(erased);
      }
      return { erased: erased.get(user) !== undefined };
    },
  };
}
