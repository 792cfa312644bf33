import type { Writer } from '../members/writer.js';
import { invalidField } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { todayIn } from '../rules/program/source.js';
import type { Directory } from '../store/directory.js';
import type { Store } from '../store/store.js';
import { dayAt } from '../time/zones.js';

/** Records a user's day in an event, which is a source without rules. If Redis has the day already, SQL is not asked. */
export async function track(
  { store, writer, directory }: { store: Store; writer: Writer; directory: Directory },
  input: { event: string; user: string; at?: number },
): Promise<{ first: boolean }> {
  const nowMs = store.nowMs();
  const { user, at = nowMs } = input;
  if (at - nowMs > limits.clockAheadMs)
    throw invalidField('options.at', "is in the future. Check the sender's clock, or leave it out.");
  const event = await store.catalogs.event(input.event);
  const source = event.id;
  const day = at >= nowMs ? todayIn(event, nowMs) : dayAt(at, event.rules.timeZone, 0);
  if (day < 0) throw invalidField('options.at', "is before 1970 in the database's zone. Give a later instant.");

  const slot = store.redis?.trusted ? await directory.cached(user) : null;
  if (slot !== null && (await store.redis?.hasBit({ source, day, slot }))) return { first: false };
  return {
    first: (await writer.submitBrief({ source, user, nowMs, command: { kind: 'track', day } })).outcome === 'recorded',
  };
}
