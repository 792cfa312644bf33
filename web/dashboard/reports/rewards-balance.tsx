// How one asset got from its opening balance to its closing one: over the whole range, and period by period.
import type { VNode } from 'preact';
import { sum } from '../../../src/plumbing/collections.js';
import { count, periodName, signed } from '../format.js';
import { Chart } from '../parts/chart.js';
import { CsvButton } from '../parts/download.js';
import { type Figure, Figures, Panel, Table } from '../parts/panel.js';
import { t } from '../preferences.js';
import { type Books, movements, totalOf } from './rewards-movements.js';

/** A line of the sum. Its bar reaches from the balance before it to the one after. */
interface Line {
  id: string;
  name: string;
  amount: number;
  before: number;
  /** Only a movement has one. */
  color?: string;
}

const openingName = (): string => t('Opening', '期初结余');
const closingName = (): string => t('Closing', '期末结余');

/** Marks the name of a figure that can still change. */
function soFar(name: string, isUnfinished: boolean): string {
  return isUnfinished ? t(`${name} (so far)`, `${name}（截至目前）`) : name;
}

/** Where another program's wallet holds the asset, there is no balance, so the sum is only the change. */
function linesOf({ rows, isUnfinished }: Books): { opening?: Line; moved: Line[]; result: Line } {
  const [opening, closing] = [rows[0]?.opening ?? null, rows.at(-1)?.outstanding ?? null];
  let balance = opening ?? 0;
  const moved = movements().map(({ id, name, color, sign }) => {
    const line = { id, name, color, amount: sign * totalOf(rows, id), before: balance };
    balance += line.amount;
    return line;
  });
  if (opening === null || closing === null) {
    const name = soFar(t('Net change', '净变动'), isUnfinished);
    return { moved, result: { id: 'net', name, amount: balance, before: 0 } };
  }
  return {
    opening: { id: 'opening', name: openingName(), amount: opening, before: 0 },
    moved,
    result: { id: 'outstanding', name: soFar(closingName(), isUnfinished), amount: closing, before: 0 },
  };
}

export function Totals({ books }: { books: Books }): VNode {
  const { opening, moved, result } = linesOf(books);
  const tile = (name: string, value: string): Figure => [name, value, books.asset];
  const amounts = moved.map(({ amount }) => amount);
  return (
    <Figures
      items={[
        ...(opening ? [tile(opening.name, count(opening.amount))] : []),
        tile(t('Added', '本期增加'), signed(sum(amounts.filter((amount) => amount > 0)))),
        tile(t('Removed', '本期减少'), signed(sum(amounts.filter((amount) => amount < 0)))),
        tile(result.name, (opening ? count : signed)(result.amount)),
      ]}
    />
  );
}

export function OpeningToClosing({ books }: { books: Books }): VNode {
  const { opening, moved, result } = linesOf(books);
  const lines = [...(opening ? [opening] : []), ...moved, result];
  const ends = lines.map(({ before, amount }) => before + amount);
  const [lowest, highest] = [Math.min(0, ...ends), Math.max(1, ...ends)];
  const share = (amount: number): string => `${(100 * amount) / (highest - lowest)}%`;
  const title = opening ? t('From opening to closing', '从期初到期末') : t('What this program moved', '本活动的收支');
  const csv = [['asset', 'figure', 'amount'], ...lines.map(({ id, amount }) => [books.asset, id, amount])];
  return (
    <Panel title={title} actions={<CsvButton name={books.fileName('totals')} rows={csv} />}>
      <table class="sum" aria-label={title}>
        <tbody>
          {lines.map(({ id, name, amount, before, color }) => (
            <tr key={id} class={color ? '' : 'balance'}>
              <th scope="row">{name}</th>
              <td class="bar">
                {amount !== 0 && (
                  <i
                    style={{
                      marginLeft: share(Math.min(before, before + amount) - lowest),
                      width: share(Math.abs(amount)),
                      background: color,
                    }}
                  />
                )}
              </td>
              <td class="number">{opening && !color ? count(amount) : signed(amount)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Panel>
  );
}

export function Periods({ books: { asset, rows } }: { books: Books }): VNode {
  const title = t(`The books of ${asset}`, `${asset} 的收支`);
  const hasBalance = rows[0]?.opening !== null;
  const between = (opening: string, moved: string[], closing: string): string[] =>
    hasBalance ? [opening, ...moved, closing] : moved;
  return (
    <Panel title={title}>
      <Chart
        title={title}
        kind="bars"
        labels={rows.map(({ period }) => periodName(period))}
        unfinished={rows.at(-1)?.complete === false}
        series={movements().map(({ id, name, color, sign }) => ({
          name,
          color,
          below: sign < 0,
          values: rows.map((row) => row[id]),
        }))}
      />
      <div class="short-list">
        <Table
          label={title}
          head={[
            t('Period', '周期'),
            ...between(
              openingName(),
              movements().map(({ name }) => name),
              closingName(),
            ),
          ]}
          numbersFrom={1}
          rows={rows.toReversed().map((row) => [
            row.complete ? row.period : t(`${row.period} (so far)`, `${row.period}（未结束）`),
            ...between(
              count(row.opening ?? 0),
              movements().map(({ id, sign }) => signed(sign * row[id])),
              count(row.outstanding ?? 0),
            ),
          ])}
        />
      </div>
    </Panel>
  );
}
