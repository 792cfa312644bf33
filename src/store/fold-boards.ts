import { type BoardMoves, type Effects, sectionKey, type TreeMoves } from '../formats/effects.js';
import { Ranking, slotAt } from '../formats/ranking.js';
import { groupBy } from '../plumbing/collections.js';
import { isDamage } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import type { Source } from '../rules/program/source.js';
import type { Board, Section } from '../rules/views/scores.js';
import {
  deleteSection,
  deleteSectionsBefore,
  programOfBoards,
  readLeaders,
  readSections,
  recountedSource,
  writeSections,
} from '../sql/boards.js';
import { setDamaged } from '../sql/counters.js';
import type { Transaction } from '../sql/database.js';
import { type SweepRow, startRecount, startSweep } from '../sql/sweeps.js';
import { type EpochDay, earlier, plus, utcDayOf } from '../time/days.js';
import type { Catalog } from './catalog.js';

/** The boards on which a score ends by itself when time passes, as it does on `week`. */
const STREAK_BOARDS: readonly Board[] = ['streak', 'week_streak'];
/** How much longer than a streak's section a week's is kept. */
const EARLIER_WEEKS_DAYS = 7 * limits.earlierWeeks;

/** Sections of streaks that ended before this day are deleted. By then they have ended in every zone, whenever its day starts. */
export function firstKeptDay(source: Source, nowMs: number): EpochDay {
  return plus(earlier(utcDayOf(nowMs), plus(source.rules.ends, 1)), -3);
}

/** The weeks that end before this day are deleted, so nothing need work out their scores. */
export function firstKeptWeekEnd(source: Source, nowMs: number): EpochDay {
  return plus(firstKeptDay(source, nowMs), -EARLIER_WEEKS_DAYS);
}

export function isSectionKept({ board, until }: Section, keptFrom: EpochDay): boolean {
  if (board === 'week') return until >= keptFrom - EARLIER_WEEKS_DAYS;
  return until >= keptFrom || !STREAK_BOARDS.includes(board);
}

/** The moves are all on one board of one program. */
async function foldBoard(tx: Transaction, moves: readonly BoardMoves[]): Promise<void> {
  const [{ source, board }] = moves as [BoardMoves];
  const untils = moves.map(({ until }) => until);
  const rows = await readSections(tx, source, board, {
    first: Math.min(...untils),
    last: Math.max(...untils),
    withLeaders: false,
  });
  const stored = new Map(rows.map((row) => [sectionKey(source, row), row.counts]));

  // A section that cannot be read is left for a repair, so that it does not stop the fold.
  const leaveDamaged = (error: unknown): never[] => {
    if (!isDamage(error)) throw error;
    setDamaged(tx, true);
    return [];
  };
  const folded = moves.map(async (section) => {
    const counts = stored.get(sectionKey(source, section));
    const ranking = counts ? Ranking.decode(counts) : new Ranking();
    // The list of leaders is large, so it is read only if a move reaches into it.
    if (counts && section.rankKeys.some((rankKey) => Math.abs(rankKey) >= ranking.cutoff))
      ranking.readLeaders(await readLeaders(tx, source, section));
    ranking.moveAll(section.rankKeys);
    if (ranking.users.size > 0) return [{ ...section, ...ranking.encode() }];
    deleteSection(tx, source, section);
    return [];
  });
  writeSections(tx, (await Promise.all(folded.map((section) => section.catch(leaveDamaged)))).flat());
}

export async function foldBoards(
  tx: Transaction,
  catalog: Catalog,
  nowMs: number,
  moves: Iterable<BoardMoves>,
): Promise<void> {
  const folds = [...groupBy(moves, ({ source }) => source)].flatMap(([id, ofProgram]) => {
    const source = catalog.sourcesById.get(programOfBoards(id)) as Source;
    const keptFrom = firstKeptDay(source, nowMs);
    deleteSectionsBefore(tx, id, STREAK_BOARDS, keptFrom);
    deleteSectionsBefore(tx, id, ['week'], firstKeptWeekEnd(source, nowMs));
    const kept = ofProgram.filter((section) => isSectionKept(section, keptFrom));
    return [...groupBy(kept, ({ board }) => board).values()].map((ofBoard) => foldBoard(tx, ofBoard));
  });
  await Promise.all(folds);
}

/**
 * A running recount builds new boards beside the old ones. This gives the moves that those need too: the moves of the users
 * whom it has already counted. A write that still used the rules from before the recount has moves that do not fit the new
 * boards, so the recount starts over. If that write was an older Daybit's, the earlier weeks wait for the recount again.
 */
export function movesForRecounts(
  tx: Transaction,
  sweeps: readonly SweepRow[],
  effects: Effects,
): { moves: BoardMoves[]; treeMoves: TreeMoves[] } {
  const [moves, treeMoves]: [BoardMoves[], TreeMoves[]] = [[], []];
  for (const { kind, source, config, nextSlot } of sweeps) {
    if (nextSlot === 0 || !effects.members.has(source)) continue;
    if (kind === 'fill_weeks' && effects.config < config) startSweep(tx, kind, source, config);
    if (kind !== 'recount') continue;
    if (effects.config < config) startRecount(tx, source, config);
    if (effects.config < config || nextSlot === null) continue;
    for (const section of effects.moves.values()) {
      const rankKeys =
        section.source === source ? section.rankKeys.filter((key) => slotAt(Math.abs(key)) < nextSlot) : [];
      if (rankKeys.length > 0) moves.push({ ...section, source: recountedSource(source), rankKeys });
    }
    for (const tree of effects.treeMoves.values()) {
      const isCounted = (_: number, at: number): boolean =>
        tree.source === source && (tree.slots[at] as number) < nextSlot;
      const [scores, slots] = [tree.scores.filter(isCounted), tree.slots.filter(isCounted)];
      if (slots.length > 0) treeMoves.push({ ...tree, source: recountedSource(source), scores, slots });
    }
  }
  return { moves, treeMoves };
}
