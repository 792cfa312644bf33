// The steps of every import of days: find the target, read and check all of the input, and then write it.
import { setImmediate } from 'node:timers/promises';
import { oneOf, parse, parseDay, parseUser, userProblem } from '../input/fields.js';
import { invalid, invalidField, quote } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import type { OnProgress } from '../plumbing/progress.js';
import { compileRules } from '../rules/program/compiled.js';
import { MARKS } from '../rules/streaks/marks.js';
import { formatDay, readDay } from '../time/days.js';
import type { DayRows, ImportResult, ImportSummary, TransferOptions } from './api.js';
import { DayImport, type ImportTarget } from './day-import.js';

type Parts = Pick<ImportTarget, 'store' | 'writer'>;

/** The lines of a summary that say how the input was read. */
export type Understood = ImportSummary['understood'];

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
    if (!options.skipBadRows) days.bad.refuseAny();
    return {
      source: options.event ?? options.program ?? 'daily',
      timeZone: days.target.rules.timeZone,
      understood,
      from: days.rows > 0 ? formatDay(days.first) : null,
      to: days.rows > 0 ? formatDay(days.last) : null,
      users: days.users,
      ...(await (options.dryRun ? days.dryRun() : days.write())),
      skipped: days.bad.count,
      badRows: days.bad.listed,
    };
  } finally {
    days.close();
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
  try {
    for await (const row of rows) {
      const index = days.rows;
      // There can be millions of rows, so the parsers that word a message run only for one that is bad.
      if (userProblem(row?.user)) parseUser(row?.user, `${field}[${index}].user`);
      const day = (typeof row.day === 'string' && readDay(row.day)) || parseDay(row.day, `${field}[${index}].day`);
      const mark = row.mark === undefined ? 'checked' : parse(markField, row.mark, `${field}[${index}].mark`);
      if (days.isTooLate(day, mark))
        throw invalidField(
          `${field}[${index}].day`,
          `is ${row.day}, later than tomorrow (${formatDay(days.tomorrow)}). Nothing was imported. Correct or drop the row.`,
        );
      days.add(String(row.user), day, mark);
      // Rows that are all in memory would otherwise keep the process from its other work until the last one.
      if (days.rows % limits.importPageDays === 0) await setImmediate();
    }
    return await days.write();
  } finally {
    days.close();
  }
}
