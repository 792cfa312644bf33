import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Reader } from '../members/reader.js';
import { chunksOf } from '../plumbing/collections.js';
import { invalidField } from '../plumbing/errors.js';
import type { Status } from '../rules/results.js';
import { isAtRisk, type Risk } from '../rules/views/risk.js';
import { statusOf } from '../rules/views/status.js';
import { scanMembers } from '../sql/members.js';
import { readableMembers } from '../store/members.js';
import type { Store } from '../store/store.js';
import { HOUR_MS } from '../time/days.js';

/** A status can be large, and the caller may want only a few. */
const STATUSES_AT_ONCE = 100;

/** Reads every member of the program once, a page at a time, in the order of their ids. */
export async function* membersAtRisk(
  store: Store,
  reader: Reader,
  input: { program: string; withinHours: number; minStreak: number; of?: Risk['of']; after?: string },
): AsyncGenerator<Status> {
  const { program, withinHours, minStreak, of, after } = input;
  const source = await store.catalogs.source(program, 'program');
  const risk = { withinMs: withinHours * HOUR_MS, minStreak, of };
  if (risk.of === 'week' && !source.rules.schedule.hasWeeks)
    throw invalidField(
      'options.of',
      `is week, but ${source.name} has no weekGoal. Leave it out, or give the program one.`,
      { code: 'needs_week_goal' },
    );
  for await (const page of scanMembers(store.reads, source.id, after)) {
    const nowMs = store.nowMs();
    const members = readableMembers(page);
    const areAtRisk = await Promise.all(
      members.map(({ user, stored }) =>
        reader.answerFor(source, user, stored.member, (member, rules) => isAtRisk(member, rules, nowMs, risk)),
      ),
    );
    const found = members.filter((_, index) => areAtRisk[index]);
    for (const some of chunksOf(found, STATUSES_AT_ONCE)) {
      yield* await Promise.all(
        some.map(({ user, stored }) =>
          reader.answerFor(source, user, stored.member, (member, rules) => statusOf(user, member, rules, nowMs)),
        ),
      );
    }
    await letOthersRun();
  }
}
