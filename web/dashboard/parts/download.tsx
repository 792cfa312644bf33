import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { downloadCsv, type Rows } from '../csv.js';
import { count } from '../format.js';
import { refresh, useAction } from '../load.js';
import { t } from '../preferences.js';
import { RemoveButton } from './fields.js';
import { Failure } from './states.js';

interface CsvProps {
  label?: string;
  name: string;
  rows: Rows | undefined;
}

/** Saves the figures that are on the page, once there are some. */
export function CsvButton({ label = t('Download CSV', '下载 CSV'), name, rows }: CsvProps): VNode {
  return (
    <button type="button" disabled={!rows} onClick={() => rows && downloadCsv(name, rows)}>
      {label}
    </button>
  );
}

interface LongCsvProps {
  label: string;
  name: string;
  head: string[];
  /** The rows, a page at a time. */
  read(): AsyncIterable<Rows>;
}

/** Saves a list that is too long to show, and counts its rows as they come. */
export function LongCsvButton({ label, name, head, read }: LongCsvProps): VNode {
  const action = useAction();
  const button = useRef<HTMLButtonElement>(null);
  const [fetched, setFetched] = useState(0);
  // A failure is of what was asked for, so it goes when the filters change.
  const [askedAt, setAskedAt] = useState<string>();
  const download = async (): Promise<void> => {
    const rows: Rows = [head];
    setFetched(0);
    setAskedAt(location.hash);
    for await (const page of read()) setFetched(rows.push(...page) - 1);
    downloadCsv(name, rows);
    // The file has newer figures than the page, so the page reads again to agree with it.
    refresh();
  };
  const dismiss = (): void => {
    setAskedAt(undefined);
    button.current?.focus();
  };
  useEffect(() => setAskedAt((address) => (address === location.hash ? address : undefined)), [location.hash]);
  return (
    <>
      <button ref={button} type="button" aria-disabled={action.busy} onClick={() => action.run(download)}>
        {action.busy ? t(`Fetched ${count(fetched)}…`, `已获取 ${count(fetched)}…`) : label}
      </button>
      {action.error && askedAt === location.hash && (
        <div class="download-failure">
          <Failure error={action.error} />
          <RemoveButton label={t('Dismiss', '关闭提示')} onClick={dismiss} />
        </div>
      )}
    </>
  );
}
