// Joins a guest to an account, in one transaction that holds both users and all their rows. So a merge that is killed has
// done nothing, and a check-in of either user comes wholly before it or wholly after.

import { MERGED, UNDATED } from '../formats/effects.js';
import type { Slot } from '../formats/slots.js';
import type { Receipt, StoredMember } from '../formats/stored-member.js';
import { countWins, Stock } from '../members/stock.js';
import type { Turn } from '../members/turn.js';
import { groupBy } from '../plumbing/collections.js';
import { isHidden, withFlags } from '../rules/member/flags.js';
import { hasAnything, joinTimelines } from '../rules/member/merge.js';
import type { Source } from '../rules/program/source.js';
import { Timeline } from '../rules/streaks/timeline.js';
import { insertAudit } from '../sql/audit.js';
import type { Transaction } from '../sql/database.js';
import { flagsAfter, readErasures } from '../sql/erasures.js';
import { forUser } from '../sql/partitions.js';
import { insertRevocation } from '../sql/revocations.js';
import { deleteTags, insertTags, readTags } from '../sql/tags.js';
import { type UserRow, writeFlags } from '../sql/users.js';
import type { Changes } from '../store/changes.js';
import { awaitRegistration, register } from '../store/registration.js';
import type { Store } from '../store/store.js';
import { keysToBring, type MergedWallet, type Merging, mergeWallet, type Party, rowOf } from './merge-wallet.js';
import type { MergeResult } from './results.js';
import { lockMemberRows, withMember, writeUsers } from './whole-user.js';

export interface MergeRequest {
  from: string;
  into: string;
  keepsBalances: boolean;
  dryRun: boolean;
  actor: string | undefined;
}

/** Stands for the slot of an account that a dry run does not register. */
const NO_SLOT = -1 as Slot;

/** All that a merge will do in the two users' programs and events. */
interface Plan {
  wallets: MergedWallet[];
  events: Source[];
  keys: Map<Source, Receipt[]>;
}

function resultOf(merged: boolean, { flags }: UserRow, wallets: readonly MergedWallet[] = []): MergeResult {
  return {
    merged,
    hidden: isHidden(flags),
    blocked: flags.blocked,
    programs: wallets.flatMap(({ programs }) => programs),
  };
}

async function planOf(merging: Merging): Promise<Plan> {
  const { sourcesById } = merging.context.catalog;
  const sourceOf = (id: number): Source => sourcesById.get(id) as Source;
  const sources = [...merging.guest.accounts.keys()].sort((a, b) => a - b).map(sourceOf);
  const programs = sources.filter(({ kind }) => kind === 'program');
  const plan: Plan = {
    wallets: [],
    events: sources.filter(
      (source) => source.kind === 'event' && hasAnything(rowOf(merging.guest, source).stored.member),
    ),
    keys: new Map(),
  };
  for (const [owner, ofWallet] of groupBy(programs, ({ wallet }) => wallet)) {
    const wallet = await mergeWallet(merging, [...new Set([sourceOf(owner), ...ofWallet])]);
    if (wallet) plan.wallets.push(wallet);
  }
  for (const source of programs) {
    const receipts = await keysToBring(merging, source);
    if (receipts.length > 0) plan.keys.set(source, receipts);
  }
  return plan;
}

class Merge {
  readonly #tx: Transaction;
  readonly #changes: Changes;
  readonly #request: MergeRequest;
  readonly #store: Store;

  constructor(store: Store, tx: Transaction, changes: Changes, request: MergeRequest) {
    this.#tx = tx;
    this.#changes = changes;
    this.#request = request;
    this.#store = store;
  }

