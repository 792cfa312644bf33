// What lies between a user's runs. Only the calendar knows which of those days were missed: others may be excused, or
// outside the campaign.
import type { History } from '../../../src/index.js';
import { addDays, type DayRange, monthsIn } from '../../shared/days.js';
import { readCalendars, type Subject } from './account.js';

/** The most that one excuse covers. The rest of a longer gap is not read. */
const LONGEST_GAP_DAYS = 366;

export interface EndedRun {
  run: History['runs'][number];
  /** The days that were missed before the next run, or before today. */
  missed: string[];
  /** The gap goes on past the days that were read. */
  isLonger: boolean;
  /** The campaign ended while the run was going. */
  reachedEnd: boolean;
}

/** The latest `most` runs, newest first. */
export async function readEndedRuns(
  subject: Subject,
  { runs }: History,
  today: string,
  most: number,
): Promise<EndedRun[]> {
  const latest = runs.slice(-most).map((run, index, listed) => {
    const lastDay = addDays(listed[index + 1]?.from ?? today, -1);
    const lastRead = addDays(run.to, LONGEST_GAP_DAYS);
    const isCut = lastDay > lastRead;
    const gap: DayRange = { from: addDays(run.to, 1), to: isCut ? lastRead : lastDay };
    return { run, gap, isCut };
  });
  // An empty gap's month is read too, to tell a run that is still going from one whose campaign ended yesterday.
  const months = new Set(
    latest.flatMap(({ gap }) => [...monthsIn(gap), ...monthsIn({ from: gap.from, to: gap.from })]),
  );
  const days = (await readCalendars(subject, [...months])).flatMap((calendar) => calendar.days);
  const markOn = new Map(days.map(({ day, mark }) => [day, mark]));
  return latest.reverse().map(({ run, gap, isCut }) => ({
    run,
    missed: days
      .filter(({ day, mark }) => mark === 'missed' && day >= gap.from && day <= gap.to)
      .map(({ day }) => day)
      .sort(),
    isLonger: isCut && markOn.get(gap.to) !== 'off',
    reachedEnd: markOn.get(gap.from) === 'off',
  }));
}
