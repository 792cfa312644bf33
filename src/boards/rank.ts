// One user's score and rank. The score comes from their own member, and the rank from the board's histograms.

import type { z } from 'zod';
import { object, whole } from '../input/shapes.js';
import type { Reader } from '../members/reader.js';
import { sum } from '../plumbing/collections.js';
import { invalid, invalidField } from '../plumbing/errors.js';
import { isHidden } from '../rules/member/flags.js';
import { type Member, todayOf } from '../rules/member/member.js';
import type { Rules } from '../rules/program/compiled.js';
import { todayIn } from '../rules/program/source.js';
import { settledFor } from '../rules/streaks/freezes.js';
import { streakOn, weekStreakOn } from '../rules/streaks/streak.js';
import type { Timeline } from '../rules/streaks/timeline.js';
import type { Board } from '../rules/views/scores.js';
import type { Store } from '../store/store.js';
import type { Sweeps } from '../store/sweeps.js';
import { type EpochDay, type EpochMonth, monthOf } from '../time/days.js';
import type { BoardName, LoadedSection, Sections } from './sections.js';

/** The parts of the engine that boards work with. */
export interface BoardParts {
  store: Store;
  reader: Reader;
  sweeps: Sweeps;
  sections: Sections;
}

export const rankShape = object({
  /** Ties share a rank: 1, 2, 2, 4. */
  rank: whole,
  score: whole,
});
export interface Rank extends z.infer<typeof rankShape> {}

export const userRankShape = rankShape.extend({
  /** How many users are on the board, and how many of them have a lower score. */
  total: whole,
  ahead: whole,
});
export interface UserRank extends z.infer<typeof userRankShape> {}

const SCORES: Record<Board, (timeline: Timeline, name: BoardName, today: EpochDay, ends: EpochDay) => number> = {
  month: (timeline, { month }) => timeline.countInMonth(month),
  week: (timeline, { week }) => timeline.countIn(week),
  streak: (timeline, _, today, ends) => streakOn(timeline, today, ends),
  week_streak: (timeline, _, today, ends) => weekStreakOn(timeline, today, ends),
  longest: ({ longest }) => longest,
  total: ({ total }) => total,
};

export async function findBoard(
  store: Store,
  { program, board, month }: { program: string; board: Board; month?: EpochMonth },
): Promise<BoardName> {
  const source = await store.catalogs.source(program, 'program');
  if (month !== undefined && board !== 'month')
    throw invalidField('options.month', `goes with the month board, not with ${board}. Leave it out.`);
  const { schedule } = source.rules;
  const today = todayIn(source, store.nowMs());
  if (board === 'week_streak' && schedule.weekGoalOn(today) === null) {
    const message = `The week_streak board needs a weekGoal, and ${program} has none this week. Add one to its rules.`;
    throw invalid(message, { code: 'needs_week_goal' });
  }
  return { source, board, month: month ?? monthOf(today), week: schedule.weekAround(today) };
}

/** Gives the function that works out a member's score, which is 0 for a user who is not on the board. */
export function scoreOn(name: BoardName, nowMs: number): (member: Member, rules: Rules) => number {
  return (member, rules) => {
    if (isHidden(member.flags)) return 0;
    const today = todayOf(member, rules, nowMs).day;
    return SCORES[name.board](settledFor(member, rules, today).timeline, name, today, rules.ends);
  };
}

export function usersAbove(sections: readonly LoadedSection[], score: number): number {
  return sum(sections.map(({ ranking }) => ranking.usersAbove(score)));
}

export async function rankOf(
  parts: BoardParts,
  name: BoardName,
  user: string,
  consistent = false,
): Promise<UserRank | null> {
  const score = await parts.reader.read(name.source, user, consistent, scoreOn(name, parts.store.nowMs()));
  if (score === 0) return null;
  const sections = await parts.sections.of(name);
  // The user's score can be newer than the board, which then has them lower down or not at all.
  const rank = 1 + usersAbove(sections, score);
  const total = Math.max(rank, usersAbove(sections, 0));
  return { rank, score, total, ahead: total - Math.max(rank, usersAbove(sections, score - 1)) };
}
