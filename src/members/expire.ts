// Writes the `expire` entries of users who have stayed away. It goes through the write path, so any number of processes can
// do it at once.

import { getOrAdd } from '../plumbing/collections.js';
import { isDamage, LockTimeout, partlyWritten } from '../plumbing/errors.js';
import { todayOf } from '../rules/member/member.js';
import { type Source, todayIn } from '../rules/program/source.js';
import { deleteExpiries, type ExpiryRow, scanExpiries } from '../sql/expiries.js';
import { readMembers } from '../sql/members.js';
import { readUsers } from '../sql/users.js';
import { loaded } from '../store/members.js';
import type { Store } from '../store/store.js';
import { type EpochDay, HOUR_MS, MINUTE_MS, plus, utcDayOf } from '../time/days.js';
import type { Writer } from './writer.js';

/** No zone is further ahead of UTC. */
const FURTHEST_ZONE_MS = 14 * HOUR_MS;
/** Zones differ by whole quarters of an hour, so within one quarter nobody's day ends. */
const QUARTER_MS = 15 * MINUTE_MS;
/** Looking at so many users who are not due costs too little to be worth remembering. */
const FEW_USERS = 500;

type Outcome = 'written' | 'written_by_another' | 'not_due';

/** What became of each of a page's users. One whose row is locked or damaged does not stop the others. */
async function expirePage(
  { db, nowMs: clock }: Store,
  writer: Writer,
  { id: source, rules }: Source,
  page: ExpiryRow[],
): Promise<PromiseSettledResult<Outcome>[]> {
  const nowMs = clock();
  const users = await readUsers(
    db,
    page.map(({ slot }) => slot),
  );
  // The erasure of a user whose state was unreadable could not know their last day, and left their row in this table.
  const gone = page.filter(({ slot }) => !users.has(slot));
  if (gone.length > 0) await db.transaction(async (tx) => deleteExpiries(tx, gone));
  const outcomes = (await readMembers(db, source, [...users.values()])).map(async (row): Promise<Outcome> => {
    const { member } = loaded(row).stored;
    if ((member.lots[0]?.lastDay ?? Infinity) >= todayOf(member, rules, nowMs).day) return 'not_due';
    const { outcome } = await writer.submitBrief({ source, user: row.user, nowMs, command: { kind: 'expire' } });
    return outcome === 'recorded' ? 'written' : 'written_by_another';
  });
  return Promise.allSettled(outcomes);
}

/** The latest last day that is over in any zone. */
function lastDayOverAnywhere({ rules }: Source, nowMs: number): EpochDay {
  return plus(utcDayOf(nowMs + FURTHEST_ZONE_MS - rules.dayStartMs), -1);
}

/**
 * For the worker and the archive. It looks at those whose soonest last day is over in the program's zone or, with
 * `everyZone`, may be in a zone of their own. Gives for how many it wrote.
 */
export async function writeExpiries(
  store: Store,
  writer: Writer,
  everyZone: boolean,
  onUsers: (users: number) => void,
): Promise<number> {
  let written = 0;
  for (const owner of store.catalogs.current.sourcesById.values()) {
    if (owner.kind !== 'program' || owner.wallet !== owner.id) continue;
    const through = everyZone ? lastDayOverAnywhere(owner, store.nowMs()) : plus(todayIn(owner, store.nowMs()), -1);
    for await (const page of scanExpiries(store.db, owner.id, through)) {
      for (const result of await expirePage(store, writer, owner, page)) {
        if (result.status === 'fulfilled') written += Number(result.value === 'written');
        // A user whose row is locked or damaged is left for the next time.
        else if (!(result.reason instanceof LockTimeout || isDamage(result.reason))) throw result.reason;
      }
      onUsers(page.length);
    }
  }
  return written;
}

/** What a process knows of a wallet's expiries, until the next quarter of an hour begins. */
interface Known {
  quarter: number;
  /** The last days under which many users are filed, none of whom is due. */
  notDue: Set<EpochDay>;
  /** The passes that are under way, by their latest last day. */
  passes: Map<EpochDay, Promise<boolean>>;
}

/** Writes what the books need before they are read. */
export class DueExpiries {
  readonly #store: Store;
  readonly #writer: Writer;
  /** A change of the catalog makes new sources, so nothing is known under other rules. */
  readonly #known = new WeakMap<Source, Known>();

  constructor(store: Store, writer: Writer) {
    this.#store = store;
    this.#writer = writer;
  }

  /** Writes every expiry of a wallet that is due and is booked up to a day, or throws. Says whether it found any. */
  writeThrough(owner: Source, bookedDay: EpochDay): Promise<boolean> {
    const nowMs = this.#store.nowMs();
    // The expiry of a user whose zone is ahead of the program's is booked today, whatever its last day.
    const through = bookedDay < todayIn(owner, nowMs) ? plus(bookedDay, -1) : lastDayOverAnywhere(owner, nowMs);
    // Days end at the rules' start of day, which need not be a whole quarter.
    const quarter = Math.floor((nowMs - owner.rules.dayStartMs) / QUARTER_MS);
    if (this.#known.get(owner)?.quarter !== quarter)
      this.#known.set(owner, { quarter, notDue: new Set(), passes: new Map() });
    const { notDue, passes } = this.#known.get(owner) as Known;
    return getOrAdd(passes, through, () => this.#pass(owner, through, notDue).finally(() => passes.delete(through)));
  }

  async #pass(owner: Source, through: EpochDay, notDue: Set<EpochDay>): Promise<boolean> {
    const store = this.#store;
    const waiting = new Map<EpochDay, number>();
    let foundAny = false;
    for await (const page of scanExpiries(store.db, owner.id, through, notDue)) {
      const [{ lastDay }] = page as [ExpiryRow];
      for (const result of await expirePage(store, this.#writer, owner, page)) {
        if (result.status === 'rejected') throw partlyWritten(result.reason);
        if (result.value === 'not_due') waiting.set(lastDay, (waiting.get(lastDay) ?? 0) + 1);
        else foundAny = true;
      }
    }
    for (const [lastDay, users] of waiting) if (users > FEW_USERS) notDue.add(lastDay);
    return foundAny;
  }
}
