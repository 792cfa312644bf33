// The public types of daybit. `npm run api` writes this file, and a test fails when it is out of date.
import type { Cluster } from 'ioredis';
import type { Redis } from 'ioredis';

export type Ability = 'buy' | 'check_in' | 'heartbeat' | 'leaderboard' | 'make_up' | 'progress' | 'read' | 'set_goal' | 'time_zone';

export interface ActiveQuery {
    by?: PeriodUnit;
    from: string;
    rolling?: number;
    source: string;
    to: string;
    weekStart?: WeekStart;
    within?: Segment;
}

export interface ActiveRow {
    complete: boolean;
    period: string;
    users: number;
}

export interface ActivityReports {
    active(query: {
        by?: PeriodUnit;
        from: string;
        onProgress?: OnProgress;
        rolling?: number;
        source: string;
        to: string;
        weekStart?: WeekStart;
        within?: Segment;
    }): Promise<ActiveRow[]>;
    count(segment: Segment, options?: ImportOptions): Promise<number>;
    dropOff(query: {
        from: string;
        length?: number;
        onProgress?: OnProgress;
        source: string;
        to: string;
        within?: Segment;
    }): Promise<DropOffRow[]>;
    frequency(query: {
        from: string;
        onProgress?: OnProgress;
        source: string;
        to: string;
        within?: Segment;
    }): Promise<FrequencyRow[]>;
    funnel(query: {
        from: string;
        onProgress?: OnProgress;
        steps: string[];
        to: string;
        within?: Segment;
        withinDays?: number;
    }): Promise<Funnel>;
    has(segment: Segment, user: UserId): Promise<boolean>;
    lifecycle(query: {
        by?: PeriodUnit;
        from: string;
        onProgress?: OnProgress;
        source: string;
        to: string;
        weekStart?: WeekStart;
        within?: Segment;
    }): Promise<LifecycleRow[]>;
    retention(query: {
        by?: PeriodUnit;
        cohort?: 'any' | 'first';
        from: string;
        mode?: 'on_or_after' | 'on';
        onProgress?: OnProgress;
        periods: number;
        returnSource?: string;
        source: string;
        to: string;
        weekStart?: WeekStart;
        within?: Segment;
    }): Promise<Retention>;
    today(source: string): Promise<{
        day: string;
        users: number;
    }>;
    users(segment: Segment, options?: ImportOptions): AsyncIterable<string>;
    usersPage(segment: Segment, options?: {
        cursor?: string;
        limit?: number;
        onProgress?: OnProgress;
    }): Promise<UserPage>;
}

export interface ActorOptions {
    actor?: string;
}

export type Amounts = Record<string, number>;

export interface Analytics {
    active(query: {
        by?: PeriodUnit;
        from: string;
        onProgress?: OnProgress;
        rolling?: number;
        source: string;
        to: string;
        weekStart?: WeekStart;
        within?: Segment;
    }): Promise<ActiveRow[]>;
    count(segment: Segment, options?: ImportOptions): Promise<number>;
    dropOff(query: {
        from: string;
        length?: number;
        onProgress?: OnProgress;
        source: string;
        to: string;
        within?: Segment;
    }): Promise<DropOffRow[]>;
    frequency(query: {
        from: string;
        onProgress?: OnProgress;
        source: string;
        to: string;
        within?: Segment;
    }): Promise<FrequencyRow[]>;
    funnel(query: {
        from: string;
        onProgress?: OnProgress;
        steps: string[];
        to: string;
        within?: Segment;
        withinDays?: number;
    }): Promise<Funnel>;
    has(segment: Segment, user: UserId): Promise<boolean>;
    lifecycle(query: {
        by?: PeriodUnit;
        from: string;
        onProgress?: OnProgress;
        source: string;
        to: string;
        weekStart?: WeekStart;
        within?: Segment;
    }): Promise<LifecycleRow[]>;
    retention(query: {
        by?: PeriodUnit;
        cohort?: 'any' | 'first';
        from: string;
        mode?: 'on_or_after' | 'on';
        onProgress?: OnProgress;
        periods: number;
        returnSource?: string;
        source: string;
        to: string;
        weekStart?: WeekStart;
        within?: Segment;
    }): Promise<Retention>;
    rewards(options: RewardsQuery): Promise<RewardsRow[]>;
    today(source: string): Promise<{
        day: string;
        users: number;
    }>;
    users(segment: Segment, options?: ImportOptions): AsyncIterable<string>;
    usersPage(segment: Segment, options?: {
        cursor?: string;
        limit?: number;
        onProgress?: OnProgress;
    }): Promise<UserPage>;
}

export type AnswerOptions = Omit<ImportFileOptions & ImportBalancesOptions, 'where' | 'onProgress'> & {
    where?: string[];
};

export interface ApiKey {
    createdAt: string;
    expiresAt: string | null;
    id: string;
    label: string;
    programs: string[] | null;
    revokedAt: string | null;
    role: Role;
}

export interface ArchiveOptions {
    archiveDay?: number;
    ledgerDays?: number;
    onProgress?: OnProgress;
    presenceDays?: number;
}

export interface ArchiveResult {
    through: string;
    freedKeys: number;
    expiries: number;
    droppedEntries: number;
    packedEntries: number;
}

interface ArchiveSettings {
    archiveDay?: number;
    ledgerDays?: number;
    presenceDays?: number;
}

export interface AssetRule {
    expires?: ExpiryRule;
}

export type AuditAction = 'event_deleted' | 'key_created' | 'key_revoked' | 'program_deleted' | 'program_saved' | 'subscriber_removed' | 'subscriber_saved' | 'tag_deleted' | 'tokens_revoked' | 'user_blocked' | 'user_erased' | 'user_hidden' | 'user_merged' | 'user_shown' | 'user_unblocked';

export interface AuditEntry {
    action: AuditAction;
    actor: string | null;
    at: string;
    into?: string | null;
    label?: string;
    reason?: string;
    subject: string | null;
}

