// The public types of daybit. `npm run api` writes this file, and a test fails when it is out of date.
import type { Cluster } from 'ioredis';
import type { Redis } from 'ioredis';

export type Ability = 'read' | 'check_in' | 'progress' | 'set_goal' | 'make_up' | 'time_zone' | 'heartbeat' | 'leaderboard';

export interface ActiveQuery extends ReportQuery {
    rolling?: number;
}

export interface ActiveRow {
    period: string;
    users: number;
    complete: boolean;
}

export interface ActivityReports {
    count(segment: Segment): Promise<number>;
    has(segment: Segment, user: UserId): Promise<boolean>;
    users(segment: Segment): AsyncIterable<string>;
    usersPage(segment: Segment, options?: {
        limit?: number;
        cursor?: string;
    }): Promise<UserPage>;
    today(source: string): Promise<{
        day: string;
        users: number;
    }>;
    active(query: ActiveQuery): Promise<ActiveRow[]>;
    lifecycle(query: ReportQuery): Promise<LifecycleRow[]>;
    frequency(query: FrequencyQuery): Promise<FrequencyRow[]>;
    retention(query: RetentionQuery): Promise<Retention>;
}

export interface ActorOptions {
    actor?: string;
}

export type Amounts = Record<string, number>;

export interface Analytics extends ActivityReports {
    rewards(query: RewardsQuery): Promise<RewardsRow[]>;
}

export interface ApiKey {
    id: string;
    role: Role;
    label: string;
    createdAt: string;
    programs: string[] | null;
    expiresAt: string | null;
    revokedAt: string | null;
}

export interface ArchiveOptions {
    archiveDay?: number;
    ledgerDays?: number;
    presenceDays?: number;
    onProgress?: OnProgress;
}

export interface ArchiveResult {
    through: string;
    freedKeys: number;
    expiries: number;
    droppedEntries: number;
    packedEntries: number;
}

export interface AssetRule {
    expires?: ExpiryRule;
}

declare const AUDIT_ACTIONS: readonly [
    "program_saved",
    "program_deleted",
    "event_deleted",
    "tag_deleted",
    "key_created",
    "key_revoked",
    "subscriber_saved",
    "subscriber_removed",
    "user_hidden",
    "user_shown",
    "user_blocked",
    "user_unblocked",
    "user_merged",
    "user_erased",
    "tokens_revoked"
];

export type AuditAction = (typeof AUDIT_ACTIONS)[number];

export interface AuditEntry {
    at: string;
    actor: string | null;
    action: AuditAction;
    subject: string | null;
    into?: string | null;
}

export interface AuditPage {
    entries: AuditEntry[];
    nextCursor: string | null;
}

export interface BadRow {
    where: string;
    problem: string;
}

export interface BalancesSummary extends Pick<ImportSummary, 'source' | 'understood' | 'rows' | 'skipped' | 'badRows'> {
    totals: Record<string, number>;
    added: number | null;
    erased?: number;
}

export type Board = (typeof BOARDS)[number];

declare const BOARDS: readonly [
    "month",
    "streak",
    "longest",
    "total",
    "week",
    "week_streak"
];

export interface BoostRule {
    id: string;
    times: number;
    from?: string;
    to?: string;
    weekdays?: Weekday[];
    tag?: string;
    rules?: string[];
    assets?: string[];
}

export interface Calendar {
    month: string;
    count: number;
    days: CalendarDay[];
}

export interface CalendarDay {
    day: string;
    mark: Mark | 'rest' | 'off' | 'missed' | 'open' | 'future';
    canMakeUp: boolean;
}

export interface Change {
    asset: string;
    amount: number;
    rule?: string;
    pool?: string;
    prize?: string;
}

export interface CheckInOptions extends WriteOptions {
    at?: Date | string;
    timeZone?: string;
    keepTimeZone?: boolean;
}

