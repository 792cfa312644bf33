// The built-in boards of days and streaks. Their ranks come from the histograms of their sections.

import { scoreAt, slotAt } from '../formats/ranking.js';
import type { Slot } from '../formats/slots.js';
import { sum } from '../plumbing/collections.js';
import { DaybitError } from '../plumbing/errors.js';
import { todayOf } from '../rules/member/member.js';
import { todayIn } from '../rules/program/source.js';
import { settledFor } from '../rules/streaks/freezes.js';
import { streakOn, weekStreakOn } from '../rules/streaks/streak.js';
import type { Timeline } from '../rules/streaks/timeline.js';
import type { Board } from '../rules/views/scores.js';
import type { Queries } from '../sql/database.js';
import { isRunningFor, readSweeps, startRecount } from '../sql/sweeps.js';
import { FIRST_STEPS } from '../store/sweeps.js';
import type { EpochDay } from '../time/days.js';
import type { BoardParts, RankedBoard, Standings } from './ranked-board.js';
import type { BoardName, LoadedSection } from './sections.js';

const SCORES: Record<Board, (timeline: Timeline, name: BoardName, today: EpochDay, ends: EpochDay) => number> = {
  month: (timeline, { month }) => timeline.countInMonth(month),
  week: (timeline, { week }) => timeline.countIn(week),
  streak: (timeline, _, today, ends) => streakOn(timeline, today, ends),
  week_streak: (timeline, _, today, ends) => weekStreakOn(timeline, today, ends),
  longest: ({ longest }) => longest,
  total: ({ total }) => total,
};

function usersAbove(sections: readonly LoadedSection[], score: number): number {
  return sum(sections.map(({ ranking }) => ranking.usersAbove(score)));
}

/** Merges the sections' leaders. It stops at the highest cutoff, below which some section no longer names its users. */
function leadersOf(sections: readonly LoadedSection[], wanted: number): Standings {
  const cutoff = Math.max(0, ...sections.map(({ ranking }) => ranking.cutoff));
  const rankKeys = Float64Array.from(
    sections.flatMap(({ leaders }) => [...leaders.subarray(-wanted)].filter((rankKey) => rankKey >= cutoff)),
  );
  // While a board waits for its recount, a user can be in two of its sections.
  const listed = new Set<Slot>();
  const best = [...rankKeys.sort().subarray(-wanted).reverse()]
    .map((rankKey) => ({ slot: slotAt(rankKey), score: scoreAt(rankKey) }))
    .filter(({ slot }) => !listed.has(slot) && listed.add(slot));
  return { total: usersAbove(sections, 0), best };
}

/** Starts a recount unless one is running. In a large database the list stays short until it has ended. */
async function askForRecount({ store, sweeps }: BoardParts, source: number): Promise<void> {
  const isRunning = async (queries: Queries): Promise<boolean> =>
    isRunningFor(await readSweeps(queries), 'recount', source);
  if (await isRunning(store.reads)) return;
  await store.db
    .transaction(async (tx) => (await isRunning(tx)) || startRecount(tx, source, store.catalogs.current.config))
    .catch(store.onError);
  await sweeps.begin('recount');
}

/** After an upgrade, the weeks that are over lack users until the boards have been counted again. Prizes are paid by them. */
async function requireEarlierWeeks(parts: BoardParts, source: number): Promise<void> {
  const areShort = async (): Promise<boolean> =>
    isRunningFor(await readSweeps(parts.store.reads), 'fill_weeks', source);
  // A fold can find that the recount must start over.
  await parts.store.sync.catchUp();
  if (!(await areShort())) return;
  // Each program has a recount of its own. In a small database this finishes them all.
  for (let left = parts.store.catalogs.current.written.size; left > 0; left -= FIRST_STEPS)
    await parts.sweeps.begin('recount');
  if (await areShort())
    throw new DaybitError('unavailable', 'Earlier weeks are still being counted, after an upgrade. Ask again later.');
}

async function sectionsOf(parts: BoardParts, name: BoardName, nowMs: number): Promise<LoadedSection[]> {
  if (name.board === 'week' && name.week.to < todayIn(name.source, nowMs))
    await requireEarlierWeeks(parts, name.source.id);
  return parts.sections.of(name);
}

export function sectionBoard(parts: BoardParts, name: BoardName, nowMs: number): RankedBoard {
  return {
    source: name.source,
    scoreOf(member, rules) {
      const today = todayOf(member, rules, nowMs).day;
      return SCORES[name.board](settledFor(member, rules, today).timeline, name, today, rules.ends);
    },
    async leaders(wanted) {
      const found = leadersOf(await sectionsOf(parts, name, nowMs), wanted);
      if (found.best.length >= Math.min(wanted, found.total)) return found;
      // So many leaders were revoked, hidden or erased that the list is short, and the board does not name those behind them.
      await askForRecount(parts, name.source.id);
      return leadersOf(await sectionsOf(parts, name, nowMs), wanted);
    },
    async countsAround(score) {
      const sections = await sectionsOf(parts, name, nowMs);
      return {
        total: usersAbove(sections, 0),
        above: usersAbove(sections, score),
        atLeast: usersAbove(sections, score - 1),
      };
    },
  };
}
