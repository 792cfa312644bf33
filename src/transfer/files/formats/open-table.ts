// Tells a file's format from its content, whatever its name.
import { invalid } from '../../../plumbing/errors.js';
import type { FileInput } from '../../api.js';
import type { FileImport } from '../../options.js';
import type { Table } from '../table.js';
import { allOf, inUtf8, withBytes } from './bytes.js';
import { textTable } from './text.js';

const ZIP_SIGNATURE = '504b0304';
/** The formats that cannot be read, by their first bytes. */
const REFUSALS: Record<string, string> = {
  d0cf11e0: 'This is an old workbook (.xls), or one with a password. Save it as .xlsx without a password, or as CSV.',
  '1f8b': 'This is compressed with gzip. Give it by a path that ends in .gz, or pipe it through gunzip.',
};

export function withTable<Result>(
  input: FileInput,
  options: Pick<FileImport, 'sheet' | 'encoding' | 'delimiter' | 'user'>,
  work: (table: Table) => Promise<Result>,
): Promise<Result> {
  return withBytes(input, async (bytes) => {
    const signature = bytes.start.toString('hex', 0, 4);
    if (signature === ZIP_SIGNATURE)
      return (await import('./workbook/workbook.js')).withWorkbook(allOf(bytes), options.sheet, work);
    const refusal = Object.entries(REFUSALS).find(([start]) => signature.startsWith(start));
    if (refusal) throw invalid(refusal[1]);
    if (options.sheet !== undefined) throw invalid('--sheet is for workbooks, and this file is none. Leave it out.');
    return work(await textTable(inUtf8(bytes, options.encoding), options));
  });
}
