// Hiding and blocking.

import { type Flags, NO_FLAGS, withFlags } from '../rules/member/flags.js';
import type { Source } from '../rules/program/source.js';
import { insertAudit } from '../sql/audit.js';
import type { Transaction } from '../sql/database.js';
import { flagsAfter, writeErasure } from '../sql/erasures.js';
import { forUser } from '../sql/partitions.js';
import { insertRevocation } from '../sql/revocations.js';
import { writeFlags } from '../sql/users.js';
import { holdUser, register } from '../store/registration.js';
import type { Store } from '../store/store.js';
import { lockMemberRows, writeUsers } from './whole-user.js';

const CHANGES = {
  user_hidden: { hidden: true },
  user_shown: { hidden: false },
  user_blocked: { blocked: true },
  user_unblocked: { blocked: false },
} satisfies Record<string, Partial<Flags>>;

export type FlagAction = keyof typeof CHANGES;

export interface FlagRequest {
  user: string;
  actor?: string;
  reason?: string;
}

/** Gives the user's flags afterwards. A user can be hidden or blocked before they first come. */
export async function changeFlags(
  store: Store,
  action: FlagAction,
  { user, actor, reason }: FlagRequest,
): Promise<Flags> {
  if (withFlags(NO_FLAGS, CHANGES[action]) !== NO_FLAGS) await register(store, [user]);
  const lock = (tx: Transaction) => holdUser(store, tx, user);
  return writeUsers(store, forUser(store.db, user), lock, async ({ row: known, erasure }, changes, tx) => {
    if (!known) {
      const flags = withFlags(flagsAfter(erasure), CHANGES[action]);
      if (erasure && erasure.blocked !== flags.blocked) {
        writeErasure(tx, changes.catalog.settings, user, { ...erasure, blocked: flags.blocked });
        insertAudit(tx, { atMs: store.nowMs(), actor, action });
      }
      return flags;
    }
    const flags = withFlags(known.flags, CHANGES[action]);
    if (flags !== known.flags) {
      writeFlags(tx, user, flags);
      for (const [id, row] of await lockMemberRows(tx, changes.catalog, user)) {
        const after = { ...row.stored, version: row.stored.version + 1, member: { ...row.stored.member, flags } };
        changes.replace(changes.catalog.sourcesById.get(id) as Source, row, after);
      }
      insertAudit(tx, { atMs: store.nowMs(), actor, action, slot: known.slot, reason });
    }
    if (action === 'user_blocked') await insertRevocation(tx, user, store.nowMs());
    return flags;
  });
}
