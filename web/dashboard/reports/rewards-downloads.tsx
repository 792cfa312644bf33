// The books and their entries as files.
import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { ENTRY_COLUMNS, linesOf, rewardsTable } from '../../../src/books/columns.js';
import type { EntryPage, PeriodUnit, RewardsRow } from '../../../src/index.js';
import type { DayRange } from '../../shared/days.js';
import { path } from '../../shared/http.js';
import { api, pagesOf } from '../api.js';
import type { Rows } from '../csv.js';
import { CsvButton, LongCsvButton } from '../parts/download.js';
import { Panel } from '../parts/panel.js';
import { t } from '../preferences.js';
import { coveredBy, type Filters, fileName } from './filters.js';

/** The first columns are those that this download has always had. It calls an entry's id `entry`. */
const FIRST_COLUMNS = [
  'id',
  'at',
  'user',
  'kind',
  'day',
  'asset',
  'amount',
  'rule',
  'pool',
  'prize',
  'note',
  'actor',
] as const;
const COLUMNS = [...new Set([...FIRST_COLUMNS, ...ENTRY_COLUMNS])];
const PAGE_SIZE = 1000;
const END_OF_TIME = '9999-12-31';

async function* entryRows(
  program: string,
  { from, to }: DayRange,
  onPage: (page: EntryPage) => void,
): AsyncGenerator<Rows> {
  const route = path`programs/${program}/entries`;
  const pages = pagesOf((cursor) => api<EntryPage>(route, { query: { from, to, limit: PAGE_SIZE, cursor } }));
  for await (const page of pages) {
    onPage(page);
    const lines = page.entries.flatMap(({ entry, ...item }) => linesOf({ ...item, ...entry }));
    yield lines.map((line) => COLUMNS.map((column) => line[column]));
  }
}

/** The entries cover whole periods, as the books do, so that the two files add up. */
export function Downloads({
  filters,
  by,
  rows,
}: {
  filters: Filters;
  by: PeriodUnit;
  rows: RewardsRow[] | undefined;
}): VNode {
  const [wholeFrom, setWholeFrom] = useState<string | null>(null);
  // The report does not cut a period short at this page's today, which can be behind the server's, so neither may the entries.
  const range = coveredBy({ ...filters, today: END_OF_TIME }, by);
  return (
    <Panel
      title={t('Downloads', '下载')}
      hint={t(
        'Both have every asset, and the entries add up to the books. The files call the closing balance “outstanding”.',
        '两份文件都包含全部资产，流水之和与账目一致。期末结余在文件中的列名为 outstanding。',
      )}
    >
      <div class="row">
        <CsvButton
          label={t('Download the books', '下载账目')}
          name={fileName(filters, 'rewards', by)}
          rows={rows && rewardsTable(rows)}
        />
        <LongCsvButton
          label={t('Download every entry', '下载全部流水')}
          name={fileName({ ...filters, query: { ...filters.query, ...coveredBy(filters, by) } }, 'entries')}
          head={COLUMNS.map((column) => (column === 'id' ? 'entry' : column))}
          read={() => entryRows(filters.query.source, range, (page) => setWholeFrom(page.wholeFrom))}
        />
      </div>
      {wholeFrom && (
        <p role="status">
          {t(
            `Entries before ${wholeFrom} are missing, so they may not add up to the books until that day.`,
            `${wholeFrom} 之前的流水不完整，在此之前可能与账目不一致。`,
          )}
        </p>
      )}
    </Panel>
  );
}
