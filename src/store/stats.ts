export const ZERO_STATS = {
  /** Writes by outcome, without imports. */
  recorded: 0,
  duplicate: 0,
  refused: 0,
  /** Transactions of the write path, and the calls in them. */
  batches: 0,
  batchedCalls: 0,
  /** Questions that Redis answered, and that it passed on to SQL. */
  cacheHits: 0,
  cacheMisses: 0,
  /** Shards of bitmaps that reports found in memory, and that they read from SQL. */
  bitmapHits: 0,
  bitmapMisses: 0,
  /** Events that subscribers took, and attempts that failed. */
  delivered: 0,
  deliveryFailures: 0,
};

/** Totals since this process opened Daybit. */
export type Stats = typeof ZERO_STATS;
