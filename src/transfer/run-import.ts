// The steps of every import of days: find the target, read and check all of the input, and then write it.
import { setImmediate } from 'node:timers/promises';
import { oneOf, parse, parseDay, parseUser, userProblem } from '../input/fields.js';
import { added } from '../plumbing/collections.js';
import { invalid, invalidField, quote } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import type { OnProgress } from '../plumbing/progress.js';
import { compileRules } from '../rules/program/compiled.js';
import { MARKS } from '../rules/streaks/marks.js';
import { type EpochDay, formatDay } from '../time/days.js';
import type { DayRow, DayRows, ImportResult, ImportSummary, TransferOptions } from './api.js';
import { DayImport, type ImportTarget, type Understood } from './day-import.js';

type Parts = Pick<ImportTarget, 'store' | 'writer'>;

export async function programTarget({ store, writer }: Parts, program: string): Promise<ImportTarget> {
  const source = await store.catalogs.source(program, 'program');
  return { store, writer, rules: source.rules, marks: MARKS, source: async () => source };
}

export function eventTarget({ store, writer }: Parts, event: string): ImportTarget {
  const rules = compileRules({}, store.catalogs.current.settings.timeZone);
  return { store, writer, rules, marks: ['checked'], source: () => store.catalogs.event(event) };
}

async function targetOf(parts: Parts, { program, event }: TransferOptions): Promise<ImportTarget> {
  if (event === undefined) return programTarget(parts, program ?? 'daily');
  if (program !== undefined) throw invalid('Give a program or an event, not both.');
  const { sources } = await parts.store.catalogs.latest();
  if (sources.get(event)?.kind === 'program') throw invalid(`${quote(event)} is a program. Name it with --program.`);
  return eventTarget(parts, event);
}

/** Imports from a file, Redis or SQL. `read` gives all of its input to `days`. */
export async function runImport(
  parts: Parts,
  options: TransferOptions,
  read: (days: DayImport) => Promise<Understood>,
): Promise<ImportSummary> {
  const days = new DayImport(await targetOf(parts, options), options.onProgress);
  try {
    const understood = await read(days);
    if (!options.skipBadRows) days.leftOut.refuseBad();
    const added = await (options.dryRun ? days.dryRun() : days.write());
    return {
      source: options.event ?? options.program ?? 'daily',
      timeZone: days.target.rules.timeZone,
      understood,
      from: days.rows > 0 ? formatDay(days.first) : null,
      to: days.rows > 0 ? formatDay(days.last) : null,
      users: days.users,
      rows: days.rows,
      added,
      ...days.leftOut.summary,
      ...(options.dryRun && { preview: days.preview }),
    };
  } finally {
    days.close();
  }
}

/** Rows that are all in memory would keep the process from its other work until the last one, so it pauses between pages. */
async function eachRow(rows: DayRows, visit: (row: DayRow) => void): Promise<void> {
  let count = 0;
  const endsPage = (row: DayRow): boolean => {
    visit(row);
    return ++count % limits.importPageDays === 0;
  };
  if (Symbol.asyncIterator in rows) {
    for await (const row of rows) if (endsPage(row)) await setImmediate();
  } else {
    // `for await` would spend a promise on each row, also on one that is no promise.
    for (const row of rows) if (endsPage(row instanceof Promise ? await row : row)) await setImmediate();
  }
}

/** Imports a caller's own rows, of which the first bad one is an error. Messages call the rows `field`. */
export async function importRows(
  target: ImportTarget,
  rows: DayRows,
  field: string,
  onProgress?: OnProgress,
): Promise<ImportResult> {
  const days = new DayImport(target, onProgress);
  const markField = oneOf(target.marks);
  // There can be millions of rows. So a user or a day that has passed is not checked again, and the parsers that word a
  // message run only for a row that is bad.
  const knownDays = new Map<string, EpochDay>();
  let latestUser: unknown = Symbol('nobody');
  const add = (row: DayRow): void => {
    const index = days.rows;
    if (row?.user !== latestUser && userProblem(row?.user)) parseUser(row?.user, `${field}[${index}].user`);
    latestUser = row.user;
    const day = knownDays.get(row.day) ?? added(knownDays, row.day, parseDay(row.day, `${field}[${index}].day`));
    const mark = row.mark === undefined ? 'checked' : parse(markField, row.mark, `${field}[${index}].mark`);
    if (days.isTooLate(day, mark))
      throw invalidField(
        `${field}[${index}].day`,
        `is ${row.day}, later than tomorrow (${formatDay(days.tomorrow)}). Nothing was imported. Correct or drop the row.`,
      );
    days.add(String(row.user), day, mark);
  };
  try {
    await eachRow(rows, add);
    const result = { rows: days.rows, added: await days.write() };
    const { erased } = days.leftOut.counts;
    return erased ? { ...result, erased } : result;
  } finally {
    days.close();
  }
}
