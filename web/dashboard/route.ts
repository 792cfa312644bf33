// The page and its filters are in the URL's fragment, such as #/retention?by=week, so any view can be shared.
import { useLayoutEffect } from 'preact/hooks';
import { isDay, WEEK_STARTS } from '../shared/days.js';
import { redraw } from './redraw.js';
import { LONGEST_RANGE_DAYS, parseSegment } from './segment.js';

type Params = Record<string, string | undefined>;

/** The parameters that go along from page to page. */
const FILTERS: ParamName[] = ['source', 'program', 'last', 'range', 'from', 'to', 'by', 'weekStart', 'within'];

const isWhole = (min: number, max: number) => (text: string) => /^\d+$/.test(text) && +text >= min && +text <= max;

const isOneOf = (choices: readonly string[]) => (text: string) => choices.includes(text);
const isText = (text: string): boolean => text !== '';

/**
 * Every parameter, with its check. No page is drawn until all pass, so pages can trust their parameters. Where only the page
 * knows the choices, it reads the parameter by `choice`.
 */
const CHECKS = {
  source: isText,
  program: isText,
  range: isOneOf(['this_month', 'last_month']),
  last: isWhole(1, LONGEST_RANGE_DAYS),
  from: isDay,
  to: isDay,
  by: isOneOf(['day', 'week', 'month']),
  weekStart: isOneOf(WEEK_STARTS),
  within: (text) => parseSegment(text) !== undefined,

  cohort: isText,
  mode: isText,
  returnSource: isText,
  periods: isWhole(0, 400),
  steps: (text) => /^[^,]+(,[^,]+){1,9}$/.test(text),
  withinDays: isWhole(0, 90),
  length: isWhole(2, 366),
  board: isText,
  week: isDay,
  month: (text) => isDay(`${text}-01`),
  offset: isWhole(0, 999),
  asset: isText,
  id: isText,
  tab: isText,
  new: isText,
  section: isText,
} satisfies Record<string, (text: string) => boolean>;

type ParamName = keyof typeof CHECKS;

/** A range is given in one way. Each of these parameters would have no effect beside the ones that it lists. */
const OUTRANKED_BY: Record<string, ParamName[]> = { last: ['range'], from: ['range', 'last'], to: ['range', 'last'] };

/** Thrown by a page for a parameter that it cannot honour. The frame then shows that in place of the page. */
export class DamagedParam extends Error {
  constructor(readonly param: ParamName) {
    super(`The parameter ${param} cannot be used.`);
  }
}

function parts(): { page: string; params: URLSearchParams } {
  const [page = '', ...query] = location.hash.replace(/^#\/?/, '').split('?');
  return { page: page || 'overview', params: new URLSearchParams(query.join('?')) };
}

export function currentPage(): string {
  return parts().page;
}

export function param(name: ParamName): string | undefined {
  return parts().params.get(name) || undefined;
}

/** Each value of a parameter, whether it can be used or not, as `name=value`. */
export function paramAsWritten(name: string): string {
  return parts()
    .params.getAll(name)
    .map((text) => `${name}=${text}`)
    .join('&');
}

/** The parameters that are unknown, repeated or without effect, or that fail their check, as in a link that was cut short or mistyped. */
export function damagedParams(): string[] {
  const { params } = parts();
  const isSound = (name: string): boolean => {
    const [text, repeat] = params.getAll(name);
    return text !== undefined && repeat === undefined && Object.hasOwn(CHECKS, name) && CHECKS[name as ParamName](text);
  };
  return [...new Set(params.keys())].filter((name) => !isSound(name) || OUTRANKED_BY[name]?.some(isSound));
}

/** The parameter, which must be one of the choices. Without it, the first of them. */
export function choice<const Value extends string>(name: ParamName, choices: readonly [Value, ...Value[]]): Value {
  const chosen = choices.find((value) => value === (param(name) ?? choices[0]));
  if (chosen === undefined) throw new DamagedParam(name);
  return chosen;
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

/** The parameter, or else `first`, which then goes into the address so that no later figures change the choice. */
export function usePinned<First extends string | undefined>(name: ParamName, first: First): string | First {
  const value: string | First = param(name) ?? first;
  useLayoutEffect(() => {
    if (value !== param(name)) setParams({ [name]: value });
  });
  return value;
}
