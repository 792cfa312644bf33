// How a member's scores rise and fall. formats/difference.ts turns their changes into moves on the boards.

import { limits } from '../../plumbing/limits.js';
import type { EpochDay } from '../../time/days.js';
import { type EntryDetails, withheldIn } from '../entry-details.js';
import type { EntryKind } from '../entry-kinds.js';
import type { HeldScore, Member } from '../member/member.js';
import type { EarnedAt } from '../payment-details.js';
import type { Change } from '../results.js';
import { type AmountBoard, firstPeriodOf, PLACES, periodOf } from './board-rule.js';

type Scores = readonly HeldScore[];

/** By how many days a wallet's day can be ahead of that of a program which uses it, with the furthest zones and starts of day. */
const MOST_DAYS_APART = 3;

/** For what is earned now. The boards cannot tell the rules' present version from the one that added the latest of them. */
export function earnedNow(
  boards: readonly AmountBoard[],
  bookedDay: EpochDay,
): { bookedDay: EpochDay; rulesVersion: number } {
  return { bookedDay, rulesVersion: boards.reduce((latest, { since }) => Math.max(latest, since), 0) };
}

/** Whether a board counted something that was earned of an asset or, for null, some progress. */
export function hasCounted(board: AmountBoard, asset: string | null, { bookedDay, rulesVersion }: EarnedAt): boolean {
  return board.asset === asset && typeof bookedDay === 'number' && (rulesVersion ?? 0) >= board.since;
}

function plusScore(scores: Scores, board: number, period: EpochDay, amount: number): Scores {
  const index = scores.findIndex((held) => held.board === board && held.period === period);
  const score = Math.min(limits.score, (index < 0 ? 0 : (scores[index] as HeldScore).score) + amount);
  if (index < 0) return score > 0 ? [...scores, { board, period, score }] : scores;
  return score > 0 ? scores.with(index, { board, period, score }) : scores.toSpliced(index, 1);
}

/** Takes an amount off the boards that counted it, in the period in which it was earned. A null `asset` is progress. */
export function lowered(
  scores: Scores,
  boards: readonly AmountBoard[],
  asset: string | null,
  amount: number,
  earned: EarnedAt,
): Scores {
  let left = scores;
  for (const board of boards)
    if (amount > 0 && hasCounted(board, asset, earned))
      left = plusScore(left, board.number, periodOf(board, earned.bookedDay as EpochDay), -amount);
  return left;
}

/** A ledger entry, or a decision. `entry` is null for progress that falls short of the goal. */
interface Written {
  entry: EntryKind | null;
  changes: readonly Change[];
  details?: EntryDetails | null;
}

/**
 * What a write earned of an asset by rules, boosts, tasks, a grant and the prizes of these. What was withheld counts, or a
 * payment that a revoke could not take back would come off the score twice.
 */
function amountEarned({ entry, changes, details }: Written, asset: string): number {
  const isGrant = entry === 'grant' && !details?.restored;
  let earned = 0;
  for (const change of changes)
    if (change.asset === asset && change.amount > 0 && (isGrant || change.rule !== undefined)) earned += change.amount;
  if (details) for (const withheld of withheldIn(details)) if (withheld.asset === asset) earned += withheld.amount;
  return earned;
}

/** Adds what a write has earned, and the `progress` that it has sent, to the periods that hold the day on which it is booked. */
export function raised(
  scores: Scores,
  boards: readonly AmountBoard[],
  written: Written,
  bookedDay: EpochDay,
  progress = 0,
): Scores {
  let higher = scores;
  for (const board of boards) {
    const amount = board.asset === null ? progress : amountEarned(written, board.asset);
    if (amount > 0) higher = plusScore(higher, board.number, periodOf(board, bookedDay), amount);
  }
  return higher;
}

function isAnsweredFor({ board, period }: HeldScore, boards: readonly AmountBoard[], bookedDay: EpochDay): boolean {
  if (board === PLACES) return period >= bookedDay - MOST_DAYS_APART;
  const known = boards.find(({ number }) => number === board);
  return known !== undefined && (period >= bookedDay || period >= firstPeriodOf(known, bookedDay));
}

/** Without the scores that no board can be asked for any more. It goes by nothing but what a repair finds in an entry. */
export function stillAnswered(scores: Scores, boards: readonly AmountBoard[], bookedDay: EpochDay): Scores {
  for (const one of scores)
    if (!isAnsweredFor(one, boards, bookedDay)) return scores.filter((held) => isAnsweredFor(held, boards, bookedDay));
  return scores;
}

/** The scores of two users as one. Of two places on one day, the better stays. */
export function joinedScores(own: Scores, guest: Scores): Scores {
  const all = [...own, ...guest];
  const places = all.filter(({ board }) => board === PLACES).sort((a, b) => a.score - b.score);
  const best = places.filter(({ period }, index) => places.findIndex((one) => one.period === period) === index);
  return all
    .filter(({ board }) => board !== PLACES)
    .reduce<Scores>((sums, { board, period, score }) => plusScore(sums, board, period, score), best);
}

/**
 * The place of the day before stays, because a change of the program's clock can bring that day back. So do those of later
 * days, which a queued check-in can find.
 */
export function withPlace(scores: Scores, day: EpochDay, place: number): Scores {
  return [
    ...scores.filter(({ board, period }) => board !== PLACES || period === day - 1 || period > day),
    { board: PLACES, period: day, score: place },
  ];
}

export function placeOn({ scores }: Member, day: EpochDay): number | null {
  for (const { board, period, score } of scores) if (board === PLACES && period === day) return score;
  return null;
}

export function withoutPlaceOn(scores: Scores, day: EpochDay): Scores {
  return scores.filter(({ board, period }) => board !== PLACES || period !== day);
}
