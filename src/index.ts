// The public names.
export type { Ability, ApiKey, AuditEntry, AuditPage, NewApiKey, Role, TokenClaims } from './access/results.js';
export type { ActiveQuery, ActiveRow } from './analytics/reports/active.js';
export type { DropOffQuery, DropOffRow } from './analytics/reports/drop-off.js';
export type { FrequencyQuery, FrequencyRow } from './analytics/reports/frequency.js';
export type { Funnel, FunnelQuery, FunnelStep } from './analytics/reports/funnel.js';
export type { LifecycleRow } from './analytics/reports/lifecycle.js';
export type { ReportQuery } from './analytics/reports/report.js';
export type { Cohort, Retention, RetentionQuery } from './analytics/reports/retention.js';
export type { Segment } from './analytics/segment.js';
export type { Span } from './analytics/span.js';
export type * from './api.js';
export type { BoardId } from './boards/find-board.js';
export type { Leaderboard } from './boards/leaderboard.js';
export type { BoardInfo } from './boards/list-boards.js';
export type { Rank, UserRank } from './boards/rank.js';
export type { EntryPage, UserEntry } from './books/entries.js';
export type { RewardsQuery, RewardsRow } from './books/rewards-report.js';
export type { Statement, StatementLine } from './books/statement.js';
export type { ItemSales, PrizeStock } from './books/stock.js';
export type { Estimate, EstimateOptions } from './check-ins/estimate.js';
export type { PreviewDay, ProgramInfo, ProgramVersion, SavedProgram } from './check-ins/results.js';
export { openDaybit } from './daybit.js';
export type { ActorOptions, Amounts, DeleteOptions, UserId } from './input/fields.js';
export type {
  ArchiveResult,
  DetachResult,
  Diagnosis,
  Health,
  HealthProblem,
  Problem,
  VerifyResult,
} from './maintenance/results.js';
export type { Queued, SetAsideCheckIn } from './members/queue-results.js';
export type { LeaderboardOptions } from './operations/boards.js';
export type { CheckInOptions } from './operations/check-ins.js';
export type { SourceInfo } from './operations/events.js';
export type { KeyOptions } from './operations/keys.js';
export type { ArchiveOptions, VerifyOptions } from './operations/maintenance.js';
export type { ReversalTarget } from './operations/points.js';
export type { RoomOptions } from './operations/presence.js';
export type { ReadOptions } from './operations/reads.js';
export type { UserPage } from './operations/reports.js';
export type { TokenOptions } from './operations/tokens.js';
export type { MergeOptions } from './operations/users.js';
export type { WebhookOptions, Webhooks } from './operations/webhooks.js';
export type { WriteOptions } from './operations/write-parts.js';
export { DaybitError, type ErrorCode } from './plumbing/errors.js';
export type { GivenValue, Issue, IssueCode, IssueOf, IssuePath, IssueValues } from './plumbing/issues.js';
export type { OnProgress } from './plumbing/progress.js';
export type { PresenceMinute, PresenceRange, RoomCount } from './presence/presence.js';
export type { AuditAction } from './rules/audit-action.js';
export type { BoardRule } from './rules/boards/board-rule.js';
export type { GoalRule } from './rules/goals/goal-rule.js';
export type { ItemRule } from './rules/items/item-rule.js';
export type { LevelsRule } from './rules/levels.js';
export type { PoolRule, PrizeAmounts, PrizeRule, StockRule } from './rules/pools/pool-rule.js';
export type { NeverPays } from './rules/program/never-pays.js';
export type { MakeUpRules, ProgramRules } from './rules/program/written.js';
export type {
  Calendar,
  CalendarDay,
  Change,
  Cycle,
  Debt,
  EntryKind,
  EventType,
  GuaranteeOffer,
  History,
  ItemOffer,
  LedgerEntry,
  LedgerPage,
  OwnEntry,
  Refusal,
  Reward,
  Status,
  WriteResult,
} from './rules/results.js';
export type { Remainder } from './rules/reversals/remainder.js';
export type { BoostRule } from './rules/rewards/boost-rule.js';
export type { Count } from './rules/rewards/counts.js';
export type { RewardRule } from './rules/rewards/reward-rule.js';
export type { Mark } from './rules/streaks/marks.js';
export type { RestRule } from './rules/streaks/rest-rule.js';
export type { TaskRule } from './rules/tasks/task-rule.js';
export type { Board } from './rules/views/scores.js';
export type { TaskOffer } from './rules/views/tasks.js';
export type { AssetRule, ExpiryRule } from './rules/wallets/expiry-rule.js';
export type { Stats } from './store/stats.js';
export type { Weekday, WeekStart } from './time/days.js';
export type { PeriodUnit } from './time/periods.js';
export type * from './transfer/api.js';
export { type AnswerOptions, type ImportAnswer, type ImportQuestion, UndecidedImport } from './transfer/questions.js';
export type { MergedProgram, MergeResult, UserExport, UserState } from './users/results.js';
export type {
  EraseEvent,
  FailedDelivery,
  LedgerEvent,
  StreakLostEvent,
  Subscriber,
  WebhookEvent,
} from './webhooks/results.js';
export type * from './worker/api.js';
