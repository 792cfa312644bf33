// Joins a guest to an account, in one transaction that holds both users and all their rows. So a merge that is killed has
// done nothing, and a check-in of either user comes wholly before it or wholly after.

import { MERGED, UNDATED } from '../formats/effects.js';
import type { Context } from '../members/attempt.js';
import { contextOf } from '../members/needs.js';
import { NO_SLOT } from '../members/pending.js';
import { receiptsToBring } from '../members/receipts.js';
import { groupBy } from '../plumbing/collections.js';
import { type Flags, isHidden, withFlags } from '../rules/member/flags.js';
import { hasAnything, joinTimelines } from '../rules/member/merge.js';
import type { Source } from '../rules/program/source.js';
import { Timeline } from '../rules/streaks/timeline.js';
import { insertAudit } from '../sql/audit.js';
import type { Transaction } from '../sql/database.js';
import { flagsAfter, readErasures } from '../sql/erasures.js';
import { insertRevocation } from '../sql/revocations.js';
import { deleteTags, insertTags, readTags } from '../sql/tags.js';
import { lockUsers, type UserRow, writeFlags } from '../sql/users.js';
import { awaitRegistration, register } from '../store/registration.js';
import type { Store } from '../store/store.js';
import { type Merge, mergeWallet } from './merge-wallet.js';
import { Party } from './party.js';
import type { MergedProgram, MergeResult } from './results.js';
import { lockMemberRows, writeUsers } from './whole-user.js';

export interface MergeRequest extends Pick<Merge, 'keepsBalances' | 'dryRun' | 'actor'> {
  from: string;
  into: string;
  reason?: string;
}

function resultOf(merged: boolean, flags: Flags, programs: MergedProgram[] = []): MergeResult {
  return { merged, hidden: isHidden(flags), blocked: flags.blocked, programs };
}

async function partyOf(
  context: Context,
  user: string,
  { slot, flags }: UserRow,
  changed: Partial<Flags>,
): Promise<Party> {
  const rows = await lockMemberRows(context.tx, context.catalog, user);
  return new Party(context, user, { slot, flags: withFlags(flags, changed) }, rows);
}

function mergeEvent({ guest, account }: Merge, event: Source): void {
  const [theirs, ours] = [guest.rowIn(event).stored.member, account.rowIn(event).stored.member];
  if (!hasAnything(theirs)) return;
  account.change(event, { timeline: joinTimelines(ours.timeline, theirs.timeline) });
  guest.change(event, { timeline: Timeline.empty });
}

/** Gives the account the guest's idempotency keys in a program, so that a retry through the account pays nothing. */
async function bringKeys({ guest, account, nowMs }: Merge, program: Source): Promise<void> {
  const { tx, lifetimes } = account.context;
  const [from, into] = [guest.rowIn(program), account.rowIn(program)];
  const brought = await receiptsToBring([guest.context.tx, from], [tx, into], nowMs, lifetimes);
  if (brought.length > 0) account.addReceipts(program, brought);
}

/** Decides all that the merge does in programs and events. */
async function mergeSources(merge: Merge): Promise<MergedProgram[]> {
  const { sourceOf } = merge.guest.context;
  const sources = [...merge.guest.rows.keys()].sort((a, b) => a - b).map(sourceOf);
  const programs = sources.filter(({ kind }) => kind === 'program');
  const merged: MergedProgram[] = [];
  for (const [owner, ofWallet] of groupBy(programs, ({ wallet }) => wallet))
    merged.push(...(await mergeWallet(merge, [...new Set([sourceOf(owner), ...ofWallet])])));
  for (const source of sources) {
    if (source.kind === 'event') mergeEvent(merge, source);
    else if (merge.keepsBalances) await bringKeys(merge, source);
  }
  return merged;
}

async function tagsOf({ context, slot }: Party): Promise<number[]> {
  return (await readTags(context.tx, slot, slot)).map(({ tag }) => tag);
}

function setTag({ context, slot }: Party, tag: number, isHeld: boolean): void {
  (isHeld ? insertTags : deleteTags)(context.tx, tag, [slot]);
  context.changes.effects.bitsOf({ source: tag, kind: 'tag', day: UNDATED }).push(isHeld ? slot : ~slot);
}

async function moveTags({ guest, account }: Merge, tags: readonly number[]): Promise<void> {
  const [held, { catalog, changes }] = [await tagsOf(account), account.context];
  for (const tag of tags) {
    setTag(guest, tag, false);
    if (!held.includes(tag) && !catalog.deleted.has(tag)) setTag(account, tag, true);
  }
  if (tags.length > 0 && account.flags.merged) changes.noteReturn(account.slot);
}

async function join(
  context: Context,
  request: MergeRequest,
  from: UserRow,
  into: UserRow,
  nowMs: number,
): Promise<MergeResult> {
  const { hidden, blocked } = from.flags;
  const guest = await partyOf(context, request.from, from, { hidden: false, merged: true });
  const account = await partyOf(context, request.into, into, {
    hidden: hidden || into.flags.hidden,
    blocked: blocked || into.flags.blocked,
  });
  const merge: Merge = { ...request, guest, account, nowMs };
  const programs = await mergeSources(merge);

  const tags = await tagsOf(guest);
  const wasMerged = tags.includes(MERGED.source);
  const ownTags = tags.filter((tag) => tag !== MERGED.source);
  // A block also stays with the guest, so only their first merge passes it on.
  const passesFlags = hidden || (blocked && !wasMerged);
  if (!account.hasChanges && ownTags.length === 0 && !passesFlags) return resultOf(false, into.flags);
  if (request.dryRun) return resultOf(true, account.flags, programs);

  const { tx } = context;
  for (const party of [guest, account]) party.store();
  await moveTags(merge, ownTags);
  if (!wasMerged) setTag(guest, MERGED.source, true);
  for (const { user, flags } of [guest, account]) writeFlags(tx, user, flags);
  const { actor, reason } = request;
  insertAudit(tx, { atMs: nowMs, actor, action: 'user_merged', slot: from.slot, intoSlot: into.slot, reason });
  // What the account takes over gets a line of its own, since staff who wonder about a block look for one.
  if (hidden && !into.flags.hidden) insertAudit(tx, { atMs: nowMs, actor, action: 'user_hidden', slot: into.slot });
  if (blocked && !into.flags.blocked) {
    insertAudit(tx, { atMs: nowMs, actor, action: 'user_blocked', slot: into.slot });
    await insertRevocation(tx, account.user, nowMs);
  }
  return resultOf(true, account.flags, programs);
}

export async function merge(store: Store, request: MergeRequest): Promise<MergeResult> {
  const users = [request.from, request.into];
  await awaitRegistration(store.db, request.from);
  const lock = (tx: Transaction) => lockUsers(tx, users);
  const result = await writeUsers(store, store.db, lock, async (rows, changes, tx) => {
    const [from, into] = users.map((user) => rows.get(user));
    if (from && !into && !request.dryRun) return null;
    // A block outlasts an erasure.
    const erasures = into ? undefined : await readErasures(tx, changes.catalog.settings, [request.into]);
    // A dry run does not register the account.
    const account = into ?? { slot: NO_SLOT, flags: flagsAfter(erasures?.get(request.into)) };
    if (!from) return resultOf(false, account.flags);
    const stock = request.dryRun ? undefined : { seenWins: new Map(), waitsForStock: true };
    return join(contextOf(store, tx, changes, stock), request, from, account, store.nowMs());
  });
  if (result) return result;
  await register(store, [request.into]);
  return merge(store, request);
}
