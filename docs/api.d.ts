// The public types of daybit. `npm run api` writes this file, and a test fails when it is out of date.
import type { Cluster } from 'ioredis';
import type { Redis } from 'ioredis';
import type { RoaringBitmap32 } from 'roaring';
import type { z } from 'zod';

export type Ability = z.infer<typeof abilityField>;

declare const abilityField: z.ZodEnum<{
    time_zone: "time_zone";
    read: "read";
    check_in: "check_in";
    progress: "progress";
    set_goal: "set_goal";
    make_up: "make_up";
    heartbeat: "heartbeat";
    leaderboard: "leaderboard";
}>;

declare const activeQuery: z.ZodObject<{
    within: z.ZodOptional<z.ZodType<import("../selections.js").CheckedSegment, import("../segment.js").Segment, z.core.$ZodTypeInternals<import("../selections.js").CheckedSegment, import("../segment.js").Segment>>>;
    from: z.ZodString;
    to: z.ZodString;
    source: z.ZodString;
    by: z.ZodOptional<z.ZodEnum<{
        day: "day";
        week: "week";
        month: "month";
    }>>;
    weekStart: z.ZodOptional<z.ZodEnum<{
        monday: "monday";
        sunday: "sunday";
    }>>;
    rolling: z.ZodOptional<z.ZodNumber>;
}, z.core.$strip>;

export interface ActiveQuery extends z.input<typeof activeQuery> {
}

export interface ActiveRow extends z.infer<typeof activeRowShape> {
}

declare const activeRowShape: z.ZodObject<{
    period: z.ZodString;
    users: z.ZodInt;
    complete: z.ZodBoolean;
}, z.core.$strip>;

export interface ActivityReports extends Methods<typeof reports & typeof segments & typeof liveCounts> {
}

declare const actor: z.ZodOptional<z.ZodString>;

export interface ActorOptions {
    actor?: string;
}

interface Adjustment {
    rule: string;
    asset: string;
    withheld?: number;
    cut?: number;
    overpaid?: number;
}

export type Amounts = Record<string, number>;

export interface Analytics extends ActivityReports, Methods<typeof bookReports> {
}

