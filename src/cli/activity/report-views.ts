// Reports as people read them in a terminal.

import type { ActiveRow, Cohort, DropOffRow, FrequencyRow, Funnel, LifecycleRow, Retention } from '../../index.js';
import { sum } from '../../plumbing/collections.js';
import { bar, figure, paint, table } from '../output.js';

const UNFINISHED = '* not over yet';
const NOBODY = 'Nobody was active in this range. Try another --from, or a --source from `daybit sources`.';

function periodOf({ period, complete }: { period: string; complete: boolean }): string {
  return complete ? period : `${period}*`;
}

/** A percentage with two digits. It reads 0% or 100% only when the share is exactly that. */
function percent(share: number): string {
  if (share > 0 && share < 0.001) return '<.1%';
  if (share > 0 && share < 0.0995) return `${(share * 100).toFixed(1)}%`;
  return `${share < 1 ? Math.min(99, Math.round(share * 100)) : 100}%`;
}

export function drawActive(rows: ActiveRow[]): string {
  const most = Math.max(0, ...rows.map(({ users }) => users));
  if (most === 0) return NOBODY;
  const cells = rows.map((row) => [periodOf(row), row.users, bar(row.users, most)]);
  const note = rows.every((row) => row.complete) ? '' : `\n\n${UNFINISHED}`;
  return table(['Period', 'Users', ''], cells) + note;
}

export function drawFrequency(rows: FrequencyRow[]): string {
  if (rows.length === 0) return NOBODY;
  const most = Math.max(...rows.map(({ users }) => users));
  const all = sum(rows.map(({ users }) => users));
  const cells = rows.map(({ days, users }) => [days, users, percent(users / all).padStart(5), bar(users, most)]);
  return table(['Days', 'Users', 'Share', ''], cells);
}

/** A step of a funnel, or a day of a drop-off. */
interface Stage {
  name: string | number;
  reached: number;
  open: number;
}

/** Those of a stage who neither went on nor still can are lost. The last stage loses nobody. */
function drawStages(head: [name: string, reached: string], stages: Stage[]): string {
  const all = stages[0]?.reached ?? 0;
  const cells = stages.map(({ name, reached, open }, index) => {
    const next = stages[index + 1];
    const rest = next ? [reached - next.reached - open, open] : ['', ''];
    return [name, reached, percent(reached / all).padStart(5), ...rest, bar(reached, all)];
  });
  const note = stages.some(({ open }) => open > 0) ? '\n\nThose that are open still have time to go on.' : '';
  return table([...head, 'Share', 'Lost', 'Open', ''], cells) + note;
}

export function drawFunnel({ steps }: Funnel): string {
  if (!steps[0]?.users) return 'Nobody took the first step in this range. Try another --from.';
  const stages = steps.map(({ source, users, open }) => ({ name: source, reached: users, open }));
  return drawStages(['Step', 'Users'], stages);
}

export function drawDropOff(rows: DropOffRow[]): string {
  if (!rows[0]?.reached) return 'No run began in this range. Try another --from, or a --source from `daybit sources`.';
  const stages = rows.map(({ day, reached, open }) => ({ name: day, reached, open }));
  return drawStages(['Day', 'Runs'], stages);
}

const STACK_WIDTH = 30;
const STACK = [
  { kind: 'new', block: '█', colour: 'green' },
  { kind: 'returning', block: '▒', colour: 'cyan' },
  { kind: 'resurrected', block: '░', colour: 'yellow' },
] as const;

export function drawLifecycle(rows: LifecycleRow[]): string {
  const most = Math.max(0, ...rows.map((row) => row.new + row.returning + row.resurrected));
  const stackOf = (row: LifecycleRow): string =>
    STACK.map(({ kind, block, colour }) =>
      row[kind] === 0 ? '' : paint(colour, block.repeat(Math.max(1, Math.round((row[kind] / most) * STACK_WIDTH)))),
    ).join('');
  const cells = rows.map((row) => [periodOf(row), row.new, row.returning, row.resurrected, row.dormant, stackOf(row)]);
  const legend = STACK.map(({ kind, block, colour }) => `${paint(colour, block)} ${kind}`);
  if (rows.some((row) => !row.complete)) legend.push(UNFINISHED);
  return `${table(['Period', 'New', 'Returning', 'Resurrected', 'Dormant', ''], cells)}\n\n${most === 0 ? NOBODY : legend.join('   ')}`;
}

const SHADES = [
  { from: 0.5, block: '█' },
  { from: 0.25, block: '▓' },
  { from: 0.1, block: '▒' },
  { from: 0, block: '░' },
];

/** A period that is not over gets no shade, so that its low figure is not taken for a fall. */
function shaded(share: number | null, isComplete = true): string {
  if (share === null) return '';
  if (!isComplete) return paint('dim', `${percent(share)}*`);
  const block = share === 0 ? ' ' : (SHADES.find(({ from }) => share >= from)?.block ?? ' ');
  return `${percent(share)}${paint('cyan', block)}`;
}

function cohortCells({ period, size, returned, completePeriods }: Cohort): string[] {
  const shares = returned.map((users, n) =>
    shaded(users === null || size === 0 ? null : users / size, n < completePeriods),
  );
  return [period, figure(size), ...shares];
}

export function drawRetention({ cohorts, mean }: Retention): string {
  const users = sum(cohorts.map(({ size }) => size));
  if (users === 0)
    return 'No cohort in this range has users. Try another --from, --cohort any, or a --source from `daybit sources`.';
  const rows = [...cohorts.map(cohortCells), [paint('bold', 'Mean'), '', ...mean.map((share) => shaded(share))]];
  const shades = SHADES.map(({ from, block }) => `${paint('cyan', block)} ${from ? `from ${percent(from)}` : 'less'}`);
  const head = ['Cohort', 'Users', ...mean.map((_, n) => `+${n} `)];
  return `${table(head, rows, 1)}\n\n${shades.join('   ')}   ${UNFINISHED}, and not in the mean`;
}