interface CheckIns {
    checkIn(user: UserId, options?: CheckInOptions): Promise<WriteResult>;
    enqueueCheckIn(user: UserId, options?: CheckInOptions): Promise<Queued>;
    progress(user: UserId, amount: number, options?: CheckInOptions): Promise<WriteResult>;
    setGoal(user: UserId, amount: number | null, options?: WriteOptions): Promise<WriteResult>;
    makeUp(user: UserId, day: string, options?: WriteOptions & {
        dryRun?: boolean;
        maxCost?: Amounts;
    }): Promise<WriteResult>;
    revoke(user: UserId, day: string, options?: WriteOptions & {
        dryRun?: boolean;
    }): Promise<WriteResult>;
    excuse(user: UserId, range: {
        from: string;
        to: string;
    }, options?: WriteOptions): Promise<WriteResult>;
    endExcuse(user: UserId, options?: WriteOptions): Promise<WriteResult>;
    setTimeZone(user: UserId, timeZone: string, options?: WriteOptions): Promise<WriteResult>;
    grant(user: UserId, amounts: Amounts, options?: WriteOptions & {
        lastDay?: string;
    }): Promise<WriteResult>;
    spend(user: UserId, cost: Amounts, options?: WriteOptions & {
        give?: Amounts;
    }): Promise<WriteResult>;
    openBalances(user: UserId, amounts: Amounts, options?: WriteOptions & {
        lastDay?: string;
    }): Promise<WriteResult>;
    status(user: UserId, options?: ReadOptions): Promise<Status>;
    statuses(users: readonly UserId[], options?: ReadOptions): Promise<Status[]>;
    calendar(user: UserId, month?: string, options?: ReadOptions): Promise<Calendar>;
    calendar(user: UserId, options: ReadOptions): Promise<Calendar>;
    history(user: UserId, options?: ReadOptions & {
        from?: string;
        to?: string;
    }): Promise<History>;
    ledger(user: UserId, options?: ReadOptions & {
        limit?: number;
        cursor?: string | null;
    }): Promise<LedgerPage>;
    atRisk(options: {
        withinHours: number;
        minStreak?: number;
        of?: 'day' | 'week';
        after?: UserId;
    }): AsyncIterable<Status>;
}

export interface Cohort {
    period: string;
    size: number;
    returned: (number | null)[];
    completePeriods: number;
}

export interface CopyResult {
    to: string;
    rows: Record<string, number>;
    verified: VerifyResult;
    sourceChanged: boolean;
}

export type Count = 'streak' | 'month_streak' | 'week_streak' | 'longest' | 'total' | 'month' | 'week';

export interface Daybit extends Maintenance {
    program(id: string): Program;
    programs: Programs;
    track(event: string, user: UserId, options?: {
        at?: Date | string;
    }): Promise<{
        first: boolean;
    }>;
    importEvents(event: string, rows: DayRows, options?: ImportOptions): Promise<ImportResult>;
    deleteEvent(event: string, options: DeleteOptions): Promise<void>;
    sources(): Promise<SourceInfo[]>;
    tags: Tags;
    analytics: Analytics;
    presence(room: string, options?: RoomOptions): Room;
    rooms(): Promise<RoomCount[]>;
    users: Users;
    transfer: Transfer;
    webhooks: Webhooks;
    queue: IntakeQueue;
    keys: Keys;
    tokens: Tokens;
    audit(options?: {
        limit?: number;
        cursor?: string | null;
    }): Promise<AuditPage>;
    flush(): Promise<void>;
    startWorker(options?: WorkerOptions): Worker;
    stats(): Stats;
    close(): Promise<void>;
}

export declare class DaybitError extends Error {
    readonly name = "DaybitError";
    readonly code: ErrorCode;
    constructor(code: ErrorCode, message: string, options?: {
        cause?: unknown;
    });
}

export interface DaybitOptions {
    database?: string;
    redis?: string | readonly string[] | Redis | Cluster;
    redisPrefix?: string;
    takeOverRedis?: boolean;
    timeZone?: string;
    idempotencyHours?: number;
    now?: () => Date;
    reportCacheBytes?: number;
    onError?: (error: unknown) => void;
}

export interface DayRow {
    user: UserId;
    day: string;
    mark?: Mark;
}

export type DayRows = Iterable<DayRow> | AsyncIterable<DayRow>;

export interface Debt {
    rule: string | null;
    asset: string;
    amount: number;
}

export interface DeleteOptions extends ActorOptions {
    confirm: string;
}

export interface DetachResult {
    installation: string;
    subscribers: string[];
    keys: string[];
}

export interface Diagnosis {
    check: string;
    status: 'ok' | 'warning' | 'failure';
    detail: string;
    cure?: string;
}

export type EntryKind = 'check_in' | 'make_up' | 'revoke' | 'excuse' | 'time_zone' | 'grant' | 'spend' | 'import' | 'expire' | 'end_excuse' | 'set_goal' | 'merge';

