// Asks about each column that says that some rows are not check-ins, such as a status of Present or Absent. Every row is
// watched, since the first absence can come late. Rows whose cells mean the same in every column are counted as one group.
// So the rows that a `--where` would keep are known without a second pass, and so are the doubts that would remain.
import { getOrAdd, sum } from '../../../plumbing/collections.js';
import { invalid, quote } from '../../../plumbing/errors.js';
import { limits } from '../../../plumbing/limits.js';
import type { DateOrder } from '../../date-reader.js';
import type { ImportQuestion } from '../../questions.js';
import type { Where } from '../../where.js';
import { referenceTo } from '../columns/choose.js';
import type { Sample } from '../columns/header.js';
import { type Row, UNSAVED_FORMULA } from '../table.js';
import { NOT_THERE, ruleFor } from './absence-rules.js';
import { MEANING_NAMES, type Meaning } from './cell-meanings.js';
import { absencesIn, addValue, conditionsFor, questionOn, valuesOf, type Watch } from './column-values.js';

/** Which rows are bad can depend on the order of day and month. */
export type RowCounts = { all: number; bad: Record<DateOrder, number> };
export const noRows = (): RowCounts => ({ all: 0, bad: { mdy: 0, dmy: 0, ymd: 0 } });

/** The options that settle every doubt, and the groups of rows that they keep. */
type Cure = { where?: string[]; allRows?: true; groups: RowCounts[] };

interface Absences {
  /** Called before each batch of rows, since JSON can bring new keys at any time. */
  watchNewColumns(): void;
  /** Gives the row's group, in which the caller counts its days. */
  see(row: Row): RowCounts;
  /** Called after the last row. The most sensible cure is first. A column passes if `--where` has chosen among its values. */
  doubts(unit: string, where: Where): { questions: ImportQuestion[]; cures: Cure[] };
}

/** These bound the work for each row and the memory, however wide the table is. */
const MOST_COLUMNS = 1000;
const MOST_GROUPS = 20_000;

/** A word such as Absent says more than a 0 or an empty cell. */
const isWorded = (watch: Watch): boolean => valuesOf(watch, [...NOT_THERE, 'present']).length > 0;

/** Without `unwatched`, it only counts the rows. */
export function watchAbsences(
  sample: Sample,
  unwatched: (number | undefined)[] | undefined,
  isOnePerson: boolean,
): Absences {
  const watches: Watch[] = [];
  /** A key has the code of each column's meaning. Columns that came later are blank, whose code is 0. */
  const groups = new Map<string, RowCounts>();
  const codes = Buffer.alloc(MOST_COLUMNS);
  let [width, rows] = [0, 0];
  let latest: RowCounts | undefined;

  /** Leaves out the absences of one column after another, until none of `open` shows any. */
  function cureFor(open: Watch[], keys = [...groups.keys()], where: string[] = []): Cure[] {
    for (const watch of open) {
      const meaningIn = (key: string): Meaning => MEANING_NAMES[key.charCodeAt(watch.column) || 0] as Meaning;
      const absent = absencesIn(watch, [...new Set(keys.map(meaningIn))]);
      if (absent.length === 0) continue;
      const [conditions, others] = [conditionsFor(watch, absent), open.filter((other) => other !== watch)];
      const kept = keys.filter((key) => !absent.some(({ meaning }) => meaning === meaningIn(key)));
      return conditions.length > 0 ? cureFor(others, kept, [...where, ...conditions]) : [];
    }
    const isExact = where.length > 0 && where.length <= limits.importConditions && groups.size <= MOST_GROUPS;
    return isExact ? [{ where, groups: keys.map((key) => groups.get(key) as RowCounts) }] : [];
  }

  return {
    watchNewColumns() {
      const added = unwatched ? [...(sample.header ?? sample.columns).keys()].slice(width, MOST_COLUMNS) : [];
      const columns = added.filter((column) => !unwatched?.includes(column));
      for (const column of columns) {
        const rule = ruleFor(sample.header?.[column] ?? '', isOnePerson, columns.length === 1 && width === 0);
        const watch: Watch = { ...rule, column, name: referenceTo(sample, column), values: new Map() };
        if (rows > 0) addValue(watch, '', sample.rows[0]?.line ?? 1).rows = rows;
        watches.push(watch);
      }
      width += added.length;
    },
    see({ cells, line }) {
      rows++;
      for (const watch of watches) {
        if (watch.isFreeText) continue;
        const text = cells[watch.column] ?? '';
        const value = watch.values.get(text) ?? addValue(watch, text, line);
        value.rows++;
        if (codes[watch.column] !== value.code) latest = undefined;
        codes[watch.column] = value.code;
      }
      latest ??= getOrAdd(groups, groups.size < MOST_GROUPS ? codes.toString('latin1', 0, width) : '', noRows);
      return latest;
    },
    doubts(unit, where) {
      const unsaved = watches.find(({ hasTellingName, values }) => hasTellingName && values.has(UNSAVED_FORMULA));
      if (unsaved)
        throw invalid(
          `Nothing was imported, because ${quote(unsaved.name)} may say which rows are check-ins, and has formulas without a saved value. Open the workbook in a spreadsheet, and save it again.`,
        );
      const open = watches.filter(({ column, isFreeText }) => !isFreeText && !where.decides(column));
      const doubted = open.sort((a, b) => +isWorded(b) - +isWorded(a)).filter((watch) => absencesIn(watch)[0]);
      if (doubted.length === 0) return { questions: [], cures: [{ groups: [...groups.values()] }] };
      // Beside other columns, a yes and a no under a name such as Commute are rarely about the check-in.
      const strong = doubted.filter((watch) => watch.hasTellingName || isWorded(watch) || watches.length === 1);
      const alone = (some: Watch[]): Cure[] => cureFor(some).map((cure) => ({ ...cure, allRows: true }));
      const best = strong.length < doubted.length ? alone(strong) : cureFor(open);
      // Where a 1 is rare, it is likelier to mark an exception than the check-ins.
      const isRare = !strong.some(isWorded) && 10 * sum(best[0]?.groups.map(({ all }) => all) ?? []) < rows;
      const all: Cure = { allRows: true, groups: [...groups.values()] };
      // In one person's file, each column may be a habit of its own.
      const habits =
        isOnePerson && (doubted.length > 1 || !best[0]) ? doubted.slice(0, 3).flatMap((watch) => alone([watch])) : [];
      const cures = [
        ...(isRare ? [all, ...best] : [...best, all]),
        ...habits.filter((cure) => `${cure.where}` !== `${best[0]?.where}`),
      ];
      return { questions: doubted.map((watch) => questionOn(watch, unit, isRare || !strong.includes(watch))), cures };
    },
  };
}
