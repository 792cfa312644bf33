import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import uPlot from 'uplot';
import { count } from '../format.js';
import { language, t } from '../preferences.js';

/** Colours that are legible on both a light and a dark page. */
export const colors = {
  indigo: '#6a6de8',
  blue: '#4aa3df',
  green: '#2fae85',
  amber: '#e3a03a',
  red: '#e0666c',
  grey: '#969ba8',
};

export interface Series {
  name: string;
  color: string;
  values: number[];
  /** Bars that hang below the axis. */
  below?: boolean;
}

interface ChartProps {
  title: string;
  /** Bars are stacked. */
  kind: 'line' | 'bars';
  labels: string[];
  series: Series[];
  /** The last point is a period that is not over. It is drawn dashed or pale. */
  unfinished?: boolean;
  /** The readout begins at the first point instead of the last. */
  readsFirst?: boolean;
  height?: number;
}

type Layer = { style: uPlot.Series; values: (number | null)[] };

function lineLayers({ series, unfinished, labels }: ChartProps): Layer[] {
  const last = labels.length - 1;
  return series.flatMap(({ color, values }) => {
    const style = { stroke: color, width: 2, points: { show: values.length < 3, fill: color } };
    return [
      {
        style: { ...style, fill: `${color}1f` },
        values: values.map((value, at) => (unfinished && at === last ? null : value)),
      },
      {
        style: { ...style, dash: [4, 5], fill: `${color}0d` },
        values: values.map((value, at) => (unfinished && at >= last - 1 ? value : null)),
      },
    ];
  });
}

function barLayers({ series, labels, unfinished }: ChartProps): Layer[] {
  const stacks = { above: labels.map(() => 0), below: labels.map(() => 0) };
  return series.map(({ color, values, below }) => {
    const side = below ? 'below' : 'above';
    const bases = stacks[side];
    const ends = values.map((value, at) => (bases[at] ?? 0) + (below ? -value : value));
    stacks[side] = ends;
    const fills = labels.map((_, at) => (unfinished && at === labels.length - 1 ? `${color}66` : color));
    const paths = uPlot.paths.bars?.({
      size: [0.72, 48],
      disp: {
        y0: { unit: 1, values: () => bases },
        y1: { unit: 1, values: () => ends },
        fill: { unit: 3, values: () => fills },
      },
    });
    return { style: { fill: color, width: 0, paths, points: { show: false } }, values: ends };
  });
}

function draw(props: ChartProps, box: HTMLElement, onPoint: (index: number | null) => void): uPlot {
  const { kind, labels, height = 260 } = props;
  const layers = kind === 'line' ? lineLayers(props) : barLayers(props);
  const margin = kind === 'bars' || labels.length < 2 ? 0.5 : 0;
  const wholeSteps = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9].flatMap((ten) => [ten, 2 * ten, 5 * ten]);
  const axis = { stroke: '#838894', font: '11px system-ui, sans-serif', ticks: { show: false }, incrs: wholeSteps };
  const widest = Math.max(...labels.map((label) => label.length));
  return new uPlot(
    {
      width: box.clientWidth,
      height,
      padding: [8, 36, 0, 0],
      legend: { show: false },
      cursor: { y: false, drag: { x: false }, points: { show: false } },
      scales: {
        x: { time: false, range: [-margin, labels.length - 1 + margin] },
        y: { range: (_, min, max) => [Math.min(0, min * 1.08), Math.max(1, max * 1.08)] },
      },
      axes: [
        {
          ...axis,
          size: 26,
          space: 16 + widest * 9,
          grid: { show: false },
          values: (_, ticks) => ticks.map((at) => labels[at] ?? ''),
        },
        {
          ...axis,
          size: 46,
          space: 40,
          grid: { stroke: '#83889424', width: 1 },
          values: (_, ticks) => ticks.map((value) => Math.abs(value).toLocaleString(language, { notation: 'compact' })),
        },
      ],
      series: [{}, ...layers.map(({ style }) => style)],
      hooks: { setCursor: [({ cursor }) => onPoint(cursor.idx ?? null)] },
    },
    [labels.map((_, at) => at), ...layers.map(({ values }) => values)],
    box,
  );
}

/** The line above the plot reads out one point: the last, or the one that the pointer or the arrow keys pick. */
export function Chart(props: ChartProps): VNode {
  const { title, labels, series, unfinished } = props;
  const box = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const [picked, setPicked] = useState<number | null>(null);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const drawn = draw(props, element, setPicked);
    plot.current = drawn;
    const observer = new ResizeObserver(() => drawn.setSize({ width: element.clientWidth, height: drawn.height }));
    observer.observe(element);
    return () => {
      observer.disconnect();
      drawn.destroy();
    };
  }, [JSON.stringify(props)]);

  const last = labels.length - 1;
  const index = Math.min(picked ?? (props.readsFirst ? 0 : last), last);
  const label = `${labels[index]}${unfinished && index === last ? t(' (so far)', '（未结束）') : ''}`;
  const onKeyDown = (event: KeyboardEvent): void => {
    const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: last }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    plot.current?.setCursor({ left: plot.current.valToPos(Math.max(0, Math.min(next, last)), 'x'), top: 0 });
  };
  return (
    <div>
      <p class="readout">
        <span>{label}</span>
        {series.map(({ name, color, values }) => (
          <span key={name}>
            <i style={{ background: color }} /> {name} <b>{count(values[index] ?? 0)}</b>
          </span>
        ))}
      </p>
      <div
        ref={box}
        class="plot"
        role="slider"
        tabIndex={0}
        aria-label={title}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={index}
        aria-valuetext={`${label}: ${series.map(({ name, values }) => `${name} ${values[index]}`).join(', ')}`}
        onKeyDown={onKeyDown}
      />
    </div>
  );
}