export interface ApiKey extends z.infer<typeof keyShape> {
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

type Argument = string | number | Buffer;

export interface AssetRule extends z.infer<typeof assetRuleField> {
}

declare const assetRuleField: z.ZodObject<{
    expires: z.ZodOptional<z.ZodObject<{
        days: z.ZodOptional<z.ZodNumber>;
        months: z.ZodOptional<z.ZodNumber>;
        years: z.ZodOptional<z.ZodNumber>;
        on: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>>;
}, z.core.$strict>;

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

export interface AuditEntry extends z.infer<typeof auditEntryShape> {
}

declare const auditEntryShape: z.ZodObject<{
    at: z.ZodString;
    actor: z.ZodNullable<z.ZodString>;
    action: z.ZodEnum<{
        program_saved: "program_saved";
        program_deleted: "program_deleted";
        event_deleted: "event_deleted";
        tag_deleted: "tag_deleted";
        key_created: "key_created";
        key_revoked: "key_revoked";
        subscriber_saved: "subscriber_saved";
        subscriber_removed: "subscriber_removed";
        user_hidden: "user_hidden";
        user_shown: "user_shown";
        user_blocked: "user_blocked";
        user_unblocked: "user_unblocked";
        user_merged: "user_merged";
        user_erased: "user_erased";
        tokens_revoked: "tokens_revoked";
    }>;
    subject: z.ZodNullable<z.ZodString>;
    into: z.ZodOptional<z.ZodNullable<z.ZodString>>;
}, z.core.$strip>;

declare const auditList: {
    audit: import("./operation.js").Operation<(options?: {
        limit?: number | undefined;
        cursor?: string | null | undefined;
    } | undefined) => Promise<import("../access/results.js").AuditPage>>;
};

export interface AuditPage extends z.infer<typeof auditPageShape> {
}

declare const auditPageShape: z.ZodObject<{
    entries: z.ZodArray<z.ZodObject<{
        at: z.ZodString;
        actor: z.ZodNullable<z.ZodString>;
        action: z.ZodEnum<{
            program_saved: "program_saved";
            program_deleted: "program_deleted";
            event_deleted: "event_deleted";
            tag_deleted: "tag_deleted";
            key_created: "key_created";
            key_revoked: "key_revoked";
            subscriber_saved: "subscriber_saved";
            subscriber_removed: "subscriber_removed";
            user_hidden: "user_hidden";
            user_shown: "user_shown";
            user_blocked: "user_blocked";
            user_unblocked: "user_unblocked";
            user_merged: "user_merged";
            user_erased: "user_erased";
            tokens_revoked: "tokens_revoked";
        }>;
        subject: z.ZodNullable<z.ZodString>;
        into: z.ZodOptional<z.ZodNullable<z.ZodString>>;
    }, z.core.$strip>>;
    nextCursor: z.ZodNullable<z.ZodString>;
}, z.core.$strip>;

export interface BadRow {
    where: string;
    problem: string;
}

declare const balanceOptions: z.ZodObject<{
    amountColumn: z.ZodOptional<z.ZodString>;
    asset: z.ZodOptional<z.ZodString>;
    sheet: z.ZodOptional<z.ZodString>;
    encoding: z.ZodOptional<z.ZodString>;
    delimiter: z.ZodOptional<z.ZodString>;
    userColumn: z.ZodOptional<z.ZodString>;
    where: z.ZodOptional<z.ZodType<string[], string | readonly string[], z.core.$ZodTypeInternals<string[], string | readonly string[]>>>;
    dryRun: z.ZodOptional<z.ZodBoolean>;
    skipBadRows: z.ZodOptional<z.ZodBoolean>;
    onProgress: z.ZodOptional<z.ZodType<OnProgress, OnProgress, z.core.$ZodTypeInternals<OnProgress, OnProgress>>>;
    program: z.ZodOptional<z.ZodString>;
}, z.core.$strict>;

declare const balances: {
    grant: import("./operation.js").Operation<(user: UserId, amounts: Amounts, options?: {
        actor?: string | undefined;
        note?: string | undefined;
        privateNote?: string | undefined;
        lastDay?: string | undefined;
        idempotencyKey?: string | undefined;
        dryRun?: boolean | undefined;
    } | undefined) => Promise<import("../index.js").WriteResult>>;
    spend: import("./operation.js").Operation<(user: UserId, cost: Amounts, options?: {
        actor?: string | undefined;
        note?: string | undefined;
        give?: Record<string, number> | undefined;
        privateNote?: string | undefined;
        idempotencyKey?: string | undefined;
        dryRun?: boolean | undefined;
    } | undefined) => Promise<import("../index.js").WriteResult>>;
    openBalances: import("./operation.js").Operation<(user: UserId, amounts: Amounts, options?: {
        actor?: string | undefined;
        note?: string | undefined;
        privateNote?: string | undefined;
        lastDay?: string | undefined;
        idempotencyKey?: string | undefined;
        dryRun?: boolean | undefined;
    } | undefined) => Promise<import("../index.js").WriteResult>>;
};

export interface BalancesSummary extends Pick<ImportSummary, 'source' | 'understood' | 'rows' | 'skipped' | 'badRows'> {
    totals: Record<string, number>;
    added: number | null;
    erased?: number;
}

interface BitChanges extends SetName {
    slots: number[];
}

declare const Bitmap: typeof RoaringBitmap32;

type Bitmap = RoaringBitmap32;

declare class BitmapCache {
    #private;
    constructor(maxBytes: number);
    get(key: number, version: number): Bitmap | undefined;
    set(key: number, version: number, bitmap: Bitmap): void;
    hold(bitmap: Bitmap): Bitmap;
    release(bitmap: Bitmap): void;
    clear(): void;
}

interface BitName {
    source: number;
    day: EpochDay;
    slot: Slot;
}

export type Board = (typeof BOARDS)[number];

interface BoardMoves extends Section {
    source: number;
    rankKeys: number[];
}

declare const boards: {
    rank: import("./operation.js").Operation<(board: "week" | "month" | "total" | "streak" | "week_streak" | "longest", user: UserId, options?: {
        month?: string | undefined;
        consistent?: boolean | undefined;
    } | undefined) => Promise<import("../boards/rank.js").UserRank | null>>;
    leaderboard: import("./operation.js").Operation<(board: "week" | "month" | "total" | "streak" | "week_streak" | "longest", options?: {
        month?: string | undefined;
        limit?: number | undefined;
        among?: readonly UserId[] | undefined;
        offset?: number | undefined;
        around?: UserId | undefined;
    } | undefined) => Promise<import("../boards/leaderboard.js").Leaderboard>>;
};

declare const BOARDS: readonly [
    "month",
    "streak",
    "longest",
    "total",
    "week",
    "week_streak"
];

declare const bookReports: {
    rewards: import("./operation.js").Operation<(options: {
        from: string;
        to: string;
        program: string;
        weekStart?: "monday" | "sunday" | undefined;
        by?: "day" | "week" | "month" | undefined;
    }) => Promise<import("../books/rewards-report.js").RewardsRow[]>>;
};

declare const books: {
    stock: import("./operation.js").Operation<() => Promise<import("../books/stock.js").PrizeStock[]>>;
    entries: import("./operation.js").Operation<(options: {
        from: string;
        to: string;
    }) => AsyncIterable<UserEntry>>;
    entriesPage: import("./operation.js").Operation<(options: {
        from: string;
        to: string;
        limit?: number | undefined;
        cursor?: string | null | undefined;
    }) => Promise<import("../books/entries.js").EntryPage>>;
};

interface Boost extends DayRange {
    id: string;
    hundredths: number;
    weekdays: readonly Weekday[];
    tag: string | null;
    covers(rule: string, asset: string): boolean;
}

export interface BoostRule extends z.infer<typeof boostRuleField> {
}

declare const boostRuleField: z.ZodObject<{
    id: z.ZodString;
    times: z.ZodNumber;
    from: z.ZodOptional<z.ZodString>;
    to: z.ZodOptional<z.ZodString>;
    weekdays: z.ZodOptional<z.ZodArray<z.ZodEnum<{
        mon: "mon";
        tue: "tue";
        wed: "wed";
        thu: "thu";
        fri: "fri";
        sat: "sat";
        sun: "sun";
    }>>>;
    tag: z.ZodOptional<z.ZodString>;
    rules: z.ZodOptional<z.ZodArray<z.ZodString>>;
    assets: z.ZodOptional<z.ZodArray<z.ZodString>>;
}, z.core.$strict>;

declare class Cache {
    #private;
    constructor(redis: Connection);
    readRecords(version: CacheVersion, names: readonly RecordName[]): Promise<(Buffer | null)[]>;
    readBits(version: CacheVersion, names: readonly BitName[]): Promise<(number | null)[]>;
    write(version: CacheVersion, write: CacheWrite): Promise<boolean>;
    countDay(version: CacheVersion, source: number, day: EpochDay, shard: number): Promise<number | null>;
    loadDay(version: CacheVersion, source: number, day: EpochDay, shard: number, users: Uint32Array): Promise<number | null>;
    dropBuckets(version: CacheVersion, sources: readonly number[], userHash: number): Promise<void>;
    prune(keptFrom: EpochDay, isKept: IsKept, onKeys: (keys: number) => void): Promise<number>;
}

interface CachedRecord extends RecordName {
    bytes: Buffer;
}

interface CacheVersion {
    generation: number;
    tick: number;
    bucketBits: number;
}

interface CacheWrite {
    records?: readonly CachedRecord[];
    bits?: readonly BitChanges[];
    transactionIds?: LaneTransactions;
}

export interface Calendar extends z.infer<typeof calendarShape> {
}

export interface CalendarDay extends z.infer<typeof calendarDayShape> {
}

declare const calendarDayShape: z.ZodObject<{
    day: z.ZodString;
    mark: z.ZodEnum<{
        excused: "excused";
        made_up: "made_up";
        frozen: "frozen";
        checked: "checked";
        rest: "rest";
        off: "off";
        missed: "missed";
        open: "open";
        future: "future";
    }>;
    canMakeUp: z.ZodBoolean;
}, z.core.$strip>;

declare const calendarShape: z.ZodObject<{
    month: z.ZodString;
    count: z.ZodInt;
    days: z.ZodArray<z.ZodObject<{
        day: z.ZodString;
        mark: z.ZodEnum<{
            excused: "excused";
            made_up: "made_up";
            frozen: "frozen";
            checked: "checked";
            rest: "rest";
            off: "off";
            missed: "missed";
            open: "open";
            future: "future";
        }>;
        canMakeUp: z.ZodBoolean;
    }, z.core.$strip>>;
}, z.core.$strip>;

interface Catalog {
    config: number;
    json: string;
    settings: Settings;
    sources: ReadonlyMap<string, Source>;
    sourcesById: ReadonlyMap<number, Source>;
    written: ReadonlyMap<number, RulesRow>;
    tags: ReadonlyMap<string, number>;
    deleted: ReadonlyMap<number, Source>;
    deletedMs: ReadonlyMap<string, number>;
    subscribers: readonly SubscriberRow[];
    keys: ReadonlyMap<string, KeyRow>;
}

declare class Catalogs {
    #private;
    private constructor();
    static open(db: Database, timeZone: string | undefined, nowMs: number): Promise<Catalogs>;
    get current(): Catalog;
    at(config: number, queries: Queries): Promise<Catalog>;
    watch(watcher: (catalog: Catalog) => void): void;
    latest(): Promise<Catalog>;
    follow(config: number): Promise<void>;
    change<Result>(work: (tx: Transaction, catalog: Catalog) => Result | Promise<Result>): Promise<Result>;
    source(name: string, kind?: Source['kind']): Source | Promise<Source>;
    event(name: string): Promise<Source>;
    tag(name: string, { create }: {
        create: boolean;
    }): Promise<number>;
}

export interface Change extends z.infer<typeof changeShape> {
}

declare class Changes {
    #private;
    catalog: Catalog;
    readonly effects: Effects;
    readonly records: CachedRecord[];
    readonly receipts: ReceiptRow[];
    readonly deliveries: NewDelivery[];
    readonly wins: Wins;
    constructor(catalog: Catalog);
    forUser(tx: Transaction, user: string): Changes;
    get parts(): Changes[];
    get joinedPrograms(): Source[];
    store({ rows, entries, receipts, deliveries, wins }: Decided): void;
    replace(source: Source, row: LoadedMember, after: StoredMember): void;
    noteReturn(slot: Slot): void;
    moveExpiry({ source, slot }: Pick<LoadedMember, 'source' | 'slot'>, before: Member, after: Member): void;
    rewrite(source: Source, { user, slot }: Pick<LoadedMember, 'user' | 'slot'>, stored: StoredMember): void;
    writeMembersAndEntries(tx: Transaction): void;
    writeTo(tx: Transaction): Promise<void>;
}

declare const changeShape: z.ZodObject<{
    pool: z.ZodOptional<z.ZodString>;
    prize: z.ZodOptional<z.ZodString>;
    asset: z.ZodString;
    amount: z.ZodInt;
    rule: z.ZodOptional<z.ZodString>;
}, z.core.$strip>;

interface CheckedSegment {
    sources: (string | undefined)[];
    reachesOthers: boolean;
    lookUp(lookup: Lookup): Promise<Selection>;
}

declare const checkInOptions: {
    keepTimeZone: import("zod").ZodOptional<import("zod").ZodBoolean>;
    idempotencyKey: import("zod").ZodOptional<import("zod").ZodString>;
    note: import("zod").ZodOptional<import("zod").ZodString>;
    privateNote: import("zod").ZodOptional<import("zod").ZodString>;
    actor: import("zod").ZodOptional<import("zod").ZodString>;
    dryRun: import("zod").ZodOptional<import("zod").ZodBoolean>;
    at: import("zod").ZodOptional<import("zod").ZodType<number, string | Date, import("zod/v4/core").$ZodTypeInternals<number, string | Date>>>;
    timeZone: import("zod").ZodOptional<import("zod").ZodPipe<import("zod").ZodString, import("zod").ZodTransform<string, string>>>;
};

export interface CheckInOptions extends Given<typeof checkInOptions> {
}

declare const checkIns: {
    checkIn: import("./operation.js").Operation<(user: UserId, options?: {
        actor?: string | undefined;
        at?: string | Date | undefined;
        note?: string | undefined;
        timeZone?: string | undefined;
        privateNote?: string | undefined;
        idempotencyKey?: string | undefined;
        dryRun?: boolean | undefined;
        keepTimeZone?: boolean | undefined;
    } | undefined) => Promise<import("../index.js").WriteResult>>;
    enqueueCheckIn: import("./operation.js").Operation<(user: UserId, options?: {
        actor?: string | undefined;
        at?: string | Date | undefined;
        note?: string | undefined;
        timeZone?: string | undefined;
        privateNote?: string | undefined;
        idempotencyKey?: string | undefined;
        keepTimeZone?: boolean | undefined;
    } | undefined) => Promise<Queued>>;
    progress: import("./operation.js").Operation<(user: UserId, amount: number, options?: {
        actor?: string | undefined;
        at?: string | Date | undefined;
        note?: string | undefined;
        timeZone?: string | undefined;
        privateNote?: string | undefined;
        idempotencyKey?: string | undefined;
        dryRun?: boolean | undefined;
        keepTimeZone?: boolean | undefined;
    } | undefined) => Promise<import("../index.js").WriteResult>>;
    setGoal: import("./operation.js").Operation<(user: UserId, amount: number | null, options?: {
        actor?: string | undefined;
        note?: string | undefined;
        privateNote?: string | undefined;
        idempotencyKey?: string | undefined;
        dryRun?: boolean | undefined;
    } | undefined) => Promise<import("../index.js").WriteResult>>;
};

declare const claimsShape: z.ZodObject<{
    id: z.ZodString;
    user: z.ZodString;
    can: z.ZodArray<z.ZodEnum<{
        time_zone: "time_zone";
        read: "read";
        check_in: "check_in";
        progress: "progress";
        set_goal: "set_goal";
        make_up: "make_up";
        heartbeat: "heartbeat";
        leaderboard: "leaderboard";
    }>>;
    programs: z.ZodArray<z.ZodString>;
    rooms: z.ZodArray<z.ZodString>;
    expiresAt: z.ZodString;
}, z.core.$strip>;

interface Clock {
    timeZone: string;
    dayStartMs: number;
}

interface ClockChange {
    atMs: number;
    before: Clock;
    after: Clock;
}

declare class ClockCheck {
    #private;
    readonly compare: () => Promise<void>;
    constructor(db: Database | null, onError: (error: unknown) => void);
    get isWrong(): boolean;
    throwIfWrong(): void;
    requireRight(): Promise<void>;
}

export interface Cohort extends z.infer<typeof cohortShape> {
}

declare const cohortShape: z.ZodObject<{
    period: z.ZodString;
    size: z.ZodInt;
    returned: z.ZodArray<z.ZodNullable<z.ZodInt>>;
    completePeriods: z.ZodInt;
}, z.core.$strip>;

type ColumnType = `${'int' | 'bigint' | 'name' | 'text' | 'bytes'}${'' | '?'}` | 'serial';

type Comparison = 'behind' | 'level' | 'ahead';

interface CompiledReward {
    id: string;
    counting: Counting;
    window: Window | null;
    assets: {
        asset: string;
        earnedAt: EarnedAt;
    }[];
    cycle: {
        steps: Amounts[];
        restarts: boolean;
    } | null;
}

declare class Connection {
    #private;
    readonly keys: Keys;
    readonly address: string;
    constructor(client: RedisClient, prefix: string, ownAddress: string | null);
    ask<Reply>(command: (client: RedisClient) => Promise<Reply>): Promise<Reply>;
    run<Reply>(name: string, keys: readonly string[], args: readonly Argument[]): Promise<Reply>;
    get primaries(): Redis[];
    scan(pattern: string | Buffer): AsyncGenerator<Buffer[]>;
    ready(): Promise<void>;
    redirects(keys: readonly string[]): Promise<boolean>;
    close(): void;
}

declare const consistent: z.ZodOptional<z.ZodBoolean>;

export interface CopyResult {
    to: string;
    rows: Record<string, number>;
    verified: VerifyResult;
    sourceChanged: boolean;
}

export type Count = 'streak' | 'month_streak' | 'week_streak' | 'longest' | 'total' | 'month' | 'week';

interface Counters {
    slots: number;
    config: number;
    erasures: number;
    tick: number;
    generation: number;
    bucketBits: number;
    damaged?: number;
    revocations?: number;
    eraseEvents?: number;
    rewrittenAfter?: number;
    rewriteBeganMs?: number;
}

interface Counting {
    firstDayRead?(day: EpochDay, schedule: Schedule): EpochDay;
    movedBy(timeline: Timeline, day: EpochDay | null): readonly number[];
    all?(timeline: Timeline): number[];
    current(timeline: Timeline, today: EpochDay, ends: EpochDay): number;
    hasJustRisen?(timeline: Timeline, today: EpochDay, ends: EpochDay): boolean;
}

interface Database extends Queries {
    readonly engine: Engine;
    readonly address: string;
    transaction<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result>;
    snapshot<Result>(work: (tx: Transaction) => Promise<Result>, options?: {
        writes: boolean;
    }): Promise<Result>;
    longSnapshot<Result>(work: (tx: Queries) => Promise<Result>): Promise<Result>;
    migration(work: (tx: Transaction) => Promise<void>): Promise<void>;
    readonly file?: DatabaseFile;
    serverOf?(partition: number): string;
    readonly viaCoordinator?: Database;
    beforeCommit?: () => void;
    close(): Promise<void>;
}

interface DatabaseFile {
    bytes(): number;
    emptyLog(patienceMs: number): Promise<boolean>;
    rewrite(): Promise<void>;
}

export interface Daybit extends Maintenance, Methods<typeof events & typeof eventImports & typeof rooms & typeof auditList> {
    program(id: string): Program;
    programs: Programs;
    tags: Tags;
    analytics: Analytics;
    presence(room: string, options?: RoomOptions): Room;
    users: Users;
    transfer: Transfer;
    webhooks: Webhooks;
    queue: IntakeQueue;
    keys: Keys;
    tokens: Tokens;
    flush(): Promise<void>;
    startWorker(options?: WorkerOptions): Worker;
    stats(): Stats;
    close(): Promise<void>;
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

interface DayRange {
    from: EpochDay;
    to: EpochDay;
}

export interface DayRow {
    user: UserId;
    day: string;
    mark?: Mark;
}

export type DayRows = Iterable<DayRow> | AsyncIterable<DayRow>;

declare const days: {
    makeUp: import("./operation.js").Operation<(user: UserId, day: string, options?: {
        actor?: string | undefined;
        note?: string | undefined;
        privateNote?: string | undefined;
        idempotencyKey?: string | undefined;
        dryRun?: boolean | undefined;
        maxCost?: Record<string, number> | undefined;
    } | undefined) => Promise<import("../index.js").WriteResult>>;
    revoke: import("./operation.js").Operation<(user: UserId, day: string, options?: {
        actor?: string | undefined;
        note?: string | undefined;
        privateNote?: string | undefined;
        idempotencyKey?: string | undefined;
        dryRun?: boolean | undefined;
    } | undefined) => Promise<import("../index.js").WriteResult>>;
    excuse: import("./operation.js").Operation<(user: UserId, range: {
        from: string;
        to: string;
    }, options?: {
        actor?: string | undefined;
        note?: string | undefined;
        privateNote?: string | undefined;
        idempotencyKey?: string | undefined;
        dryRun?: boolean | undefined;
    } | undefined) => Promise<import("../index.js").WriteResult>>;
    endExcuse: import("./operation.js").Operation<(user: UserId, options?: {
        actor?: string | undefined;
        note?: string | undefined;
        privateNote?: string | undefined;
        idempotencyKey?: string | undefined;
        dryRun?: boolean | undefined;
    } | undefined) => Promise<import("../index.js").WriteResult>>;
    setTimeZone: import("./operation.js").Operation<(user: UserId, timeZone: string, options?: {
        actor?: string | undefined;
        note?: string | undefined;
        privateNote?: string | undefined;
        idempotencyKey?: string | undefined;
        dryRun?: boolean | undefined;
    } | undefined) => Promise<import("../index.js").WriteResult>>;
};

export interface Debt extends z.infer<typeof debtShape> {
}

declare const debtShape: z.ZodObject<{
    rule: z.ZodNullable<z.ZodString>;
    asset: z.ZodString;
    amount: z.ZodInt;
}, z.core.$strip>;

interface Decided {
    rows: readonly OpenRow[];
    entries: readonly EntryRow[];
    receipts: readonly ReceiptRow[];
    deliveries: readonly NewDelivery[];
    wins: Wins;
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

interface Draw {
    rule?: string;
    pool: string;
    prize: string;
    gave: [
        asset: string,
        amount: number,
        withheld?: number
    ][];
}

interface Earlier<Value> {
    before: EpochDay;
    held: Value;
}

type EarnedAt = (counter: number) => number;

declare class Effects {
    transactionId: string;
    config: number;
    readonly lanes: Set<number>;
    readonly members: Map<number, Slot[]>;
    readonly erased: number[];
    readonly bits: Map<number, BitChanges>;
    readonly moves: Map<string | number, BoardMoves>;
    readonly postings: Postings;
    get isEmpty(): boolean;
    bitsOf({ source, kind, day }: SetName): number[];
    rankKeysOf(source: number, section: Section): number[];
    membersOf(source: number): Slot[];
    encode(): Buffer;
    append(encoded: Buffer): {
        transactionId: string;
        lanes: number[];
    };
}

type Engine = 'sqlite' | 'mysql' | 'postgres';

interface EntryDetails {
    adjustments?: Adjustment[];
    draws?: Draw[];
    lastDays?: [
        asset: string,
        lastDay: EpochDay
    ][];
    expired?: Lot[];
    restored?: Lot[];
    repaid?: [
        asset: string,
        amount: number
    ][];
    forgiven?: (Lot & {
        rule?: string;
    })[];
    undone?: Reward[];
    owed?: Reward[];
    reclaimed?: StoredCredit[];
    range?: DayRange;
    goal?: number | null;
    mergedOut?: true;
    mergedIn?: StoredSummary;
    inherited?: InheritedEntry[];
    brought?: [
        asset: string,
        amount: number
    ][];
    after?: Holdings;
    zone?: string;
    key?: string;
    actor?: string;
    privateNote?: string;
}

export type EntryKind = 'check_in' | 'make_up' | 'revoke' | 'excuse' | 'time_zone' | 'grant' | 'spend' | 'import' | 'expire' | 'end_excuse' | 'set_goal' | 'merge';

interface EntryLink {
    day: EpochDay;
    version: number;
}

export interface EntryPage extends z.infer<typeof entryPageShape> {
}

declare const entryPageShape: z.ZodObject<{
    entries: z.ZodArray<z.ZodObject<{
        user: z.ZodString;
        entry: z.ZodObject<{
            id: z.ZodString;
            at: z.ZodString;
            day: z.ZodOptional<z.ZodString>;
            from: z.ZodOptional<z.ZodString>;
            to: z.ZodOptional<z.ZodString>;
            goal: z.ZodOptional<z.ZodNullable<z.ZodInt>>;
            note: z.ZodOptional<z.ZodString>;
            privateNote: z.ZodOptional<z.ZodString>;
            key: z.ZodOptional<z.ZodString>;
            actor: z.ZodOptional<z.ZodString>;
            kind: z.ZodEnum<{
                time_zone: "time_zone";
                check_in: "check_in";
                set_goal: "set_goal";
                make_up: "make_up";
                revoke: "revoke";
                excuse: "excuse";
                grant: "grant";
                spend: "spend";
                import: "import";
                expire: "expire";
                end_excuse: "end_excuse";
                merge: "merge";
                carried_forward: "carried_forward";
            }>;
            changes: z.ZodArray<z.ZodObject<{
                pool: z.ZodOptional<z.ZodString>;
                prize: z.ZodOptional<z.ZodString>;
                asset: z.ZodString;
                amount: z.ZodInt;
                rule: z.ZodOptional<z.ZodString>;
            }, z.core.$strip>>;
            withheld: z.ZodOptional<z.ZodArray<z.ZodObject<{
                rule: z.ZodNullable<z.ZodString>;
                asset: z.ZodString;
                amount: z.ZodInt;
            }, z.core.$strip>>>;
            repaid: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodInt>>;
        }, z.core.$strip>;
    }, z.core.$strip>>;
    nextCursor: z.ZodNullable<z.ZodString>;
}, z.core.$strip>;

interface EntryRow {
    source: number;
    slot: Slot;
    link: EntryLink;
    previousDay: EpochDay | null;
    atMs: number;
    writtenMs: number | null;
    kind: EntryKind;
    day: EpochDay | null;
    changes: Change[];
    details: EntryDetails | null;
    rulesVersion: number | null;
    note: string | null;
    isDamaged?: boolean;
    isLost?: boolean;
    packLabel?: string;
}

declare const entryShape: z.ZodObject<{
    id: z.ZodString;
    at: z.ZodString;
    day: z.ZodOptional<z.ZodString>;
    from: z.ZodOptional<z.ZodString>;
    to: z.ZodOptional<z.ZodString>;
    goal: z.ZodOptional<z.ZodNullable<z.ZodInt>>;
    note: z.ZodOptional<z.ZodString>;
    privateNote: z.ZodOptional<z.ZodString>;
    key: z.ZodOptional<z.ZodString>;
    actor: z.ZodOptional<z.ZodString>;
    kind: z.ZodEnum<{
        time_zone: "time_zone";
        check_in: "check_in";
        set_goal: "set_goal";
        make_up: "make_up";
        revoke: "revoke";
        excuse: "excuse";
        grant: "grant";
        spend: "spend";
        import: "import";
        expire: "expire";
        end_excuse: "end_excuse";
        merge: "merge";
        carried_forward: "carried_forward";
    }>;
    changes: z.ZodArray<z.ZodObject<{
        pool: z.ZodOptional<z.ZodString>;
        prize: z.ZodOptional<z.ZodString>;
        asset: z.ZodString;
        amount: z.ZodInt;
        rule: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    withheld: z.ZodOptional<z.ZodArray<z.ZodObject<{
        rule: z.ZodNullable<z.ZodString>;
        asset: z.ZodString;
        amount: z.ZodInt;
    }, z.core.$strip>>>;
    repaid: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodInt>>;
}, z.core.$strip>;

type EpochDay = number & {
    readonly brand: 'EpochDay';
};

type EpochMonth = number & {
    readonly brand: 'EpochMonth';
};

export interface EraseEvent extends z.infer<typeof eraseEventShape> {
}

declare const eraseEventShape: z.ZodObject<{
    id: z.ZodString;
    type: z.ZodLiteral<"erase">;
    timestamp: z.ZodString;
    data: z.ZodObject<{
        user: z.ZodString;
    }, z.core.$strip>;
}, z.core.$strip>;

export type ErrorCode = 'invalid_input' | 'not_found' | 'idempotency_conflict' | 'version_conflict' | 'unauthorized' | 'overloaded' | 'unavailable' | 'outcome_unknown' | 'misconfigured' | 'damaged' | 'closed';

export interface Estimate extends z.infer<typeof estimateShape> {
}

declare const estimateOptions: z.ZodObject<{
    sample: z.ZodOptional<z.ZodNumber>;
    newProgram: z.ZodOptional<z.ZodBoolean>;
    onProgress: z.ZodOptional<z.ZodType<OnProgress, OnProgress, z.core.$ZodTypeInternals<OnProgress, OnProgress>>>;
    from: z.ZodString;
    to: z.ZodString;
    source: z.ZodString;
}, z.core.$strip>;

export interface EstimateOptions extends z.input<typeof estimateOptions> {
}

declare const estimates: {
    estimate: import("./operation.js").Operation<(rules: ProgramRules, options: {
        source: string;
        from: string;
        to: string;
        sample?: number | undefined;
        newProgram?: boolean | undefined;
        onProgress?: import("../index.js").OnProgress | undefined;
    }) => Promise<import("../check-ins/estimate.js").Estimate>>;
};

declare const estimateShape: z.ZodObject<{
    users: z.ZodInt;
    checkIns: z.ZodInt;
    totals: z.ZodArray<z.ZodObject<{
        rule: z.ZodString;
        asset: z.ZodString;
        amount: z.ZodNumber;
    }, z.core.$strip>>;
    newProgram: z.ZodBoolean;
    sample: z.ZodOptional<z.ZodInt>;
}, z.core.$strip>;

declare const eventImports: {
    importEvents: import("./operation.js").Operation<(event: string, rows: DayRows, options?: {
        onProgress?: import("../index.js").OnProgress | undefined;
    } | undefined) => Promise<import("../transfer/api.js").ImportResult>>;
};

declare const events: {
    track: import("./operation.js").Operation<(event: string, user: UserId, options?: {
        at?: string | Date | undefined;
    } | undefined) => Promise<{
        first: boolean;
    }>>;
    deleteEvent: import("./operation.js").Operation<(event: string, options: {
        confirm: string;
        actor?: string | undefined;
    }) => Promise<void>>;
    sources: import("./operation.js").Operation<() => Promise<SourceInfo[]>>;
};

export type EventType = EntryKind | 'streak_lost' | 'erase';

type Expiry = (creditedOn: EpochDay) => EpochDay;

export interface ExpiryRule extends z.infer<typeof expiryRuleField> {
}

declare const expiryRuleField: z.ZodObject<{
    days: z.ZodOptional<z.ZodNumber>;
    months: z.ZodOptional<z.ZodNumber>;
    years: z.ZodOptional<z.ZodNumber>;
    on: z.ZodOptional<z.ZodString>;
}, z.core.$strict>;

export interface ExportOptions extends Pick<TransferOptions, 'program' | 'event'> {
    format?: 'csv' | 'jsonl';
}

export interface FailedDelivery<Event extends WebhookEvent = LedgerEvent | EraseEvent> extends z.infer<typeof failedDeliveryShape> {
    event: Event;
}

declare const failedDeliveryShape: z.ZodObject<{
    subscriber: z.ZodString;
    id: z.ZodString;
    attempts: z.ZodInt;
    error: z.ZodString;
    nextAttemptAt: z.ZodNullable<z.ZodString>;
    event: z.ZodUnion<readonly [
        z.ZodObject<{
            type: z.ZodEnum<{
                time_zone: "time_zone";
                check_in: "check_in";
                set_goal: "set_goal";
                make_up: "make_up";
                revoke: "revoke";
                excuse: "excuse";
                grant: "grant";
                spend: "spend";
                import: "import";
                expire: "expire";
                end_excuse: "end_excuse";
                merge: "merge";
            }>;
            timestamp: z.ZodString;
            data: z.ZodObject<{
                program: z.ZodString;
                user: z.ZodString;
                entry: z.ZodObject<{
                    id: z.ZodString;
                    at: z.ZodString;
                    day: z.ZodOptional<z.ZodString>;
                    from: z.ZodOptional<z.ZodString>;
                    to: z.ZodOptional<z.ZodString>;
                    goal: z.ZodOptional<z.ZodNullable<z.ZodInt>>;
                    note: z.ZodOptional<z.ZodString>;
                    privateNote: z.ZodOptional<z.ZodString>;
                    key: z.ZodOptional<z.ZodString>;
                    actor: z.ZodOptional<z.ZodString>;
                    kind: z.ZodEnum<{
                        time_zone: "time_zone";
                        check_in: "check_in";
                        set_goal: "set_goal";
                        make_up: "make_up";
                        revoke: "revoke";
                        excuse: "excuse";
                        grant: "grant";
                        spend: "spend";
                        import: "import";
                        expire: "expire";
                        end_excuse: "end_excuse";
                        merge: "merge";
                        carried_forward: "carried_forward";
                    }>;
                    changes: z.ZodArray<z.ZodObject<{
                        pool: z.ZodOptional<z.ZodString>;
                        prize: z.ZodOptional<z.ZodString>;
                        asset: z.ZodString;
                        amount: z.ZodInt;
                        rule: z.ZodOptional<z.ZodString>;
                    }, z.core.$strip>>;
                    withheld: z.ZodOptional<z.ZodArray<z.ZodObject<{
                        rule: z.ZodNullable<z.ZodString>;
                        asset: z.ZodString;
                        amount: z.ZodInt;
                    }, z.core.$strip>>>;
                    repaid: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodInt>>;
                }, z.core.$strip>;
                streak: z.ZodInt;
            }, z.core.$strip>;
        }, z.core.$strip>,
        z.ZodObject<{
            id: z.ZodString;
            type: z.ZodLiteral<"streak_lost">;
            timestamp: z.ZodString;
            data: z.ZodObject<{
                program: z.ZodString;
                user: z.ZodString;
                length: z.ZodInt;
                lastDay: z.ZodString;
            }, z.core.$strip>;
        }, z.core.$strip>,
        z.ZodObject<{
            id: z.ZodString;
            type: z.ZodLiteral<"erase">;
            timestamp: z.ZodString;
            data: z.ZodObject<{
                user: z.ZodString;
            }, z.core.$strip>;
        }, z.core.$strip>
    ]>;
}, z.core.$strip>;

type FailureCode = 'writes_failing' | 'user_locked' | 'overloaded';

type Fields = Record<string, z.ZodType>;

export type FileInput = string | AsyncIterable<Uint8Array>;

declare const fileOptions: z.ZodObject<{
    user: z.ZodOptional<z.ZodType<string, UserId, z.core.$ZodTypeInternals<string, UserId>>>;
    layout: z.ZodOptional<z.ZodEnum<{
        rows: "rows";
        "day-columns": "day-columns";
        "user-columns": "user-columns";
    }>>;
    dateOrder: z.ZodOptional<z.ZodEnum<{
        mdy: "mdy";
        dmy: "dmy";
        ymd: "ymd";
    }>>;
    dateColumn: z.ZodOptional<z.ZodString>;
    timeColumn: z.ZodOptional<z.ZodString>;
    ownOffset: z.ZodOptional<z.ZodBoolean>;
    fromZone: z.ZodOptional<z.ZodPipe<z.ZodString, z.ZodTransform<string, string>>>;
    sheet: z.ZodOptional<z.ZodString>;
    encoding: z.ZodOptional<z.ZodString>;
    delimiter: z.ZodOptional<z.ZodString>;
    userColumn: z.ZodOptional<z.ZodString>;
    where: z.ZodOptional<z.ZodType<string[], string | readonly string[], z.core.$ZodTypeInternals<string[], string | readonly string[]>>>;
    dryRun: z.ZodOptional<z.ZodBoolean>;
    skipBadRows: z.ZodOptional<z.ZodBoolean>;
    onProgress: z.ZodOptional<z.ZodType<OnProgress, OnProgress, z.core.$ZodTypeInternals<OnProgress, OnProgress>>>;
    program: z.ZodOptional<z.ZodString>;
    event: z.ZodOptional<z.ZodString>;
}, z.core.$strict>;

export interface FileOptions extends Pick<ImportFileOptions, 'where' | 'userColumn' | 'sheet' | 'encoding' | 'delimiter'> {
}

interface Flags {
    readonly hidden: boolean;
    readonly blocked: boolean;
    readonly merged: boolean;
}

type FoldParts = StoreParts & {
    redis: RedisIndex | null;
};

type Forget = (lost: LostSlots) => void | Promise<void>;

export interface FrequencyQuery extends z.input<typeof rangeQuery> {
}

export interface FrequencyRow extends z.infer<typeof frequencyRowShape> {
}

declare const frequencyRowShape: z.ZodObject<{
    days: z.ZodInt;
    users: z.ZodInt;
}, z.core.$strip>;

type Given<Of extends Fields> = z.input<z.ZodObject<Of>>;

export interface GivenValue {
    value?: string | number | boolean | null;
}

export interface GoalRule extends z.infer<typeof goalRuleField> {
}

declare const goalRuleField: z.ZodObject<{
    amount: z.ZodNumber;
    unit: z.ZodOptional<z.ZodString>;
}, z.core.$strict>;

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

export interface History extends z.infer<typeof historyShape> {
}

declare const historyShape: z.ZodObject<{
    count: z.ZodInt;
    firstDay: z.ZodNullable<z.ZodString>;
    lastDay: z.ZodNullable<z.ZodString>;
    runs: z.ZodArray<z.ZodObject<{
        from: z.ZodString;
        to: z.ZodString;
        length: z.ZodInt;
    }, z.core.$strip>>;
}, z.core.$strip>;

interface Holdings {
    lots: readonly Lot[];
    overpaid: [
        string,
        number
    ][];
    debts: [
        string,
        number
    ][];
    makeUps: [
        EpochMonth,
        number
    ][];
    wins: [
        string,
        number
    ][];
}

export interface ImportBalancesOptions extends z.input<typeof balanceOptions> {
}

export interface ImportFileOptions extends z.input<typeof fileOptions> {
}

export interface ImportOptions extends z.input<typeof progressOptions> {
}

export interface ImportRedisOptions extends z.input<typeof redisOptions> {
}

export interface ImportResult {
    rows: number;
    added: number;
    erased?: number;
}

export interface ImportSqlOptions extends z.input<typeof sqlOptions> {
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

declare const IN_PARTITION: unique symbol;

interface InheritedEntry {
    day: EpochDay;
    atMs: number;
    rulesVersion: number | null;
    changes: Change[];
    details: EntryDetails;
}

export interface IntakeQueue extends Methods<typeof queue> {
}

type Interpolated = Parameter | Table | typeof IN_PARTITION;

type IsKept = (source: number, record: Buffer) => boolean;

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
    unknown_name: {
        kind: string;
        name: string;
    };
    limited_key: object;
}

declare const keyOptions: {
    role: z.ZodEnum<{
        admin: "admin";
        write: "write";
        read: "read";
    }>;
    label: z.ZodOptional<z.ZodString>;
    programs: z.ZodOptional<z.ZodType<string[], readonly string[], z.core.$ZodTypeInternals<string[], readonly string[]>>>;
    expiresAt: z.ZodOptional<z.ZodType<number, string | Date, z.core.$ZodTypeInternals<number, string | Date>>>;
    actor: z.ZodOptional<z.ZodString>;
};

export interface KeyOptions extends Given<typeof keyOptions> {
}

interface KeyRow {
    id: string;
    hash: string;
    role: string;
    label: string;
    createdMs: number;
    revokedMs: number | null;
    programs: string[] | null;
    expiresMs: number | null;
}

declare const keys: {
    list: import("./operation.js").Operation<() => Promise<import("../access/results.js").ApiKey[]>>;
    create: import("./operation.js").Operation<(options: {
        role: "admin" | "write" | "read";
        actor?: string | undefined;
        label?: string | undefined;
        programs?: readonly string[] | undefined;
        expiresAt?: string | Date | undefined;
    }) => Promise<import("../access/results.js").NewApiKey>>;
    createFirst: import("./operation.js").Operation<() => Promise<import("../access/results.js").NewApiKey | null>>;
    revoke: import("./operation.js").Operation<(id: string, options?: {
        actor?: string | undefined;
    } | undefined) => Promise<void>>;
    verify: import("./operation.js").Operation<(key: string) => Promise<import("../access/results.js").ApiKey | null>>;
};

export interface Keys extends Methods<typeof keys> {
}

declare class Keys {
    #private;
    readonly lanes: readonly number[];
    constructor(prefix: string, isCluster: boolean);
    detachAs(installation: string): void;
    laneOf(number: number): number;
    lane(lane: number): string;
    applied(lane: number): string;
    scratch(lane: number): string;
    bucket(source: number, userHash: number, bucketBits: number): string;
    day(source: number, day: EpochDay, shard: number): string;
    get cachePattern(): string;
    static parse(key: string): {
        lane: number;
        kind: 'bucket' | 'day';
        source: number;
        number: number;
    } | null;
    room(room: string): string;
    window(room: string, timeoutSeconds: number, shard: number, window: number, devices?: number): string;
    get rooms(): string;
    get queue(): string;
    get setAside(): string;
}

type Keys = readonly number[] | readonly string[];

declare const keyShape: z.ZodObject<{
    id: z.ZodString;
    role: z.ZodEnum<{
        admin: "admin";
        write: "write";
        read: "read";
    }>;
    label: z.ZodString;
    createdAt: z.ZodString;
    programs: z.ZodNullable<z.ZodArray<z.ZodString>>;
    expiresAt: z.ZodNullable<z.ZodString>;
    revokedAt: z.ZodNullable<z.ZodString>;
}, z.core.$strip>;

declare class Lanes {
    #private;
    installation: string;
    constructor(redis: Connection);
    compareWith(version: CacheVersion): Promise<Comparison>;
    oldestUnfolded(): Promise<string[]>;
    checkOwner(): Promise<void>;
    checkWritable(): Promise<void>;
    advance({ generation, tick }: CacheVersion, expected: LaneTransactions): Promise<LaneTransactions | null>;
    fence({ generation, tick }: CacheVersion): Promise<void>;
    reset({ generation, tick }: CacheVersion, takeOver: boolean): Promise<void>;
}

type LaneTransactions = Map<number, string[]>;

export interface Leaderboard extends z.infer<typeof leaderboardShape> {
}

declare const leaderboardOptions: {
    month: import("zod").ZodOptional<import("zod").ZodPipe<import("zod").ZodString, import("zod").ZodTransform<import("../time/days.js").EpochMonth, string>>>;
    limit: import("zod").ZodOptional<import("zod").ZodNumber>;
    offset: import("zod").ZodOptional<import("zod").ZodNumber>;
    among: import("zod").ZodOptional<import("zod").ZodType<string[], readonly UserId[], import("zod/v4/core").$ZodTypeInternals<string[], readonly UserId[]>>>;
    around: import("zod").ZodOptional<import("zod").ZodPipe<import("zod").ZodCustom<UserId, UserId>, import("zod").ZodTransform<string, UserId>>>;
};

export interface LeaderboardOptions extends Given<typeof leaderboardOptions> {
}

declare const leaderboardShape: z.ZodObject<{
    total: z.ZodInt;
    entries: z.ZodArray<z.ZodObject<{
        rank: z.ZodInt;
        score: z.ZodInt;
        user: z.ZodString;
    }, z.core.$strip>>;
}, z.core.$strip>;

declare const LEAVES: {
    active: z.ZodPipe<z.ZodType<{
        active: string;
        atLeast?: number | undefined;
    } & Span, {
        active: string;
        atLeast?: number | undefined;
    } & Span, z.core.$ZodTypeInternals<{
        active: string;
        atLeast?: number | undefined;
    } & Span, {
        active: string;
        atLeast?: number | undefined;
    } & Span>>, z.ZodTransform<CheckedSegment, {
        active: string;
        atLeast?: number | undefined;
    } & Span>>;
    firstSeen: z.ZodPipe<z.ZodType<{
        firstSeen: string;
    } & Span, {
        firstSeen: string;
    } & Span, z.core.$ZodTypeInternals<{
        firstSeen: string;
    } & Span, {
        firstSeen: string;
    } & Span>>, z.ZodTransform<CheckedSegment, {
        firstSeen: string;
    } & Span>>;
    tag: z.ZodPipe<z.ZodObject<{
        tag: z.ZodString;
    }, z.core.$strict>, z.ZodTransform<CheckedSegment, {
        tag: string;
    }>>;
    online: z.ZodPipe<z.ZodObject<{
        online: z.ZodString;
    }, z.core.$strict>, z.ZodTransform<CheckedSegment, {
        online: string;
    }>>;
};

export interface LedgerEntry extends z.infer<typeof entryShape> {
}

export interface LedgerEvent extends z.infer<typeof ledgerEventShape> {
}

declare const ledgerEventShape: z.ZodObject<{
    type: z.ZodEnum<{
        time_zone: "time_zone";
        check_in: "check_in";
        set_goal: "set_goal";
        make_up: "make_up";
        revoke: "revoke";
        excuse: "excuse";
        grant: "grant";
        spend: "spend";
        import: "import";
        expire: "expire";
        end_excuse: "end_excuse";
        merge: "merge";
    }>;
    timestamp: z.ZodString;
    data: z.ZodObject<{
        program: z.ZodString;
        user: z.ZodString;
        entry: z.ZodObject<{
            id: z.ZodString;
            at: z.ZodString;
            day: z.ZodOptional<z.ZodString>;
            from: z.ZodOptional<z.ZodString>;
            to: z.ZodOptional<z.ZodString>;
            goal: z.ZodOptional<z.ZodNullable<z.ZodInt>>;
            note: z.ZodOptional<z.ZodString>;
            privateNote: z.ZodOptional<z.ZodString>;
            key: z.ZodOptional<z.ZodString>;
            actor: z.ZodOptional<z.ZodString>;
            kind: z.ZodEnum<{
                time_zone: "time_zone";
                check_in: "check_in";
                set_goal: "set_goal";
                make_up: "make_up";
                revoke: "revoke";
                excuse: "excuse";
                grant: "grant";
                spend: "spend";
                import: "import";
                expire: "expire";
                end_excuse: "end_excuse";
                merge: "merge";
                carried_forward: "carried_forward";
            }>;
            changes: z.ZodArray<z.ZodObject<{
                pool: z.ZodOptional<z.ZodString>;
                prize: z.ZodOptional<z.ZodString>;
                asset: z.ZodString;
                amount: z.ZodInt;
                rule: z.ZodOptional<z.ZodString>;
            }, z.core.$strip>>;
            withheld: z.ZodOptional<z.ZodArray<z.ZodObject<{
                rule: z.ZodNullable<z.ZodString>;
                asset: z.ZodString;
                amount: z.ZodInt;
            }, z.core.$strip>>>;
            repaid: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodInt>>;
        }, z.core.$strip>;
        streak: z.ZodInt;
    }, z.core.$strip>;
}, z.core.$strip>;

export interface LedgerPage extends z.infer<typeof ledgerPageShape> {
}

declare const ledgerPageShape: z.ZodObject<{
    entries: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        at: z.ZodString;
        day: z.ZodOptional<z.ZodString>;
        from: z.ZodOptional<z.ZodString>;
        to: z.ZodOptional<z.ZodString>;
        goal: z.ZodOptional<z.ZodNullable<z.ZodInt>>;
        note: z.ZodOptional<z.ZodString>;
        privateNote: z.ZodOptional<z.ZodString>;
        key: z.ZodOptional<z.ZodString>;
        actor: z.ZodOptional<z.ZodString>;
        kind: z.ZodEnum<{
            time_zone: "time_zone";
            check_in: "check_in";
            set_goal: "set_goal";
            make_up: "make_up";
            revoke: "revoke";
            excuse: "excuse";
            grant: "grant";
            spend: "spend";
            import: "import";
            expire: "expire";
            end_excuse: "end_excuse";
            merge: "merge";
            carried_forward: "carried_forward";
        }>;
        changes: z.ZodArray<z.ZodObject<{
            pool: z.ZodOptional<z.ZodString>;
            prize: z.ZodOptional<z.ZodString>;
            asset: z.ZodString;
            amount: z.ZodInt;
            rule: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        withheld: z.ZodOptional<z.ZodArray<z.ZodObject<{
            rule: z.ZodNullable<z.ZodString>;
            asset: z.ZodString;
            amount: z.ZodInt;
        }, z.core.$strip>>>;
        repaid: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodInt>>;
    }, z.core.$strip>>;
    nextCursor: z.ZodNullable<z.ZodString>;
}, z.core.$strip>;

export interface LifecycleRow extends z.infer<typeof lifecycleRowShape> {
}

declare const lifecycleRowShape: z.ZodObject<{
    period: z.ZodString;
    new: z.ZodInt;
    returning: z.ZodInt;
    resurrected: z.ZodInt;
    dormant: z.ZodInt;
    complete: z.ZodBoolean;
}, z.core.$strip>;

declare const liveCounts: {
    today: import("./operation.js").Operation<(source: string) => Promise<{
        day: string;
        users: number;
    }>>;
};

interface LoadedMember extends MemberRow {
    stored: StoredMember;
}

interface Lookup {
    parts: ReportParts;
    nowMs: number;
    days: number;
}

interface LostSlots {
    from: Slot;
    below: Slot;
}

interface Lot {
    asset: string;
    amount: number;
    lastDay: EpochDay;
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

export interface MakeUpRules extends z.infer<typeof makeUpRulesField> {
}

declare const makeUpRulesField: z.ZodObject<{
    windowDays: z.ZodNumber;
    perMonth: z.ZodOptional<z.ZodNumber>;
    cost: z.ZodOptional<z.ZodType<Record<string, number>, Record<string, number>, z.core.$ZodTypeInternals<Record<string, number>, Record<string, number>>>>;
    beforeFirstDay: z.ZodOptional<z.ZodBoolean>;
}, z.core.$strict>;

export type Mark = 'checked' | 'made_up' | 'frozen' | 'excused';

interface Member {
    readonly timeline: Timeline;
    readonly balances: ReadonlyMap<string, number>;
    readonly lots: readonly Lot[];
    readonly overpaid: ReadonlyMap<string, number>;
    readonly debts: ReadonlyMap<string, number>;
    readonly settled: EpochDay;
    readonly timeZone: string | null;
    readonly clockChanges: number;
    readonly jumpsMs: readonly number[];
    readonly makeUps: ReadonlyMap<EpochMonth, number>;
    readonly opened: readonly string[];
    readonly wins: ReadonlyMap<string, number>;
    readonly goal: number | null;
    readonly progress: ReadonlyMap<EpochDay, number>;
    readonly flags: Flags;
    readonly surroundings: Surroundings;
}

interface MemberRow {
    source: number;
    user: string;
    slot: Slot;
    state: Buffer;
}

export interface MergedProgram extends z.infer<typeof mergedProgramShape> {
}

declare const mergedProgramShape: z.ZodObject<{
    streak: z.ZodInt;
    totalDays: z.ZodInt;
    balances: z.ZodRecord<z.ZodString, z.ZodInt>;
    overpaid: z.ZodArray<z.ZodObject<{
        rule: z.ZodNullable<z.ZodString>;
        asset: z.ZodString;
        amount: z.ZodInt;
    }, z.core.$strip>>;
    program: z.ZodString;
    changes: z.ZodArray<z.ZodObject<{
        pool: z.ZodOptional<z.ZodString>;
        prize: z.ZodOptional<z.ZodString>;
        asset: z.ZodString;
        amount: z.ZodInt;
        rule: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
}, z.core.$strip>;

declare const mergeOptions: {
    balances: z.ZodEnum<{
        add: "add";
        drop: "drop";
    }>;
    dryRun: z.ZodOptional<z.ZodBoolean>;
    actor: z.ZodOptional<z.ZodString>;
};

export interface MergeOptions extends Given<typeof mergeOptions> {
}

export interface MergeResult extends z.infer<typeof mergeResultShape> {
}

declare const mergeResultShape: z.ZodObject<{
    blocked: z.ZodBoolean;
    hidden: z.ZodBoolean;
    merged: z.ZodBoolean;
    programs: z.ZodArray<z.ZodObject<{
        streak: z.ZodInt;
        totalDays: z.ZodInt;
        balances: z.ZodRecord<z.ZodString, z.ZodInt>;
        overpaid: z.ZodArray<z.ZodObject<{
            rule: z.ZodNullable<z.ZodString>;
            asset: z.ZodString;
            amount: z.ZodInt;
        }, z.core.$strip>>;
        program: z.ZodString;
        changes: z.ZodArray<z.ZodObject<{
            pool: z.ZodOptional<z.ZodString>;
            prize: z.ZodOptional<z.ZodString>;
            asset: z.ZodString;
            amount: z.ZodInt;
            rule: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
    }, z.core.$strip>>;
}, z.core.$strip>;

type Methods<Operations> = {
    [Name in keyof Operations]: Operations[Name] extends Operation<infer Method> ? Method : never;
};

declare const minuteShape: z.ZodObject<{
    at: z.ZodString;
    users: z.ZodInt;
}, z.core.$strip>;

type MonthMarks = Readonly<Record<Mark, number> & {
    month: EpochMonth;
}>;

type Movement = (typeof MOVEMENTS)[number];

declare const MOVEMENTS: readonly [
    "issued",
    "spent",
    "expired",
    "takenBack",
    "erased",
    "restored"
];

export interface NeverPays extends z.infer<typeof neverPaysShape> {
}

declare const neverPaysShape: z.ZodObject<{
    kind: z.ZodEnum<{
        pool: "pool";
        rule: "rule";
        boost: "boost";
    }>;
    id: z.ZodString;
    reason: z.ZodEnum<{
        no_day: "no_day";
        date_outside: "date_outside";
        out_of_reach: "out_of_reach";
        gives_nothing: "gives_nothing";
        no_room: "no_room";
        covers_nothing: "covers_nothing";
        rounds_to_zero: "rounds_to_zero";
        no_stock: "no_stock";
        misspelt: "misspelt";
    }>;
    part: z.ZodNullable<z.ZodString>;
    message: z.ZodString;
}, z.core.$strip>;

export interface NewApiKey extends z.infer<typeof newKeyShape> {
}

interface NewDelivery {
    subscriber: string;
    entryId: string;
    slot: Slot;
    body: string;
}

declare const newKeyShape: z.ZodObject<{
    id: z.ZodString;
    role: z.ZodEnum<{
        admin: "admin";
        write: "write";
        read: "read";
    }>;
    label: z.ZodString;
    createdAt: z.ZodString;
    programs: z.ZodNullable<z.ZodArray<z.ZodString>>;
    expiresAt: z.ZodNullable<z.ZodString>;
    key: z.ZodString;
}, z.core.$strip>;

type OnConflict = 'keep' | readonly string[] | {
    add: string;
} | {
    setUnlessZero: string;
};

export type OnProgress = (done: number, total: number | null) => void;

export declare function openDaybit(options?: DaybitOptions): Promise<Daybit>;

interface OpenRow {
    source: Source;
    row: LoadedMember;
    stored: StoredMember;
}

interface Operation<Method = unknown> {
    readonly signature?: Method;
}

export interface OwnEntry extends z.infer<typeof ownEntryShape> {
}

declare const ownEntryShape: z.ZodObject<{
    day: z.ZodOptional<z.ZodString>;
    id: z.ZodString;
    at: z.ZodString;
    kind: z.ZodEnum<{
        time_zone: "time_zone";
        check_in: "check_in";
        set_goal: "set_goal";
        make_up: "make_up";
        revoke: "revoke";
        excuse: "excuse";
        grant: "grant";
        spend: "spend";
        import: "import";
        expire: "expire";
        end_excuse: "end_excuse";
        merge: "merge";
        carried_forward: "carried_forward";
    }>;
    changes: z.ZodArray<z.ZodObject<{
        pool: z.ZodOptional<z.ZodString>;
        prize: z.ZodOptional<z.ZodString>;
        asset: z.ZodString;
        amount: z.ZodInt;
        rule: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    note: z.ZodOptional<z.ZodString>;
    from: z.ZodOptional<z.ZodString>;
    to: z.ZodOptional<z.ZodString>;
    goal: z.ZodOptional<z.ZodNullable<z.ZodInt>>;
    withheld: z.ZodOptional<z.ZodArray<z.ZodObject<{
        rule: z.ZodNullable<z.ZodString>;
        asset: z.ZodString;
        amount: z.ZodInt;
    }, z.core.$strip>>>;
    repaid: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodInt>>;
}, z.core.$strip>;

declare class Pacer {
    #private;
    pause(): Promise<void> | undefined;
}

type Parameter = Value | readonly number[] | readonly string[];

interface PartitionOutboxes {
    waiting: Waiting[];
    unreachable: Unreachable[];
}

interface Past {
    start: EpochMonth;
    total: number;
    longest: number;
    run: number;
    firstDay: EpochDay | null;
    firstActiveDay: EpochDay | null;
    weeks: PastWeeks | null;
}

interface PastWeeks {
    longest: number;
    run: number;
    counting: number;
    marked: number;
}

declare const periodQuery: z.ZodObject<{
    within: z.ZodOptional<z.ZodType<import("../selections.js").CheckedSegment, import("../segment.js").Segment, z.core.$ZodTypeInternals<import("../selections.js").CheckedSegment, import("../segment.js").Segment>>>;
    from: z.ZodString;
    to: z.ZodString;
    source: z.ZodString;
    by: z.ZodOptional<z.ZodEnum<{
        day: "day";
        week: "week";
        month: "month";
    }>>;
    weekStart: z.ZodOptional<z.ZodEnum<{
        monday: "monday";
        sunday: "sunday";
    }>>;
}, z.core.$strip>;

export type PeriodUnit = 'day' | 'week' | 'month';

interface Pool {
    name: string;
    prizes: Prize[];
    totalWeight: number;
    otherwise: Prize;
}

export interface PoolRule extends z.infer<typeof poolRuleField> {
}

declare const poolRuleField: z.ZodObject<{
    prizes: z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        weight: z.ZodNumber;
        give: z.ZodType<Record<string, number | [
            number,
            number
        ]>, Record<string, number | [
            number,
            number
        ]>, z.core.$ZodTypeInternals<Record<string, number | [
            number,
            number
        ]>, Record<string, number | [
            number,
            number
        ]>>>;
        stock: z.ZodOptional<z.ZodObject<{
            total: z.ZodOptional<z.ZodNumber>;
            perDay: z.ZodOptional<z.ZodNumber>;
            perUser: z.ZodOptional<z.ZodNumber>;
        }, z.core.$strict>>;
    }, z.core.$strict>>;
    otherwise: z.ZodOptional<z.ZodType<Record<string, number | [
        number,
        number
    ]>, Record<string, number | [
        number,
        number
    ]>, z.core.$ZodTypeInternals<Record<string, number | [
        number,
        number
    ]>, Record<string, number | [
        number,
        number
    ]>>>>;
}, z.core.$strict>;

interface Posting {
    source: number;
    day: EpochDay;
    asset: string;
    movement: Movement;
    rule: string;
    amount: number;
}

declare class Postings {
    #private;
    get all(): Posting[];
    get isEmpty(): boolean;
    add(source: number, day: EpochDay, asset: string, movement: Movement, rule: string, amount: number): void;
    refile(sourceOf: (posting: Posting) => number | null): void;
    addEntry(entry: {
        source: number;
        atMs: number;
        kind: EntryKind;
        changes: readonly Change[];
        details: EntryDetails | null;
    }, rules: Rules): void;
    addBalances(source: number, day: EpochDay, movement: Movement, balances: Iterable<readonly [
        string,
        number
    ]>): void;
}

export interface PresenceMinute extends z.infer<typeof minuteShape> {
}

export interface PresenceRange {
    from: Date | string;
    to: Date | string;
}

export interface PreviewDay extends z.infer<typeof previewDayShape> {
}

declare const previewDayShape: z.ZodObject<{
    day: z.ZodString;
    rewards: z.ZodArray<z.ZodObject<{
        pool: z.ZodOptional<z.ZodString>;
        prize: z.ZodOptional<z.ZodString>;
        rule: z.ZodString;
        asset: z.ZodString;
        amount: z.ZodInt;
    }, z.core.$strip>>;
    neverPays: z.ZodOptional<z.ZodArray<z.ZodObject<{
        kind: z.ZodEnum<{
            pool: "pool";
            rule: "rule";
            boost: "boost";
        }>;
        id: z.ZodString;
        reason: z.ZodEnum<{
            no_day: "no_day";
            date_outside: "date_outside";
            out_of_reach: "out_of_reach";
            gives_nothing: "gives_nothing";
            no_room: "no_room";
            covers_nothing: "covers_nothing";
            rounds_to_zero: "rounds_to_zero";
            no_stock: "no_stock";
            misspelt: "misspelt";
        }>;
        part: z.ZodNullable<z.ZodString>;
        message: z.ZodString;
    }, z.core.$strip>>>;
}, z.core.$strip>;

interface Prize {
    id: string;
    weight: number;
    gives: {
        asset: string;
        low: number;
        high: number;
    }[];
    stock: StockRule;
}

export type PrizeAmounts = z.infer<typeof prizeAmountsField>;

declare const prizeAmountsField: z.ZodType<Record<string, number | [
    number,
    number
]>, Record<string, number | [
    number,
    number
]>, z.core.$ZodTypeInternals<Record<string, number | [
    number,
    number
]>, Record<string, number | [
    number,
    number
]>>>;

export interface PrizeRule extends z.infer<typeof prizeRuleField> {
}

declare const prizeRuleField: z.ZodObject<{
    id: z.ZodString;
    weight: z.ZodNumber;
    give: z.ZodType<Record<string, number | [
        number,
        number
    ]>, Record<string, number | [
        number,
        number
    ]>, z.core.$ZodTypeInternals<Record<string, number | [
        number,
        number
    ]>, Record<string, number | [
        number,
        number
    ]>>>;
    stock: z.ZodOptional<z.ZodObject<{
        total: z.ZodOptional<z.ZodNumber>;
        perDay: z.ZodOptional<z.ZodNumber>;
        perUser: z.ZodOptional<z.ZodNumber>;
    }, z.core.$strict>>;
}, z.core.$strict>;

export interface PrizeStock extends z.infer<typeof prizeStockShape> {
}

declare const prizeStockShape: z.ZodObject<{
    pool: z.ZodString;
    prize: z.ZodString;
    won: z.ZodInt;
    wonToday: z.ZodInt;
    left: z.ZodNullable<z.ZodInt>;
}, z.core.$strip>;

export interface Problem {
    kind: 'counters' | 'months' | 'balances' | 'bitmap' | 'board' | 'books' | 'cache';
    source: string;
    user?: string;
    detail: string;
    needsDecision?: boolean;
}

export interface Program extends Methods<typeof checkIns & typeof days & typeof balances & typeof reads>, Methods<typeof boards & typeof books & typeof programImports> {
    calendar: Methods<typeof reads>['calendar'] & ((user: UserId, options: ReadOptions) => Promise<Calendar>);
}

declare const programImports: {
    importDays: import("./operation.js").Operation<(rows: DayRows, options?: {
        onProgress?: import("../index.js").OnProgress | undefined;
    } | undefined) => Promise<import("../transfer/api.js").ImportResult>>;
};

export interface ProgramInfo extends z.infer<typeof programShape> {
}

export interface ProgramRules extends z.infer<typeof programRulesField> {
}

declare const programRulesField: z.ZodObject<{
    timeZone: z.ZodOptional<z.ZodString>;
    dayStart: z.ZodOptional<z.ZodString>;
    starts: z.ZodOptional<z.ZodString>;
    ends: z.ZodOptional<z.ZodString>;
    lateHours: z.ZodOptional<z.ZodNumber>;
    maxFreezes: z.ZodOptional<z.ZodNumber>;
    makeUp: z.ZodOptional<z.ZodObject<{
        windowDays: z.ZodNumber;
        perMonth: z.ZodOptional<z.ZodNumber>;
        cost: z.ZodOptional<z.ZodType<Record<string, number>, Record<string, number>, z.core.$ZodTypeInternals<Record<string, number>, Record<string, number>>>>;
        beforeFirstDay: z.ZodOptional<z.ZodBoolean>;
    }, z.core.$strict>>;
    goal: z.ZodOptional<z.ZodObject<{
        amount: z.ZodNumber;
        unit: z.ZodOptional<z.ZodString>;
    }, z.core.$strict>>;
    rest: z.ZodOptional<z.ZodObject<{
        weekdays: z.ZodOptional<z.ZodArray<z.ZodEnum<{
            mon: "mon";
            tue: "tue";
            wed: "wed";
            thu: "thu";
            fri: "fri";
            sat: "sat";
            sun: "sun";
        }>>>;
        dates: z.ZodOptional<z.ZodArray<z.ZodString>>;
        except: z.ZodOptional<z.ZodArray<z.ZodString>>;
    }, z.core.$strict>>;
    weekGoal: z.ZodOptional<z.ZodNumber>;
    weekStart: z.ZodOptional<z.ZodEnum<{
        monday: "monday";
        sunday: "sunday";
    }>>;
    rewards: z.ZodOptional<z.ZodArray<z.ZodType<import("../rewards/reward-rule.js").RewardRule, unknown, z.core.$ZodTypeInternals<import("../rewards/reward-rule.js").RewardRule, unknown>>>>;
    boosts: z.ZodOptional<z.ZodArray<z.ZodObject<{
        id: z.ZodString;
        times: z.ZodNumber;
        from: z.ZodOptional<z.ZodString>;
        to: z.ZodOptional<z.ZodString>;
        weekdays: z.ZodOptional<z.ZodArray<z.ZodEnum<{
            mon: "mon";
            tue: "tue";
            wed: "wed";
            thu: "thu";
            fri: "fri";
            sat: "sat";
            sun: "sun";
        }>>>;
        tag: z.ZodOptional<z.ZodString>;
        rules: z.ZodOptional<z.ZodArray<z.ZodString>>;
        assets: z.ZodOptional<z.ZodArray<z.ZodString>>;
    }, z.core.$strict>>>;
    pools: z.ZodOptional<z.ZodType<Record<string, {
        prizes: {
            id: string;
            weight: number;
            give: Record<string, number | [
                number,
                number
            ]>;
            stock?: {
                total?: number | undefined;
                perDay?: number | undefined;
                perUser?: number | undefined;
            } | undefined;
        }[];
        otherwise?: Record<string, number | [
            number,
            number
        ]> | undefined;
    }>, Record<string, {
        prizes: {
            id: string;
            weight: number;
            give: Record<string, number | [
                number,
                number
            ]>;
            stock?: {
                total?: number | undefined;
                perDay?: number | undefined;
                perUser?: number | undefined;
            } | undefined;
        }[];
        otherwise?: Record<string, number | [
            number,
            number
        ]> | undefined;
    }>, z.core.$ZodTypeInternals<Record<string, {
        prizes: {
            id: string;
            weight: number;
            give: Record<string, number | [
                number,
                number
            ]>;
            stock?: {
                total?: number | undefined;
                perDay?: number | undefined;
                perUser?: number | undefined;
            } | undefined;
        }[];
        otherwise?: Record<string, number | [
            number,
            number
        ]> | undefined;
    }>, Record<string, {
        prizes: {
            id: string;
            weight: number;
            give: Record<string, number | [
                number,
                number
            ]>;
            stock?: {
                total?: number | undefined;
                perDay?: number | undefined;
                perUser?: number | undefined;
            } | undefined;
        }[];
        otherwise?: Record<string, number | [
            number,
            number
        ]> | undefined;
    }>>>>;
    assets: z.ZodOptional<z.ZodType<Record<string, {
        expires?: {
            days?: number | undefined;
            months?: number | undefined;
            years?: number | undefined;
            on?: string | undefined;
        } | undefined;
    }>, Record<string, {
        expires?: {
            days?: number | undefined;
            months?: number | undefined;
            years?: number | undefined;
            on?: string | undefined;
        } | undefined;
    }>, z.core.$ZodTypeInternals<Record<string, {
        expires?: {
            days?: number | undefined;
            months?: number | undefined;
            years?: number | undefined;
            on?: string | undefined;
        } | undefined;
    }>, Record<string, {
        expires?: {
            days?: number | undefined;
            months?: number | undefined;
            years?: number | undefined;
            on?: string | undefined;
        } | undefined;
    }>>>>;
    wallet: z.ZodOptional<z.ZodString>;
}, z.core.$strict>;

declare const programs: {
    put: import("./operation.js").Operation<(id: string, rules: ProgramRules, options?: {
        actor?: string | undefined;
        dryRun?: boolean | undefined;
        ifVersion?: number | undefined;
    } | undefined) => Promise<import("../check-ins/results.js").SavedProgram>>;
    get: import("./operation.js").Operation<(id: string) => Promise<import("../check-ins/results.js").ProgramInfo>>;
    list: import("./operation.js").Operation<() => Promise<import("../check-ins/results.js").ProgramInfo[]>>;
    versions: import("./operation.js").Operation<(id: string, options?: {
        limit?: number | undefined;
        before?: number | undefined;
    } | undefined) => Promise<import("../check-ins/results.js").ProgramVersion[]>>;
    delete: import("./operation.js").Operation<(program: string, options: {
        confirm: string;
        actor?: string | undefined;
    }) => Promise<void>>;
    preview: import("./operation.js").Operation<(rules: ProgramRules, options?: {
        days?: number | undefined;
    } | undefined) => Promise<import("../check-ins/results.js").PreviewDay[]>>;
};

export interface Programs extends Methods<typeof programs & typeof estimates> {
}

declare const programShape: z.ZodObject<{
    id: z.ZodString;
    version: z.ZodInt;
    rules: z.ZodType<ProgramRules, unknown, z.core.$ZodTypeInternals<ProgramRules, unknown>>;
    updatedAt: z.ZodString;
}, z.core.$strip>;

export interface ProgramVersion extends z.infer<typeof programVersionShape> {
}

declare const programVersionShape: z.ZodObject<{
    version: z.ZodInt;
    rules: z.ZodType<ProgramRules, unknown, z.core.$ZodTypeInternals<ProgramRules, unknown>>;
    updatedAt: z.ZodString;
    actor: z.ZodNullable<z.ZodString>;
}, z.core.$strip>;

declare const progressOptions: z.ZodObject<{
    onProgress: z.ZodOptional<z.ZodType<OnProgress, OnProgress, z.core.$ZodTypeInternals<OnProgress, OnProgress>>>;
}, z.core.$strict>;

interface Queries {
    all<Row>(statement: Statement): Promise<Row[]>;
    inPartition?(partition: number): Queries;
    readonly partition?: number;
}

declare const queue: {
    setAside: import("./operation.js").Operation<(options?: {
        limit?: number | undefined;
    } | undefined) => Promise<import("../members/queue-results.js").SetAsideCheckIn[]>>;
    retry: import("./operation.js").Operation<(id?: string | undefined) => Promise<{
        retried: number;
    }>>;
    discard: import("./operation.js").Operation<(which: string | {
        all: true;
    }) => Promise<{
        discarded: number;
    }>>;
};

export interface Queued extends z.infer<typeof queuedShape> {
}

declare const queuedShape: z.ZodObject<{
    acceptedAt: z.ZodString;
}, z.core.$strip>;

declare const rangeQuery: z.ZodObject<{
    within: z.ZodOptional<z.ZodType<import("../selections.js").CheckedSegment, import("../segment.js").Segment, z.core.$ZodTypeInternals<import("../selections.js").CheckedSegment, import("../segment.js").Segment>>>;
    from: z.ZodString;
    to: z.ZodString;
    source: z.ZodString;
}, z.core.$strip>;

export interface Rank extends z.infer<typeof rankShape> {
}

declare const rankShape: z.ZodObject<{
    rank: z.ZodInt;
    score: z.ZodInt;
}, z.core.$strip>;

export interface ReadOptions extends Given<{
    consistent: typeof consistent;
}> {
}

declare const reads: {
    status: import("./operation.js").Operation<(user: UserId, options?: {
        consistent?: boolean | undefined;
    } | undefined) => Promise<Status>>;
    statuses: import("./operation.js").Operation<(users: readonly UserId[], options?: {
        consistent?: boolean | undefined;
    } | undefined) => Promise<Status[]>>;
    calendar: import("./operation.js").Operation<(user: UserId, month?: string | undefined, options?: {
        consistent?: boolean | undefined;
    } | undefined) => Promise<import("../rules/results.js").Calendar>>;
    history: import("./operation.js").Operation<(user: UserId, options?: {
        from?: string | undefined;
        to?: string | undefined;
        consistent?: boolean | undefined;
    } | undefined) => Promise<import("../rules/results.js").History>>;
    ledger: import("./operation.js").Operation<(user: UserId, options?: {
        limit?: number | undefined;
        cursor?: string | null | undefined;
        consistent?: boolean | undefined;
    } | undefined) => Promise<import("../rules/results.js").LedgerPage>>;
    atRisk: import("./operation.js").Operation<(options: {
        withinHours: number;
        after?: UserId | undefined;
        minStreak?: number | undefined;
        of?: "day" | "week" | undefined;
    }) => AsyncIterable<Status>>;
};

interface ReadShare extends Queries {
    snapshot<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result>;
}

interface Receipt {
    key: string;
    call: string;
    expiresMs: number;
    outcome: 'recorded' | 'duplicate';
    day: EpochDay | null;
    entry: (EntryLink & {
        guest?: Slot;
    }) | null;
    predatesFormat4: boolean;
}

interface ReceiptRow {
    source: number;
    slot: Slot;
    receipt: Receipt;
}

declare class RecentCounters {
    #private;
    readerFor(db: Database): Promise<(tx: Queries) => Counters | Promise<Counters>>;
}

declare class RecentFailures {
    #private;
    note(code: FailureCode, cause: unknown): void;
    end(code: FailureCode): void;
    get current(): {
        code: FailureCode;
        detail: string;
    }[];
}

interface RecordName {
    source: number;
    user: string;
}

type RedisClient = Redis | Cluster;

declare class RedisIndex {
    #private;
    readonly connection: Connection;
    readonly cache: Cache;
    readonly lanes: Lanes;
    failure: unknown;
    reachedSinceMs: number;
    hasLostWrites: boolean;
    constructor(connection: Connection, parts: StoreParts);
    get trusted(): CacheVersion | null;
    trust(version: CacheVersion, untilMs: number): void;
    lookForLostWrites(foldedUpToMs: number): Promise<void>;
    get keptFrom(): EpochDay;
    attempt<Result>(work: () => Promise<Result>): Promise<Result | null>;
    probe(): Promise<boolean>;
    record(name: RecordName): Promise<Buffer | null>;
    member(name: RecordName): Promise<Member | null>;
    members(names: RecordName[]): Promise<(Member | null)[]>;
    hasBit(name: BitName): Promise<boolean>;
    remember(version: CacheVersion, records: readonly CachedRecord[]): Promise<void>;
    apply(version: CacheVersion, records: readonly CachedRecord[], effects: Effects, transactions: Transactions): Promise<boolean | null>;
    transactionsByLane(transactions: Transactions): LaneTransactions;
    reset({ tick, slots }: Counters, takeOver?: boolean): Promise<CacheVersion>;
}

declare const redisOptions: z.ZodObject<{
    from: z.ZodUnion<readonly [
        z.ZodString,
        z.ZodReadonly<z.ZodArray<z.ZodString>>
    ]>;
    layout: z.ZodEnum<{
        day: "day";
        "user-month": "user-month";
        "user-year": "user-year";
        "user-since": "user-since";
        "day-set": "day-set";
        bitmapist: "bitmapist";
        "since-2020": "since-2020";
    }>;
    key: z.ZodString;
    firstBit: z.ZodOptional<z.ZodType<0 | 1, 0 | 1, z.core.$ZodTypeInternals<0 | 1, 0 | 1>>>;
    since: z.ZodOptional<z.ZodString>;
    sharedBit: z.ZodOptional<z.ZodEnum<{
        "31st": "31st";
        "1st": "1st";
        both: "both";
    }>>;
    dryRun: z.ZodOptional<z.ZodBoolean>;
    skipBadRows: z.ZodOptional<z.ZodBoolean>;
    onProgress: z.ZodOptional<z.ZodType<OnProgress, OnProgress, z.core.$ZodTypeInternals<OnProgress, OnProgress>>>;
    program: z.ZodOptional<z.ZodString>;
    event: z.ZodOptional<z.ZodString>;
}, z.core.$strict>;

export type Refusal = z.infer<typeof refusalShape>;

declare const refusalShape: z.ZodEnum<{
    blocked: "blocked";
    too_late: "too_late";
    in_future: "in_future";
    not_running: "not_running";
    make_up_off: "make_up_off";
    not_past: "not_past";
    too_old: "too_old";
    before_first_day: "before_first_day";
    monthly_limit: "monthly_limit";
    price_changed: "price_changed";
    insufficient_balance: "insufficient_balance";
    not_marked: "not_marked";
    too_often: "too_often";
    at_limit: "at_limit";
    sold_out: "sold_out";
    goal_not_met: "goal_not_met";
    erased: "erased";
}>;

interface ReportParts {
    store: Store;
    bitmaps: BitmapCache;
    presence: {
        rooms: Rooms;
    };
}

export interface ReportQuery extends z.input<typeof periodQuery> {
}

declare const reports: {
    active: Operation<(query: {
        from: string;
        to: string;
        source: string;
        within?: Segment | undefined;
        by?: "day" | "week" | "month" | undefined;
        weekStart?: "monday" | "sunday" | undefined;
        rolling?: number | undefined;
    }) => Promise<import("../analytics/reports/active.js").ActiveRow[]>>;
    retention: Operation<(query: {
        from: string;
        to: string;
        source: string;
        periods: number;
        within?: Segment | undefined;
        by?: "day" | "week" | "month" | undefined;
        weekStart?: "monday" | "sunday" | undefined;
        returnSource?: string | undefined;
        cohort?: "any" | "first" | undefined;
        mode?: "on" | "on_or_after" | undefined;
    }) => Promise<import("../analytics/reports/retention.js").Retention>>;
    lifecycle: Operation<(query: {
        from: string;
        to: string;
        source: string;
        within?: Segment | undefined;
        by?: "day" | "week" | "month" | undefined;
        weekStart?: "monday" | "sunday" | undefined;
    }) => Promise<import("../analytics/reports/lifecycle.js").LifecycleRow[]>>;
    frequency: Operation<(query: {
        from: string;
        to: string;
        source: string;
        within?: Segment | undefined;
    }) => Promise<import("../analytics/reports/frequency.js").FrequencyRow[]>>;
};

declare class Restores {
    #private;
    count: number;
    readonly check: () => Promise<void>;
    constructor(db: Database, onError: (error: unknown) => void);
    watch(forget: Forget): void;
    beforeCaching(counter: 'slots' | 'tick', value: number): Promise<void>;
}

export interface RestRule extends z.infer<typeof restRuleField> {
}

declare const restRuleField: z.ZodObject<{
    weekdays: z.ZodOptional<z.ZodArray<z.ZodEnum<{
        mon: "mon";
        tue: "tue";
        wed: "wed";
        thu: "thu";
        fri: "fri";
        sat: "sat";
        sun: "sun";
    }>>>;
    dates: z.ZodOptional<z.ZodArray<z.ZodString>>;
    except: z.ZodOptional<z.ZodArray<z.ZodString>>;
}, z.core.$strict>;

export interface Retention extends z.infer<typeof retentionShape> {
}

declare const retentionQuery: z.ZodObject<{
    within: z.ZodOptional<z.ZodType<import("../selections.js").CheckedSegment, import("../segment.js").Segment, z.core.$ZodTypeInternals<import("../selections.js").CheckedSegment, import("../segment.js").Segment>>>;
    from: z.ZodString;
    to: z.ZodString;
    source: z.ZodString;
    by: z.ZodOptional<z.ZodEnum<{
        day: "day";
        week: "week";
        month: "month";
    }>>;
    weekStart: z.ZodOptional<z.ZodEnum<{
        monday: "monday";
        sunday: "sunday";
    }>>;
    periods: z.ZodNumber;
    returnSource: z.ZodOptional<z.ZodString>;
    cohort: z.ZodOptional<z.ZodEnum<{
        any: "any";
        first: "first";
    }>>;
    mode: z.ZodOptional<z.ZodEnum<{
        on: "on";
        on_or_after: "on_or_after";
    }>>;
}, z.core.$strip>;

export interface RetentionQuery extends z.input<typeof retentionQuery> {
}

declare const retentionShape: z.ZodObject<{
    cohorts: z.ZodArray<z.ZodObject<{
        period: z.ZodString;
        size: z.ZodInt;
        returned: z.ZodArray<z.ZodNullable<z.ZodInt>>;
        completePeriods: z.ZodInt;
    }, z.core.$strip>>;
    mean: z.ZodArray<z.ZodNullable<z.ZodNumber>>;
}, z.core.$strip>;

export interface Reward extends z.infer<typeof rewardShape> {
}

export interface RewardRule extends z.infer<typeof rewardRuleKeys> {
}

declare const rewardRuleKeys: z.ZodObject<{
    id: z.ZodString;
    count: z.ZodOptional<z.ZodEnum<{
        week: "week";
        month: "month";
        total: "total";
        streak: "streak";
        month_streak: "month_streak";
        week_streak: "week_streak";
        longest: "longest";
    }>>;
    steps: z.ZodOptional<z.ZodArray<z.ZodType<Record<string, number>, Record<string, number>, z.core.$ZodTypeInternals<Record<string, number>, Record<string, number>>>>>;
    after: z.ZodOptional<z.ZodEnum<{
        restart: "restart";
        repeat_last: "repeat_last";
        stop: "stop";
    }>>;
    every: z.ZodOptional<z.ZodNumber>;
    give: z.ZodOptional<z.ZodType<Record<string, number>, Record<string, number>, z.core.$ZodTypeInternals<Record<string, number>, Record<string, number>>>>;
    milestones: z.ZodOptional<z.ZodType<Record<number, Amounts>, unknown, z.core.$ZodTypeInternals<Record<number, Amounts>, unknown>>>;
    dates: z.ZodOptional<z.ZodType<Record<string, Record<string, number>>, Record<string, Record<string, number>>, z.core.$ZodTypeInternals<Record<string, Record<string, number>>, Record<string, Record<string, number>>>>>;
    from: z.ZodOptional<z.ZodString>;
    to: z.ZodOptional<z.ZodString>;
    firstDays: z.ZodOptional<z.ZodNumber>;
}, z.core.$strict>;

declare const rewardShape: z.ZodObject<{
    pool: z.ZodOptional<z.ZodString>;
    prize: z.ZodOptional<z.ZodString>;
    rule: z.ZodString;
    asset: z.ZodString;
    amount: z.ZodInt;
}, z.core.$strip>;

declare const rewardsQuery: z.ZodObject<{
    by: z.ZodOptional<z.ZodEnum<{
        day: "day";
        week: "week";
        month: "month";
    }>>;
    weekStart: z.ZodOptional<z.ZodEnum<{
        monday: "monday";
        sunday: "sunday";
    }>>;
    from: z.ZodString;
    to: z.ZodString;
    program: z.ZodString;
}, z.core.$strip>;

export interface RewardsQuery extends z.input<typeof rewardsQuery> {
}

export interface RewardsRow extends z.infer<typeof rewardsRowShape> {
}

declare const rewardsRowShape: z.ZodObject<{
    period: z.ZodString;
    asset: z.ZodString;
    issued: z.ZodInt;
    spent: z.ZodInt;
    expired: z.ZodInt;
    takenBack: z.ZodInt;
    erased: z.ZodInt;
    outstanding: z.ZodNullable<z.ZodInt>;
    byRule: z.ZodRecord<z.ZodString, z.ZodInt>;
}, z.core.$strip>;

export type Role = z.infer<typeof roleField>;

declare const roleField: z.ZodEnum<{
    admin: "admin";
    write: "write";
    read: "read";
}>;

declare const room: {
    count: import("./operation.js").Operation<() => Promise<number>>;
    history: import("./operation.js").Operation<(options: {
        from: string | Date;
        to: string | Date;
    }) => Promise<PresenceMinute[]>>;
    peak: import("./operation.js").Operation<(options: {
        from: string | Date;
        to: string | Date;
    }) => Promise<PresenceMinute | null>>;
    isOnline: import("./operation.js").Operation<(user: UserId) => Promise<boolean>>;
    heartbeat: import("./operation.js").Operation<(user: UserId, options?: {
        device?: string | undefined;
    } | undefined) => Promise<void>>;
    leave: import("./operation.js").Operation<(user: UserId, options?: {
        device?: string | undefined;
    } | undefined) => Promise<void>>;
};

export interface Room extends Methods<typeof room> {
}

export interface RoomCount extends z.infer<typeof roomCountShape> {
}

declare const roomCountShape: z.ZodObject<{
    room: z.ZodString;
    users: z.ZodInt;
}, z.core.$strip>;

declare const roomOptions: {
    timeoutSeconds: z.ZodOptional<z.ZodNumber>;
};

export interface RoomOptions extends Given<typeof roomOptions> {
}

declare const rooms: {
    rooms: import("./operation.js").Operation<() => Promise<import("../presence/presence.js").RoomCount[]>>;
};

interface Rooms {
    heartbeat(room: string, slot: number, device: string, timeoutSeconds: number, nowMs: number): Promise<void>;
    leave(room: string, slot: number, device: string | null, nowMs: number): Promise<void>;
    has(room: string, slot: number, atMs: number): Promise<boolean>;
    count(room: string, atMs: number): Promise<number>;
    offsets(room: string, shard: number, atMs: number): Promise<ArrayLike<number>>;
    names(atMs: number): Promise<string[]>;
}

interface Rules extends Clock {
    clockChanges: readonly ClockChange[];
    starts: EpochDay;
    ends: EpochDay;
    lateMs: number;
    maxFreezes: number;
    makeUp: (MakeUpRules & Required<Pick<MakeUpRules, 'cost'>>) | null;
    goal: GoalRule | null;
    schedule: Schedule;
    rewards: CompiledReward[];
    boosts: Boost[];
    boostTags: string[];
    pools: ReadonlyMap<string, Pool>;
    expiry: ReadonlyMap<string, Expiry>;
    walletClock: Clock | null;
}

interface RulesRow {
    source: number;
    version: number;
    rules: ProgramRules;
    createdMs: number;
    actor: string | null;
    history: ScheduleHistory;
}

interface Run extends DayRange {
    length: number;
}

export interface SavedProgram extends ProgramInfo {
    neverPays?: NeverPays[];
}

declare class Schedule {
    #private;
    static readonly plain: Schedule;
    readonly weekStart: WeekStart;
    readonly hasWeeks: boolean;
    private constructor();
    static of(written: Written, history?: ScheduleHistory): Schedule;
    equals(other: Schedule): boolean;
    isRest(day: EpochDay): boolean;
    throughRest(day: EpochDay, step?: 1 | -1): EpochDay;
    weekAround(day: EpochDay): DayRange;
    weekGoalOn(day: EpochDay): number | null;
}

interface ScheduleHistory {
    rest: Earlier<RestRule>[];
    weekGoals: Earlier<number | null>[];
}

interface Section {
    board: Board;
    zone: string;
    from: number;
    until: number;
}

export type Segment = z.input<(typeof LEAVES)[keyof typeof LEAVES]> | {
    and: Segment[];
} | {
    or: Segment[];
} | {
    xor: Segment[];
} | {
    not: Segment;
};

declare const segments: {
    count: Operation<(segment: Segment) => Promise<number>>;
    has: Operation<(segment: Segment, user: UserId) => Promise<boolean>>;
    users: Operation<(segment: Segment) => AsyncIterable<string>>;
    usersPage: Operation<(segment: Segment, options?: {
        limit?: number | undefined;
        cursor?: string | undefined;
    } | undefined) => Promise<UserPage>>;
};

type Selection = (view: ShardView) => Promise<Bitmap>;

type Series = Omit<ShardName, 'day'>;

declare const SET_KINDS: readonly [
    "active",
    "first",
    "tag",
    "erased"
];

export interface SetAsideCheckIn extends z.infer<typeof setAsideShape> {
}

declare const setAsideShape: z.ZodObject<{
    id: z.ZodString;
    reason: z.ZodString;
    program: z.ZodString;
    user: z.ZodString;
    acceptedAt: z.ZodString;
}, z.core.$strip>;

type SetKind = (typeof SET_KINDS)[number];

interface SetName {
    source: number;
    kind: SetKind;
    day: EpochDay;
}

type Sets = Omit<SetName, 'day'>;

interface Settings {
    installation: string;
    timeZone: string;
    tokenSecret: string;
    erasureKey: string;
    format4SinceMs: number;
    archivedThrough?: string;
    detachedFrom?: {
        installation: string;
        atMs: number;
    }[];
}

declare class ShardLoader {
    #private;
    readonly cache: BitmapCache;
    readonly pacer: Pacer;
    constructor(store: Store, cache: BitmapCache, pacer: Pacer);
    eachDay(series: Series, range: DayRange, visit: Visit): Promise<void>;
    eachPart(series: Series, range: DayRange, visit: Visit): Promise<void>;
}

interface ShardName extends SetName {
    shard: number;
}

declare class ShardView {
    #private;
    readonly shard: number;
    readonly slots: number;
    constructor(loader: ShardLoader, shard: number, slots: number);
    eachDay(sets: Sets, range: DayRange, visit: Visit): Promise<void>;
    days(sets: Sets, range: DayRange): Promise<Bitmap[]>;
    union(sets: Sets, range: DayRange): Promise<Bitmap>;
    keep(bitmap: Bitmap): Bitmap;
    scoped<Result>(work: () => Promise<Result>): Promise<Result>;
    pause(): Promise<void> | undefined;
    close(): void;
}

type Slot = number & {
    readonly brand: 'Slot';
};

interface Source {
    id: number;
    name: string;
    kind: 'program' | 'event';
    rules: Rules;
    version: number;
    wallet: number;
}

export interface SourceInfo extends z.infer<typeof sourceShape> {
}

declare const sourceShape: z.ZodObject<{
    name: z.ZodString;
    kind: z.ZodEnum<{
        program: "program";
        event: "event";
    }>;
    timeZone: z.ZodString;
    today: z.ZodString;
}, z.core.$strip>;

export type Span = {
    from: string;
    to: string;
} | {
    on: string;
};

declare const sqlOptions: z.ZodObject<{
    from: z.ZodString;
    layout: z.ZodEnum<{
        "user-month": "user-month";
        "check-in": "check-in";
    }>;
    table: z.ZodString;
    yearColumn: z.ZodOptional<z.ZodString>;
    monthColumn: z.ZodOptional<z.ZodString>;
    dayColumn: z.ZodOptional<z.ZodString>;
    bitsColumn: z.ZodOptional<z.ZodString>;
    bitOrder: z.ZodOptional<z.ZodEnum<{
        lowest: "lowest";
        leftmost: "leftmost";
    }>>;
    firstBit: z.ZodOptional<z.ZodType<0 | 1, 0 | 1, z.core.$ZodTypeInternals<0 | 1, 0 | 1>>>;
    dateColumn: z.ZodOptional<z.ZodString>;
    timeColumn: z.ZodOptional<z.ZodString>;
    ownOffset: z.ZodOptional<z.ZodBoolean>;
    fromZone: z.ZodOptional<z.ZodPipe<z.ZodString, z.ZodTransform<string, string>>>;
    userColumn: z.ZodOptional<z.ZodString>;
    where: z.ZodOptional<z.ZodType<string[], string | readonly string[], z.core.$ZodTypeInternals<string[], string | readonly string[]>>>;
    dryRun: z.ZodOptional<z.ZodBoolean>;
    skipBadRows: z.ZodOptional<z.ZodBoolean>;
    onProgress: z.ZodOptional<z.ZodType<OnProgress, OnProgress, z.core.$ZodTypeInternals<OnProgress, OnProgress>>>;
    program: z.ZodOptional<z.ZodString>;
    event: z.ZodOptional<z.ZodString>;
}, z.core.$strict>;

interface SqlProgress extends Counters, PartitionOutboxes {
    oldest: number | null;
    newest: number | null;
    tasks: number;
}

interface Statement {
    parts: readonly string[];
    values: readonly Interpolated[];
    keys?: Keys;
    partitionKey?: number;
}

export type Stats = typeof ZERO_STATS;

export interface Status extends z.infer<typeof statusShape> {
}

declare const statusShape: z.ZodObject<{
    user: z.ZodString;
    today: z.ZodString;
    timeZone: z.ZodString;
    nextDayAt: z.ZodString;
    checkedInToday: z.ZodBoolean;
    streak: z.ZodInt;
    longestStreak: z.ZodInt;
    totalDays: z.ZodInt;
    monthDays: z.ZodInt;
    lastDay: z.ZodNullable<z.ZodString>;
    balances: z.ZodRecord<z.ZodString, z.ZodInt>;
    expiring: z.ZodArray<z.ZodObject<{
        asset: z.ZodString;
        amount: z.ZodInt;
        lastDay: z.ZodString;
    }, z.core.$strip>>;
    overpaid: z.ZodArray<z.ZodObject<{
        rule: z.ZodNullable<z.ZodString>;
        asset: z.ZodString;
        amount: z.ZodInt;
    }, z.core.$strip>>;
    nextRewards: z.ZodArray<z.ZodObject<{
        pool: z.ZodOptional<z.ZodString>;
        prize: z.ZodOptional<z.ZodString>;
        rule: z.ZodString;
        asset: z.ZodString;
        amount: z.ZodInt;
    }, z.core.$strip>>;
    cycles: z.ZodArray<z.ZodObject<{
        rule: z.ZodString;
        steps: z.ZodArray<z.ZodRecord<z.ZodString, z.ZodInt>>;
        done: z.ZodInt;
        until: z.ZodOptional<z.ZodString>;
    }, z.core.$strip>>;
    makeUp: z.ZodNullable<z.ZodObject<{
        cost: z.ZodRecord<z.ZodString, z.ZodInt>;
        left: z.ZodNullable<z.ZodInt>;
    }, z.core.$strip>>;
    goal: z.ZodNullable<z.ZodObject<{
        amount: z.ZodInt;
        unit: z.ZodNullable<z.ZodString>;
        done: z.ZodInt;
    }, z.core.$strip>>;
    week: z.ZodNullable<z.ZodObject<{
        goal: z.ZodInt;
        done: z.ZodInt;
        streak: z.ZodInt;
        longest: z.ZodInt;
    }, z.core.$strip>>;
    hidden: z.ZodBoolean;
    blocked: z.ZodBoolean;
}, z.core.$strip>;

export interface StockRule extends z.infer<typeof stockRuleField> {
}

declare const stockRuleField: z.ZodObject<{
    total: z.ZodOptional<z.ZodNumber>;
    perDay: z.ZodOptional<z.ZodNumber>;
    perUser: z.ZodOptional<z.ZodNumber>;
}, z.core.$strict>;

declare class Store {
    #private;
    readonly db: Database;
    readonly location: string;
    readonly reads: ReadShare;
    readonly failures: RecentFailures;
    readonly recentCounters: RecentCounters;
    readonly idempotencyMs: number;
    readonly catalogs: Catalogs;
    readonly clock: ClockCheck;
    readonly restores: Restores;
    readonly redis: RedisIndex | null;
    readonly sync: Sync;
    readonly wiper: Wiper;
    readonly stats: Stats;
    readonly nowMs: () => number;
    readonly randomInt: (bound: number) => number;
    readonly onError: (error: unknown) => void;
    private constructor();
    static open(options: StoreOptions): Promise<Store>;
    write<Locked, Result>(db: Database, lock: (tx: Transaction) => Promise<Locked>, decide: (locked: Locked, changes: Changes, tx: Transaction) => Promise<Result>): Promise<Result>;
    noteDamage(): void;
    close(): Promise<void>;
}

type StoredCredit = [
    key: string,
    day: EpochDay,
    lastDay: EpochDay | null,
    amount: number
];

interface StoredMember {
    readonly version: number;
    readonly member: Member;
    readonly asOf: EpochDay;
    readonly ledgerDay: EpochDay | null;
    readonly receipts: readonly Receipt[];
    readonly hasReceiptRows: boolean;
    readonly carried: ReadonlyMap<string, number>;
    readonly carriedAtMs: number;
}

interface StoredSummary {
    paid: [
        string,
        number
    ][];
    days: [
        EpochMonth,
        number
    ][];
    excused: [
        EpochMonth,
        number
    ][];
    expired: [
        string,
        number
    ][];
    unknownUntilMs: number;
    credits?: StoredCredit[];
    untrackedThrough?: EpochDay;
}

interface StoreOptions {
    database: string;
    redis?: string | readonly string[] | RedisClient;
    redisPrefix: string;
    takeOverRedis?: boolean;
    timeZone?: string;
    mayUpgrade?: boolean;
    idempotencyHours?: number;
    nowMs(): number;
    checksClock?: boolean;
    randomInt?(bound: number): number;
    onError(error: unknown): void;
}

interface StoreParts {
    db: Database;
    catalogs: Catalogs;
    clock: ClockCheck;
    restores: Restores;
    stats: Stats;
    nowMs(): number;
    onError(error: unknown): void;
}

export interface StreakLostEvent extends z.infer<typeof streakLostEventShape> {
}

declare const streakLostEventShape: z.ZodObject<{
    id: z.ZodString;
    type: z.ZodLiteral<"streak_lost">;
    timestamp: z.ZodString;
    data: z.ZodObject<{
        program: z.ZodString;
        user: z.ZodString;
        length: z.ZodInt;
        lastDay: z.ZodString;
    }, z.core.$strip>;
}, z.core.$strip>;

export interface Subscriber extends z.infer<typeof subscriberShape> {
}

interface SubscriberRow {
    name: string;
    url: string | null;
    secret: string | null;
    types: EventType[] | null;
    oldSecret: string | null;
    oldSecretUntilMs: number | null;
    disabledMs: number | null;
    sentFrom: string | null;
}

declare const subscriberShape: z.ZodObject<{
    name: z.ZodString;
    url: z.ZodNullable<z.ZodString>;
    types: z.ZodNullable<z.ZodArray<z.ZodEnum<{
        time_zone: "time_zone";
        check_in: "check_in";
        set_goal: "set_goal";
        make_up: "make_up";
        revoke: "revoke";
        excuse: "excuse";
        grant: "grant";
        spend: "spend";
        import: "import";
        expire: "expire";
        end_excuse: "end_excuse";
        merge: "merge";
        streak_lost: "streak_lost";
        erase: "erase";
    }>>>;
    disabledAt: z.ZodOptional<z.ZodString>;
}, z.core.$strip>;

interface Surroundings {
    tags: ReadonlySet<string>;
    walletZone: string | null;
}

declare class Sync {
    #private;
    sqlProgress: SqlProgress;
    readonly flush: () => Promise<void>;
    readonly tryFlush: () => Promise<void>;
    failure: unknown;
    readonly checkNow: () => Promise<void>;
    constructor(parts: FoldParts, sqlProgress: SqlProgress);
    start(): void;
    stop(): Promise<void>;
    noteWrite(): void;
    get lagMs(): number;
    catchUp(): Promise<void>;
}

interface Table {
    name: string;
    columns: Record<string, ColumnType>;
    key: string[];
    wide?: boolean;
    isDistributed?: boolean;
}

declare const tags: {
    list: import("./operation.js").Operation<() => Promise<string[]>>;
    delete: import("./operation.js").Operation<(tag: string, options: {
        confirm: string;
        actor?: string | undefined;
    }) => Promise<void>>;
    add: import("./operation.js").Operation<(tag: string, users: readonly UserId[]) => Promise<{
        added: number;
    }>>;
    remove: import("./operation.js").Operation<(tag: string, users: readonly UserId[]) => Promise<{
        removed: number;
    }>>;
    of: import("./operation.js").Operation<(user: UserId) => Promise<string[]>>;
};

export interface Tags extends Methods<typeof tags> {
}

declare class Timeline {
    #private;
    static readonly empty: Timeline;
    readonly months: readonly MonthMarks[];
    readonly past: Past | null;
    readonly schedule: Schedule;
    constructor(months: readonly MonthMarks[], past: Past | null, schedule?: Schedule);
    under(schedule: Schedule): Timeline;
    get whole(): Timeline;
    monthMarks(month: EpochMonth): MonthMarks;
    markOn(day: EpochDay): Mark | null;
    with(day: EpochDay, mark: Mark | null): Timeline;
    eachRun(visit: (from: EpochDay, to: EpochDay, length: number) => void): void;
    get runs(): Run[];
    get runLengths(): readonly number[];
    runHolding(day: EpochDay): Run | undefined;
    only(month: EpochMonth): Timeline;
    within({ from, to }: DayRange): Timeline;
    get countingDays(): EpochDay[];
    get longest(): number;
    get weekRuns(): readonly Run[];
    weekRunHolding(day: EpochDay): Run | undefined;
    get longestInWeeks(): number;
    get total(): number;
    countIn({ from, to }: DayRange): number;
    countInMonth(month: EpochMonth): number;
    get firstDay(): EpochDay | null;
    get firstActiveDay(): EpochDay | null;
    get lastDay(): EpochDay | null;
    summedUpBefore(start: EpochMonth): Timeline;
}

export interface TokenClaims extends z.infer<typeof claimsShape> {
}

declare const tokenOptions: {
    user: z.ZodPipe<z.ZodCustom<UserId, UserId>, z.ZodTransform<string, UserId>>;
    can: z.ZodType<("time_zone" | "read" | "check_in" | "progress" | "set_goal" | "make_up" | "heartbeat" | "leaderboard")[], readonly ("time_zone" | "read" | "check_in" | "progress" | "set_goal" | "make_up" | "heartbeat" | "leaderboard")[], z.core.$ZodTypeInternals<("time_zone" | "read" | "check_in" | "progress" | "set_goal" | "make_up" | "heartbeat" | "leaderboard")[], readonly ("time_zone" | "read" | "check_in" | "progress" | "set_goal" | "make_up" | "heartbeat" | "leaderboard")[]>>;
    programs: z.ZodOptional<z.ZodType<string[], readonly string[], z.core.$ZodTypeInternals<string[], readonly string[]>>>;
    rooms: z.ZodOptional<z.ZodType<string[], readonly string[], z.core.$ZodTypeInternals<string[], readonly string[]>>>;
    ttlSeconds: z.ZodOptional<z.ZodNumber>;
};

export interface TokenOptions extends Given<typeof tokenOptions> {
}

declare const tokens: {
    issue: import("./operation.js").Operation<(options: {
        user: UserId;
        can: readonly ("time_zone" | "read" | "check_in" | "progress" | "set_goal" | "make_up" | "heartbeat" | "leaderboard")[];
        programs?: readonly string[] | undefined;
        rooms?: readonly string[] | undefined;
        ttlSeconds?: number | undefined;
    }) => Promise<{
        token: string;
        expiresAt: string;
    }>>;
    verify: import("./operation.js").Operation<(token: string) => Promise<import("../access/results.js").TokenClaims>>;
    revoke: import("./operation.js").Operation<(user: UserId, options?: {
        actor?: string | undefined;
    } | undefined) => Promise<void>>;
};

export interface Tokens extends Methods<typeof tokens> {
}

interface Transaction extends Queries {
    lock<Row>(statement: Statement): Promise<Row[]>;
    lockFree<Row>(statement: Statement): Promise<Row[]>;
    run(statement: Statement): void;
    insert(table: Table, rows: readonly (readonly Value[])[], onConflict?: OnConflict): void;
    sendAhead?(): Promise<void>;
    aside?<Result>(work: (tx: Transaction) => Promise<Result>): Promise<Result>;
}

type Transactions = readonly {
    transactionId: string;
    lanes: Iterable<number>;
}[];

declare const transfer: {
    importFile: import("./operation.js").Operation<(input: FileInput, options?: {
        user?: import("../input/fields.js").UserId | undefined;
        program?: string | undefined;
        event?: string | undefined;
        dryRun?: boolean | undefined;
        onProgress?: import("../index.js").OnProgress | undefined;
        layout?: "rows" | "day-columns" | "user-columns" | undefined;
        dateOrder?: "mdy" | "dmy" | "ymd" | undefined;
        dateColumn?: string | undefined;
        timeColumn?: string | undefined;
        ownOffset?: boolean | undefined;
        fromZone?: string | undefined;
        sheet?: string | undefined;
        encoding?: string | undefined;
        delimiter?: string | undefined;
        userColumn?: string | undefined;
        where?: string | readonly string[] | undefined;
        skipBadRows?: boolean | undefined;
    } | undefined) => Promise<import("../transfer/api.js").ImportSummary>>;
    importRedis: import("./operation.js").Operation<(options: {
        key: string;
        from: string | readonly string[];
        layout: "day" | "user-month" | "user-year" | "user-since" | "day-set" | "bitmapist" | "since-2020";
        program?: string | undefined;
        event?: string | undefined;
        dryRun?: boolean | undefined;
        onProgress?: import("../index.js").OnProgress | undefined;
        skipBadRows?: boolean | undefined;
        firstBit?: 0 | 1 | undefined;
        since?: string | undefined;
        sharedBit?: "31st" | "1st" | "both" | undefined;
    }) => Promise<import("../transfer/api.js").ImportSummary>>;
    importSql: import("./operation.js").Operation<(options: {
        from: string;
        layout: "user-month" | "check-in";
        table: string;
        program?: string | undefined;
        event?: string | undefined;
        dryRun?: boolean | undefined;
        onProgress?: import("../index.js").OnProgress | undefined;
        dateColumn?: string | undefined;
        timeColumn?: string | undefined;
        ownOffset?: boolean | undefined;
        fromZone?: string | undefined;
        userColumn?: string | undefined;
        where?: string | readonly string[] | undefined;
        skipBadRows?: boolean | undefined;
        firstBit?: 0 | 1 | undefined;
        yearColumn?: string | undefined;
        monthColumn?: string | undefined;
        dayColumn?: string | undefined;
        bitsColumn?: string | undefined;
        bitOrder?: "lowest" | "leftmost" | undefined;
    }) => Promise<import("../transfer/api.js").ImportSummary>>;
    importBalances: import("./operation.js").Operation<(input: FileInput, options?: {
        asset?: string | undefined;
        program?: string | undefined;
        dryRun?: boolean | undefined;
        onProgress?: import("../index.js").OnProgress | undefined;
        sheet?: string | undefined;
        encoding?: string | undefined;
        delimiter?: string | undefined;
        userColumn?: string | undefined;
        where?: string | readonly string[] | undefined;
        skipBadRows?: boolean | undefined;
        amountColumn?: string | undefined;
    } | undefined) => Promise<import("../transfer/api.js").BalancesSummary>>;
    export: import("./operation.js").Operation<(what: "users" | "ledger" | "days", options?: {
        format?: "csv" | "jsonl" | "xlsx" | undefined;
        program?: string | undefined;
        event?: string | undefined;
    } | undefined) => AsyncGenerator<string | Uint8Array<ArrayBufferLike>, void, any>>;
    copyTo: import("./operation.js").Operation<(database: string, options?: {
        onProgress?: import("../index.js").OnProgress | undefined;
    } | undefined) => Promise<import("../transfer/api.js").CopyResult>>;
};

export interface Transfer extends Omit<Methods<typeof transfer>, 'export'> {
    export(what: 'days' | 'ledger' | 'users', options: WorkbookExportOptions): AsyncIterable<Uint8Array>;
    export(what: 'days' | 'ledger' | 'users', options?: ExportOptions): AsyncIterable<string>;
}

export interface TransferOptions extends Pick<ImportFileOptions, 'program' | 'event' | 'dryRun' | 'skipBadRows' | 'onProgress'> {
}

interface Unreachable {
    address: string;
    error: unknown;
}

export interface UserEntry extends z.infer<typeof userEntryShape> {
}

declare const userEntryShape: z.ZodObject<{
    user: z.ZodString;
    entry: z.ZodObject<{
        id: z.ZodString;
        at: z.ZodString;
        day: z.ZodOptional<z.ZodString>;
        from: z.ZodOptional<z.ZodString>;
        to: z.ZodOptional<z.ZodString>;
        goal: z.ZodOptional<z.ZodNullable<z.ZodInt>>;
        note: z.ZodOptional<z.ZodString>;
        privateNote: z.ZodOptional<z.ZodString>;
        key: z.ZodOptional<z.ZodString>;
        actor: z.ZodOptional<z.ZodString>;
        kind: z.ZodEnum<{
            time_zone: "time_zone";
            check_in: "check_in";
            set_goal: "set_goal";
            make_up: "make_up";
            revoke: "revoke";
            excuse: "excuse";
            grant: "grant";
            spend: "spend";
            import: "import";
            expire: "expire";
            end_excuse: "end_excuse";
            merge: "merge";
            carried_forward: "carried_forward";
        }>;
        changes: z.ZodArray<z.ZodObject<{
            pool: z.ZodOptional<z.ZodString>;
            prize: z.ZodOptional<z.ZodString>;
            asset: z.ZodString;
            amount: z.ZodInt;
            rule: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        withheld: z.ZodOptional<z.ZodArray<z.ZodObject<{
            rule: z.ZodNullable<z.ZodString>;
            asset: z.ZodString;
            amount: z.ZodInt;
        }, z.core.$strip>>>;
        repaid: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodInt>>;
    }, z.core.$strip>;
}, z.core.$strip>;

export interface UserExport extends z.infer<typeof userExportShape> {
}

declare const userExportShape: z.ZodObject<{
    user: z.ZodString;
    programs: z.ZodArray<z.ZodObject<{
        program: z.ZodString;
        status: z.ZodObject<{
            user: z.ZodString;
            today: z.ZodString;
            timeZone: z.ZodString;
            nextDayAt: z.ZodString;
            checkedInToday: z.ZodBoolean;
            streak: z.ZodInt;
            longestStreak: z.ZodInt;
            totalDays: z.ZodInt;
            monthDays: z.ZodInt;
            lastDay: z.ZodNullable<z.ZodString>;
            balances: z.ZodRecord<z.ZodString, z.ZodInt>;
            expiring: z.ZodArray<z.ZodObject<{
                asset: z.ZodString;
                amount: z.ZodInt;
                lastDay: z.ZodString;
            }, z.core.$strip>>;
            overpaid: z.ZodArray<z.ZodObject<{
                rule: z.ZodNullable<z.ZodString>;
                asset: z.ZodString;
                amount: z.ZodInt;
            }, z.core.$strip>>;
            nextRewards: z.ZodArray<z.ZodObject<{
                pool: z.ZodOptional<z.ZodString>;
                prize: z.ZodOptional<z.ZodString>;
                rule: z.ZodString;
                asset: z.ZodString;
                amount: z.ZodInt;
            }, z.core.$strip>>;
            cycles: z.ZodArray<z.ZodObject<{
                rule: z.ZodString;
                steps: z.ZodArray<z.ZodRecord<z.ZodString, z.ZodInt>>;
                done: z.ZodInt;
                until: z.ZodOptional<z.ZodString>;
            }, z.core.$strip>>;
            makeUp: z.ZodNullable<z.ZodObject<{
                cost: z.ZodRecord<z.ZodString, z.ZodInt>;
                left: z.ZodNullable<z.ZodInt>;
            }, z.core.$strip>>;
            goal: z.ZodNullable<z.ZodObject<{
                amount: z.ZodInt;
                unit: z.ZodNullable<z.ZodString>;
                done: z.ZodInt;
            }, z.core.$strip>>;
            week: z.ZodNullable<z.ZodObject<{
                goal: z.ZodInt;
                done: z.ZodInt;
                streak: z.ZodInt;
                longest: z.ZodInt;
            }, z.core.$strip>>;
            hidden: z.ZodBoolean;
            blocked: z.ZodBoolean;
        }, z.core.$strip>;
        days: z.ZodArray<z.ZodObject<{
            day: z.ZodString;
            mark: z.ZodEnum<{
                excused: "excused";
                made_up: "made_up";
                frozen: "frozen";
                checked: "checked";
            }>;
        }, z.core.$strip>>;
        ledger: z.ZodArray<z.ZodObject<{
            day: z.ZodOptional<z.ZodString>;
            id: z.ZodString;
            at: z.ZodString;
            kind: z.ZodEnum<{
                time_zone: "time_zone";
                check_in: "check_in";
                set_goal: "set_goal";
                make_up: "make_up";
                revoke: "revoke";
                excuse: "excuse";
                grant: "grant";
                spend: "spend";
                import: "import";
                expire: "expire";
                end_excuse: "end_excuse";
                merge: "merge";
                carried_forward: "carried_forward";
            }>;
            changes: z.ZodArray<z.ZodObject<{
                pool: z.ZodOptional<z.ZodString>;
                prize: z.ZodOptional<z.ZodString>;
                asset: z.ZodString;
                amount: z.ZodInt;
                rule: z.ZodOptional<z.ZodString>;
            }, z.core.$strip>>;
            note: z.ZodOptional<z.ZodString>;
            from: z.ZodOptional<z.ZodString>;
            to: z.ZodOptional<z.ZodString>;
            goal: z.ZodOptional<z.ZodNullable<z.ZodInt>>;
            withheld: z.ZodOptional<z.ZodArray<z.ZodObject<{
                rule: z.ZodNullable<z.ZodString>;
                asset: z.ZodString;
                amount: z.ZodInt;
            }, z.core.$strip>>>;
            repaid: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodInt>>;
        }, z.core.$strip>>;
    }, z.core.$strip>>;
    events: z.ZodArray<z.ZodObject<{
        event: z.ZodString;
        days: z.ZodArray<z.ZodString>;
    }, z.core.$strip>>;
    tags: z.ZodArray<z.ZodString>;
}, z.core.$strip>;

export type UserId = string | number | bigint;

export interface UserPage extends z.infer<typeof userPageShape> {
}

declare const userPageShape: z.ZodObject<{
    users: z.ZodArray<z.ZodString>;
    nextCursor: z.ZodNullable<z.ZodString>;
}, z.core.$strip>;

export interface UserRank extends z.infer<typeof userRankShape> {
}

declare const userRankShape: z.ZodObject<{
    rank: z.ZodInt;
    score: z.ZodInt;
    total: z.ZodInt;
    ahead: z.ZodInt;
}, z.core.$strip>;

declare const users: {
    hide: Operation<(user: UserId, options?: Given<{
        actor: typeof actor;
    }>) => Promise<UserState>>;
    show: Operation<(user: UserId, options?: Given<{
        actor: typeof actor;
    }>) => Promise<UserState>>;
    block: Operation<(user: UserId, options?: Given<{
        actor: typeof actor;
    }>) => Promise<UserState>>;
    unblock: Operation<(user: UserId, options?: Given<{
        actor: typeof actor;
    }>) => Promise<UserState>>;
    merge: Operation<(from: UserId, into: UserId, options: {
        balances: "add" | "drop";
        actor?: string | undefined;
        dryRun?: boolean | undefined;
    }) => Promise<import("../users/results.js").MergeResult>>;
    export: Operation<(user: UserId) => Promise<import("../users/results.js").UserExport>>;
    erase: Operation<(user: UserId, options?: {
        actor?: string | undefined;
    } | undefined) => Promise<{
        erased: boolean;
    }>>;
};

export interface Users extends Methods<typeof users> {
}

export interface UserState extends z.infer<typeof userStateShape> {
}

declare const userStateShape: z.ZodObject<{
    blocked: z.ZodBoolean;
    hidden: z.ZodBoolean;
}, z.core.$strip>;

type Value = number | string | Buffer | null;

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

type Visit = (bitmaps: Map<EpochDay, Bitmap>) => void | Promise<void>;

interface Waiting {
    partition: number;
    oldest: number;
    newest: number;
}

export type WebhookEvent = LedgerEvent | StreakLostEvent | EraseEvent;

declare const webhookOptions: {
    url: z.ZodOptional<z.ZodString>;
    secret: z.ZodOptional<z.ZodString>;
    types: z.ZodOptional<z.ZodNullable<z.ZodArray<z.ZodEnum<{
        time_zone: "time_zone";
        check_in: "check_in";
        set_goal: "set_goal";
        make_up: "make_up";
        revoke: "revoke";
        excuse: "excuse";
        grant: "grant";
        spend: "spend";
        import: "import";
        expire: "expire";
        end_excuse: "end_excuse";
        merge: "merge";
        streak_lost: "streak_lost";
        erase: "erase";
    }>>>>;
    actor: z.ZodOptional<z.ZodString>;
};

export interface WebhookOptions extends Given<typeof webhookOptions> {
}

declare const webhooks: {
    list: import("./operation.js").Operation<() => Promise<Subscriber[]>>;
    put: import("./operation.js").Operation<(name: string, options?: {
        url?: string | undefined;
        actor?: string | undefined;
        secret?: string | undefined;
        types?: ("time_zone" | "check_in" | "set_goal" | "make_up" | "revoke" | "excuse" | "grant" | "spend" | "import" | "expire" | "end_excuse" | "merge" | "streak_lost" | "erase")[] | null | undefined;
    } | undefined) => Promise<Subscriber & {
        secret: string;
    }>>;
    handle: import("./operation.js").Operation<(name: string, handler: (event: WebhookEvent) => unknown, options?: {
        actor?: string | undefined;
        types?: ("time_zone" | "check_in" | "set_goal" | "make_up" | "revoke" | "excuse" | "grant" | "spend" | "import" | "expire" | "end_excuse" | "merge" | "streak_lost" | "erase")[] | null | undefined;
    } | undefined) => Promise<Subscriber>>;
    remove: import("./operation.js").Operation<(name: string, options?: {
        actor?: string | undefined;
    } | undefined) => Promise<void>>;
    failed: import("./operation.js").Operation<(options?: {
        subscriber?: string | undefined;
        limit?: number | undefined;
    } | undefined) => Promise<FailedDelivery<WebhookEvent>[]>>;
    retry: import("./operation.js").Operation<(options?: {
        id?: string | undefined;
        subscriber?: string | undefined;
    } | undefined) => Promise<{
        retried: number;
        released?: string[];
    }>>;
};

export interface Webhooks extends Omit<Methods<typeof webhooks>, 'handle' | 'failed'> {
    handle(name: string, handler: (event: LedgerEvent) => unknown, options: ActorOptions & {
        types: EntryKind[];
    }): Promise<Subscriber>;
    handle(name: string, handler: (event: LedgerEvent | EraseEvent) => unknown, options?: ActorOptions & {
        types?: (EntryKind | 'erase')[] | null;
    }): Promise<Subscriber>;
    handle(name: string, handler: (event: WebhookEvent) => unknown, options: ActorOptions & {
        types: EventType[];
    }): Promise<Subscriber>;
    failed<Event extends WebhookEvent = LedgerEvent | EraseEvent>(options?: {
        subscriber?: string;
        limit?: number;
    }): Promise<FailedDelivery<Event>[]>;
}

export type Weekday = 'mon' | 'tue' | 'wed' | 'thu' | 'fri' | 'sat' | 'sun';

export type WeekStart = 'monday' | 'sunday';

export interface WhereOptions extends Pick<ImportFileOptions, 'where'> {
}

interface WinCount {
    source: number;
    day: EpochDay;
    pool: string;
    prize: string;
    won: number;
}

interface Window extends DayRange {
    firstDays: number | null;
}

type Wins = Map<string, WinCount>;

declare class Wiper {
    #private;
    readonly wipe: () => Promise<void>;
    constructor({ db, onError }: StoreParts, sync: Sync);
    noteEraseEvents(tx: Transaction): void;
    stop(): Promise<void>;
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

declare const writeOptions: {
    idempotencyKey: import("zod").ZodOptional<import("zod").ZodString>;
    note: import("zod").ZodOptional<import("zod").ZodString>;
    privateNote: import("zod").ZodOptional<import("zod").ZodString>;
    actor: import("zod").ZodOptional<import("zod").ZodString>;
    dryRun: import("zod").ZodOptional<import("zod").ZodBoolean>;
};

export interface WriteOptions extends Given<typeof writeOptions> {
}

export interface WriteResult extends z.infer<typeof writeResultShape> {
}

declare const writeResultShape: z.ZodObject<{
    outcome: z.ZodEnum<{
        recorded: "recorded";
        duplicate: "duplicate";
        refused: "refused";
    }>;
    reason: z.ZodOptional<z.ZodEnum<{
        blocked: "blocked";
        too_late: "too_late";
        in_future: "in_future";
        not_running: "not_running";
        make_up_off: "make_up_off";
        not_past: "not_past";
        too_old: "too_old";
        before_first_day: "before_first_day";
        monthly_limit: "monthly_limit";
        price_changed: "price_changed";
        insufficient_balance: "insufficient_balance";
        not_marked: "not_marked";
        too_often: "too_often";
        at_limit: "at_limit";
        sold_out: "sold_out";
        goal_not_met: "goal_not_met";
        erased: "erased";
    }>>;
    replayed: z.ZodBoolean;
    day: z.ZodOptional<z.ZodString>;
    rewards: z.ZodArray<z.ZodObject<{
        pool: z.ZodOptional<z.ZodString>;
        prize: z.ZodOptional<z.ZodString>;
        rule: z.ZodString;
        asset: z.ZodString;
        amount: z.ZodInt;
    }, z.core.$strip>>;
    cost: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodInt>>;
    entry: z.ZodNullable<z.ZodObject<{
        id: z.ZodString;
        at: z.ZodString;
        day: z.ZodOptional<z.ZodString>;
        from: z.ZodOptional<z.ZodString>;
        to: z.ZodOptional<z.ZodString>;
        goal: z.ZodOptional<z.ZodNullable<z.ZodInt>>;
        note: z.ZodOptional<z.ZodString>;
        privateNote: z.ZodOptional<z.ZodString>;
        key: z.ZodOptional<z.ZodString>;
        actor: z.ZodOptional<z.ZodString>;
        kind: z.ZodEnum<{
            time_zone: "time_zone";
            check_in: "check_in";
            set_goal: "set_goal";
            make_up: "make_up";
            revoke: "revoke";
            excuse: "excuse";
            grant: "grant";
            spend: "spend";
            import: "import";
            expire: "expire";
            end_excuse: "end_excuse";
            merge: "merge";
            carried_forward: "carried_forward";
        }>;
        changes: z.ZodArray<z.ZodObject<{
            pool: z.ZodOptional<z.ZodString>;
            prize: z.ZodOptional<z.ZodString>;
            asset: z.ZodString;
            amount: z.ZodInt;
            rule: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        withheld: z.ZodOptional<z.ZodArray<z.ZodObject<{
            rule: z.ZodNullable<z.ZodString>;
            asset: z.ZodString;
            amount: z.ZodInt;
        }, z.core.$strip>>>;
        repaid: z.ZodOptional<z.ZodRecord<z.ZodString, z.ZodInt>>;
    }, z.core.$strip>>;
    status: z.ZodObject<{
        user: z.ZodString;
        today: z.ZodString;
        timeZone: z.ZodString;
        nextDayAt: z.ZodString;
        checkedInToday: z.ZodBoolean;
        streak: z.ZodInt;
        longestStreak: z.ZodInt;
        totalDays: z.ZodInt;
        monthDays: z.ZodInt;
        lastDay: z.ZodNullable<z.ZodString>;
        balances: z.ZodRecord<z.ZodString, z.ZodInt>;
        expiring: z.ZodArray<z.ZodObject<{
            asset: z.ZodString;
            amount: z.ZodInt;
            lastDay: z.ZodString;
        }, z.core.$strip>>;
        overpaid: z.ZodArray<z.ZodObject<{
            rule: z.ZodNullable<z.ZodString>;
            asset: z.ZodString;
            amount: z.ZodInt;
        }, z.core.$strip>>;
        nextRewards: z.ZodArray<z.ZodObject<{
            pool: z.ZodOptional<z.ZodString>;
            prize: z.ZodOptional<z.ZodString>;
            rule: z.ZodString;
            asset: z.ZodString;
            amount: z.ZodInt;
        }, z.core.$strip>>;
        cycles: z.ZodArray<z.ZodObject<{
            rule: z.ZodString;
            steps: z.ZodArray<z.ZodRecord<z.ZodString, z.ZodInt>>;
            done: z.ZodInt;
            until: z.ZodOptional<z.ZodString>;
        }, z.core.$strip>>;
        makeUp: z.ZodNullable<z.ZodObject<{
            cost: z.ZodRecord<z.ZodString, z.ZodInt>;
            left: z.ZodNullable<z.ZodInt>;
        }, z.core.$strip>>;
        goal: z.ZodNullable<z.ZodObject<{
            amount: z.ZodInt;
            unit: z.ZodNullable<z.ZodString>;
            done: z.ZodInt;
        }, z.core.$strip>>;
        week: z.ZodNullable<z.ZodObject<{
            goal: z.ZodInt;
            done: z.ZodInt;
            streak: z.ZodInt;
            longest: z.ZodInt;
        }, z.core.$strip>>;
        hidden: z.ZodBoolean;
        blocked: z.ZodBoolean;
    }, z.core.$strip>;
}, z.core.$strip>;

interface Written {
    rest?: RestRule;
    weekGoal?: number;
    weekStart?: WeekStart;
}

declare const ZERO_STATS: {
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
};

export {};