export interface EntryPage {
    entries: UserEntry[];
    nextCursor: string | null;
}

export interface EraseEvent {
    id: string;
    type: 'erase';
    timestamp: string;
    data: {
        user: string;
    };
}

export type ErrorCode = 'invalid_input' | 'not_found' | 'idempotency_conflict' | 'version_conflict' | 'unauthorized' | 'overloaded' | 'unavailable' | 'outcome_unknown' | 'misconfigured' | 'damaged' | 'closed';

export interface Estimate {
    users: number;
    checkIns: number;
    totals: {
        rule: string;
        asset: string;
        amount: number;
    }[];
    newProgram: boolean;
    sample?: number;
}

export interface EstimateOptions {
    source: string;
    from: string;
    to: string;
    sample?: number;
    newProgram?: boolean;
    onProgress?: OnProgress;
}

export type EventType = EntryKind | 'streak_lost' | 'erase';

export interface ExpiryRule {
    days?: number;
    months?: number;
    years?: number;
    on?: string;
}

export interface ExportOptions extends Pick<TransferOptions, 'program' | 'event'> {
    format?: 'csv' | 'jsonl';
}

export interface FailedDelivery<Event extends WebhookEvent = LedgerEvent | EraseEvent> {
    subscriber: string;
    id: string;
    attempts: number;
    error: string;
    nextAttemptAt: string | null;
    event: Event;
}

export type FileInput = string | AsyncIterable<Uint8Array>;

export interface FileOptions extends WhereOptions {
    userColumn?: string;
    sheet?: string;
    encoding?: string;
    delimiter?: string;
}

export interface FrequencyQuery {
    source: string;
    from: string;
    to: string;
    within?: Segment;
}

export interface FrequencyRow {
    days: number;
    users: number;
}

export interface GoalRule {
    amount: number;
    unit?: string;
}

export interface Health {
    ok: boolean;
    problems: HealthProblem[];
    sql: {
        ok: boolean;
        engine: 'sqlite' | 'mysql' | 'postgres';
        address: string;
        error?: string;
    };
    redis: {
        ok: boolean;
        trusted: boolean;
        address: string;
        error?: string;
    } | null;
    timeZone: string;
    users: number;
    waitingWrites: number;
    outbox: {
        rows: number;
        lagSeconds: number;
    } | null;
    queue: {
        waiting: number;
        setAside: number;
        lagSeconds: number;
    } | null;
    webhooks: {
        pending: number;
        failing: number;
        givenUp: number;
        lagSeconds: number;
    } | null;
    archive: {
        through: string | null;
        lagMonths: number;
    };
}

export interface HealthProblem {
    code: 'sql_down' | 'worker_down' | 'writes_failing' | 'lock_held' | 'user_locked' | 'overloaded' | 'outbox_stuck' | 'recounting' | 'damaged' | 'not_durable' | 'clock_wrong' | 'redis_down' | 'no_worker' | 'webhooks_held' | 'webhooks_failing';
    detail: string;
}

export interface History {
    count: number;
    firstDay: string | null;
    lastDay: string | null;
    runs: {
        from: string;
        to: string;
        length: number;
    }[];
}

export interface ImportBalancesOptions extends Omit<TransferOptions, 'event'>, FileOptions {
    amountColumn?: string;
    asset?: string;
}

export interface ImportFileOptions extends TransferOptions, FileOptions {
    user?: UserId;
    layout?: 'rows' | 'day-columns' | 'user-columns';
    dateColumn?: string;
    timeColumn?: string;
    dateOrder?: 'mdy' | 'dmy' | 'ymd';
    ownOffset?: boolean;
    fromZone?: string;
}

export interface ImportOptions {
    onProgress?: OnProgress;
}

export interface ImportRedisOptions extends TransferOptions {
    from: string | readonly string[];
    layout: 'user-month' | 'user-year' | 'user-since' | 'day' | 'day-set' | 'bitmapist' | 'since-2020';
    key: string;
    firstBit?: 0 | 1;
    since?: string;
    sharedBit?: '31st' | '1st' | 'both';
}

export interface ImportResult {
    rows: number;
    added: number;
    erased?: number;
}

export interface ImportSqlOptions extends TransferOptions, WhereOptions {
    from: string;
    layout: 'user-month' | 'check-in';
    table: string;
    userColumn?: string;
    dateColumn?: string;
    timeColumn?: string;
    yearColumn?: string;
    monthColumn?: string;
    dayColumn?: string;
    bitsColumn?: string;
    bitOrder?: 'lowest' | 'leftmost';
    firstBit?: 0 | 1;
    fromZone?: string;
    ownOffset?: boolean;
}

