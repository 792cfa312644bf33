import type { Calendar, CalendarDay } from '../../rules/results.js';
import { WEEK_STARTS, type WeekStart } from '../../time/days.js';
import { counted, paint } from '../output.js';

const MARKS: Record<CalendarDay['mark'], { sign: string; word: string; colour: Parameters<typeof paint>[0] }> = {
  checked: { sign: '✓', word: 'checked', colour: 'green' },
  made_up: { sign: '+', word: 'made up', colour: 'yellow' },
  frozen: { sign: '*', word: 'frozen', colour: 'cyan' },
  excused: { sign: '~', word: 'excused', colour: 'magenta' },
  rest: { sign: '=', word: 'rest', colour: 'blue' },
  missed: { sign: '·', word: 'missed', colour: 'dim' },
  open: { sign: '<', word: 'today, open', colour: 'bold' },
  off: { sign: '-', word: 'off', colour: 'dim' },
  future: { sign: ' ', word: '', colour: 'reset' },
};
const CAN_MAKE_UP = '?';
const WEEKDAYS = ['Su', 'Mo', 'Tu', 'We', 'Th', 'Fr', 'Sa'];
const CELL_WIDTH = 6;

function cellOf({ day, mark, canMakeUp }: CalendarDay): string {
  const { sign, colour } = MARKS[mark];
  const text = `${String(Number(day.slice(8))).padStart(2)}${sign}${canMakeUp ? CAN_MAKE_UP : ''}`.trimEnd();
  return paint(colour, text) + ' '.repeat(CELL_WIDTH - text.length);
}

function legendOf(marks: CalendarDay['mark'][]): string {
  return marks.map((mark) => `${paint(MARKS[mark].colour, MARKS[mark].sign)} ${MARKS[mark].word}`).join('   ');
}

/** Every mark has its own sign, so the grid needs no colour. */
export function drawMonth({ month, count, days }: Calendar, weekStart: WeekStart = 'monday'): string {
  const shift = (WEEK_STARTS.indexOf(weekStart) + 1) % 7;
  const heads = [...WEEKDAYS.slice(shift), ...WEEKDAYS.slice(0, shift)];
  const first = new Date(`${month}-01T00:00:00Z`);
  const title = first.toLocaleDateString('en', { month: 'long', year: 'numeric', timeZone: 'UTC' });
  const cells = [
    ...Array<string>((first.getUTCDay() + 7 - shift) % 7).fill(' '.repeat(CELL_WIDTH)),
    ...days.map(cellOf),
  ];
  const weeks = Array.from({ length: Math.ceil(cells.length / 7) }, (_, week) => cells.slice(week * 7, week * 7 + 7));
  return [
    `${paint('bold', title)}: ${counted(count, 'day counts', 'days count')}`,
    '',
    ...[heads.map((name) => name.padEnd(CELL_WIDTH)), ...weeks].map((row) => row.join('').trimEnd()),
    '',
    legendOf(['checked', 'made_up', 'frozen', 'excused', 'rest']),
    `${legendOf(['missed', 'open', 'off'])}   ${CAN_MAKE_UP} can be made up`,
  ].join('\n');
}
