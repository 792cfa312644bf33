// What the funnel and the drop-off share: a row of stages, at each of which some go on, some are lost, and some still have time.
import { Fragment, type VNode } from 'preact';
import { count, percent } from '../format.js';
import { colors, type Series } from '../parts/chart.js';
import { type Figure, Figures, SoFar, Table } from '../parts/panel.js';
import { t } from '../preferences.js';

export interface Stage {
  name: string;
  reached: number;
  /** Reached the next stage. At the last stage, all who reached it. */
  onward: number;
  open: number;
  lost: number;
  /** Some at an earlier stage can still reach this one. */
  canGrow: boolean;
}

export function stagesOf(rows: Pick<Stage, 'name' | 'reached' | 'open'>[]): Stage[] {
  return rows.map((row, index) => {
    const onward = rows[index + 1]?.reached ?? row.reached;
    const canGrow = rows.slice(0, index).some(({ open }) => open > 0);
    return { ...row, onward, lost: row.reached - onward - row.open, canGrow };
  });
}

/** The three parts of each stage, which add up to those who reached it. */
export function partsOf(stages: Stage[]): Series[] {
  return [
    { name: t('Went on or finished', '继续或完成'), color: colors.indigo, values: stages.map(({ onward }) => onward) },
    { name: t('Still have time', '进行中'), color: colors.amber, values: stages.map(({ open }) => open) },
    { name: t('Lost', '已流失'), color: colors.grey, values: stages.map(({ lost }) => lost) },
  ];
}

/** Of those at the first stage. */
export function shareOf(stages: Stage[], amount: number): string {
  return percent(amount / (stages[0]?.reached || 1), 1);
}

/** `started` names those at the first stage. */
export function StageFigures({ stages, started }: { stages: Stage[]; started: string }): VNode {
  const finished = stages.at(-1)?.reached ?? 0;
  const total = (part: 'open' | 'lost'): number => stages.reduce((sum, stage) => sum + stage[part], 0);
  const [open, lost] = [total('open'), total('lost')];
  const [least, most] = [shareOf(stages, finished), shareOf(stages, finished + open)];
  const worst = stages.reduce((a, b) => (b.lost > a.lost ? b : a));
  const items: Figure[] = [
    [started, count(stages[0]?.reached ?? 0)],
    [
      t('Finished', '已完成'),
      count(finished),
      open > 0 ? t(`${least} so far, ${most} at most`, `目前 ${least}，最高 ${most}`) : least,
    ],
    [t('Still have time', '进行中'), count(open), t('not counted as lost', '不计入流失')],
    [
      t('Lost', '已流失'),
      count(lost),
      lost > 0 ? t(`most after “${worst.name}”`, `“${worst.name}”之后最多`) : undefined,
    ],
  ];
  return <Figures items={items} />;
}

interface StageTableProps {
  label: string;
  /** The headings of a stage's name and of those who reached it. */
  head: [string, string];
  stages: Stage[];
}

export function StageTable({ label, head, stages }: StageTableProps): VNode {
  return (
    <Table
      label={label}
      head={[...head, t('Share', '占比'), t('Still have time', '进行中'), t('Lost', '已流失')]}
      numbersFrom={1}
      rows={stages.map(({ name, reached, open, lost, canGrow }, index) => [
        <Fragment key={index}>
          {name}
          {canGrow && <SoFar />}
        </Fragment>,
        count(reached),
        shareOf(stages, reached),
        ...[open, lost].map((part) => (index < stages.length - 1 ? count(part) : '–')),
      ])}
    />
  );
}