export interface ImportSummary extends Pick<ImportResult, 'erased'> {
    source: string;
    timeZone: string;
    understood: Record<string, string>;
    from: string | null;
    to: string | null;
    rows: number;
    users: number;
    added: number | null;
    skipped: number;
    badRows: BadRow[];
}

export interface IntakeQueue {
    setAside(options?: {
        limit?: number;
    }): Promise<SetAsideCheckIn[]>;
    retry(id?: string): Promise<{
        retried: number;
    }>;
    discard(which: string | {
        all: true;
    }): Promise<{
        discarded: number;
    }>;
}

export interface KeyOptions extends ActorOptions {
    role: Role;
    label?: string;
    programs?: readonly string[];
    expiresAt?: Date | string;
}

export interface Keys {
    create(options: KeyOptions): Promise<NewApiKey>;
    createFirst(): Promise<NewApiKey | null>;
    list(): Promise<ApiKey[]>;
    revoke(id: string, options?: ActorOptions): Promise<void>;
    verify(key: string): Promise<ApiKey | null>;
}

export interface Leaderboard {
    total: number;
    entries: (Rank & {
        user: string;
    })[];
}

export interface LeaderboardOptions {
    month?: string;
    limit?: number;
    offset?: number;
    among?: readonly UserId[];
    around?: UserId;
}

export interface LedgerEntry {
    id: string;
    at: string;
    day?: string;
    from?: string;
    to?: string;
    goal?: number | null;
    note?: string;
    privateNote?: string;
    actor?: string;
    key?: string;
    kind: EntryKind | 'carried_forward';
    changes: Change[];
    withheld?: Debt[];
    repaid?: Amounts;
}

export interface LedgerEvent {
    type: EntryKind;
    timestamp: string;
    data: {
        program: string;
        user: string;
        entry: LedgerEntry;
        streak: number;
    };
}

export interface LedgerPage {
    entries: LedgerEntry[];
    nextCursor: string | null;
}

export interface LifecycleRow {
    period: string;
    new: number;
    returning: number;
    resurrected: number;
    dormant: number;
    complete: boolean;
}

export interface Maintenance {
    health(): Promise<Health>;
    doctor(): Promise<Diagnosis[]>;
    archive(options?: ArchiveOptions): Promise<ArchiveResult>;
    rebuild(options?: {
        onProgress?: OnProgress;
    }): Promise<{
        records: number;
        bitmaps: number;
    }>;
    verify(options?: VerifyOptions): Promise<VerifyResult>;
    changeTimeZone(timeZone: string): Promise<void>;
    detach(): Promise<DetachResult>;
}

export interface MakeUpRules {
    windowDays: number;
    perMonth?: number;
    cost?: Amounts;
    beforeFirstDay?: boolean;
}

export type Mark = 'checked' | 'made_up' | 'frozen' | 'excused';

export interface MergedProgram extends Pick<Status, 'totalDays' | 'streak' | 'balances' | 'overpaid'> {
    program: string;
    changes: Change[];
}

export interface MergeOptions extends ActorOptions {
    balances: 'add' | 'drop';
    dryRun?: boolean;
}

export interface MergeResult extends UserState {
    merged: boolean;
    programs: MergedProgram[];
}

export interface NeverPays {
    kind: 'rule' | 'boost' | 'pool';
    id: string;
    reason: 'no_day' | 'date_outside' | 'out_of_reach' | 'gives_nothing' | 'no_room' | 'covers_nothing' | 'rounds_to_zero' | 'no_stock' | 'misspelt';
    part: string | null;
    message: string;
}

export interface NewApiKey extends Omit<ApiKey, 'revokedAt'> {
    key: string;
}

export type OnProgress = (done: number, total: number | null) => void;

export declare function openDaybit(options?: DaybitOptions): Promise<Daybit>;

export type OwnEntry = Omit<LedgerEntry, 'privateNote' | 'actor' | 'key'>;

export type PeriodUnit = 'day' | 'week' | 'month';

export interface PoolRule {
    prizes: PrizeRule[];
    otherwise?: PrizeAmounts;
}

export interface PresenceMinute {
    at: string;
    users: number;
}

export interface PresenceRange {
    from: Date | string;
    to: Date | string;
}

