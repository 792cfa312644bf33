// What imports from files, Redis and SQL share: the target, the refusal of bad rows, the dry run and the summary.
import { z } from 'zod';
import { expecting, flagField, functionField, nameField } from '../input/fields.js';
import type { Writer } from '../members/writer.js';
import { invalid, quote } from '../plumbing/errors.js';
import type { OnProgress } from '../plumbing/progress.js';
import { compileRules } from '../rules/program/compiled.js';
import type { Store } from '../store/store.js';
import { type EpochDay, formatDay } from '../time/days.js';
import type { ImportSummary, TransferOptions } from './api.js';
import { BadRows } from './bad-rows.js';
import { DayImport, type ImportTarget } from './import-days.js';

export const textField = z.string(expecting('text')).min(1, expecting('text'));
export const transferFields = {
  program: nameField.optional(),
  event: nameField.optional(),
  dryRun: flagField.optional(),
  skipBadRows: flagField.optional(),
  onProgress: functionField<OnProgress>().optional(),
};

export interface Reading {
  days: DayImport;
  bad: BadRows;
  /** Called after each batch. */
  progressed(): void;
}

/** Reads all of its input, and says how it understood it. */
export type DayReader = (reading: Reading) => Promise<ImportSummary['understood']>;

export function tooLate(days: DayImport, day: EpochDay): string {
  return `${formatDay(day)} is later than tomorrow (${formatDay(days.tomorrow)}).`;
}

async function targetOf({ catalogs }: Store, { program, event }: TransferOptions): Promise<ImportTarget> {
  if (event === undefined) {
    const source = await catalogs.source(program ?? 'daily', 'program');
    return { kind: 'program', rules: source.rules, source: async () => source };
  }
  if (program !== undefined) throw invalid('Give a program or an event, not both.');
  const { sources, settings } = await catalogs.latest();
  if (sources.get(event)?.kind === 'program') throw invalid(`${quote(event)} is a program. Name it with --program.`);
  return { kind: 'event', rules: compileRules({}, settings.timeZone), source: () => catalogs.event(event) };
}

export async function runImport(
  store: Store,
  writer: Writer,
  options: TransferOptions,
  read: DayReader,
): Promise<ImportSummary> {
  const days = new DayImport(store, writer, await targetOf(store, options));
  const bad = new BadRows();
  try {
    const understood = await read({ days, bad, progressed: () => options.onProgress?.(days.rows + bad.count, null) });
    if (!options.skipBadRows) bad.refuseAny();
    return {
      source: options.event ?? options.program ?? 'daily',
      timeZone: days.target.rules.timeZone,
      understood,
      from: days.rows > 0 ? formatDay(days.first) : null,
      to: days.rows > 0 ? formatDay(days.last) : null,
      rows: days.rows,
      users: days.users,
      added: await (options.dryRun ? days.rehearse() : days.write(options.onProgress)),
      ...(days.erased > 0 && { erased: days.erased }),
      skipped: bad.count,
      badRows: bad.listed,
    };
  } finally {
    await days.close();
  }
}
