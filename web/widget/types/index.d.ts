// The types of the widget's elements, published as `daybit/widget`.
import type { Status, WeekStart, WriteResult } from 'daybit';

/** Gives a user token, or nothing if nobody is signed in. */
export type GetToken = () => string | null | undefined | Promise<string | null | undefined>;

/** What users call each asset or pool: one name, or a singular and a plural. */
export type AssetNames = Record<string, string | [one: string, many: string]>;

/** What users call the things in your rules, by their ids. */
export interface Names {
  assetNames?: AssetNames;
  boostNames?: Record<string, string>;
  itemNames?: Record<string, string>;
  levelNames?: Record<string, string>;
  prizeNames?: Record<string, string>;
  taskNames?: Record<string, string>;
}

export interface DaybitAttributes {
  token?: string;
  'token-url'?: string;
  program?: string;
  server?: string;
  theme?: 'light' | 'dark';
}

export interface DaybitCalendarAttributes extends DaybitAttributes {
  'week-start'?: WeekStart;
}

export interface DaybitStatementAttributes extends DaybitAttributes {
  /** The asset whose lines are shown first. */
  asset?: string;
}

export interface DaybitProperties extends Names {
  /** In place of `token-url`. */
  getToken?: GetToken | null;
}

/** Any of the four elements. */
export interface DaybitElement extends HTMLElement, DaybitProperties {
  /** Asks who is signed in, and reads their state again. */
  refresh(): Promise<void>;
}

export interface DaybitEventMap {
  'daybit-status': CustomEvent<Status>;
  'daybit-check-in': CustomEvent<WriteResult>;
  'daybit-make-up': CustomEvent<WriteResult>;
  'daybit-buy': CustomEvent<WriteResult>;
  'daybit-refused': CustomEvent<WriteResult>;
  'daybit-error': CustomEvent<{ code: string; message: string }>;
}

/** What every element takes in JSX, beside what any HTML element does. */
export type DaybitProps = DaybitAttributes &
  DaybitProperties & { [Type in keyof DaybitEventMap as `on${Type}`]?: (event: DaybitEventMap[Type]) => void };

export type DaybitCalendarProps = DaybitProps & DaybitCalendarAttributes;
export type DaybitStatementProps = DaybitProps & DaybitStatementAttributes;

declare global {
  interface HTMLElementTagNameMap {
    'daybit-calendar': DaybitElement;
    'daybit-tasks': DaybitElement;
    'daybit-shop': DaybitElement;
    'daybit-statement': DaybitElement;
  }
  // The events bubble, so they can be heard on any element, the document and the window.
  interface GlobalEventHandlersEventMap extends DaybitEventMap {}
}
