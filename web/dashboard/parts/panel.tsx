// The boxes that pages are made of.
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { downloadCsv, type Rows } from '../csv.js';
import { t } from '../preferences.js';
import { link } from '../route.js';

interface PanelProps {
  title: string;
  hint?: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Panel({ title, hint, actions, children }: PanelProps): VNode {
  return (
    <section class="panel">
      <div class="panel-head">
        <div>
          <h2>{title}</h2>
          {hint && <p class="quiet">{hint}</p>}
        </div>
        {actions && <div class="row">{actions}</div>}
      </div>
      {children}
    </section>
  );
}

export function Figures({ items }: { items: [name: string, value: string, detail?: string][] }): VNode {
  return (
    <dl class="figures">
      {items.map(([name, value, detail]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd class="figure">{value}</dd>
          {detail && <dd class="quiet">{detail}</dd>}
        </div>
      ))}
    </dl>
  );
}

interface TableProps {
  label: string;
  head: string[];
  rows: ComponentChildren[][];
  /** The columns from this one on are set to the right. */
  numbersFrom?: number;
}

export function Scroller({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <figure class="scroller" tabIndex={0} aria-label={label}>
      {children}
    </figure>
  );
}

export function Table({ label, head, rows, numbersFrom = head.length }: TableProps): VNode {
  const align = (column: number): string => (column >= numbersFrom ? 'number' : '');
  return (
    <Scroller label={label}>
      <table>
        <thead>
          <tr>
            {head.map((name, column) => (
              <th key={name} scope="col" class={align(column)}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column} class={align(column)}>
                  {cell}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

export function CsvButton({ name, rows }: { name: string; rows: Rows | false | undefined }): VNode {
  return (
    <button type="button" disabled={!rows} onClick={() => rows && downloadCsv(name, rows)}>
      {t('Download CSV', '下载 CSV')}
    </button>
  );
}

export function UserLink({ user, program }: { user: string; program?: string }): VNode {
  return (
    <a class="user" href={link('user', { id: user, program })}>
      <bdi>{user}</bdi>
    </a>
  );
}

/** Open for as long as it is drawn. */
export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    return () => void setTimeout(() => opener?.focus());
  }, []);
  return (
    <dialog ref={dialog} class="panel" aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}