export interface PreviewDay extends Pick<WriteResult, 'day' | 'rewards'> {
    neverPays?: NeverPays[];
}

export type PrizeAmounts = Record<string, number | [
    low: number,
    high: number
]>;

export interface PrizeRule {
    id: string;
    weight: number;
    give: PrizeAmounts;
    stock?: StockRule;
}

export interface PrizeStock {
    pool: string;
    prize: string;
    won: number;
    wonToday: number;
    left: number | null;
}

export interface Problem {
    kind: 'counters' | 'months' | 'balances' | 'bitmap' | 'board' | 'books' | 'cache';
    source: string;
    user?: string;
    detail: string;
    needsDecision?: boolean;
}

export interface Program extends CheckIns {
    leaderboard(board: Board, options?: LeaderboardOptions): Promise<Leaderboard>;
    rank(board: Board, user: UserId, options?: ReadOptions & {
        month?: string;
    }): Promise<UserRank | null>;
    stock(): Promise<PrizeStock[]>;
    entries(range: {
        from: string;
        to: string;
    }): AsyncIterable<UserEntry>;
    entriesPage(options: {
        from: string;
        to: string;
        limit?: number;
        cursor?: string | null;
    }): Promise<EntryPage>;
    importDays(rows: DayRows, options?: ImportOptions): Promise<ImportResult>;
}

export interface ProgramInfo {
    id: string;
    version: number;
    rules: ProgramRules;
    updatedAt: string;
}

export interface ProgramRules {
    timeZone?: string;
    dayStart?: string;
    starts?: string;
    ends?: string;
    lateHours?: number;
    maxFreezes?: number;
    makeUp?: MakeUpRules;
    goal?: GoalRule;
    rest?: RestRule;
    weekGoal?: number;
    weekStart?: WeekStart;
    rewards?: RewardRule[];
    boosts?: BoostRule[];
    pools?: Record<string, PoolRule>;
    assets?: Record<string, AssetRule>;
    wallet?: string;
}

export interface Programs {
    put(id: string, rules: ProgramRules, options?: ActorOptions & {
        ifVersion?: number;
        dryRun?: boolean;
    }): Promise<SavedProgram>;
    get(id: string): Promise<ProgramInfo>;
    list(): Promise<ProgramInfo[]>;
    versions(id: string, options?: {
        limit?: number;
        before?: number;
    }): Promise<ProgramVersion[]>;
    delete(id: string, options: DeleteOptions): Promise<void>;
    preview(rules: ProgramRules, options?: {
        days?: number;
    }): Promise<PreviewDay[]>;
    estimate(rules: ProgramRules, options: EstimateOptions): Promise<Estimate>;
}

export interface ProgramVersion extends Omit<ProgramInfo, 'id'> {
    actor: string | null;
}

export interface Queued {
    acceptedAt: string;
}

export interface Rank {
    rank: number;
    score: number;
}

export interface ReadOptions {
    consistent?: boolean;
}

export type Refusal = 'too_late' | 'in_future' | 'not_running' | 'make_up_off' | 'not_past' | 'too_old' | 'before_first_day' | 'monthly_limit' | 'price_changed' | 'insufficient_balance' | 'not_marked' | 'too_often' | 'at_limit' | 'sold_out' | 'goal_not_met' | 'erased' | 'blocked';

export interface ReportQuery extends FrequencyQuery {
    by?: PeriodUnit;
    weekStart?: WeekStart;
}

export interface RestRule {
    weekdays?: Weekday[];
    dates?: string[];
    except?: string[];
}

export interface Retention {
    cohorts: Cohort[];
    mean: (number | null)[];
}

export interface RetentionQuery extends ReportQuery {
    periods: number;
    returnSource?: string;
    cohort?: 'first' | 'any';
    mode?: 'on' | 'on_or_after';
}

export interface Reward {
    rule: string;
    asset: string;
    amount: number;
    pool?: string;
    prize?: string;
}

export interface RewardRule {
    id: string;
    count?: Count;
    from?: string;
    to?: string;
    firstDays?: number;
    steps?: Amounts[];
    after?: 'restart' | 'repeat_last' | 'stop';
    every?: number;
    give?: Amounts;
    milestones?: Record<number, Amounts>;
    dates?: Record<string, Amounts>;
}

export interface RewardsQuery {
    program: string;
    from: string;
    to: string;
    by?: PeriodUnit;
    weekStart?: WeekStart;
}