export interface AuditPage {
    entries: AuditEntry[];
    nextCursor: string | null;
}

export interface BadRow {
    where: string;
    problem: string;
}

export interface BalanceDifference {
    user: string;
    asset: string;
    opened: number;
    inFile: number;
    difference: number;
}

export interface BalancesSummary extends Pick<ImportSummary, 'source' | 'understood' | 'rows' | 'skipped' | 'badRows' | 'leftOut'> {
    totals: Record<string, number>;
    added: number | null;
    erased?: number;
    differing?: number;
    differences?: BalanceDifference[];
    notCompared?: number;
    preview?: {
        where: string;
        user: string;
        asset: string;
        amount: number;
        lastDay?: string;
    }[];
}

export type Board = 'longest' | 'month' | 'streak' | 'total' | 'week_streak' | 'week';

export type BoardId = Board | 'today' | (string & Record<never, never>);

export interface BoardInfo {
    asset: string | null;
    id: string;
    per: 'total' | PeriodUnit;
    periods: {
        from: string;
        to: string;
    }[];
    unit: 'asset' | 'days' | 'place' | 'progress' | 'weeks';
}

export interface BoardRule {
    asset?: string;
    id: string;
    per: 'month' | 'total' | 'week';
    progress?: true;
}

export interface BoostRule {
    assets?: string[];
    from?: string;
    id: string;
    level?: string;
    rules?: string[];
    tag?: string;
    times: number;
    to?: string;
    weekdays?: Weekday[];
}

export interface Calendar {
    count: number;
    days: CalendarDay[];
    gaps: {
        cost: Amounts;
        days: string[];
    }[];
    month: string;
}

export interface CalendarDay {
    canMakeUp: boolean;
    day: string;
    mark: 'future' | 'missed' | 'off' | 'open' | 'rest' | Mark;
}

export interface Change {
    amount: number;
    asset: string;
    pool?: string;
    prize?: string;
    rule?: string;
}

export interface CheckInOptions {
    actor?: string;
    at?: Date | string;
    dryRun?: boolean;
    idempotencyKey?: string;
    keepTimeZone?: boolean;
    note?: string;
    privateNote?: string;
    timeZone?: string;
}

export interface Cohort {
    completePeriods: number;
    period: string;
    returned: (number | null)[];
    size: number;
}

export interface CopyResult {
    to: string;
    rows: Record<string, number>;
    verified: VerifyResult;
    sourceChanged: boolean;
}

export type Count = 'streak' | 'month_streak' | 'week_streak' | 'longest' | 'total' | 'month' | 'week';

export interface Cycle {
    before: number;
    count: Count;
    current: number | null;
    done: number;
    due: Amounts | null;
    reachable: number;
    rule: string;
    steps: Amounts[];
    until?: string;
}

export interface Daybit {
    analytics: Analytics;
    archive(options?: ArchiveOptions): Promise<ArchiveResult>;
    audit(options?: {
        cursor?: string | null;
        limit?: number;
    }): Promise<AuditPage>;
    changeTimeZone(timeZone: string): Promise<void>;
    close(): Promise<void>;
    deleteEvent(event: string, options: DeleteOptions): Promise<void>;
    detach(): Promise<DetachResult>;
    doctor(): Promise<Diagnosis[]>;
    flush(): Promise<void>;
    health(): Promise<Health>;
    importEvents(event: string, rows: DayRows, options?: ImportOptions): Promise<ImportResult>;
    keys: Keys;
    presence(room: string, options?: RoomOptions): Room;
    program(id: string): Program;
    programs: Programs;
    queue: IntakeQueue;
    rebuild(options?: ImportOptions): Promise<{
        bitmaps: number;
        records: number;
    }>;
    rooms(): Promise<RoomCount[]>;
    sources(): Promise<SourceInfo[]>;
    startWorker(options?: WorkerOptions): Worker;
    stats(): Stats;
    tags: Tags;
    tokens: Tokens;
    track(event: string, user: UserId, options?: {
        at?: Date | string;
    }): Promise<{
        first: boolean;
    }>;
    transfer: Transfer;
    users: Users;
    verify(options?: VerifyOptions): Promise<VerifyResult>;
    webhooks: Webhooks;
}

