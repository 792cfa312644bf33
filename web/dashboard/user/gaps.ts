// What lies between a user's runs. Only the calendar knows which of those days were missed: others may be excused, rest
// days, or outside the campaign.
import type { CalendarDay, History } from '../../../src/index.js';
import { addDays, type DayRange, monthsIn } from '../../shared/days.js';
import { readCalendars, type Subject } from './profile.js';

/** The most that one excuse covers. The rest of a longer gap is not read. */
const LONGEST_GAP_DAYS = 366;

export interface EndedRun {
  run: History['runs'][number];
  /** The days that were missed before the next run, or before today. */
  missed: string[];
  /** The gap goes on past the days that were read. */
  isLonger: boolean;
  /** The gap holds days on which the program was not running. */
  hasOffDays: boolean;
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
  // After a run that reaches yesterday, the gap is empty. Today is still read, since it tells whether the run can go on.
  const withFirstDay = ({ from, to }: DayRange): DayRange => ({ from, to: from > to ? from : to });
  const months = new Set(latest.flatMap(({ gap }) => monthsIn(withFirstDay(gap))));
  const days = (await readCalendars(subject, [...months])).flatMap((calendar) => calendar.days);
  const marked = (wanted: CalendarDay['mark'], { from, to }: DayRange): string[] =>
    days.flatMap(({ day, mark }) => (mark === wanted && day >= from && day <= to ? day : []));
  return latest.reverse().map(({ run, gap, isCut }) => {
    const off = marked('off', gap.from === today ? withFirstDay(gap) : gap);
    return { run, missed: marked('missed', gap), isLonger: isCut && !off.includes(gap.to), hasOffDays: off.length > 0 };
  });
}