export interface RewardsRow {
    period: string;
    asset: string;
    issued: number;
    spent: number;
    expired: number;
    takenBack: number;
    erased: number;
    outstanding: number | null;
    byRule: Record<string, number>;
}

export type Role = 'admin' | 'write' | 'read';

export interface Room {
    heartbeat(user: UserId, options?: {
        device?: string;
    }): Promise<void>;
    leave(user: UserId, options?: {
        device?: string;
    }): Promise<void>;
    count(): Promise<number>;
    isOnline(user: UserId): Promise<boolean>;
    history(range: PresenceRange): Promise<PresenceMinute[]>;
    peak(range: PresenceRange): Promise<PresenceMinute | null>;
}

export interface RoomCount {
    room: string;
    users: number;
}

export interface RoomOptions {
    timeoutSeconds?: number;
}

export interface SavedProgram extends ProgramInfo {
    neverPays?: NeverPays[];
}

export type Segment = ({
    active: string;
    atLeast?: number;
} & Span) | ({
    firstSeen: string;
} & Span) | {
    tag: string;
} | {
    online: string;
} | {
    and: Segment[];
} | {
    or: Segment[];
} | {
    xor: Segment[];
} | {
    not: Segment;
};

export interface SetAsideCheckIn {
    id: string;
    reason: string;
    program: string;
    user: string;
    acceptedAt: string;
}

export interface SourceInfo {
    name: string;
    kind: 'program' | 'event';
    timeZone: string;
    today: string;
}

export type Span = {
    from: string;
    to: string;
} | {
    on: string;
};

export interface Stats {
    recorded: number;
    duplicate: number;
    refused: number;
    batches: number;
    batchedCalls: number;
    cacheHits: number;
    cacheMisses: number;
    bitmapHits: number;
    bitmapMisses: number;
    delivered: number;
    deliveryFailures: number;
}

export interface Status {
    user: string;
    today: string;
    timeZone: string;
    nextDayAt: string;
    checkedInToday: boolean;
    streak: number;
    longestStreak: number;
    totalDays: number;
    monthDays: number;
    lastDay: string | null;
    balances: Record<string, number>;
    expiring: {
        asset: string;
        amount: number;
        lastDay: string;
    }[];
    overpaid: Debt[];
    nextRewards: Reward[];
    cycles: {
        rule: string;
        steps: Amounts[];
        done: number;
        until?: string;
    }[];
    makeUp: {
        cost: Amounts;
        left: number | null;
    } | null;
    goal: {
        amount: number;
        unit: string | null;
        done: number;
    } | null;
    week: {
        goal: number;
        done: number;
        streak: number;
        longest: number;
    } | null;
    hidden: boolean;
    blocked: boolean;
}

export interface StockRule {
    total?: number;
    perDay?: number;
    perUser?: number;
}

export interface StreakLostEvent {
    id: string;
    type: 'streak_lost';
    timestamp: string;
    data: {
        program: string;
        user: string;
        length: number;
        lastDay: string;
    };
}

export interface Subscriber {
    name: string;
    url: string | null;
    types: EventType[] | null;
    disabledAt?: string;
}

export interface Tags {
    add(tag: string, users: readonly UserId[]): Promise<{
        added: number;
    }>;
    remove(tag: string, users: readonly UserId[]): Promise<{
        removed: number;
    }>;
    of(user: UserId): Promise<string[]>;
    list(): Promise<string[]>;
    delete(tag: string, options: DeleteOptions): Promise<void>;
}

export interface TokenClaims {
    id: string;
    user: string;
    can: Ability[];
    programs: string[];
    rooms: string[];
    expiresAt: string;
}

export interface TokenOptions {
    user: UserId;
    can: readonly Ability[];
    programs?: readonly string[];
    rooms?: readonly string[];
    ttlSeconds?: number;
}

export interface Tokens {
    issue(options: TokenOptions): Promise<{
        token: string;
        expiresAt: string;
    }>;
    verify(token: string): Promise<TokenClaims>;
    revoke(user: UserId, options?: ActorOptions): Promise<void>;
}

