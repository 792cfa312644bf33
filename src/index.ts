// The public names.
export type * from './access/api.js';
export type * from './analytics/api.js';
export type * from './api.js';
export type * from './boards/api.js';
export type * from './books/api.js';
export type * from './check-ins/api.js';
export type { PreviewDay, ProgramInfo, ProgramVersion, SavedProgram } from './check-ins/results.js';
export { openDaybit } from './daybit.js';
export type { ActorOptions, Amounts, DeleteOptions, UserId } from './input/fields.js';
export type * from './maintenance/api.js';
export type { Queued, SetAsideCheckIn } from './members/queue-results.js';
export type { CheckInOptions } from './operations/check-ins.js';
export type { ReadOptions } from './operations/reads.js';
export type { MergeOptions } from './operations/users.js';
export type { WriteOptions } from './operations/write-parts.js';
export { DaybitError, type ErrorCode } from './plumbing/errors.js';
export type { GivenValue, Issue, IssueCode, IssueOf, IssuePath, IssueValues } from './plumbing/issues.js';
export type { OnProgress } from './plumbing/progress.js';
export type * from './presence/api.js';
export type { AuditAction } from './rules/audit-action.js';
export type { GoalRule } from './rules/goals/goal-rule.js';
export type { PoolRule, PrizeAmounts, PrizeRule, StockRule } from './rules/pools/pool-rule.js';
export type { NeverPays } from './rules/program/never-pays.js';
export type { MakeUpRules, ProgramRules } from './rules/program/written.js';
export type {
  Calendar,
  CalendarDay,
  Change,
  Debt,
  EntryKind,
  EventType,
  History,
  LedgerEntry,
  LedgerPage,
  OwnEntry,
  Refusal,
  Reward,
  Status,
  WriteResult,
} from './rules/results.js';
export type { BoostRule } from './rules/rewards/boost-rule.js';
export type { Count } from './rules/rewards/counts.js';
export type { RewardRule } from './rules/rewards/reward-rule.js';
export type { Mark } from './rules/streaks/marks.js';
export type { RestRule } from './rules/streaks/rest-rule.js';
export type { Board } from './rules/views/scores.js';
export type { AssetRule, ExpiryRule } from './rules/wallets/expiry-rule.js';
export type { Stats } from './store/stats.js';
export type { Weekday, WeekStart } from './time/days.js';
export type { PeriodUnit } from './time/periods.js';
export type * from './transfer/api.js';
export type { MergedProgram, MergeResult, UserExport, UserState } from './users/results.js';
export type * from './webhooks/api.js';
export type * from './worker/api.js';