  async run(from: UserRow, into: UserRow): Promise<MergeResult> {
    const [tx, request, { catalog, wins }] = [this.#tx, this.#request, this.#changes];
    const { hidden, blocked } = into.flags;
    const guest = await this.#partyOf(request.from, from, withFlags(from.flags, { hidden: false, merged: true }));
    const carriedOver = { hidden: hidden || from.flags.hidden, blocked: blocked || from.flags.blocked };
    const host = await this.#partyOf(request.into, into, withFlags(into.flags, carriedOver));
    const nowMs = this.#store.nowMs();
    const stock = request.dryRun ? null : new Stock(new Map(), wins, this.#store.randomInt);
    const context = { catalog, stock, tags: new Map(), idempotencyMs: this.#store.idempotencyMs };
    const plan = await planOf({ ...request, tx, context, guest, host, nowMs });

    const tags = (await readTags(guest.tx, from.slot, from.slot)).map(({ tag }) => tag);
    const wasMerged = tags.includes(MERGED.source);
    const ownTags = tags.filter((tag) => tag !== MERGED.source);
    const brings = plan.wallets.length + plan.events.length + plan.keys.size + ownTags.length > 0;
    // A block stays with the guest, and must not be passed on again by a second merge.
    if (!brings && !from.flags.hidden && (wasMerged || !from.flags.blocked)) return resultOf(false, into);
    if (request.dryRun) return resultOf(true, host, plan.wallets);

    this.#carryOut(plan, guest, host);
    await this.#moveTags(ownTags, guest, host);
    if (!wasMerged) this.#tag(MERGED.source, guest, true);
    for (const { user, flags } of [guest, host]) writeFlags(tx, user, flags);
    insertAudit(tx, { atMs: nowMs, actor: request.actor, action: 'user_merged', slot: from.slot, intoSlot: into.slot });
    if (host.flags.blocked && !blocked) await insertRevocation(tx, host.user, nowMs);
    return resultOf(true, host, plan.wallets);
  }

  async #partyOf(user: string, { slot }: UserRow, flags: Party['flags']): Promise<Party> {
    const accounts = await lockMemberRows(this.#tx, this.#changes.catalog, user);
    return { user, slot, flags, accounts, tx: forUser(this.#tx, user) };
  }

  #changesOf({ user }: Party): Changes {
    return this.#changes.forUser(this.#tx, user);
  }

  #carryOut({ wallets, events, keys }: Plan, guest: Party, host: Party): void {
    const left = this.#accept(
      guest,
      wallets.flatMap(({ leaving }) => leaving),
    );
    const joined = this.#accept(
      host,
      wallets.map(({ joining }) => joining),
    );
    for (const source of events) {
      const [theirs, ours] = [rowOf(guest, source).stored, rowOf(host, source).stored];
      joined.set(
        source.id,
        withMember(ours, { timeline: joinTimelines(ours.member.timeline, theirs.member.timeline) }),
      );
      left.set(source.id, withMember(theirs, { timeline: Timeline.empty }));
    }
    const { receipts, effects } = this.#changesOf(host);
    for (const [source, brought] of keys) {
      const stored = joined.get(source.id) ?? withMember(rowOf(host, source).stored, {});
      // One of the account's own with the same key would expire sooner, and must not spill over the guest's.
      const own = stored.receipts.filter(({ key }) => !brought.some((receipt) => receipt.key === key));
      joined.set(source.id, { ...stored, receipts: own, hasReceiptRows: true });
      for (const receipt of brought) receipts.push({ source: source.id, slot: host.slot, receipt });
    }
    for (const { source, day, asset, movement, rule, amount } of wallets.flatMap(({ postings }) => postings))
      effects.postings.add(source, day, asset, movement, rule, amount);
    this.#replaceRows(guest, left);
    this.#replaceRows(host, joined);
  }

  /** Stores what the turns have made beside the accounts, and gives those by source. */
  #accept(party: Party, turns: readonly Turn[]): Map<number, StoredMember> {
    const changes = this.#changesOf(party);
    const accounts = new Map<number, StoredMember>();
    for (const turn of turns) {
      changes.entries.push(...turn.entries);
      changes.deliveries.push(...turn.deliveries);
      countWins(this.#changes.wins, turn.wins.values());
      for (const { found, stored, spilled } of turn.accounts) {
        if (stored !== found.row?.stored) accounts.set(found.source.id, stored);
        for (const receipt of spilled) changes.receipts.push({ source: found.source.id, slot: party.slot, receipt });
      }
    }
    return accounts;
  }

  /** Every row of the user gets their new flags, also one that is not among the `changed`. */
  #replaceRows(party: Party, changed: ReadonlyMap<number, StoredMember>): void {
    const { flags } = party;
    for (const id of new Set([...party.accounts.keys(), ...changed.keys()])) {
      const source = this.#changes.catalog.sourcesById.get(id) as Source;
      const row = rowOf(party, source);
      const stored = changed.get(id) ?? (row.stored.member.flags === flags ? null : withMember(row.stored, {}));
      if (stored) this.#changesOf(party).replace(source, row, { ...stored, member: { ...stored.member, flags } });
    }
  }

  async #moveTags(tags: readonly number[], guest: Party, host: Party): Promise<void> {
    const held = (await readTags(host.tx, host.slot, host.slot)).map(({ tag }) => tag);
    for (const tag of tags) {
      this.#tag(tag, guest, false);
      if (!held.includes(tag) && !this.#changes.catalog.deleted.has(tag)) this.#tag(tag, host, true);
    }
    if (tags.length > 0 && host.flags.merged) this.#changesOf(host).noteReturn(host.slot);
  }

  #tag(tag: number, party: Party, isHeld: boolean): void {
    const { slot, tx } = party;
    (isHeld ? insertTags : deleteTags)(tx, tag, [slot]);
    this.#changesOf(party)
      .effects.bitsOf({ source: tag, kind: 'tag', day: UNDATED })
      .push(isHeld ? slot : ~slot);
  }
}

export async function merge(store: Store, request: MergeRequest): Promise<MergeResult> {
  await awaitRegistration(store.db, request.from);
  const result = await writeUsers(store, store.db, [request.from, request.into], async (rows, changes, tx) => {
    const [from, into] = [rows.get(request.from), rows.get(request.into)];
    if (from && !into && !request.dryRun) return null;
    // A block outlasts an erasure.
    const erasures = into ? undefined : await readErasures(tx, changes.catalog.settings, [request.into]);
    const stored = into ?? { slot: NO_SLOT, flags: flagsAfter(erasures?.get(request.into)) };
    return from ? new Merge(store, tx, changes, request).run(from, stored) : resultOf(false, stored);
  });
  if (result) return result;
  await register(store, [request.into]);
  return merge(store, request);
}
