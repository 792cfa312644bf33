// A board of amounts as people write it, and in the form that the rules use.
import { z } from 'zod';
import { expecting, nameField, oneOf, strict } from '../../input/fields.js';
import { type DayRange, type EpochDay, monthAround, plus, type WeekStart, weekAround } from '../../time/days.js';

/** The boards that every program has. The order is part of the stored format. */
export const BOARDS = ['month', 'streak', 'longest', 'total', 'week', 'week_streak'] as const;

const PERIODS = ['week', 'month', 'total'] as const;

/** Later than any day, as a bound that fits an integer column. */
export const FOREVER = 1_000_000 as EpochDay;

export const boardRuleField = strict({
  /** The name by which it is asked for. */
  id: nameField,
  /** It ranks users by what they earned of this asset in the program. */
  asset: nameField.optional(),
  /** In place of `asset`: it ranks them by all the progress that they sent. */
  progress: z.literal(true, expecting('true, or left out')).optional(),
  /** When the scores start again. */
  per: oneOf(PERIODS),
}).refine(({ asset, progress }) => !asset !== !progress, 'must have exactly one of asset and progress.');

/** A leaderboard of amounts. It counts from when it is saved. */
export interface BoardRule extends z.infer<typeof boardRuleField> {}

export interface AmountBoard {
  id: string;
  /** Names it in members and trees. A board that is changed, or removed and added again, gets a new one and starts empty. */
  number: number;
  /** The first version of the rules that had it. */
  since: number;
  /** Null on a board of progress. */
  asset: string | null;
  per: (typeof PERIODS)[number];
  weekStart: WeekStart;
}

/** The number of the board `today`, which has the places. */
export const PLACES = 0;

/** Each version of the rules stores this as JSON. */
export interface BoardHistory {
  boards: AmountBoard[];
  /** The highest number that a board of the program has had. */
  lastNumber: number;
}

export function boardHistoryAfter(
  before: BoardHistory | undefined,
  { boards = [], weekStart: start }: { boards?: BoardRule[]; weekStart?: WeekStart },
  version: number,
): BoardHistory {
  let lastNumber = before?.lastNumber ?? PLACES;
  const numbered = boards.map(({ id, asset = null, per }): AmountBoard => {
    const weekStart = (per === 'week' && start) || 'monday';
    const same = before?.boards.find(
      (old) => old.id === id && old.asset === asset && old.per === per && old.weekStart === weekStart,
    );
    return same ?? { id, number: ++lastNumber, since: version, asset, per, weekStart };
  });
  return { boards: numbered, lastNumber };
}

/** For a board of weeks or months: the one that holds a day. */
export function periodAround({ per, weekStart }: AmountBoard, day: EpochDay): DayRange {
  return per === 'week' ? weekAround(day, weekStart) : monthAround(day);
}

/** The last day of the period that holds a day. It names the period. */
export function periodOf(board: AmountBoard, day: EpochDay): EpochDay {
  return board.per === 'total' ? FOREVER : periodAround(board, day).to;
}

/** The earliest period for which a board still answers: the one before today's. */
export function firstPeriodOf(board: AmountBoard, today: EpochDay): EpochDay {
  return board.per === 'total' ? FOREVER : plus(periodAround(board, today).from, -1);
}
