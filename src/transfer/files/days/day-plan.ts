// The plan for a table of days. It counts the rows as it reads them, so that each answer can say how many it keeps.
import { sum } from '../../../plumbing/collections.js';
import type { Mark } from '../../../rules/streaks/marks.js';
import { type EpochDay, formatDay } from '../../../time/days.js';
import { DATE_ORDERS, DateReader, type Read } from '../../date-reader.js';
import { DayImport, PREVIEW_ROWS, type Understood } from '../../day-import.js';
import type { FileImport } from '../../options.js';
import { type AnswerOptions, firstChoices } from '../../questions.js';
import { repeatsHeader } from '../columns/header.js';
import { type Plan, runPlans } from '../plan.js';
import type { Row, Table } from '../table.js';
import { noRows, type RowCounts, watchAbsences } from './absences.js';
import { DateOrdering } from './date-order.js';
import type { Entry, Layout } from './layout.js';

type LayoutOf = (options: FileImport, dates: DateReader) => Layout;

export function readDays(days: DayImport, table: Table, given: FileImport, layoutOf: LayoutOf): Promise<Understood> {
  const planFor = (chosen?: AnswerOptions): Plan =>
    dayPlan(
      chosen ? new DayImport(days.target) : days,
      table,
      { ...given, ...chosen } as FileImport,
      layoutOf,
      !chosen,
    );
  return runPlans(table, given, planFor, () => days.afterPage());
}

function dayPlan(days: DayImport, table: Table, options: FileImport, layoutOf: LayoutOf, keepsDays: boolean): Plan {
  const { leftOut } = days;
  const dates = new DateReader(days.target.rules, { ...options, countsFrom1904: table.countsFrom1904 });
  const layout = layoutOf(options, dates);
  const { sample, labelAt } = layout;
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
      const day = dates.dayOf(read, order);
      if (day === null || days.isTooLate(day, mark)) counts.bad[order]++;
    }
  }

  function add(row: Partial<Row>, { user, date, zone, mark }: Entry, day: EpochDay | null): void {
    if (day === null) leftOut.addBad(placeOf(row), dates.problemOf(String(date), zone));
    else if (days.isTooLate(day, mark)) days.refuseLate(placeOf(row), day);
    else if (keepsDays) days.add(user, day, mark);
  }

  function take(row: Row, entries: (Entry | string)[]): void {
    let group = row.isFiltered && !options.allRows ? filtered : undefined;
    if (group) leftOut.add('filtered');
    for (const entry of entries) {
      const { date = '', zone, mark }: Partial<Entry> = typeof entry === 'string' ? {} : entry;
      const read = typeof date === 'number' ? date : dates.read(date, zone, layout.isExport);
      if (read !== null) group ??= absences.see(row);
      count(group ?? unreadable, read, mark);
      if (group === filtered) continue;
      if (typeof entry === 'string') leftOut.addBad(placeOf(row), entry);
      else {
        if (firstRows.length < PREVIEW_ROWS && read !== null) firstRows.push([row, entry, read]);
        const day = ordering.choose(read, row.line, date as string);
        if (day === null || typeof day === 'number') add(row, entry, day);
        else if (keepsDays) ordering.hold({ line: row.line, entry, readings: day });
      }
    }
  }

  return {
    sample,
    labelAt,
    leftOut,
    read(rows) {
      absences.watchNewColumns();
      for (const row of rows) {
        // A layout sees a repeated header too, since in a grid that starts another month.
        const entries = row.problem ? [row.problem] : layout.entriesOf(row);
        if (repeatsHeader(sample, row)) leftOut.add('repeatedHeaders');
        else take(row, entries);
      }
    },
    outcome(where) {
      // The rows were read as the first choices of these say.
      const assumed = [...(layout.questions ?? []), ...dates.questions];
      const [ofOrder, { questions: ofColumns, cures }] = [ordering.question(), absences.doubts(table.unit, where)];
      if (filtered.all > 0) for (const question of ofColumns) question.hasFilter = true;
      const answers = cures.flatMap(({ groups, ...cure }) =>
        (ofOrder?.choices ?? [{}]).map(({ dateOrder = ordering.order ?? 'mdy' }) => {
          const kept = [...groups, unreadable, ...(cure.allRows ? [filtered] : [])];
          // A condition could leave out the very row that showed the order.
          const needsOrder = ofOrder || (cure.where && ordering.order !== options.dateOrder);
          const [rows, bad] = [sum(kept.map(({ all }) => all)), sum(kept.map(({ bad }) => bad[dateOrder]))];
          return { options: { ...firstChoices(assumed), ...cure, ...(needsOrder && { dateOrder }) }, rows, bad };
        }),
      );
      return { questions: [...assumed, ...(ofOrder ? [ofOrder] : []), ...ofColumns], answers };
    },
    async finish() {
      await ordering.release(({ line, entry }, user, day) => add({ line }, { ...entry, user }, day));
      days.preview = firstRows.flatMap(([row, { user, date, mark }, read]) => {
        const [day, written] = [dates.dayOf(read, ordering.order), typeof date === 'string' && { written: date }];
        return day === null || days.isTooLate(day, mark)
          ? []
          : { where: placeOf(row), user, day: formatDay(day), ...written };
      });
      return { ...layout.understood, ...(ordering.order && { dateOrder: ordering.order }), ...dates.understood };
    },
    close: () => ordering.close(),
  };
}
