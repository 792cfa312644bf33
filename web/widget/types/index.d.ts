// The types of <daybit-calendar>, published as `daybit/widget`.
import type { Status, WeekStart, WriteResult } from 'daybit';

/** Gives a user token, or nothing if nobody is signed in. */
export type GetToken = () => string | null | undefined | Promise<string | null | undefined>;

/** What users call each asset or pool: one name, or a singular and a plural. */
export type AssetNames = Record<string, string | [one: string, many: string]>;

export interface DaybitCalendarAttributes {
  token?: string;
  'token-url'?: string;
  program?: string;
  server?: string;
  theme?: 'light' | 'dark';
  'week-start'?: WeekStart;
}

export interface DaybitCalendarProperties {
  /** In place of `token-url`. */
  getToken?: GetToken | null;
  assetNames?: AssetNames;
  /** What users call each boost, by its id. */
  boostNames?: Record<string, string>;
}

export interface DaybitCalendarElement extends HTMLElement, DaybitCalendarProperties {
  /** Asks who is signed in, and reads their state again. */
  refresh(): Promise<void>;
}

export interface DaybitEventMap {
  'daybit-status': CustomEvent<Status>;
  'daybit-check-in': CustomEvent<WriteResult>;
  'daybit-make-up': CustomEvent<WriteResult>;
  'daybit-refused': CustomEvent<WriteResult>;
  'daybit-error': CustomEvent<{ code: string; message: string }>;
}

/** What the element takes in JSX, beside what every HTML element does. */
export type DaybitCalendarProps = DaybitCalendarAttributes &
  DaybitCalendarProperties & { [Type in keyof DaybitEventMap as `on${Type}`]?: (event: DaybitEventMap[Type]) => void };

declare global {
  interface HTMLElementTagNameMap {
    'daybit-calendar': DaybitCalendarElement;
  }
  // The events bubble, so they can be heard on any element, the document and the window.
  interface GlobalEventHandlersEventMap extends DaybitEventMap {}
}
