// The page and its filters are in the URL's fragment, such as #/retention?by=week, so any view can be shared.
import { isDay } from '../shared/days.js';
import { isNamedRange } from './named-ranges.js';
import { redraw } from './redraw.js';
import { LONGEST_RANGE_DAYS, parseSegment } from './segment.js';

type Params = Record<string, string | undefined>;

/** The parameters that go along from page to page. */
const FILTERS = ['source', 'program', 'last', 'range', 'from', 'to', 'by', 'weekStart', 'within'];

const isWhole = (min: number, max: number) => (text: string) => /^\d+$/.test(text) && +text >= min && +text <= max;

/** A check for each parameter. No page is drawn until all pass, so pages can trust their parameters. */
const CHECKS: Record<string, (text: string) => boolean> = {
  from: isDay,
  to: isDay,
  month: (text) => isDay(`${text}-01`),
  last: isWhole(1, LONGEST_RANGE_DAYS),
  range: isNamedRange,
  periods: isWhole(0, 400),
  offset: isWhole(0, 999),
  within: (text) => parseSegment(text) !== undefined,
};

function parts(): { page: string; params: URLSearchParams } {
  const [page = '', ...query] = location.hash.replace(/^#\/?/, '').split('?');
  return { page: page || 'overview', params: new URLSearchParams(query.join('?')) };
}

export function currentPage(): string {
  return parts().page;
}

export function param(name: string): string | undefined {
  return parts().params.get(name) || undefined;
}

/** The parameters that fail their check, as in a link that was cut short or mistyped. */
export function damagedParams(): string[] {
  return Object.entries(CHECKS).flatMap(([name, isSound]) => {
    const text = param(name);
    return text === undefined || isSound(text) ? [] : name;
  });
}

/** The parameter if it is one of the choices, and otherwise the first of them. */
export function choice<const Value extends string>(name: string, choices: readonly [Value, ...Value[]]): Value {
  return choices.find((value) => value === param(name)) ?? choices[0];
}

function addressOf(page: string, params: Params): string {
  const query = String(
    new URLSearchParams(Object.entries(params).flatMap(([name, value]) => (value ? [[name, value]] : []))),
  );
  return `#/${page}${query && `?${query}`}`;
}

/** The address of a page, with the present filters. */
export function link(page: string, params: Params = {}): string {
  const damaged = damagedParams();
  const kept = FILTERS.filter((name) => !damaged.includes(name)).map((name) => [name, param(name)]);
  return addressOf(page, { ...Object.fromEntries(kept), ...params });
}

export function setParams(changes: Params): void {
  const { page, params } = parts();
  history.replaceState(null, '', addressOf(page, { ...Object.fromEntries(params), ...changes }));
  redraw();
}
