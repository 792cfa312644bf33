// Joining a guest to an account, in one source. It pays nothing: later writes pay what they add to the joined history.
import { addAmounts } from '../../plumbing/collections.js';
import { invalid } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { FREEZES } from '../assets.js';
import { type Decision, record } from '../decision.js';
import type { StoredSummary } from '../entry-details.js';
import { progressWith } from '../goals/progress.js';
import type { Rules } from '../program/compiled.js';
import { settledNow } from '../streaks/freezes.js';
import { emptyMonth, joinMarks } from '../streaks/marks.js';
import { Timeline } from '../streaks/timeline.js';
import { withCredit } from '../wallets/lots.js';
import { type Member, newMember } from './member.js';

/** What a guest brings to the account that they join. */
export interface Arrival {
  /** With their freezes settled, and without what has expired. */
  guest: Member;
  /** What the guest's ledger says of how their days were paid. Null if their balances are dropped. */
  paid: StoredSummary | null;
}

export function hasAnything({
  timeline,
  balances,
  overpaid,
  makeUps,
  wins,
  progress,
  timeZone,
  goal,
}: Member): boolean {
  const sizes = [timeline.whole.months.length, balances.size, overpaid.size, makeUps.size, wins.size, progress.size];
  return sizes.some((size) => size > 0) || timeZone !== null || goal !== null;
}

export function joinTimelines(own: Timeline, guest: Timeline): Timeline {
  const months = new Map(own.whole.months.map((marks) => [marks.month, marks]));
  for (const marks of guest.whole.months)
    months.set(marks.month, joinMarks(months.get(marks.month) ?? emptyMonth(marks.month), marks));
  return new Timeline(
    [...months.values()].sort((a, b) => a.month - b.month),
    null,
    own.schedule,
  );
}

/** Leaves the guest as a user who never came. What had an opening balance stays noted, or an import would open it again. */
export function mergeOut(guest: Member, rules: Rules, nowMs: number): Decision {
  const draft = settledNow(guest, rules, nowMs);
  for (const asset of [...draft.balances.keys()].sort()) draft.debit(asset, Infinity);
  draft.details = { mergedOut: true };
  const { flags, opened, clockChanges } = draft;
  return { ...record('merge', draft), next: { ...newMember, flags, opened, clockChanges } };
}

export function mergeIn(member: Member, rules: Rules, nowMs: number, { guest, paid }: Arrival): Decision {
  const draft = settledNow(member, rules, nowMs);
  draft.timeline = joinTimelines(draft.timeline, guest.timeline);
  draft.overpaid = addAmounts(new Map(draft.overpaid), guest.overpaid);
  draft.makeUps = addAmounts(new Map(draft.makeUps), guest.makeUps);
  draft.wins = addAmounts(new Map(draft.wins), guest.wins);
  draft.progress = progressWith(draft, guest.progress, rules, nowMs);
  if (!paid) return record('merge', draft);

  for (const asset of [...guest.balances.keys()].sort()) {
    draft.credit(asset, guest.balances.get(asset) ?? 0);
    if (asset !== FREEZES && (draft.balances.get(asset) ?? 0) > limits.balance)
      throw invalid(`Together the two users hold more than ${limits.balance} ${asset}. Spend some before the merge.`);
  }
  draft.lots = guest.lots.reduce(withCredit, draft.lots);
  draft.details = { mergedIn: paid };
  return record('merge', draft);
}
