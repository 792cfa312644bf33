// Rules do no I/O. An attempt to decide some writes either succeeds or names what it lacks; one loop fetches that for all
// the users of the transaction, and makes another attempt.

import { isDamage } from '../plumbing/errors.js';
import type { Source } from '../rules/program/source.js';
import type { Reversal } from '../rules/reversals/reversible.js';
import { fromRecentMonths } from '../rules/streaks/timeline.js';
import type { Transaction } from '../sql/database.js';
import { Changes } from '../store/changes.js';
import { lifetimesIn } from '../store/key-lifetimes.js';
import { type LoadedMember, loadHistories } from '../store/members.js';
import type { Store } from '../store/store.js';
import type { Attempt, Context } from './attempt.js';
import { decideWrites } from './decide-writes.js';
import { Payments } from './payments.js';
import { type Need, NO_SLOT, type Pending } from './pending.js';
import { mayBeReplay, readReceiptsOfWrites, remember } from './receipts.js';
import { findReversible } from './reversibles.js';
import { Stock, type StockOptions } from './stock.js';
import { readBoostTags } from './tags.js';
import type { Write } from './write.js';

interface Fetcher {
  /** For a need that is common and known beforehand. It is fetched before the first attempt, which saves making a second. */
  isForeseen?(pending: Pending, context: Context): boolean;
  /** Fetches it for all who need it, so that their next attempt does not. */
  fetch(all: Pending[], context: Context): Promise<unknown>;
}

/** Fetches for each user side by side. A user whose data is damaged fails alone. */
function forEachUser(fetch: (pending: Pending, context: Context) => Promise<void>): Fetcher['fetch'] {
  return (all, context) =>
    Promise.all(
      all.map((pending) =>
        fetch(pending, context).catch((error) => {
          if (!isDamage(error)) throw error;
          pending.fail(error);
        }),
      ),
    );
}

const NEEDS: Record<Need, Fetcher> = {
  /** The months that a member's row holds only as a summary. */
  olderMonths: {
    fetch(all, { tx }) {
      const rows = all.flatMap(({ rows }) => rows);
      return loadHistories(tx, rows);
    },
  },

  /** Those of the user's tags that a boost names. */
  tags: {
    isForeseen: ({ wallet, rows }, { sourceOf }) =>
      wallet.slot !== NO_SLOT && rows.some(({ source }) => sourceOf(source).rules.boostTags.length > 0),
    async fetch(all, { tx, catalog, sourceOf }) {
      const sources = new Set(all.flatMap(({ rows }) => rows.map(({ source }) => sourceOf(source))));
      const users = new Map(all.map(({ wallet }) => [wallet.slot, wallet.user]));
      const tags = await readBoostTags(tx, catalog, sources, [], users);
      for (const pending of all) pending.tags = tags.get(pending.wallet.user);
    },
  },

  /** The earlier writes that had the same idempotency keys. */
  receipts: {
    isForeseen: ({ writes, rows }, { lifetimes }) =>
      writes.some((write) => write.idempotency && rows.some((row) => mayBeReplay(write, row, lifetimes))),
    async fetch(all, context) {
      const { tx, lifetimes } = context;
      const found = await readReceiptsOfWrites(tx, all);
      const repeating = all.filter(
        ({ wallet, rows }) => found.has(wallet.slot) || rows.some(({ stored }) => stored.receipts.length > 0),
      );
      await forEachUser(async (pending) => {
        pending.remembered = await remember(tx, pending, found.get(pending.wallet.slot) ?? [], lifetimes);
      })(repeating, context);
    },
  },

  /** What the user's ledger says of how their days were paid. */
  paid: {
    fetch: forEachUser(async (pending, { payments }) => {
      const paidIn = await payments.read(pending.wallet);
      pending.provide((_write, source, newEntries) => ({ paid: paidIn(source, newEntries, pending) }));
    }),
  },

  /** The entry that a reversal names. Only a user's first write in a transaction can be one. */
  reversible: {
    isForeseen: ({ writes }) => writes[0]?.command.kind === 'reverse',
    fetch: forEachUser(async (pending, { tx, catalog }) => {
      const [{ source, command }] = pending.writes as [Write];
      const row = pending.rows.find((one) => one.source === source) as LoadedMember;
      const reversible = await findReversible(tx, catalog, [pending.wallet, row], command as Reversal);
      pending.provide(() => ({ reversible }));
    }),
  },

  /** The earlier versions of a program's rules by which those days were paid. */
  oldRules: { fetch: (_all, { payments }) => payments.readWantedRules() },

  /** How often limited prizes and items have gone: under the lock on their program's stock, if a write takes any. */
  stock: { fetch: async (_all, { tx, stock }) => stock?.readWanted(tx) },
};

const FETCHERS = Object.entries(NEEDS).map(([name, { isForeseen, fetch }]) => ({
  name: name as Need,
  isForeseen,
  fetch,
}));

/** In a larger batch, the SQL server stores the rows of this many users while the next are decided. */
const USERS_SENT_AHEAD = 128;
/** A write takes a few attempts at most. One that asked again and again for the same would hold the batch's locks for ever. */
const MOST_ATTEMPTS = 100;

