import type { Writer } from '../members/writer.js';
import { LockTimeout } from '../plumbing/errors.js';
import { todayOf } from '../rules/member/member.js';
import { deleteExpiries, scanExpiries } from '../sql/expiries.js';
import { readMembers } from '../sql/members.js';
import { readUsers } from '../sql/users.js';
import { readableMembers } from '../store/members.js';
import type { Store } from '../store/store.js';
import { plus } from '../time/days.js';

/**
 * Writes the `expire` entries of users who have stayed away, through the write path, and gives how many. It looks at
 * those whose soonest last day is over in the program's zone or, with `everyZone`, may be in a zone of their own.
 */
export async function writeExpiries(
  store: Store,
  writer: Writer,
  everyZone: boolean,
  onUsers: (users: number) => void,
): Promise<number> {
  const { db, catalogs } = store;
  let written = 0;
  for (const { id: source, kind, wallet, rules } of catalogs.current.sourcesById.values()) {
    if (kind !== 'program' || wallet !== source) continue;
    const through = plus(todayOf({ timeZone: null }, rules, store.nowMs()).day, everyZone ? 1 : -1);
    for await (const page of scanExpiries(db, source, through)) {
      const nowMs = store.nowMs();
      const users = await readUsers(
        db,
        page.map(({ slot }) => slot),
      );
      const due = readableMembers(await readMembers(db, source, [...users.values()])).filter(
        ({ stored: { member } }) => (member.lots[0]?.lastDay ?? Infinity) < todayOf(member, rules, nowMs).day,
      );
      const outcomes = await Promise.allSettled(
        due.map(({ user }) => writer.submitBrief({ source, user, nowMs, command: { kind: 'expire' } })),
      );
      for (const result of outcomes) {
        if (result.status === 'fulfilled') written += Number(result.value.outcome === 'recorded');
        // A user whose row another transaction holds is left for the next time.
        else if (!(result.reason instanceof LockTimeout)) throw result.reason;
      }
      // The erasure of a user whose state was unreadable could not know their last day, and left their row in this table.
      const gone = page.filter(({ slot }) => !users.has(slot));
      if (gone.length > 0) await db.transaction(async (tx) => deleteExpiries(tx, gone));
      onUsers(page.length);
    }
  }
  return written;
}
