// One plan at work. It reads a table's rows into days, and counts them, so that each answer can say how many it keeps.
import { sum } from '../../plumbing/collections.js';
import type { Mark } from '../../rules/streaks/marks.js';
import { type EpochDay, formatDay } from '../../time/days.js';
import { DATE_ORDERS, DateReader, type Read } from '../date-reader.js';
import { type DayImport, PREVIEW_ROWS } from '../day-import.js';
import type { FileImport } from '../options.js';
import type { AnswerOptions, ImportAnswer, ImportQuestion } from '../questions.js';
import type { Understood } from '../run-import.js';
import { Where } from '../where.js';
import { givenColumn } from './columns/choose.js';
import { repeatsHeader } from './columns/header.js';
import { noRows, type RowCounts, watchAbsences } from './days/absences.js';
import { DateOrdering } from './days/date-order.js';
import type { Entry, Layout } from './days/layout.js';
import { isChosen, type Row, type Table } from './table.js';
import { totalsTest } from './totals.js';

export type LayoutOf = (options: FileImport, dates: DateReader) => Layout;

export interface Plan {
  read(rows: Row[]): void;
  /** After the last row: what is undecided, and the answers that settle it. */
  outcome(): { questions: ImportQuestion[]; answers: ImportAnswer[] };
  /** If nothing is undecided. */
  finish(): Promise<Understood>;
  close(): void;
}

/** A plan that rests on a choice only counts its rows. */
export function planOf(
  days: DayImport,
  table: Table,
  given: FileImport,
  layoutOf: LayoutOf,
  chosen?: AnswerOptions,
): Plan {
  const options = { ...given, ...chosen } as FileImport;
  const dates = new DateReader(days.target.rules, { ...options, countsFrom1904: table.countsFrom1904 });
  const layout = layoutOf(options, dates);
  const { sample, labelAt } = layout;
  const isTotal = labelAt === undefined ? undefined : totalsTest(table, sample, labelAt, options.where);
  const where = new Where(options.where, (name) => givenColumn(sample, name, '--where', table.keys?.expect));
  const absences = watchAbsences(sample, options.allRows ? undefined : layout.unwatched, options.user !== undefined);
  const ordering = new DateOrdering(dates, options.dateOrder, days.tomorrow, table.unit);
  for (const text of layout.headerDates ?? []) ordering.choose(dates.read(text), sample.headerLine, text);
  // `absences` counts the rows that are neither unreadable nor hidden by a workbook's filter.
  const [unreadable, filtered] = [noRows(), noRows()];
  const firstRows: [Row, Entry, Read][] = [];
  const placeOf = ({ line, cells }: Partial<Row>): string =>
    `${table.unit} ${line}${(cells && layout.noteOn?.(cells)) ?? ''}`;

  function count(counts: RowCounts, read: Read, mark?: Mark): void {
    counts.all++;
    if (typeof read === 'number' && !days.isTooLate(read, mark)) return;
    for (const order of DATE_ORDERS) {
      const day = typeof read === 'number' ? read : (read?.[order] ?? null);
      if (day === null || days.isTooLate(day, mark)) counts.bad[order]++;
    }
  }

  function add(row: Partial<Row>, { user, date, zone, mark }: Entry, day: EpochDay | null): void {
    if (day === null) days.bad.add(placeOf(row), dates.problemOf(String(date), zone));
    else if (days.isTooLate(day, mark)) days.refuseLate(placeOf(row), day);
    else if (!chosen) days.add(user, day, mark);
  }

  function take(row: Row, entries: (Entry | string)[]): void {
    if (repeatsHeader(sample, row)) {
      days.leaveOut('repeatedHeaders');
      return;
    }
    let group = row.isFiltered && !options.allRows ? filtered : undefined;
    if (group) days.leaveOut('filtered');
    for (const entry of entries) {
      const { date = '', zone, mark }: Partial<Entry> = typeof entry === 'string' ? {} : entry;
      const read = typeof date === 'number' ? date : dates.read(date, zone, layout.isExport);
      if (read !== null) group ??= absences.see(row);
      count(group ?? unreadable, read, mark);
      if (group === filtered) continue;
      if (typeof entry === 'string') days.bad.add(placeOf(row), entry);
      else {
        if (firstRows.length < PREVIEW_ROWS && read !== null) firstRows.push([row, entry, read]);
        const day = ordering.choose(read, row.line, date as string);
        if (day === null || typeof day === 'number') add(row, entry, day);
        else if (!chosen) ordering.hold({ line: row.line, entry, readings: day });
      }
    }
  }

  return {
    read(rows) {
      absences.watchNewColumns();
      for (const row of rows) {
        if (!isChosen(row, sample.headerLine, where)) continue;
        if (!row.problem && isTotal?.(row)) days.leaveOut('totals');
        else take(row, row.problem ? [row.problem] : layout.entriesOf(row));
      }
    },
    outcome() {
      // The rows were read as the first choices of these say.
      const assumed = [...(layout.questions ?? []), ...dates.questions];
      const [ofOrder, { questions: ofColumns, cures }] = [ordering.question(), absences.doubts(table.unit, where)];
      if (filtered.all > 0) for (const question of ofColumns) question.hasFilter = true;
      const questions = [...assumed, ...(ofOrder ? [ofOrder] : []), ...ofColumns];
      const all = cures.flatMap(({ groups, ...cure }) =>
        (ofOrder?.choices ?? [{}]).map(({ dateOrder: order = ordering.order ?? 'mdy' }) => {
          const kept = [...groups, unreadable, ...(cure.allRows ? [filtered] : [])];
          const bad = sum(kept.map((counts) => counts.bad[order]));
          const answer: AnswerOptions = Object.assign({ ...chosen }, ...assumed.map(({ choices }) => choices[0]), cure);
          // A condition could leave out the very row that showed the order.
          if (ofOrder || (cure.where && ordering.order !== options.dateOrder)) answer.dateOrder = order;
          if (bad > 0 && !options.skipBadRows) answer.skipBadRows = true;
          return { options: answer, rows: sum(kept.map((counts) => counts.all)) - bad };
        }),
      );
      if ((chosen || questions[0]) && days.bad.count > 0 && all[0]?.options.skipBadRows)
        questions.push({ option: 'skipBadRows', text: days.bad.describe(), choices: [{ skipBadRows: true }] });
      return { questions, answers: all.filter(({ rows }) => rows > 0) };
    },
    async finish() {
      await ordering.release(({ line, entry }, user, day) => add({ line }, { ...entry, user }, day));
      table.keys?.refuseUnseen();
      days.leaveOut('where', where.leftOut);
      days.preview = firstRows.flatMap(([row, { user, date, mark }, read]) => {
        const [day, written] = [ordering.dayOf(read), typeof date === 'string' && { written: date }];
        return day === null || days.isTooLate(day, mark)
          ? []
          : { where: placeOf(row), user, day: formatDay(day), ...written };
      });
      const order: Understood = ordering.order ? { dateOrder: ordering.order } : {};
      return { ...table.understood, ...layout.understood, ...where.finish(), ...order, ...dates.understood };
    },
    close: () => ordering.close(),
  };
}
