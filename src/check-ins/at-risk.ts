import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Source } from '../core/difference.js';
import type { Member } from '../core/member.js';
import type { Status } from '../core/results.js';
import type { Rules } from '../core/rules.js';
import { isAtRisk, statusOf } from '../core/status.js';
import { ifHeld, NEEDS_HISTORY } from '../core/timeline.js';
import { scanMembers } from '../sql/members.js';
import { readableAccounts } from '../store/accounts.js';
import type { Store } from '../store/store.js';
import type { Reader } from './reader.js';

/** Reads every member of the program once, a page at a time, in the order of their ids. */
export async function* membersAtRisk(
  store: Store,
  reader: Reader,
  source: Source,
  withinMs: number,
  after?: string,
): AsyncGenerator<Status> {
  for await (const page of scanMembers(store.reads, source.id, after)) {
    const nowMs = store.nowMs();
    for (const { user, account } of readableAccounts(page)) {
      const judge = (member: Member, rules: Rules): Status | null =>
        isAtRisk(member, rules, nowMs, withinMs) ? statusOf(user, member, rules, nowMs) : null;
      const judged = ifHeld(() => judge(account.member, source.rules));
      const status = judged === NEEDS_HISTORY ? await reader.read(source, user, true, judge) : judged;
      if (status) yield status;
    }
    await nextTurn();
  }
}
