// The boxes that pages are made of.
import type { ComponentChildren, VNode } from 'preact';
import { t } from '../preferences.js';
import { link } from '../route.js';
import { useFit } from './fit.js';
import { Empty } from './states.js';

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

export type Figure = [name: string, value: string, detail?: string];

export function Figures({ items }: { items: Figure[] }): VNode {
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
  /** Shown in place of a table without rows. */
  empty?: string;
}

export function Scroller({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <figure class="scroller" tabIndex={0} aria-label={label}>
      {children}
    </figure>
  );
}

function FittedTable({ label, head, rows, numbersFrom = head.length }: TableProps): VNode {
  const ruler = useFit();
  const align = (column: number): string => (column >= numbersFrom ? 'number' : '');
  return (
    <Scroller label={label}>
      <div ref={ruler} />
      <table>
        <thead>
          <tr>
            {head.map((name, column) => (
              <th key={column} scope="col" class={align(column)}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, column) => (
                <td key={column} class={align(column)} data-label={head[column]}>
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

/** Fits any width: where its columns do not, each row lists its cells under their headings. */
export function Table(props: TableProps): VNode {
  return props.rows.length === 0 && props.empty ? <Empty>{props.empty}</Empty> : <FittedTable {...props} />;
}

export function UserLink({ user, program }: { user: string; program?: string }): VNode {
  return (
    <a class="user" href={link('user', { id: user, ...(program && { program, source: undefined }) })}>
      <bdi>{user}</bdi>
    </a>
  );
}

/** Follows a period that is not over. In a narrow table it takes a line of its own. */
export function SoFar(): VNode {
  return <span class="so-far">{t(' (so far)', '（未结束）')}</span>;
}

/** Text that somebody typed, which may be long. */
export function Note({ children }: { children: ComponentChildren }): VNode {
  return <bdi class="note">{children}</bdi>;
}