export declare class DaybitError extends Error {
    readonly name = "DaybitError";
    readonly code: ErrorCode;
    readonly issues: Issue[];
    constructor(code: ErrorCode, message: string, options?: {
        cause?: unknown;
        issues?: Issue[];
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
    amount: number;
    asset: string;
    rule: string | null;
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

export interface DropOffQuery {
    from: string;
    length?: number;
    source: string;
    to: string;
    within?: Segment;
}

export interface DropOffRow {
    day: number;
    open: number;
    reached: number;
}

export type EntryKind = 'check_in' | 'make_up' | 'revoke' | 'excuse' | 'time_zone' | 'grant' | 'spend' | 'import' | 'expire' | 'end_excuse' | 'set_goal' | 'merge' | 'task' | 'buy' | 'reversal' | 'erase';

export interface EntryPage {
    entries: UserEntry[];
    nextCursor: string | null;
    wholeFrom: string | null;
}

export interface EraseEvent {
    data: {
        user: string;
    };
    id: string;
    timestamp: string;
    type: 'erase';
}

export type ErrorCode = 'invalid_input' | 'not_found' | 'idempotency_conflict' | 'version_conflict' | 'unauthorized' | 'overloaded' | 'unavailable' | 'outcome_unknown' | 'misconfigured' | 'damaged' | 'closed';

export interface Estimate {
    checkIns: number;
    newProgram: boolean;
    sample?: number;
    totals: {
        amount: number;
        asset: string;
        rule: string;
    }[];
    users: number;
}

export interface EstimateOptions {
    from: string;
    newProgram?: boolean;
    onProgress?: OnProgress;
    sample?: number;
    source: string;
    to: string;
}

export type EventType = EntryKind | 'streak_lost';

export interface ExpiryRule {
    days?: number;
    months?: number;
    on?: string;
    years?: number;
}

export interface ExportOptions {
    event?: string;
    format?: 'csv' | 'jsonl';
    from?: string;
    onPartial?: (wholeFrom: string) => void;
    own?: boolean;
    program?: string;
    to?: string;
}

export interface FailedDelivery<Event extends WebhookEvent = LedgerEvent | EraseEvent> {
    attempts: number;
    error: string;
    event: Event;
    id: string;
    nextAttemptAt: string | null;
    subscriber: string;
}

export type FileInput = string | AsyncIterable<Uint8Array>;

export interface FileOptions extends Pick<ImportFileOptions, 'where' | 'userColumn' | 'sheet' | 'encoding' | 'delimiter'> {
}

export interface FrequencyQuery {
    from: string;
    source: string;
    to: string;
    within?: Segment;
}

export interface FrequencyRow {
    days: number;
    users: number;
}

export interface Funnel {
    steps: FunnelStep[];
}

export interface FunnelQuery {
    from: string;
    steps: string[];
    to: string;
    within?: Segment;
    withinDays?: number;
}

export interface FunnelStep {
    open: number;
    source: string;
    users: number;
}

export interface GivenValue {
    value?: string | number | boolean | null;
}

export interface GoalRule {
    amount: number;
    unit?: string;
}

export interface GuaranteeOffer {
    left: number | null;
    pool: string;
    prize: string;
    within: number;
}

export interface Health {
    archive: {
        lagMonths: number;
        through: string | null;
    };
    ok: boolean;
    outbox: {
        lagSeconds: number;
        rows: number;
    } | null;
    problems: HealthProblem[];
    queue: {
        lagSeconds: number;
        setAside: number;
        waiting: number;
    } | null;
    redis: {
        address: string;
        error?: string;
        ok: boolean;
        trusted: boolean;
    } | null;
    sql: {
        address: string;
        engine: 'mysql' | 'postgres' | 'sqlite';
        error?: string;
        ok: boolean;
    };
    timeZone: string;
    users: number;
    waitingWrites: number;
    webhooks: {
        failing: number;
        givenUp: number;
        lagSeconds: number;
        pending: number;
    } | null;
}

export interface HealthProblem {
    code: 'clock_wrong' | 'damaged' | 'lock_held' | 'no_worker' | 'not_durable' | 'outbox_stuck' | 'overloaded' | 'recounting' | 'redis_down' | 'sql_down' | 'user_locked' | 'webhooks_failing' | 'webhooks_held' | 'worker_down' | 'writes_failing';
    detail: string;
}

export interface History {
    count: number;
    excusedThrough?: string;
    firstDay: string | null;
    lastDay: string | null;
    runs: {
        brokenBy?: {
            from: string;
            goal: number | null;
            marked: number;
            to: string;
        };
        from: string;
        length: number;
        to: string;
    }[];
}

export interface ImportAnswer {
    options: AnswerOptions;
    rows: number;
}

export interface ImportBalancesOptions {
    addUp?: boolean;
    allRows?: boolean;
    amountColumn?: string;
    asset?: string;
    assetColumn?: string;
    dateOrder?: 'dmy' | 'mdy' | 'ymd';
    decimalMark?: 'comma' | 'point';
    delimiter?: string;
    dryRun?: boolean;
    encoding?: string;
    fromZone?: string;
    lastDayColumn?: string;
    onProgress?: OnProgress;
    ownOffset?: boolean;
    program?: string;
    sheet?: string;
    skipBadRows?: boolean;
    userColumn?: string;
    where?: readonly string[] | string;
}

export interface ImportFileOptions {
    allRows?: boolean;
    dateColumn?: string;
    dateOrder?: 'dmy' | 'mdy' | 'ymd';
    delimiter?: string;
    dryRun?: boolean;
    encoding?: string;
    event?: string;
    fromZone?: string;
    layout?: 'day-columns' | 'rows' | 'user-columns';
    month?: string;
    onProgress?: OnProgress;
    ownOffset?: boolean;
    program?: string;
    sheet?: string;
    skipBadRows?: boolean;
    timeColumn?: string;
    user?: UserId;
    userColumn?: string;
    where?: readonly string[] | string;
    zoneColumn?: string;
}

export interface ImportOptions {
    onProgress?: OnProgress;
}

export interface ImportQuestion {
    option: keyof AnswerOptions;
    text: string;
    column?: string;
    values?: {
        value: string;
        rows: number;
        keep: boolean;
    }[];
    hasFilter?: boolean;
    choices: AnswerOptions[];
    placeholder?: string;
}

export interface ImportRedisOptions {
    dryRun?: boolean;
    event?: string;
    firstBit?: 0 | 1;
    from: readonly string[] | string;
    key: string;
    layout: 'bitmapist' | 'day-set' | 'day' | 'since-2020' | 'user-month' | 'user-since' | 'user-year';
    onProgress?: OnProgress;
    program?: string;
    sharedBit?: '1st' | '31st' | 'both';
    since?: string;
    skipBadRows?: boolean;
}

export interface ImportResult {
    rows: number;
    added: number;
    erased?: number;
}

export interface ImportSqlOptions {
    allRows?: boolean;
    bitOrder?: 'leftmost' | 'lowest';
    bitsColumn?: string;
    dateColumn?: string;
    dateOrder?: 'dmy' | 'mdy' | 'ymd';
    dayColumn?: string;
    dryRun?: boolean;
    event?: string;
    firstBit?: 0 | 1;
    from: string;
    fromZone?: string;
    layout: 'check-in' | 'user-month';
    monthColumn?: string;
    onProgress?: OnProgress;
    ownOffset?: boolean;
    program?: string;
    skipBadRows?: boolean;
    table: string;
    timeColumn?: string;
    userColumn?: string;
    where?: readonly string[] | string;
    yearColumn?: string;
    zoneColumn?: string;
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
    leftOut?: LeftOut;
    preview?: {
        where: string;
        user: string;
        day: string;
        written?: string;
    }[];
}

export interface IntakeQueue {
    discard(which: {
        all: true;
    } | string): Promise<{
        discarded: number;
    }>;
    retry(id?: string): Promise<{
        retried: number;
    }>;
    setAside(options?: {
        limit?: number;
    }): Promise<SetAsideCheckIn[]>;
}

export type Issue = {
    [Code in IssueCode]: IssueOf<Code>;
}[IssueCode];

export type IssueCode = keyof IssueValues;

export interface IssueOf<Code extends IssueCode> {
    code: Code;
    path: IssuePath;
    values: IssueValues[Code];
    message: string;
}

export type IssuePath = (string | number)[];

export interface IssueValues {
    invalid: GivenValue;
    missing: object;
    unknown_keys: {
        keys: string[];
        known: string[];
    };
    one_of: GivenValue & {
        choices: readonly string[];
    };
    whole_number: GivenValue & {
        min: number;
        max: number;
    };
    factor: GivenValue & {
        max: number;
    };
    name: GivenValue & {
        max: number;
    };
    date: GivenValue;
    time_zone: GivenValue;
    url: object;
    too_few: {
        min: number;
    };
    too_many: {
        max: number;
    };
    user_id_too_long: {
        maxBytes: number;
    };
    reason_too_long: GivenValue & {
        maxBytes: number;
    };
    control_character: GivenValue;
    range_reversed: {
        from: string;
        to: string;
    };
    range_too_long: {
        maxDays: number;
    };
    too_far_ahead: {
        lastDay: string;
    };
    in_the_past: object;
    report_too_large: {
        max: number;
    };
    too_many_accounts: {
        max: number;
    };
    too_many_draws: {
        max: number;
    };
    ends_before_starts: {
        starts: string;
    };
    date_outside_rule: {
        date: string;
    };
    repeated_id: {
        id: string;
    };
    reserved_id: {
        id: string;
    };
    rests_every_day: object;
    needs_week_goal: object;
    unknown_rule: {
        id: string;
    };
    boosts_nothing: object;
    boosts_item: {
        id: string;
    };
    unknown_level: {
        id: string;
    };
    same_level_number: {
        level: string;
    };
    freezes_as_levels: object;
    level_asset_as_cost: {
        name: string;
    };
    second_guarantee: {
        prize: string;
    };
    too_many_assets: {
        max: number;
    };
    too_many_ids: {
        max: number;
    };
    name_is_pool: {
        name: string;
    };
    name_is_asset: {
        name: string;
    };
    name_is_event: {
        name: string;
    };
    freezes_never_expire: object;
    fixed_by_marks: object;
    fixed_by_ledger: object;
    wallet_in_use: {
        program: string;
    };
    wallet_needed: {
        program: string;
    };
    not_wallet_owner: {
        program: string;
        owner: string;
    };
    pool_in_wallet: {
        name: string;
        program: string;
    };
    asset_in_wallet: {
        name: string;
        program: string;
    };
    cost_in_wallet: {
        name: string;
        program: string;
    };
    unknown_name: {
        kind: string;
        name: string;
    };
    limited_key: object;
    key_revoked: {
        at: string;
    };
    key_expired: {
        at: string;
    };
    name_taken: {
        name: string;
    };
}

export interface ItemOffer {
    cost: Amounts;
    give: Amounts;
    id: string;
    left: number | null;
    refusal: Refusal | null;
}

export interface ItemRule {
    cost: Amounts;
    from?: string;
    give?: Amounts;
    id: string;
    stock?: StockRule;
    to?: string;
}

export interface ItemSales {
    item: string;
    left: number | null;
    leftToday: number | null;
    sold: number;
    soldToday: number;
    stock: StockRule;
}

export interface KeyOptions {
    actor?: string;
    expiresAt?: Date | string;
    label?: string;
    programs?: readonly string[];
    role: Role;
}

export interface Keys {
    create(options: KeyOptions): Promise<NewApiKey>;
    createFirst(): Promise<NewApiKey | null>;
    list(): Promise<ApiKey[]>;
    revoke(id: string, options?: ActorOptions): Promise<void>;
    verify(key: string): Promise<ApiKey | null>;
}

export interface Leaderboard {
    entries: {
        rank: number;
        score: number;
        user: string;
    }[];
    total: number;
}

export interface LeaderboardOptions {
    among?: readonly UserId[];
    around?: UserId;
    limit?: number;
    month?: string;
    offset?: number;
    week?: string;
}

export interface LedgerEntry {
    actor?: string;
    at: string;
    changes: Change[];
    day?: string;
    draws?: {
        pool: string;
        prize: string;
        won: Amounts;
    }[];
    from?: string;
    goal?: number | null;
    id: string;
    item?: string;
    key?: string;
    kind: 'carried_forward' | EntryKind;
    note?: string;
    place?: number;
    privateNote?: string;
    quantity?: number;
    repaid?: Amounts;
    reverses?: string;
    task?: string;
    times?: number;
    to?: string;
    withheld?: Debt[];
}

export interface LedgerEvent {
    data: {
        entry: LedgerEntry;
        program: string;
        streak: number;
        user: string;
    };
    timestamp: string;
    type: 'buy' | 'check_in' | 'end_excuse' | 'excuse' | 'expire' | 'grant' | 'import' | 'make_up' | 'merge' | 'reversal' | 'revoke' | 'set_goal' | 'spend' | 'task' | 'time_zone';
}

export interface LedgerPage {
    entries: LedgerEntry[];
    nextCursor: string | null;
}

export type LeftOut = Partial<Record<'where' | 'totals' | 'repeatedHeaders' | 'filtered' | 'bad' | 'erased', number>>;

export interface LevelsRule {
    asset: string;
    at: Amounts;
}

export interface LifecycleRow {
    complete: boolean;
    dormant: number;
    new: number;
    period: string;
    resurrected: number;
    returning: number;
}

export interface Maintenance {
    archive(options?: ArchiveOptions): Promise<ArchiveResult>;
    changeTimeZone(timeZone: string): Promise<void>;
    detach(): Promise<DetachResult>;
    doctor(): Promise<Diagnosis[]>;
    health(): Promise<Health>;
    rebuild(options?: ImportOptions): Promise<{
        bitmaps: number;
        records: number;
    }>;
    verify(options?: VerifyOptions): Promise<VerifyResult>;
}

export interface MakeUpRules {
    beforeFirstDay?: boolean;
    cost?: Amounts;
    perMonth?: number;
    windowDays: number;
}

export type Mark = 'checked' | 'excused' | 'frozen' | 'made_up';

export interface MergedProgram {
    balances: Amounts;
    changes: Change[];
    overpaid: Debt[];
    program: string;
    streak: number;
    totalDays: number;
}

export interface MergeOptions {
    actor?: string;
    balances: 'add' | 'drop';
    dryRun?: boolean;
    reason?: string;
}

export interface MergeResult {
    blocked: boolean;
    hidden: boolean;
    merged: boolean;
    programs: MergedProgram[];
}

export interface NeverPays {
    id: string;
    kind: 'board' | 'boost' | 'item' | 'pool' | 'rule' | 'task';
    message: string;
    part: string | null;
    reason: 'covers_nothing' | 'date_outside' | 'gives_nothing' | 'level_out_of_reach' | 'misspelt_asset' | 'misspelt' | 'no_day' | 'no_goal' | 'no_room' | 'no_stock' | 'out_of_reach' | 'ranks_nothing' | 'rounds_to_zero' | 'too_many_freezes';
}

export interface NewApiKey {
    createdAt: string;
    expiresAt: string | null;
    id: string;
    key: string;
    label: string;
    programs: string[] | null;
    role: Role;
}

export type OnProgress = (done: number, total: number | null) => void;

export declare function openDaybit(options?: DaybitOptions): Promise<Daybit>;

export interface OwnEntry {
    at: string;
    changes: Change[];
    day?: string;
    draws?: {
        pool: string;
        prize: string;
        won: Amounts;
    }[];
    from?: string;
    goal?: number | null;
    id: string;
    item?: string;
    kind: 'carried_forward' | EntryKind;
    note?: string;
    place?: number;
    quantity?: number;
    repaid?: Amounts;
    reverses?: string;
    task?: string;
    times?: number;
    to?: string;
    withheld?: Debt[];
}

export type PeriodUnit = 'day' | 'week' | 'month';

export interface PoolRule {
    otherwise?: PrizeAmounts;
    prizes: PrizeRule[];
}

export interface PresenceMinute {
    at: string;
    users: number;
}

export interface PresenceRange {
    from: Date | string;
    to: Date | string;
}

export interface PreviewDay {
    day: string;
    neverPays?: NeverPays[];
    rewards: Reward[];
}

export type PrizeAmounts = Record<string, [number, number] | number>;

export interface PrizeRule {
    give: PrizeAmounts;
    guaranteedBy?: number;
    id: string;
    stock?: StockRule;
    weight: number;
}

export interface PrizeStock {
    left: number | null;
    leftToday: number | null;
    pool: string;
    prize: string;
    stock: StockRule;
    won: number;
    wonToday: number;
}

export interface Problem {
    kind: 'counters' | 'months' | 'balances' | 'bitmap' | 'board' | 'books' | 'cache' | 'memos' | 'stock';
    source: string;
    user?: string;
    detail: string;
    needsDecision?: boolean;
}

export interface Program {
    atRisk(options: {
        after?: UserId;
        minStreak?: number;
        of?: 'day' | 'week';
        withinHours: number;
    }): AsyncIterable<Status>;
    buy(user: UserId, item: string, options?: {
        actor?: string;
        dryRun?: boolean;
        idempotencyKey?: string;
        maxCost?: Amounts;
        note?: string;
        privateNote?: string;
        quantity?: number;
    }): Promise<WriteResult>;
    calendar(user: UserId, month?: string, options?: ReadOptions): Promise<Calendar>;
    calendar(user: UserId, options: ReadOptions): Promise<Calendar>;
    checkIn(user: UserId, options?: CheckInOptions): Promise<WriteResult>;
    completeTask(user: UserId, task: string, options?: {
        actor?: string;
        dryRun?: boolean;
        idempotencyKey?: string;
        note?: string;
        privateNote?: string;
        times?: number;
    }): Promise<WriteResult>;
    endExcuse(user: UserId, options?: WriteOptions): Promise<WriteResult>;
    enqueueCheckIn(user: UserId, options?: {
        actor?: string;
        at?: Date | string;
        idempotencyKey?: string;
        keepTimeZone?: boolean;
        note?: string;
        privateNote?: string;
        timeZone?: string;
    }): Promise<Queued>;
    entries(options: {
        from: string;
        onPartial?: (wholeFrom: string) => void;
        own?: boolean;
        to: string;
    }): AsyncIterable<UserEntry>;
    entriesPage(options: {
        cursor?: string | null;
        from: string;
        limit?: number;
        own?: boolean;
        to: string;
    }): Promise<EntryPage>;
    excuse(user: UserId, range: {
        from: string;
        to: string;
    }, options?: WriteOptions): Promise<WriteResult>;
    grant(user: UserId, amounts: Amounts, options?: {
        actor?: string;
        dryRun?: boolean;
        idempotencyKey?: string;
        lastDay?: string;
        note?: string;
        privateNote?: string;
    }): Promise<WriteResult>;
    guarantees(user: UserId, options?: ReadOptions): Promise<GuaranteeOffer[]>;
    history(user: UserId, options?: {
        consistent?: boolean;
        from?: string;
        of?: 'day' | 'week';
        to?: string;
    }): Promise<History>;
    importDays(rows: DayRows, options?: ImportOptions): Promise<ImportResult>;
    items(user: UserId, options?: ReadOptions): Promise<ItemOffer[]>;
    leaderboard(board: BoardId, options?: LeaderboardOptions): Promise<Leaderboard>;
    leaderboards(): Promise<BoardInfo[]>;
    ledger(user: UserId, options?: {
        consistent?: boolean;
        cursor?: string | null;
        limit?: number;
    }): Promise<LedgerPage>;
    makeUp(user: UserId, day: string, options?: {
        actor?: string;
        dryRun?: boolean;
        idempotencyKey?: string;
        maxCost?: Amounts;
        note?: string;
        privateNote?: string;
    }): Promise<WriteResult>;
    makeUpDays(user: UserId, days: readonly string[], options?: {
        actor?: string;
        dryRun?: boolean;
        idempotencyKey?: string;
        maxCost?: Amounts;
        note?: string;
        privateNote?: string;
    }): Promise<WriteResult>;
    openBalances(user: UserId, amounts: Amounts, options?: {
        actor?: string;
        dryRun?: boolean;
        idempotencyKey?: string;
        lastDay?: string;
        note?: string;
        privateNote?: string;
    }): Promise<WriteResult>;
    progress(user: UserId, amount: number, options?: CheckInOptions): Promise<WriteResult>;
    rank(board: BoardId, user: UserId, options?: {
        consistent?: boolean;
        month?: string;
        week?: string;
    }): Promise<UserRank | null>;
    remainders(user: UserId, entries: readonly string[]): Promise<Remainder[]>;
    reverse(user: UserId, target: ReversalTarget, options?: {
        actor?: string;
        amounts?: Amounts;
        dryRun?: boolean;
        idempotencyKey?: string;
        note?: string;
        privateNote?: string;
        times?: number;
    }): Promise<WriteResult>;
    revoke(user: UserId, day: string, options?: WriteOptions): Promise<WriteResult>;
    sales(): Promise<ItemSales[]>;
    setGoal(user: UserId, amount: number | null, options?: WriteOptions): Promise<WriteResult>;
    setTimeZone(user: UserId, timeZone: string, options?: WriteOptions): Promise<WriteResult>;
    spend(user: UserId, cost: Amounts, options?: {
        actor?: string;
        dryRun?: boolean;
        evenIfBlocked?: boolean;
        give?: Amounts;
        idempotencyKey?: string;
        note?: string;
        privateNote?: string;
    }): Promise<WriteResult>;
    statement(user: UserId, options: {
        asset: string;
        cursor?: string | null;
        limit?: number;
    }): Promise<Statement>;
    status(user: UserId, options?: ReadOptions): Promise<Status>;
    statuses(users: readonly UserId[], options?: ReadOptions): Promise<Status[]>;
    stock(): Promise<PrizeStock[]>;
    tasks(user: UserId, options?: ReadOptions): Promise<TaskOffer[]>;
}

export interface ProgramInfo {
    id: string;
    rules: ProgramRules;
    updatedAt: string;
    version: number;
}

export interface ProgramRules {
    assets?: Record<string, AssetRule>;
    boards?: BoardRule[];
    boosts?: BoostRule[];
    dayStart?: string;
    ends?: string;
    goal?: GoalRule;
    items?: ItemRule[];
    lateHours?: number;
    levels?: LevelsRule;
    makeUp?: MakeUpRules;
    maxFreezes?: number;
    places?: boolean;
    pools?: Record<string, PoolRule>;
    rest?: RestRule;
    rewards?: RewardRule[];
    starts?: string;
    tasks?: TaskRule[];
    timeZone?: string;
    wallet?: string;
    weekGoal?: number;
    weekStart?: WeekStart;
}

export interface Programs {
    delete(program: string, options: DeleteOptions): Promise<void>;
    estimate(rules: ProgramRules, options: EstimateOptions): Promise<Estimate>;
    get(id: string): Promise<ProgramInfo>;
    list(): Promise<ProgramInfo[]>;
    preview(rules: ProgramRules, options?: {
        days?: number;
    }): Promise<PreviewDay[]>;
    put(id: string, rules: ProgramRules, options?: {
        actor?: string;
        dryRun?: boolean;
        ifVersion?: number;
    }): Promise<SavedProgram>;
    versions(id: string, options?: {
        before?: number;
        limit?: number;
    }): Promise<ProgramVersion[]>;
}

export interface ProgramVersion {
    actor: string | null;
    rules: ProgramRules;
    updatedAt: string;
    version: number;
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

export type Refusal = 'at_limit' | 'before_first_day' | 'blocked' | 'erased' | 'exceeds_entry' | 'goal_not_met' | 'in_future' | 'insufficient_balance' | 'limit_reached' | 'make_up_off' | 'monthly_limit' | 'no_such_entry' | 'not_marked' | 'not_past' | 'not_reversible' | 'not_running' | 'price_changed' | 'sold_out' | 'too_late' | 'too_often' | 'too_old';

export interface Remainder {
    amounts: Amounts;
    entry: string;
    reversed: 'none' | 'part' | 'whole';
    times: number | null;
}

export interface ReportQuery {
    by?: PeriodUnit;
    from: string;
    source: string;
    to: string;
    weekStart?: WeekStart;
    within?: Segment;
}

export interface RestRule {
    dates?: string[];
    except?: string[];
    weekdays?: Weekday[];
}

export interface Retention {
    cohorts: Cohort[];
    mean: (number | null)[];
}

export interface RetentionQuery {
    by?: PeriodUnit;
    cohort?: 'any' | 'first';
    from: string;
    mode?: 'on_or_after' | 'on';
    periods: number;
    returnSource?: string;
    source: string;
    to: string;
    weekStart?: WeekStart;
    within?: Segment;
}

export type ReversalTarget = {
    entry: string;
    key?: undefined;
} | {
    key: string;
    entry?: undefined;
};

export interface Reward {
    amount: number;
    asset: string;
    pool?: string;
    prize?: string;
    rule: string;
}

export interface RewardRule {
    after?: 'repeat_last' | 'restart' | 'stop';
    count?: Count;
    dates?: Record<string, Amounts>;
    every?: number;
    firstDays?: number;
    from?: string;
    give?: Amounts;
    id: string;
    milestones?: Record<number, Amounts>;
    steps?: Amounts[];
    to?: string;
}

export interface RewardsQuery {
    by?: PeriodUnit;
    from: string;
    program: string;
    to: string;
    weekStart?: WeekStart;
}

export interface RewardsRow {
    asset: string;
    byItem: Amounts;
    byRule: Amounts;
    complete: boolean;
    erased: number;
    expired: number;
    issued: number;
    opening: number | null;
    outstanding: number | null;
    period: string;
    refunded: number;
    spent: number;
    takenBack: number;
}

export type Role = 'admin' | 'read' | 'write';

export interface Room {
    count(): Promise<number>;
    heartbeat(user: UserId, options?: {
        device?: string;
    }): Promise<void>;
    history(options: PresenceRange): Promise<PresenceMinute[]>;
    isOnline(user: UserId): Promise<boolean>;
    leave(user: UserId, options?: {
        device?: string;
    }): Promise<void>;
    peak(options: PresenceRange): Promise<PresenceMinute | null>;
}

export interface RoomCount {
    room: string;
    users: number;
}

export interface RoomOptions {
    timeoutSeconds?: number;
}

export interface SavedProgram {
    id: string;
    neverPays?: NeverPays[];
    restarts?: {
        id: string;
        kind: 'board' | 'task';
    }[];
    rules: ProgramRules;
    updatedAt: string;
    version: number;
}

export type Segment = {
    active: string;
    atLeast?: number;
    from: string;
    inARow?: number;
    to: string;
} | {
    active: string;
    atLeast?: number;
    inARow?: number;
    on: string;
} | {
    and: Segment[];
} | {
    asset: string;
    atLeast?: number;
    atMost?: number;
    balance: string;
} | {
    atLeast?: number;
    atMost?: number;
    streak: string;
} | {
    firstSeen: string;
    from: string;
    to: string;
} | {
    firstSeen: string;
    on: string;
} | {
    not: Segment;
} | {
    online: string;
} | {
    or: Segment[];
} | {
    tag: string;
} | {
    xor: Segment[];
};

export interface SetAsideCheckIn {
    acceptedAt: string;
    id: string;
    program: string;
    reason: string;
    user: string;
}

export interface SourceInfo {
    kind: 'event' | 'program';
    name: string;
    timeZone: string;
    today: string;
    walletToday?: string;
}

export type Span = {
    from: string;
    to: string;
} | {
    on: string;
};

export interface Statement {
    lines: StatementLine[];
    nextCursor: string | null;
}

export interface StatementLine {
    amount: number;
    balance: number;
    debt?: number;
    entry: LedgerEntry;
    lastDay?: string;
    program: string | null;
}

export interface Stats {
    batchedCalls: number;
    batches: number;
    bitmapHits: number;
    bitmapMisses: number;
    cacheHits: number;
    cacheMisses: number;
    delivered: number;
    deliveryFailures: number;
    duplicate: number;
    recorded: number;
    refused: number;
}

export interface Status {
    balances: Amounts;
    blocked: boolean;
    checkedInToday: boolean;
    cycles: Cycle[];
    expiring: {
        amount: number;
        asset: string;
        lastDay: string;
    }[];
    goal: {
        amount: number;
        done: number;
        unit: string | null;
    } | null;
    guarantees: {
        pool: string;
        prize: string;
        within: number;
    }[];
    hidden: boolean;
    lastDay: string | null;
    level: {
        id: string | null;
        next: {
            id: string;
            missing: number;
        } | null;
    } | null;
    longestStreak: number;
    makeUp: {
        cost: Amounts;
        left: number | null;
    } | null;
    monthDays: number;
    nextDayAt: string;
    nextRewards: Reward[];
    overpaid: Debt[];
    place: number | null;
    streak: number;
    tasks: {
        done: number;
        id: string;
        left: number | null;
        paid: number;
        until: string | null;
    }[];
    timeZone: string;
    today: string;
    totalDays: number;
    user: string;
    week: {
        done: number;
        goal: number;
        longest: number;
        streak: number;
    } | null;
}

export interface StockRule {
    perDay?: number;
    perUser?: number;
    total?: number;
}

export interface StreakLostEvent {
    data: {
        lastDay: string;
        length: number;
        program: string;
        user: string;
    };
    id: string;
    timestamp: string;
    type: 'streak_lost';
}

export interface Subscriber {
    disabledAt?: string;
    name: string;
    types: EventType[] | null;
    url: string | null;
}

export interface Tags {
    add(tag: string, users: readonly UserId[]): Promise<{
        added: number;
    }>;
    delete(tag: string, options: DeleteOptions): Promise<void>;
    list(): Promise<string[]>;
    of(user: UserId): Promise<string[]>;
    remove(tag: string, users: readonly UserId[]): Promise<{
        removed: number;
    }>;
}

export interface TaskOffer {
    boosts: string[];
    done: number;
    every: number;
    id: string;
    lastDay: string | null;
    left: number | null;
    missing: number | null;
    paid: number;
    pays: Amounts;
    until: string | null;
}

export interface TaskRule {
    every?: number;
    from?: string;
    give: Amounts;
    id: string;
    limit?: number;
    per?: 'total' | PeriodUnit;
    to?: string;
}

export interface TokenClaims {
    can: Ability[];
    expiresAt: string;
    id: string;
    programs: string[];
    rooms: string[];
    user: string;
}

export interface TokenOptions {
    can: readonly Ability[];
    programs?: readonly string[];
    rooms?: readonly string[];
    ttlSeconds?: number;
    user: UserId;
}

export interface Tokens {
    issue(options: TokenOptions): Promise<{
        expiresAt: string;
        token: string;
    }>;
    revoke(user: UserId, options?: ActorOptions): Promise<void>;
    verify(token: string): Promise<TokenClaims>;
}

export interface Transfer {
    copyTo(database: string, options?: ImportOptions): Promise<CopyResult>;
    export(what: 'days' | 'ledger' | 'users', options: WorkbookExportOptions): AsyncIterable<Uint8Array>;
    export(what: 'days' | 'ledger' | 'users', options?: ExportOptions): AsyncIterable<string>;
    importBalances(input: FileInput, options?: ImportBalancesOptions): Promise<BalancesSummary>;
    importFile(input: FileInput, options?: ImportFileOptions): Promise<ImportSummary>;
    importRedis(options: ImportRedisOptions): Promise<ImportSummary>;
    importSql(options: ImportSqlOptions): Promise<ImportSummary>;
}

export interface TransferOptions extends Pick<ImportFileOptions, 'program' | 'event' | 'dryRun' | 'skipBadRows' | 'onProgress'> {
}

export declare class UndecidedImport extends DaybitError {
    readonly questions: ImportQuestion[];
    readonly answers: ImportAnswer[];
    readonly explanation: string;
    constructor(questions: ImportQuestion[], answers?: ImportAnswer[]);
}

export interface UserEntry {
    bookedOn: string;
    entry: LedgerEntry;
    program: string;
    user: string | null;
}

export interface UserExport {
    events: {
        days: string[];
        event: string;
    }[];
    programs: {
        days: {
            day: string;
            mark: Mark;
        }[];
        ledger: OwnEntry[];
        prizes: {
            drawsTowardsGuarantee: number;
            pool: string;
            prize: string;
            won: number;
        }[];
        program: string;
        purchases: {
            item: string;
            quantity: number;
        }[];
        scores: {
            board: string;
            score: number;
            until: string | null;
        }[];
        status: Status;
        tasks: {
            done: number;
            paid: number;
            task: string;
            until: string | null;
        }[];
    }[];
    tags: string[];
    user: string;
}

export type UserId = string | number | bigint;

export interface UserPage {
    nextCursor: string | null;
    users: string[];
}

export interface UserRank {
    ahead: number;
    rank: number;
    score: number;
    total: number;
}

export interface Users {
    block(user: UserId, options?: {
        actor?: string;
        reason?: string;
    }): Promise<UserState>;
    erase(user: UserId, options?: ActorOptions): Promise<{
        erased: boolean;
    }>;
    export(user: UserId): Promise<UserExport>;
    hide(user: UserId, options?: {
        actor?: string;
        reason?: string;
    }): Promise<UserState>;
    merge(from: UserId, into: UserId, options: MergeOptions): Promise<MergeResult>;
    show(user: UserId, options?: {
        actor?: string;
        reason?: string;
    }): Promise<UserState>;
    unblock(user: UserId, options?: {
        actor?: string;
        reason?: string;
    }): Promise<UserState>;
}

export interface UserState {
    blocked: boolean;
    hidden: boolean;
}

export interface VerifyOptions {
    onProgress?: OnProgress;
    repair?: boolean;
    trustLedger?: boolean;
}

export interface VerifyResult {
    ok: boolean;
    users: number;
    problemCount: number;
    problems: Problem[];
    repaired: boolean;
}

export type WebhookEvent = LedgerEvent | StreakLostEvent | EraseEvent;

export interface WebhookOptions {
    actor?: string;
    ifNew?: boolean;
    secret?: string;
    types?: EventType[] | null;
    url?: string;
}

export interface Webhooks {
    failed<Event extends WebhookEvent = LedgerEvent | EraseEvent>(options?: {
        subscriber?: string;
        limit?: number;
    }): Promise<FailedDelivery<Event>[]>;
    handle(name: string, handler: (event: LedgerEvent) => unknown, options: ActorOptions & {
        types: Exclude<EntryKind, 'erase'>[];
    }): Promise<Subscriber>;
    handle(name: string, handler: (event: LedgerEvent | EraseEvent) => unknown, options?: ActorOptions & {
        types?: EntryKind[] | null;
    }): Promise<Subscriber>;
    handle(name: string, handler: (event: WebhookEvent) => unknown, options: ActorOptions & {
        types: EventType[];
    }): Promise<Subscriber>;
    list(): Promise<Subscriber[]>;
    put(name: string, options?: WebhookOptions): Promise<{
        disabledAt?: string;
        name: string;
        secret: string;
        types: EventType[] | null;
        url: string | null;
    }>;
    remove(name: string, options?: ActorOptions): Promise<void>;
    retry(options?: {
        id?: string;
        subscriber?: string;
    }): Promise<{
        released?: string[];
        retried: number;
    }>;
}

export type Weekday = 'fri' | 'mon' | 'sat' | 'sun' | 'thu' | 'tue' | 'wed';

export type WeekStart = 'monday' | 'tuesday' | 'wednesday' | 'thursday' | 'friday' | 'saturday' | 'sunday';

export interface WhereOptions extends Pick<ImportFileOptions, 'where'> {
}

export interface WorkbookExportOptions extends Omit<ExportOptions, 'format'> {
    format: 'xlsx';
}

export interface Worker {
    stop(): Promise<void>;
}

export interface WorkerOptions extends ArchiveSettings {
    webhookTimeoutMs?: number;
    webhookRetryDelaysMs?: number[];
}

export interface WriteOptions {
    actor?: string;
    dryRun?: boolean;
    idempotencyKey?: string;
    note?: string;
    privateNote?: string;
}

export interface WriteResult {
    cost?: Amounts;
    day?: string;
    entries?: LedgerEntry[];
    entry: LedgerEntry | null;
    outcome: 'duplicate' | 'recorded' | 'refused';
    place?: number;
    reason?: Refusal;
    replayed: boolean;
    rewards: Reward[];
    status: Status;
}

export {};
