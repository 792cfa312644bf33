import type { DeleteOptions, UserId } from '../input/fields.js';
import type { WeekStart } from '../time/days.js';
import type { PeriodUnit } from '../time/periods.js';

/** Days, both ends included; or `on` one day, ISO week (`2026-W53`) or month (`2026-12`). */
export type Span = { from: string; to: string } | { on: string };

/** A set of users. */
export type Segment =
  /** Active in a program or event on at least so many days of the span (default 1). */
  | ({ active: string; atLeast?: number } & Span)
  /** First ever active in the span. */
  | ({ firstSeen: string } & Span)
  | { tag: string }
  /** In the room now. */
  | { online: string }
  | { and: Segment[] }
  | { or: Segment[] }
  /** In an odd number of these. */
  | { xor: Segment[] }
  /** Known to the database and not in this. */
  | { not: Segment };

export interface FrequencyQuery {
  /** A program or an event. */
  source: string;
  from: string;
  to: string;
  /** Counts only these users. */
  within?: Segment;
}

/** The range is widened to whole periods, and those that have not begun are left out. */
export interface ReportQuery extends FrequencyQuery {
  /** Default `day`. */
  by?: PeriodUnit;
  /** By week. Default `monday`, for ISO weeks. A week that starts on Sunday is labelled by its first day. */
  weekStart?: WeekStart;
}

export interface ActiveQuery extends ReportQuery {
  /** By day only: counts this many days that end on each day. */
  rolling?: number;
}

export interface RetentionQuery extends ReportQuery {
  /** How many periods after its own each cohort is followed. */
  periods: number;
  /** What counts as coming back. Default: `source`. */
  returnSource?: string;
  /** Users first seen in the period (the default), or all who were active in it. */
  cohort?: 'first' | 'any';
  /** Back in the nth period (the default), or in it or any later one. */
  mode?: 'on' | 'on_or_after';
}

export interface ActiveRow {
  period: string;
  users: number;
  /** True once the period's last day is over in the source's zone. */
  complete: boolean;
}

export interface LifecycleRow {
  period: string;
  /** First seen in the period. */
  new: number;
  /** Active in it and in the one before. */
  returning: number;
  /** The other active users. */
  resurrected: number;
  /** Active in the one before only. */
  dormant: number;
  complete: boolean;
}

export interface FrequencyRow {
  days: number;
  users: number;
}

export interface Cohort {
  period: string;
  size: number;
  /** For periods 0 to `periods`; null for one that has not begun. */
  returned: (number | null)[];
  /** How many of those are over. */
  completePeriods: number;
}

export interface Retention {
  cohorts: Cohort[];
  /** The share that returned, over the cohorts whose nth period is complete; null if they have no users. */
  mean: (number | null)[];
}

export interface UserPage {
  users: string[];
  /** Null on the last page. */
  nextCursor: string | null;
}

/** Exact counts from the bitmaps. They follow a write within 5 seconds, and at once after `flush()`. */
export interface ActivityReports {
  count(segment: Segment): Promise<number>;
  has(segment: Segment, user: UserId): Promise<boolean>;
  /** In the order in which the users were first seen. */
  users(segment: Segment): AsyncIterable<string>;
  /** The same users, a page at a time. `limit` is 100 by default. */
  usersPage(segment: Segment, options?: { limit?: number; cursor?: string }): Promise<UserPage>;
  /** The users who are active today in the source's zone. With Redis it has no lag. */
  today(source: string): Promise<{ day: string; users: number }>;
  active(query: ActiveQuery): Promise<ActiveRow[]>;
  lifecycle(query: ReportQuery): Promise<LifecycleRow[]>;
  /** How many users were active on exactly 1, 2, 3 … days. Ascending, without zeros. */
  frequency(query: FrequencyQuery): Promise<FrequencyRow[]>;
  retention(query: RetentionQuery): Promise<Retention>;
}

export interface Tags {
  /** Creates the tag on its first use. Reports show the change once it resolves. */
  add(tag: string, users: readonly UserId[]): Promise<{ added: number }>;
  remove(tag: string, users: readonly UserId[]): Promise<{ removed: number }>;
  /** A user's tags, by name. */
  of(user: UserId): Promise<string[]>;
  /** By name, with those that nobody has. */
  list(): Promise<string[]>;
  /** Takes the tag from everyone, and removes it. */
  delete(tag: string, options: DeleteOptions): Promise<void>;
}
