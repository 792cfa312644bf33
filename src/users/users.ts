import type { Intake } from '../accounts/intake.js';
import { entriesOf } from '../accounts/ledger.js';
import type { Reader } from '../accounts/reader.js';
import { newAccount } from '../formats/account.js';
import { addDifference } from '../formats/difference.js';
import { ERASED, UNDATED } from '../formats/effects.js';
import type { Slot } from '../formats/slots.js';
import { parseUser } from '../input/fields.js';
import { addAmounts } from '../plumbing/collections.js';
import { hashOf } from '../plumbing/hash.js';
import { limits } from '../plumbing/limits.js';
import { type Member, todayOf } from '../rules/member/member.js';
import type { Source } from '../rules/program/source.js';
import type { LedgerEntry } from '../rules/results.js';
import { markedDaysOf } from '../rules/views/calendar.js';
import { statusOf } from '../rules/views/status.js';
import { deleteCarried, readCarried } from '../sql/carried.js';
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
import { fillBooksFor } from '../store/fill-books.js';
import type { Store } from '../store/store.js';
import { FIRST_DAY } from '../time/days.js';
import type { UserExport, Users } from './api.js';

async function exportUser(store: Store, reader: Reader, user: string): Promise<UserExport> {
  const nowMs = store.nowMs();
  const found: (Omit<UserExport['programs'][number], 'status'> & { source: Source; member: Member })[] = [];
  const stored = await store.reads.snapshot(async (tx) => {
    found.length = 0;
    const { sourcesById, tags, settings } = await store.catalogs.at((await readCounters(tx)).config, tx);
    const exported: UserExport = { user, programs: [], events: [], tags: [] };
    const slot = (await readSlots(tx, [user])).get(user);
    if (slot === undefined) return exported;

    for (const id of await sourcesOf(tx, [...sourcesById.keys()], user)) {
      const source = sourcesById.get(id) as Source;
      const { name, kind, rules } = source;
      const [row] = (await wholeAccounts(tx, await readMembers(tx, id, [user]))) as [LoadedAccount];
      const { member } = row.account;
      const days = markedDaysOf(member, rules, nowMs);
      if (kind === 'event') {
        exported.events.push({ event: name, days: days.map(({ day }) => day) });
        continue;
      }
      const ledger: LedgerEntry[] = [];
      for await (const { entry } of entriesOf(tx, settings, row, limits.pageSize)) ledger.push(entry);
      found.push({ source, member, program: name, days, ledger });
    }
    const held = new Set((await readTags(tx, slot, slot)).map(({ tag }) => tag));
    exported.tags = [...tags].filter(([, id]) => held.has(id)).map(([name]) => name);
    return exported;
  });
  const programs = found.map(async ({ source, member, program, days, ledger }) => {
    const status = await reader.answerFor(
      source,
      user,
      member,
      (whole, rules) => statusOf(user, whole, rules, nowMs),
      true,
    );
    return { program, status, days, ledger };
  });
  return { ...stored, programs: await Promise.all(programs) };
}

async function balancesByLedger(
  tx: Transaction,
  { source, slot }: LoadedAccount,
  entries: readonly EntryRow[],
): Promise<Map<string, number>> {
  const carried = (await readCarried(tx, source, [slot])).get(slot)?.sums;
  return addAmounts(
    new Map(carried),
    entries.flatMap(({ changes }) => changes.map(({ asset, amount }) => [asset, amount] as const)),
  );
}

async function eraseMember(
  tx: Transaction,
  changes: Changes,
  source: Source,
  user: string,
  nowMs: number,
): Promise<void> {
  const { effects, catalog } = changes;
  await lockMember(tx, source.id, user);
  for (const row of await accountsOrSalvaged(tx, source.id, [user])) {
    const { slot, account, isSalvaged } = row;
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
    await fillBooksFor(tx, effects.postings, source, row, entries);
    // The ledger stands in for balances that cannot be read.
    const balances = isSalvaged ? await balancesByLedger(tx, row, entries) : account.member.balances;
    effects.postings.addBalances(source.id, todayOf({ timeZone: null }, source.rules, nowMs).day, 'erased', balances);
    changes.moveExpiry(row, account.member, newAccount.member);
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
        await eraseMember(tx, changes, sourcesById.get(id) as Source, user, store.nowMs());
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

export function createUsers(
  store: Store,
  reader: Reader,
  intake: Intake,
  leaveEveryRoom: (slot: Slot) => Promise<void>,
): Users {
  return {
    export: (user) => exportUser(store, reader, parseUser(user)),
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
