import type { Reader } from '../members/reader.js';
import { AnswerSize, answerTooLarge, jsonBytes } from '../plumbing/answer-size.js';
import { newMember } from '../rules/member/member.js';
import type { Status } from '../rules/results.js';
import { statusOf } from '../rules/views/status.js';
import type { Store } from '../store/store.js';

export async function statusesOf(
  store: Store,
  reader: Reader,
  { program, users, consistent = false }: { program: string; users: string[]; consistent?: boolean },
): Promise<Status[]> {
  const [nowMs, size] = [store.nowMs(), new AnswerSize()];
  const source = await store.catalogs.source(program, 'program');
  const statuses = await reader.readMany(source, users, consistent, (user) => (member, rules) => {
    if (size.isOver) return null;
    const status = statusOf(user, member, rules, nowMs);
    return size.fits(status) ? status : null;
  });
  if (size.isOver) throw answerTooLarge('Ask for fewer users at a time.');
  return statuses as Status[];
}

/** About how large the result of a new user's check-in is, as JSON. It needs no SQL. */
export async function firstResultBytes(store: Store, program: string): Promise<number> {
  const { rules } = await store.catalogs.source(program, 'program');
  const status = statusOf('', newMember, rules, store.nowMs());
  // What a check-in pays stands in its rewards and in its entry too.
  return jsonBytes(status) + 2 * jsonBytes(status.nextRewards);
}
