// Where a member stands on the boards. Scores that change with the calendar alone are listed with the days on which
// they hold, so that a dead streak leaves its board without a write.
import type { EpochDay } from './days.js';
import { Draft } from './draft.js';
import { settle } from './freezes.js';
import { balanceOf, FREEZES, type Member } from './member.js';
import { streakOn } from './status.js';
import type { Timeline } from './timeline.js';

export const BOARDS = ['month', 'streak', 'longest', 'total'] as const;
export type Board = (typeof BOARDS)[number];

/** Later than any day, as a bound that fits an integer column. */
export const FOREVER = 1_000_000;

/** The users of a board whose scores hold over the same span. */
export interface Bucket {
  board: Board;
  /** The users' own zone, in which the span is read. Empty for the program's zone, and where it makes no difference. */
  zone: string;
  /** Days; on the `month` board, both are the month. */
  from: number;
  until: number;
}

export interface Standing extends Bucket {
  score: number;
}

function settledThrough(member: Member, day: EpochDay): Timeline {
  if (balanceOf(member, FREEZES) === 0) return member.timeline;
  const draft = new Draft(member, 0);
  settle(draft, day);
  return draft.timeline;
}

/**
 * The standings on `streak`, `longest` and `total`, from `asOf` on: the user's day at their latest write. It depends on
 * no clock, so a write can work out exactly what the write before it put on the boards.
 */
export function standingsOf(member: Member, asOf: EpochDay, ends: EpochDay): Standing[] {
  const { lastDay, total } = member.timeline;
  if (lastDay === null) return [];
  const zone = member.timeZone ?? '';
  const standings: Standing[] = [{ board: 'total', zone: '', from: 0, until: FOREVER, score: total }];
  const stand = (board: Board, from: number, until: number, score: number): void => {
    if (score > 0) standings.push({ board, zone: from === 0 && until === FOREVER ? '' : zone, from, until, score });
  };

  // An import or travel can leave a counting day ahead of today. Until it comes, each day has its own scores.
  let from = 0;
  for (let day = asOf; day < lastDay && day <= ends; from = ++day) {
    const timeline = settledThrough(member, day - 1);
    stand('streak', from, day, streakOn(timeline, day, ends));
    stand('longest', from, day, timeline.longest);
  }

  const pastTheEnd = lastDay > ends;
  const timeline = settledThrough(member, pastTheEnd ? ends : FOREVER);
  const run = timeline.runHolding(Math.min(lastDay, ends));
  if (run) stand('streak', from, pastTheEnd ? FOREVER : run.to + 1, run.length);
  stand('longest', from, FOREVER, timeline.longest);
  return standings;
}

/** Whether a bucket's scores hold on `today` in its zone. After a campaign's end the calendar stands still. */
export function holdsOn(bucket: Bucket, today: EpochDay, ends: EpochDay): boolean {
  const day = Math.min(today, ends + 1);
  return bucket.from <= day && day <= bucket.until;
}