/** Without `options`, pools stay unopened. */
export function contextOf(store: Store, tx: Transaction, changes: Changes, options?: StockOptions): Context {
  const { catalog, wins } = changes;
  const stock = options ? new Stock(options, wins, store.randomInt) : null;
  const sourceOf = (id: number): Source => catalog.sourcesById.get(id) as Source;
  const [payments, lifetimes] = [new Payments(tx, catalog), lifetimesIn(catalog)];
  return { tx, changes, catalog, sourceOf, stock, payments, lifetimes, idempotencyMs: store.idempotencyMs };
}

/** Everything is asked for at once, so that the queries share round trips. */
function fetchNeeds(all: readonly Pending[], context: Context): Promise<unknown> {
  const fetches = FETCHERS.map(({ name, fetch }) => {
    const needy = all.filter(({ needs }) => needs.includes(name));
    return needy.length > 0 && fetch(needy, context);
  });
  return Promise.all(fetches);
}

function makeAttempt(pending: Pending, context: Context, accept: (attempt: Attempt) => void): void {
  pending.forgetNeeds();
  try {
    const hadAllMonths = fromRecentMonths(() => {
      const attempt = decideWrites(pending, context);
      if (pending.lacksNothing) accept(attempt);
      // `accept` can have found that the user must wait for a slot.
      if (pending.lacksNothing) pending.succeed(attempt.answers);
      return true;
    });
    if (!hadAllMonths) pending.need('olderMonths');
  } catch (error) {
    // An attempt that lacked something went on with a guess, so its error proves nothing.
    if (pending.lacksNothing) pending.fail(error);
  }
}

/** Smaller batches leave too little alive to mislead V8. */
const MISLEADING_USERS = 32;
/** Enough to outweigh all the batches that can be in flight. */
const GARBAGE_ATTEMPTS = 256;
let hasMadeGarbage = false;

/**
 * If nearly all the first objects from one place in the code outlive a collection, V8 makes all later ones in its old
 * generation. That happens to the results of a process that starts under load, and then costs every check-in and status a
 * fifth of its speed. So the first large batch is also decided and stored a few times only to be thrown away.
 */
export function makeGarbageOnce<Item>(
  items: readonly Item[],
  pendingOf: (item: Item) => Pending,
  context: Context,
): void {
  if (hasMadeGarbage || items.length < MISLEADING_USERS) return;
  hasMadeGarbage = true;
  const withoutStock = { ...context, stock: null };
  const discard = (attempt: Attempt): void => new Changes(context.catalog, 0).store(attempt);
  for (let count = 0; count < GARBAGE_ATTEMPTS; count++) {
    const pending = pendingOf(items[count % items.length] as Item);
    if (pending.rows.length > 0) makeAttempt(pending, withoutStock, discard);
  }
}

/** Gives them in order until one has a need that is foreseen. That one and all after it join `rest`. */
function* untilForeseenNeed(all: Iterable<Pending>, context: Context, rest: Pending[]): Generator<Pending> {
  for (const pending of all) {
    for (const { name, isForeseen } of FETCHERS) if (isForeseen?.(pending, context)) pending.need(name);
    if (rest.length === 0 && pending.needs.length === 0) yield pending;
    else rest.push(pending);
  }
}

/** Gives those that need something. */
async function attemptEach(
  all: Iterable<Pending>,
  context: Context,
  accept: (attempt: Attempt) => void,
): Promise<Pending[]> {
  const { tx, changes } = context;
  const needy: Pending[] = [];
  let count = 0;
  for (const pending of all) {
    if (count > 0 && count % USERS_SENT_AHEAD === 0 && tx.sendAhead) {
      changes.writeMembersAndEntries(tx);
      await tx.sendAhead();
    }
    count++;
    makeAttempt(pending, context, accept);
    if (pending.needs.length > 0) needy.push(pending);
  }
  return needy;
}

/**
 * Leaves each of `all` with its `answers`, or else with what it `waitsFor`. `accept` gets each attempt that succeeds. Like a
 * rule, it may find that something is lacking, as long as it has changed nothing yet. Each is taken from `all` only when
 * its turn has come, so that a batch's decoded members need not be in memory together.
 */
export async function decideAll(
  all: Iterable<Pending>,
  context: Context,
  accept: (attempt: Attempt) => void,
): Promise<void> {
  const fetchAndAttempt = async (needy: readonly Pending[]): Promise<Pending[]> => {
    await fetchNeeds(needy, context);
    const unanswered = needy.filter(({ answers }) => answers === null);
    return attemptEach(unanswered, context, accept);
  };
  // All have their first attempt before any has a second, so that the locks on stock are asked for together.
  const rest: Pending[] = [];
  let open = await attemptEach(untilForeseenNeed(all, context, rest), context, accept);
  if (rest.length > 0) open = open.concat(await fetchAndAttempt(rest));
  for (let attempts = 1; open.length > 0 && attempts < MOST_ATTEMPTS; attempts++) open = await fetchAndAttempt(open);
  for (const pending of open) pending.fail(new Error(`A write still needs ${pending.needs}, which has been fetched.`));
}

/**
 * For a transaction of its own, which has waited for its locks and read the rows' whole history. The caller stores the
 * attempt. It throws if any of the writes fails.
 */
export async function decideAlone(pending: Pending, context: Context): Promise<Attempt> {
  const accepted: Attempt[] = [];
  await decideAll([pending], context, (attempt) => accepted.push(attempt));
  const [attempt, failure] = [accepted[0], pending.answers?.find((answer) => answer instanceof Error)];
  if (failure || !attempt) throw failure ?? new Error(`A write cannot go on without its ${pending.waitsFor}.`);
  return attempt;
}
