/** Every bound that a caller can run into. docs/limits.md lists them for users. */
export const limits = {
  userBytes: 128,
  nameCharacters: 64,
  idempotencyKeyCharacters: 255,
  noteCharacters: 1000,
  actorCharacters: 500,
  /** Of a hide, a block or a merge. It must fit the audit list's column `subject`. */
  reasonBytes: 256,
  /** Programs, events and tags together. `namesEver` also counts those that were deleted. */
  names: 10_000,
  namesEver: 100_000,

  amount: 1e9,
  balance: 1e15,
  assetsPerAmounts: 20,
  assetsPerUser: 200,
  rewardRules: 50,
  /** Steps, milestones or dates of one reward rule. */
  rewardEntries: 1000,
  /** The highest `every`, milestone and `perMonth`. */
  counter: 100_000,
  firstDays: 3660,
  boosts: 20,
  boostTimes: 100,
  pools: 20,
  prizesPerPool: 100,
  drawsPerWrite: 100,
  guaranteedBy: 100_000,
  tasks: 200,
  items: 1000,
  /** The ids that one program has had, in all its versions. */
  taskIdsEver: 10_000,
  itemIdsEver: 10_000,
  /** Of one purchase. */
  quantity: 10_000,
  levels: 100,
  /** Boards of amounts in one program. */
  boards: 5,
  /** On a board of amounts. */
  score: 1e15,
  /** Covers the two months that a board can answer for. A revoke takes progress off a `total` board for so long. */
  recentScoreDays: 62,
  /** How many sums of progress a member keeps for revokes: one for each day, and each day on which it was sent. */
  sentProgressRecords: 1000,
  /** Before the present week, on the `week` board. */
  earlierWeeks: 12,
  /** How many months before the present one `leaderboards` lists. The `month` board answers for older ones too. */
  listedEarlierMonths: 35,
  /** Of one `makeUpDays`. */
  makeUpDays: 366,
  remaindersPerRead: 100,
  entryIdCharacters: 100,
  /** Assets with `expires`, in one program. */
  expiringAssets: 20,
  expiryDays: 366,
  expiryMonths: 120,
  expiryYears: 10,
  /** A grant with its own `lastDay` is refused for a user who has this many lots. */
  lotsPerUser: 2000,
  /** Programs that pay into one wallet, beside its owner. */
  programsPerWallet: 1000,
  estimateDays: 366,
  rewardsReportRows: 200_000,
  lateHours: 24 * 3660,
  makeUpWindowDays: 3660,
  maxFreezes: 366,
  excuseDays: 366,
  /** Of `rest.dates`, and as many of `rest.except`. */
  restDates: 2000,
  unitCharacters: 32,
  /** How far in the future a check-in's `at` may be. */
  clockAheadMs: 5 * 60_000,
  /** How far a process's clock may be from the SQL server's. */
  clockSkewMs: 5 * 60_000,
  /** Changes of a user's zone that change their date, within `jumpWindowMs`. */
  jumps: 2,
  jumpWindowMs: 30 * 24 * 3_600_000,
  idempotencyHours: 24 * 31,

  /** Calls of one kind that wait in one process before the next is refused as `overloaded`. */
  waitingCalls: 100_000,
  queuedCheckIns: 5_000_000,
  subscribers: 20,
  fewestLedgerDays: 3,
  previewDays: 366,

  /** One answer, as JSON. */
  answerBytes: 32 * 2 ** 20,
  pageSize: 1000,
  /** A page of a statement ends once it has passed over this many entries that did not move its asset. */
  statementPassed: 20_000,
  /** How many of a user's entries in deleted programs keep their place in the statement. */
  deletedMoves: 1000,
  /** How many issues one error lists. */
  issues: 20,
  listedRanks: 1000,
  usersPerCall: 100_000,
  /** Of `statuses`, and of a board among friends. */
  usersPerRead: 1000,
  atRiskHours: 48,

  segmentDepth: 16,
  segmentNodes: 1000,
  /** Days of activity that one segment may read, summed over its nodes. */
  segmentDays: 100_000,
  /** Nodes of `streak` and `balance` in one segment. */
  segmentAccountNodes: 100,
  /** The database's users, times the programs whose accounts a segment reads. */
  accountsOverHttp: 5_000_000,
  /** What a process keeps of the users that such nodes have found. */
  accountReadings: 1000,
  accountReadingBytes: 64 * 2 ** 20,
  reportDays: 3700,
  rollingDays: 366,
  retentionPeriods: 400,
  retentionCells: 150_000,
  funnelSteps: 10,
  funnelWithinDays: 90,
  /** Of `inARow`, and of a drop-off's `length`. Each of these days takes a bitmap of the shard in memory. */
  daysInARow: 366,
  /** The days of a drop-off's range times its `length`. */
  dropOffCells: 150_000,

  presenceTimeoutSeconds: 86_400,
  devicesPerUser: 32,
  roomsPerProcess: 200_000,
  presenceHistoryDays: 94,

  importRowBytes: 2 ** 20,
  importTitleRows: 50,
  importConditions: 100,
  /** The balances that a summary lists as different from their opening. */
  importDifferences: 10_000,
  importJsonDepth: 64,
  /** Days in one request over HTTP. */
  importPageDays: 10_000,
  /** Unpacked sizes: of a whole workbook, of its table of texts (which is held in memory), and of its styles and list of sheets. */
  workbookBytes: 2 ** 30,
  workbookTextBytes: 256 * 2 ** 20,
  workbookIndexBytes: 32 * 2 ** 20,
  workbookParts: 10_000,
  /** Excel's own limit, the header included. */
  sheetRows: 2 ** 20,

  /** API keys that have not been revoked. */
  keys: 1000,
  /** Of `DAYBIT_API_KEY`, on a server that other machines can reach. */
  fewestAdminKeyCharacters: 16,
  labelCharacters: 200,
  tokenSeconds: 86_400,
  programsPerKey: 1000,
  /** Calls of `tokens.revoke`, `users.block` and `users.erase` within the longest life of a token. */
  revocations: 1_000_000,
  /** Programs of one user token, and as many rooms. */
  namesPerToken: 50,
  /** Proxies commonly refuse a header above 8 KiB. */
  tokenCharacters: 8000,

  batchItems: 1000,
  /** Request bodies: of most routes, of those that take rules or a segment, and of those that take a batch or a list of users. */
  bodyBytes: 64 * 2 ** 10,
  documentBodyBytes: 2 ** 20,
  listBodyBytes: 4 * 2 ** 20,
  /** The time in which a client must send a whole request. */
  requestMs: 60_000,

  /** What one HTTP server takes on before it answers `overloaded`. */
  connections: 20_000,
  lookupsAtOnce: 2048,
  queriesAtOnce: 1024,
  batchItemsAtOnce: 64_000,
  /** Of those items, how many are handed to the library at a time. */
  startedBatchItems: 2000,
  /** Memory for request bodies that are still arriving. As much again is for answers that clients have not read. */
  transferBytes: 64 * 2 ** 20,
  /** Unread answers that are newer than `slowTransferMs` may take this much. Past it, an answer is replaced by a refusal. */
  unreadAnswerBytes: 128 * 2 ** 20,
  /** A body or an answer that has taken this long loses its connection when another needs its memory. */
  slowTransferMs: 2000,

  /** How many events one worker sends to one subscriber at once. Slow sends count only towards the second limit. */
  webhookSends: 64,
  webhookOpenSends: 1024,
  /** The longest pause that an endpoint can ask for. */
  webhookRetryAfterMs: 24 * 3_600_000,
  /** The longest pause for an overloaded endpoint that asks for none. */
  webhookPauseMs: 60_000,
  /** Events or queued check-ins that no worker has taken up for this long are reported as a problem. */
  unattendedMs: 5000,
  /** How long events are also signed with a secret that was replaced. */
  oldSecretMs: 24 * 3_600_000,

  /** An erasure rewrites a SQLite file of up to this size at once, and a larger one no more often than this. */
  rewrittenAtOnceBytes: 16 * 2 ** 20,
  hoursBetweenRewrites: 24,
} as const;
