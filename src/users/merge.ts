// Joins a guest to an account, in one transaction that holds both users and all their rows. So a merge that is killed has
// done nothing, and a check-in of either user comes wholly before it or wholly after.

import { readSummary } from '../accounts/payments.js';
import { NOTHING_REMEMBERED } from '../accounts/receipts.js';
import { Stock } from '../accounts/stock.js';
import { type BatchContext, type Open, Turn } from '../accounts/turn.js';
import { MERGED, UNDATED } from '../formats/effects.js';
import { addAmounts } from '../plumbing/collections.js';
import type { Command } from '../rules/commands.js';
import { NO_FLAGS, withFlags } from '../rules/member/flags.js';
import { todayOf } from '../rules/member/member.js';
import { hasAnything, joinTimelines } from '../rules/member/merge.js';
import type { Source } from '../rules/program/source.js';
import type { Change } from '../rules/results.js';
import { settledNow } from '../rules/streaks/freezes.js';
import { Timeline } from '../rules/streaks/timeline.js';
import { afterExpiry } from '../rules/wallets/lots.js';
import { insertAudit } from '../sql/audit.js';
import type { Transaction } from '../sql/database.js';
import { forUser } from '../sql/partitions.js';
import { insertRevocation } from '../sql/revocations.js';
import { deleteTags, insertTags, readTags } from '../sql/tags.js';
import { type UserRow, writeFlags } from '../sql/users.js';
import { type LoadedAccount, unwritten } from '../store/accounts.js';
import type { Changes } from '../store/changes.js';
import { awaitRegistration, register } from '../store/registration.js';
import type { Store } from '../store/store.js';
import { lockAccounts, withMember, writeUsers } from './whole-user.js';

export interface MergeRequest {
  from: string;
  into: string;
  keepsBalances: boolean;
  actor: string | undefined;
}

/** One of the two users, with the flags that they are left with. */
interface Party extends UserRow {
  user: string;
  accounts: Map<number, LoadedAccount>;
  /** For their own rows, which on Citus can be on another server than the other user's. */
  tx: Transaction;
  changes: Changes;
}

class Merge {
  readonly #tx: Transaction;
  readonly #changes: Changes;
  readonly #request: MergeRequest;
  readonly #context: BatchContext;
  readonly #nowMs: number;

  constructor(store: Store, tx: Transaction, changes: Changes, request: MergeRequest) {
    this.#tx = tx;
    this.#changes = changes;
    this.#request = request;
    this.#nowMs = store.nowMs();
    const stock = new Stock(new Map(), changes.wins);
    this.#context = { catalog: changes.catalog, stock, tags: new Map(), idempotencyMs: store.idempotencyMs };
  }

