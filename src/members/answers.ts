// A write's result for its caller, and its event for the subscribers of webhooks.

import type { Slot } from '../formats/slots.js';
import { definitionOf } from '../rules/commands.js';
import type { Decision } from '../rules/decision.js';
import type { Member } from '../rules/member/member.js';
import type { Source } from '../rules/program/source.js';
import { type LedgerEntry, rewardsIn, type WriteResult } from '../rules/results.js';
import { statusOf } from '../rules/views/status.js';
import type { NewDelivery } from '../sql/deliveries.js';
import type { SubscriberRow } from '../sql/subscribers.js';
import { formatDay } from '../time/days.js';
import type { Write } from './write.js';

export function resultOf(
  write: Write,
  source: Source,
  decision: Pick<Decision, 'outcome' | 'reason' | 'day' | 'changes' | 'cost'>,
  member: Member,
  entry: LedgerEntry | null,
): WriteResult {
  const result: WriteResult = {
    outcome: decision.outcome,
    replayed: false,
    // Only a dry run tells what a refused make-up would have paid.
    rewards: decision.outcome === 'refused' && !write.dryRun ? [] : rewardsIn(decision.changes),
    entry,
    status: statusOf(write.user, member, source.rules, write.nowMs),
  };
  if (decision.reason) result.reason = decision.reason;
  if (decision.day !== undefined) result.day = formatDay(decision.day);
  if (entry?.place !== undefined) result.place = entry.place;
  const cost = decision.cost ?? definitionOf(write.command).cost?.(source.rules);
  if (cost) result.cost = { ...cost };
  return result;
}

/** A subscriber that names no `types` gets every entry, except one that is sent `onlyOnRequest`. */
export function deliveriesOf(
  subscribers: readonly SubscriberRow[],
  slot: Slot,
  data: { program: string; user: string; entry: LedgerEntry; streak: number },
  onlyOnRequest: boolean,
): NewDelivery[] {
  const { id, kind, at } = data.entry;
  return subscribers
    .filter(({ types }) => types?.some((type) => type === kind) ?? !onlyOnRequest)
    .map(({ name }) => ({
      subscriber: name,
      entryId: id,
      slot,
      body: JSON.stringify({ type: kind, timestamp: at, data }),
    }));
}
