// Where a member stands on the boards. A streak ends when its user does nothing, so no write could take it off its board.
// Each score is therefore stored with the days on which it holds: a check-in on the 5th gives a streak that holds until
// the 6th. A board is read by leaving out the scores that do not hold today.

import { appended } from '../../plumbing/collections.js';
import { type EpochDay, earlier, FIRST_DAY, firstDayOf, later, plus } from '../../time/days.js';
import { FREEZES } from '../assets.js';
import { type BOARDS, FOREVER } from '../boards/board-rule.js';
import { Draft } from '../member/draft.js';
import { balanceOf, type Member } from '../member/member.js';
import type { Rules } from '../program/compiled.js';
import type { ChangedMonth } from '../streaks/changed-months.js';
import { settle } from '../streaks/freezes.js';
import { countingMask, lowestBit, maskOfRange } from '../streaks/marks.js';
import type { Schedule } from '../streaks/schedule.js';
import { streakOn } from '../streaks/streak.js';
import type { Timeline } from '../streaks/timeline.js';
import { underRules } from '../streaks/travel.js';

export type Board = (typeof BOARDS)[number];

/** A section of a board: the users whose scores hold over the same span. */
export interface Section {
  board: Board;
  /** The users' own zone, whose today is compared with the span. Empty for the program's zone, and where it makes no difference. */
  zone: string;
  /** The first and last day of the span. On the `month` board, both are the month. */
  from: number;
  until: number;
}

export interface Score extends Section {
  score: number;
}

function settledThrough(member: Member, day: EpochDay): Timeline {
  if (balanceOf(member, FREEZES) === 0) return member.timeline;
  const draft = new Draft(member, 0);
  settle(draft, day);
  return draft.timeline;
}

function dayScores(member: Member, asOf: EpochDay, lastDay: EpochDay, ends: EpochDay): Score[] {
  const { total } = member.timeline;
  const zone = member.timeZone ?? '';
  const pastTheEnd = lastDay > ends;
  // An import or travel can leave a counting day ahead of today. Until it comes, each day has its own scores.
  const lastEarlyDay = Math.min(lastDay - 1, ends);
  const from = asOf <= lastEarlyDay ? lastEarlyDay + 1 : 0;
  const timeline = settledThrough(member, pastTheEnd ? ends : FOREVER);
  const run = timeline.runHolding(earlier(lastDay, ends));
  const scores: Score[] = [
    { board: 'total', zone: '', from: 0, until: FOREVER, score: total },
    { board: 'longest', zone: from === 0 ? '' : zone, from, until: FOREVER, score: timeline.longest },
    { board: 'streak', zone, from, until: run && !pastTheEnd ? run.to + 1 : FOREVER, score: run?.length ?? 0 },
  ];
  for (let day = asOf; day <= lastEarlyDay; day++) {
    const early = settledThrough(member, plus(day, -1));
    const span = { zone, from: day === asOf ? 0 : day, until: day };
    scores.push(
      { board: 'longest', ...span, score: early.longest },
      { board: 'streak', ...span, score: streakOn(early, day, ends) },
    );
  }
  return scores;
}

/** A run of weeks is the user's streak from its first week to the end of the week after its last. */
function addWeekStreaks(scores: Score[], member: Member, asOf: EpochDay, ends: EpochDay): void {
  for (const { from, to, length } of settledThrough(member, earlier(ends, FOREVER)).weekRuns) {
    const until = to + 7 >= ends ? FOREVER : to + 7;
    if (until >= asOf && from <= ends)
      scores.push({
        board: 'week_streak',
        zone: member.timeZone ?? '',
        from: from > asOf ? from : 0,
        until,
        score: length,
      });
  }
}

/**
 * The scores on every board but `month` and `week`, from the day `asOf` on, which is the user's day at their latest write. They
 * depend on no clock, so a write can work out exactly what the write before it put on the boards. A score of 0 is on no board.
 */
export function scoresOf(stored: Member, asOf: EpochDay, rules: Rules): Score[] {
  const member = underRules(stored, rules);
  const { lastDay } = member.timeline;
  if (lastDay === null) return [];
  const scores = dayScores(member, asOf, lastDay, rules.ends);
  if (rules.schedule.hasWeeks) addWeekStreaks(scores, member, asOf, rules.ends);
  return scores;
}

/** A user's score on the `week` board in one week, before and after a change. */
export interface WeekChange extends Section {
  oldScore: number;
  score: number;
}

/**
 * The weeks in which a change leaves another number of days that count, oldest first. A week's score follows from the marks
 * alone, as a month's does, so it stays on the board when the user moves on. A week can reach into the older months.
 * `months` are those that differ. Weeks that end before `firstEnd` are left out.
 */
export function changedWeeks(
  before: Timeline,
  after: Timeline,
  months: readonly ChangedMonth[],
  schedule: Schedule,
  firstEnd: EpochDay,
): WeekChange[] {
  let changes: WeekChange[] = [];
  for (const { old, marks } of months) {
    for (let changed = countingMask(old) ^ countingMask(marks); changed !== 0; ) {
      const week = schedule.weekAround(plus(firstDayOf(marks.month), lowestBit(changed)));
      changed &= ~maskOfRange(marks.month, week);
      if (week.to < firstEnd) continue;
      const oldScore = before.countIn(week);
      const score = after.countIn(week);
      // A week that lies in two months can be met twice.
      if (oldScore === score || changes.at(-1)?.until === week.to) continue;
      changes = appended(changes, {
        board: 'week',
        zone: '',
        from: later(week.from, FIRST_DAY),
        until: week.to,
        oldScore,
        score,
      });
    }
  }
  return changes;
}

/** Whether a section's scores hold on `today` in its zone. After a campaign, the boards stay as on the day after its end. */
export function holdsOn(section: Section, today: EpochDay, ends: EpochDay): boolean {
  const day = Math.min(today, ends + 1);
  return section.from <= day && day <= section.until;
}