  /** Says whether it changed anything. */
  async run(from: UserRow, into: UserRow): Promise<boolean> {
    const [tx, request, { catalog }] = [this.#tx, this.#request, this.#changes];
    const guestAccounts = await lockAccounts(tx, catalog, request.from);
    const tags = (await readTags(forUser(tx, request.from), from.slot, from.slot)).map(({ tag }) => tag);
    const wasMerged = tags.includes(MERGED.source);
    const ownTags = tags.filter((tag) => tag !== MERGED.source);
    const brings = [...guestAccounts.values()].some(({ account }) => hasAnything(account.member));
    // A block stays with the guest, and must not be passed on again by a second merge.
    if (!brings && ownTags.length === 0 && !from.flags.hidden && (wasMerged || !from.flags.blocked)) return false;

    const guest: Party = {
      ...this.#sideOf(request.from),
      slot: from.slot,
      flags: withFlags(from.flags, { hidden: false, merged: true }),
      accounts: guestAccounts,
    };
    const { hidden, blocked } = into.flags;
    const host: Party = {
      ...this.#sideOf(request.into),
      slot: into.slot,
      flags: withFlags(into.flags, { hidden: hidden || from.flags.hidden, blocked: blocked || from.flags.blocked }),
      accounts: await lockAccounts(tx, catalog, request.into),
    };
    for (const id of new Set([...guest.accounts.keys(), ...host.accounts.keys()]))
      await this.#mergeSource(catalog.sourcesById.get(id) as Source, guest, host);
    await this.#moveTags(ownTags, guest, host);
    if (!wasMerged) this.#tag(MERGED.source, guest, true);
    for (const { user, flags } of [guest, host]) writeFlags(tx, user, flags);
    insertAudit(tx, {
      atMs: this.#nowMs,
      actor: request.actor,
      action: 'user_merged',
      slot: from.slot,
      intoSlot: into.slot,
    });
    if (host.flags.blocked && !blocked) await insertRevocation(tx, host.user, this.#nowMs);
    return true;
  }

  #sideOf(user: string): Pick<Party, 'user' | 'tx' | 'changes'> {
    return { user, tx: forUser(this.#tx, user), changes: this.#changes.forUser(this.#tx, user) };
  }

  async #mergeSource(source: Source, guest: Party, host: Party): Promise<void> {
    const leaving = guest.accounts.get(source.id);
    if (!leaving || !hasAnything(leaving.account.member)) {
      for (const { accounts, flags, changes } of [guest, host]) {
        const row = accounts.get(source.id);
        if (row && row.account.member.flags !== flags) changes.replace(source, row, withMember(row.account, { flags }));
      }
      return;
    }
    const joined =
      host.accounts.get(source.id) ?? unwritten(source.id, host.user, { slot: host.slot, flags: NO_FLAGS });
    if (source.kind === 'program') return this.#mergeProgram(source, [guest, leaving], [host, joined]);
    const timeline = joinTimelines(joined.account.member.timeline, leaving.account.member.timeline);
    host.changes.replace(source, joined, withMember(joined.account, { timeline, flags: host.flags }));
    guest.changes.replace(
      source,
      leaving,
      withMember(leaving.account, { timeline: Timeline.empty, flags: guest.flags }),
    );
  }

  async #mergeProgram(
    source: Source,
    [guest, leaving]: [Party, LoadedAccount],
    [host, joined]: [Party, LoadedAccount],
  ): Promise<void> {
    const { rules } = source;
    const { member } = leaving.account;
    const expiry = afterExpiry(member, rules, this.#nowMs);
    const arriving = settledNow(expiry ?? member, rules, this.#nowMs);
    const summary = this.#request.keepsBalances ? await readSummary(guest.tx, leaving) : null;
    // The ledger does not show yet what expires with this very write, and a revoke must not charge for that either.
    if (expiry) summary?.add({ kind: 'expire', day: null, changes: expiry.changes, details: expiry.details });
    const paid = summary?.stored ?? null;
    this.#take(source, guest, leaving, { kind: 'merge_out' });
    const changes = this.#take(source, host, joined, { kind: 'merge_in', guest: arriving, paid });

    // In the books, what passes from one user to the other does not move.
    const { postings } = host.changes.effects;
    const today = todayOf({ timeZone: null }, rules, this.#nowMs).day;
    const dropped = new Map(arriving.balances);
    for (const { asset, amount } of [...arriving.changes, ...changes]) {
      if (amount < 0) postings.add(source.id, today, asset, 'spent', '', -amount);
      else addAmounts(dropped, [[asset, -amount]]);
    }
    postings.addBalances(source.id, today, 'erased', dropped);
  }

  /** Stores one half of the merge as any write is stored, and gives the changes of its entry. */
  #take(source: Source, { user, flags, changes }: Party, row: LoadedAccount, command: Command): Change[] {
    const turn = new Turn(this.#context, [{ source, row, flags, remembered: NOTHING_REMEMBERED }]);
    turn.take({ source: source.id, user, command, nowMs: this.#nowMs, actor: this.#request.actor });
    const [answer] = turn.answers;
    if (answer instanceof Error) throw answer;
    const { account } = turn.accounts[0] as Open;
    changes.replace(source, row, { ...account, member: { ...account.member, flags } });
    changes.entries.push(...turn.entries);
    changes.deliveries.push(...turn.deliveries);
    return turn.entries.at(-1)?.changes ?? [];
  }

  async #moveTags(tags: readonly number[], guest: Party, host: Party): Promise<void> {
    const held = (await readTags(host.tx, host.slot, host.slot)).map(({ tag }) => tag);
    for (const tag of tags) {
      this.#tag(tag, guest, false);
      if (!held.includes(tag) && !this.#changes.catalog.deleted.has(tag)) this.#tag(tag, host, true);
    }
    if (tags.length > 0 && host.flags.merged) host.changes.noteReturn(host.slot);
  }

  #tag(tag: number, { slot, tx, changes }: Party, isHeld: boolean): void {
    (isHeld ? insertTags : deleteTags)(tx, tag, [slot]);
    changes.effects.bitsOf({ source: tag, kind: 'tag', day: UNDATED }).push(isHeld ? slot : ~slot);
  }
}

/** Says whether the guest had anything to bring. */
export async function merge(store: Store, request: MergeRequest): Promise<boolean> {
  await awaitRegistration(store.db, request.from);
  const merged = await writeUsers(store, store.db, [request.from, request.into], async (rows, changes, tx) => {
    const [from, into] = [rows.get(request.from), rows.get(request.into)];
    if (!from) return false;
    return into ? new Merge(store, tx, changes, request).run(from, into) : null;
  });
  if (merged !== null) return merged;
  await register(store, [request.into]);
  return merge(store, request);
}
