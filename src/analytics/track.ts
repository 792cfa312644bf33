import { instantField, parse, parseUser, strict } from '../input/fields.js';
import type { Writer } from '../members/writer.js';
import { invalidField } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { todayOf } from '../rules/member/member.js';
import type { Directory } from '../store/directory.js';
import type { Store } from '../store/store.js';
import { dayAt } from '../time/zones.js';

const trackOptions = strict({ at: instantField.optional() });

/** An event is a source without rules. Redis answers for a user who has used it that day already. */
export async function track(
  store: Store,
  writer: Writer,
  directory: Directory,
  event: string,
  id: unknown,
  options: unknown,
): Promise<{ first: boolean }> {
  const user = parseUser(id);
  const nowMs = store.nowMs();
  const { at = nowMs } = options === undefined ? {} : parse(trackOptions, options, 'options');
  if (at - nowMs > limits.clockAheadMs)
    throw invalidField('options.at', "is in the future. Check the sender's clock, or leave it out.");
  const { id: source, rules } = await store.catalogs.event(event);
  const day = at >= nowMs ? todayOf({ timeZone: null }, rules, nowMs).day : dayAt(at, rules.timeZone, 0);
  if (day < 0) throw invalidField('options.at', "is before 1970 in the database's zone. Give a later instant.");

  const slot = store.redis?.trusted ? await directory.cached(user) : null;
  if (slot !== null && (await store.redis?.hasBit({ source, day, slot }))) return { first: false };
  return {
    first: (await writer.submitBrief({ source, user, nowMs, command: { kind: 'track', day } })).outcome === 'recorded',
  };
}
