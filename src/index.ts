// The public names. Everything here is kept working in every later release.
export type * from './access/api.js';
export type * from './analytics/api.js';
export type * from './api.js';
export type * from './boards/api.js';
export type * from './check-ins/api.js';
export { DaybitError, type ErrorCode } from './core/errors.js';
export type { Amounts, UserId } from './core/fields.js';
export type { Mark } from './core/marks.js';
export type { PeriodUnit } from './core/periods.js';
export type { Count, MakeUpRules, ProgramRules, RewardRule } from './core/program-rules.js';
export type { OnProgress } from './core/progress.js';
export type {
  Calendar,
  CalendarDay,
  Change,
  EntryKind,
  History,
  LedgerEntry,
  LedgerPage,
  Refusal,
  Reward,
  Status,
  WriteResult,
} from './core/results.js';
export type { Board } from './core/standings.js';
export { openDaybit } from './daybit.js';
export type * from './maintenance/api.js';
export type * from './presence/api.js';
export type { Stats } from './store/stats.js';
export type * from './transfer/api.js';
export type * from './webhooks/api.js';
export type * from './worker/api.js';
