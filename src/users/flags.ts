// Hiding and blocking.

import { type Flags, NO_FLAGS, withFlags } from '../rules/member/flags.js';
import type { Source } from '../rules/program/source.js';
import { insertAudit } from '../sql/audit.js';
import { forUser } from '../sql/partitions.js';
import { insertRevocation } from '../sql/revocations.js';
import { writeFlags } from '../sql/users.js';
import { register } from '../store/registration.js';
import type { Store } from '../store/store.js';
import { lockAccounts, withMember, writeUsers } from './whole-user.js';

const CHANGES = {
  user_hidden: { hidden: true },
  user_shown: { hidden: false },
  user_blocked: { blocked: true },
  user_unblocked: { blocked: false },
} satisfies Record<string, Partial<Flags>>;

export type FlagAction = keyof typeof CHANGES;

/** Gives the user's flags afterwards. A user can be hidden or blocked before they first come. */
export async function changeFlags(
  store: Store,
  action: FlagAction,
  user: string,
  actor: string | undefined,
): Promise<Flags> {
  if (withFlags(NO_FLAGS, CHANGES[action]) !== NO_FLAGS) await register(store, [user]);
  return writeUsers(store, forUser(store.db, user), [user], async (rows, changes, tx) => {
    const known = rows.get(user);
    if (!known) return NO_FLAGS;
    const flags = withFlags(known.flags, CHANGES[action]);
    if (flags !== known.flags) {
      writeFlags(tx, user, flags);
      for (const [id, row] of await lockAccounts(tx, changes.catalog, user))
        changes.replace(changes.catalog.sourcesById.get(id) as Source, row, withMember(row.account, { flags }));
      insertAudit(tx, { atMs: store.nowMs(), actor, action, slot: known.slot });
    }
    if (action === 'user_blocked') await insertRevocation(tx, user, store.nowMs());
    return flags;
  });
}
