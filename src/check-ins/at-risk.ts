import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Reader } from '../accounts/reader.js';
import type { Source } from '../rules/program/source.js';
import type { Status } from '../rules/results.js';
import { isAtRisk, type Risk, statusOf } from '../rules/views/status.js';
import { scanMembers } from '../sql/members.js';
import { readableAccounts } from '../store/accounts.js';
import type { Store } from '../store/store.js';

/** Reads every member of the program once, a page at a time, in the order of their ids. */
export async function* membersAtRisk(
  store: Store,
  reader: Reader,
  source: Source,
  risk: Risk,
  after?: string,
): AsyncGenerator<Status> {
  for await (const page of scanMembers(store.reads, source.id, after)) {
    const nowMs = store.nowMs();
    const statuses = readableAccounts(page).map(({ user, account }) =>
      reader.answerFor(source, user, account.member, (member, rules) =>
        isAtRisk(member, rules, nowMs, risk) ? statusOf(user, member, rules, nowMs) : null,
      ),
    );
    for (const status of await Promise.all(statuses)) if (status) yield status;
    await nextTurn();
  }
}