export interface Transfer {
    importFile(input: FileInput, options?: ImportFileOptions): Promise<ImportSummary>;
    importRedis(options: ImportRedisOptions): Promise<ImportSummary>;
    importSql(options: ImportSqlOptions): Promise<ImportSummary>;
    importBalances(input: FileInput, options?: ImportBalancesOptions): Promise<BalancesSummary>;
    export(what: 'days' | 'ledger' | 'users', options: WorkbookExportOptions): AsyncIterable<Uint8Array>;
    export(what: 'days' | 'ledger' | 'users', options?: ExportOptions): AsyncIterable<string>;
    copyTo(database: string, options?: {
        onProgress?: OnProgress;
    }): Promise<CopyResult>;
}

export interface TransferOptions {
    program?: string;
    event?: string;
    dryRun?: boolean;
    skipBadRows?: boolean;
    onProgress?: OnProgress;
}

export interface UserEntry {
    user: string;
    entry: LedgerEntry;
}

export interface UserExport {
    user: string;
    programs: {
        program: string;
        status: Status;
        days: {
            day: string;
            mark: Mark;
        }[];
        ledger: OwnEntry[];
    }[];
    events: {
        event: string;
        days: string[];
    }[];
    tags: string[];
}

export type UserId = string | number | bigint;

export interface UserPage {
    users: string[];
    nextCursor: string | null;
}

export interface UserRank extends Rank {
    total: number;
    ahead: number;
}

export interface Users {
    hide(user: UserId, options?: ActorOptions): Promise<UserState>;
    show(user: UserId, options?: ActorOptions): Promise<UserState>;
    block(user: UserId, options?: ActorOptions): Promise<UserState>;
    unblock(user: UserId, options?: ActorOptions): Promise<UserState>;
    merge(from: UserId, into: UserId, options: MergeOptions): Promise<MergeResult>;
    export(user: UserId): Promise<UserExport>;
    erase(user: UserId, options?: ActorOptions): Promise<{
        erased: boolean;
    }>;
}

export type UserState = Pick<Status, 'hidden' | 'blocked'>;

export interface VerifyOptions {
    repair?: boolean;
    trustLedger?: boolean;
    onProgress?: OnProgress;
}

export interface VerifyResult {
    ok: boolean;
    users: number;
    problemCount: number;
    problems: Problem[];
    repaired: boolean;
}

export type WebhookEvent = LedgerEvent | StreakLostEvent | EraseEvent;

export interface WebhookOptions extends ActorOptions {
    url?: string;
    secret?: string;
    types?: EventType[] | null;
}

export interface Webhooks {
    put(name: string, options: WebhookOptions): Promise<Subscriber & {
        secret: string;
    }>;
    handle(name: string, handler: (event: LedgerEvent) => unknown, options: ActorOptions & {
        types: EntryKind[];
    }): Promise<Subscriber>;
    handle(name: string, handler: (event: LedgerEvent | EraseEvent) => unknown, options?: ActorOptions & {
        types?: (EntryKind | 'erase')[] | null;
    }): Promise<Subscriber>;
    handle(name: string, handler: (event: WebhookEvent) => unknown, options: ActorOptions & {
        types: EventType[];
    }): Promise<Subscriber>;
    list(): Promise<Subscriber[]>;
    remove(name: string, options?: ActorOptions): Promise<void>;
    failed<Event extends WebhookEvent = LedgerEvent | EraseEvent>(options?: {
        subscriber?: string;
        limit?: number;
    }): Promise<FailedDelivery<Event>[]>;
    retry(options?: {
        subscriber?: string;
        id?: string;
    }): Promise<{
        retried: number;
        released?: string[];
    }>;
}

export type Weekday = 'mon' | 'tue' | 'wed' | 'thu' | 'fri' | 'sat' | 'sun';

export type WeekStart = 'monday' | 'sunday';

export interface WhereOptions {
    where?: string | readonly string[];
}

export interface WorkbookExportOptions extends Omit<ExportOptions, 'format'> {
    format: 'xlsx';
}

export interface Worker {
    stop(): Promise<void>;
}

export interface WorkerOptions extends Pick<ArchiveOptions, 'archiveDay' | 'ledgerDays' | 'presenceDays'> {
    webhookTimeoutMs?: number;
    webhookRetryDelaysMs?: number[];
}

export interface WriteOptions extends ActorOptions {
    idempotencyKey?: string;
    note?: string;
    privateNote?: string;
}

export interface WriteResult {
    outcome: 'recorded' | 'duplicate' | 'refused';
    reason?: Refusal;
    replayed: boolean;
    day?: string;
    rewards: Reward[];
    cost?: Amounts;
    entry: LedgerEntry | null;
    status: Status;
}

export {};
