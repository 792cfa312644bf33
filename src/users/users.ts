import type { Intake } from '../accounts/intake.js';
import { entriesOf } from '../accounts/ledger.js';
import { newAccount } from '../formats/account.js';
import { addDifference, type Source } from '../formats/difference.js';
import { ERASED, UNDATED } from '../formats/effects.js';
import type { Slot } from '../formats/slots.js';
import { parseUser } from '../input/fields.js';
import { hashOf } from '../plumbing/hash.js';
import { limits } from '../plumbing/limits.js';
import type { LedgerEntry } from '../rules/results.js';
import { markedDaysOf } from '../rules/views/calendar.js';
import { statusOf } from '../rules/views/status.js';
import { deleteCarried } from '../sql/carried.js';
import { countErasure, readCounters } from '../sql/counters.js';
import type { Transaction } from '../sql/database.js';
import { deleteDeliveriesOf } from '../sql/deliveries.js';
import { deleteEntries, type EntryRow, scanEntries, walkEntries } from '../sql/ledger.js';
import { deleteMember, lockMember, readMembers, sourcesOf } from '../sql/members.js';
import { deleteAllMonths } from '../sql/months.js';
import { deleteReceiptsOf } from '../sql/receipts.js';
import { deleteTags, readTags } from '../sql/tags.js';
import { startRecount } from '../sql/tasks.js';
import { deleteUser, lockUsers, readSlots } from '../sql/users.js';
import { accountsOrSalvaged, type LoadedAccount, wholeAccounts } from '../store/accounts.js';
import type { Changes } from '../store/changes.js';
import type { Store } from '../store/store.js';
import { FIRST_DAY } from '../time/days.js';
import type { UserExport, Users } from './api.js';

function exportUser(store: Store, user: string): Promise<UserExport> {
  const nowMs = store.nowMs();
  return store.reads.snapshot(async (tx) => {
    const { sourcesById, tags, settings } = await store.catalogs.at((await readCounters(tx)).config, tx);
    const exported: UserExport = { user, programs: [], events: [], tags: [] };
    const slot = (await readSlots(tx, [user])).get(user);
    if (slot === undefined) return exported;

    for (const id of await sourcesOf(tx, [...sourcesById.keys()], user)) {
      const { name, kind, rules } = sourcesById.get(id) as Source;
      const [row] = (await wholeAccounts(tx, await readMembers(tx, id, [user]))) as [LoadedAccount];
      const { member } = row.account;
      const days = markedDaysOf(member, rules, nowMs);
      if (kind === 'event') {
        exported.events.push({ event: name, days: days.map(({ day }) => day) });
        continue;
      }
      const ledger: LedgerEntry[] = [];
      for await (const { entry } of entriesOf(tx, settings, row, limits.pageSize)) ledger.push(entry);
      exported.programs.push({ program: name, status: statusOf(user, member, rules, nowMs), days, ledger });
    }
    const held = new Set((await readTags(tx, slot, slot)).map(({ tag }) => tag));
    exported.tags = [...tags].filter(([, id]) => held.has(id)).map(([name]) => name);
    return exported;
  });
}

async function eraseMember(
  tx: Transaction,
  { effects, catalog }: Changes,
  source: Source,
  user: string,
): Promise<void> {
  await lockMember(tx, source.id, user);
  for (const { slot, account, isSalvaged } of await accountsOrSalvaged(tx, source.id, [user])) {
    addDifference(effects, source, slot, account, newAccount);
    const entries: EntryRow[] = [];
    if (isSalvaged) {
      // Neither where their entries are filed is known, nor where they stood on the boards.
      for await (const page of scanEntries(tx, source.id, { slots: [slot, slot] })) entries.push(...page);
      if (source.kind === 'program') startRecount(tx, source.id, catalog.config);
    } else {
      const newest = { day: account.ledgerDay ?? FIRST_DAY, version: account.version + 1 };
      for await (const entry of walkEntries(tx, source.id, slot, newest, limits.pageSize)) entries.push(entry);
    }
    deleteEntries(tx, source.id, entries);
    deleteCarried(tx, source.id, slot);
    deleteAllMonths(tx, source.id, slot);
    deleteMember(tx, source.id, user);
  }
}

/** Gives the slot that the user had. Holding the user keeps them from joining another source meanwhile. */
function eraseRows(store: Store, user: string): Promise<Slot | undefined> {
  return store.write(
    async (tx) => (await lockUsers(tx, [user])).get(user),
    async (slot, changes, tx) => {
      if (slot === undefined) return undefined;
      const { config } = await readCounters(tx);
      const { sourcesById } = await store.catalogs.at(config, tx);
      for (const id of await sourcesOf(tx, [...sourcesById.keys()], user))
        await eraseMember(tx, changes, sourcesById.get(id) as Source, user);
      for (const { tag } of await readTags(tx, slot, slot)) {
        deleteTags(tx, tag, [slot]);
        changes.effects.bitsOf({ source: tag, kind: 'tag', day: UNDATED }).push(~slot);
      }
      deleteReceiptsOf(tx, slot);
      deleteDeliveriesOf(tx, slot);
      deleteUser(tx, user);
      changes.effects.bitsOf(ERASED).push(slot);
      changes.effects.erased.push(hashOf(user));
      countErasure(tx);
      return slot;
    },
  );
}

export function createUsers(store: Store, intake: Intake, leaveEveryRoom: (slot: Slot) => Promise<void>): Users {
  return {
    export: (user) => exportUser(store, parseUser(user)),
    async erase(id) {
      const user = parseUser(id);
      // First, or a worker could bring the user back from the queue.
      await intake.forget(user).catch(store.onError);
      const slot = await eraseRows(store, user);
      // The erasure is stored whatever becomes of this. Any process's next fold takes it to the boards and to Redis.
      await store.upkeep.tryFlush();
      // The record is gone by now. What a Redis that is down still holds expires, or goes with the next rebuild.
      if (slot !== undefined) await leaveEveryRoom(slot).catch(store.onError);
      return { erased: slot !== undefined };
    },
  };
}
