// Finds the board and the period that a caller has named.

import { unexpected } from '../input/fields.js';
import { invalid, invalidField } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { type AmountBoard, BOARDS, firstPeriodOf, periodOf } from '../rules/boards/board-rule.js';
import { bookedDayAt, type Source, todayIn } from '../rules/program/source.js';
import type { Board } from '../rules/views/scores.js';
import { type EpochDay, type EpochMonth, firstDayOf, formatDay, formatMonth, monthOf, plus } from '../time/days.js';
import type { BoardParts, RankedBoard } from './ranked-board.js';
import { sectionBoard } from './section-board.js';
import { placesBoard, treeBoard } from './tree-board.js';

/** A built-in board, or the id of one of the program's boards of amounts. */
export type BoardId = Board | 'today' | (string & Record<never, never>);

interface Asked {
  program: string;
  board: string;
  /** Any day in it. */
  week?: EpochDay;
  month?: EpochMonth;
}

/** `per` is how often the board's scores start again. */
function checkPeriodFits(asked: Asked, per: string): void {
  for (const option of ['month', 'week'] as const)
    if (asked[option] !== undefined && option !== per)
      throw invalidField(
        `options.${option}`,
        `goes with the ${option} board or a board per ${option}, not with ${asked.board}. Leave it out.`,
      );
}

function tooEarly({ board }: Asked, option: string, earliest: string): Error {
  return invalidField(`options.${option}`, `is no longer kept on the ${board} board. Give ${earliest} or later.`);
}

function builtInBoard(parts: BoardParts, source: Source, board: Board, asked: Asked, nowMs: number): RankedBoard {
  checkPeriodFits(asked, board);
  const { schedule } = source.rules;
  const today = todayIn(source, nowMs);
  if (board === 'week_streak' && schedule.weekGoalOn(today) === null) {
    const message = `The week_streak board needs a weekGoal, and ${source.name} has none this week. Add one to its rules.`;
    throw invalid(message, { code: 'needs_week_goal' });
  }
  const { week = today, month = monthOf(today) } = asked;
  const earliest = plus(schedule.weekAround(today).from, -7 * limits.earlierWeeks);
  if (week < earliest) throw tooEarly(asked, 'week', formatDay(earliest));
  return sectionBoard(parts, { source, board, month, week: schedule.weekAround(week) }, nowMs);
}

function amountBoard(parts: BoardParts, source: Source, board: AmountBoard, asked: Asked, nowMs: number): RankedBoard {
  checkPeriodFits(asked, board.per);
  const today = bookedDayAt(source, nowMs);
  const period = periodOf(board, asked.month === undefined ? (asked.week ?? today) : firstDayOf(asked.month));
  const first = firstPeriodOf(board, today);
  if (period < first)
    throw tooEarly(asked, board.per, board.per === 'week' ? formatDay(plus(first, -6)) : formatMonth(monthOf(first)));
  return treeBoard(parts, source, board.number, period);
}

function boardOf(parts: BoardParts, source: Source, asked: Asked): RankedBoard {
  const nowMs = parts.store.nowMs();
  const { boards, hasPlaces } = source.rules;
  const builtIn = BOARDS.find((board) => board === asked.board);
  if (builtIn) return builtInBoard(parts, source, builtIn, asked, nowMs);
  const ofAmounts = boards.find(({ id }) => id === asked.board);
  if (ofAmounts) return amountBoard(parts, source, ofAmounts, asked, nowMs);
  if (asked.board !== 'today') {
    const choices = [...BOARDS, ...(hasPlaces ? ['today'] : []), ...boards.map(({ id }) => id)];
    throw invalidField(
      'board',
      ...unexpected(asked.board, `one of ${choices.join(', ')}`, { code: 'one_of', choices }),
    );
  }
  if (!hasPlaces)
    throw invalidField('board', `today needs places, and ${source.name} has none. Add places: true to its rules.`);
  checkPeriodFits(asked, 'day');
  return placesBoard(parts, source, todayIn(source, nowMs));
}

export async function findBoard(parts: BoardParts, asked: Asked): Promise<RankedBoard> {
  const { catalogs } = parts.store;
  const source = await catalogs.source(asked.program, 'program');
  try {
    return boardOf(parts, source, asked);
  } catch {
    // Another process may have only just saved the board.
    await catalogs.latest();
    return boardOf(parts, await catalogs.source(asked.program, 'program'), asked);
  }
}
