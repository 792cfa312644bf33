// The page and its filters are in the URL's fragment, such as #/retention?by=week, so any view can be shared.
import { redraw } from './redraw.js';

type Params = Record<string, string | undefined>;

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

/** The parameter if it is one of the choices, and otherwise the first of them. */
export function choice<const Value extends string>(name: string, choices: readonly [Value, ...Value[]]): Value {
  return choices.find((value) => value === param(name)) ?? choices[0];
}

export function link(page: string, params: Params = {}): string {
  const query = String(
    new URLSearchParams(Object.entries(params).flatMap(([name, value]) => (value ? [[name, value]] : []))),
  );
  return `#/${page}${query && `?${query}`}`;
}

export function setParams(changes: Params): void {
  const { page, params } = parts();
  history.replaceState(null, '', link(page, { ...Object.fromEntries(params), ...changes }));
  redraw();
}
