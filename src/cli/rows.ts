// Gives a command's answer as CSV or as a workbook.

import { Option } from 'commander';
import { printable } from '../plumbing/errors.js';
import type { DaybitCommand } from './command.js';
import type { Cell } from './output.js';
import { save } from './save.js';

export function addRowFlags(command: DaybitCommand): DaybitCommand {
  return command
    .addOption(new Option('--csv', 'print the rows as CSV').conflicts('json'))
    .addOption(new Option('--xlsx <file>', 'save the rows as a workbook').conflicts(['csv', 'json']));
}

/** Saves a workbook of one sheet, and gives a sentence that says so. */
export async function saveRows(sheet: string, rows: (Cell | boolean)[][], path: string): Promise<string> {
  const { workbookOf } = await import('../transfer/write-workbook.js');
  await save(workbookOf(sheet, rows), path);
  return `Saved as ${printable(path)}.`;
}
