/** Totals since this process opened Daybit. */
export interface Stats {
  /** Writes by outcome, without imports. */
  recorded: number;
  duplicate: number;
  refused: number;
  /** Transactions of the write path, and the calls in them. */
  batches: number;
  batchedCalls: number;
  /** Questions that Redis answered, and that it passed on to SQL. */
  cacheHits: number;
  cacheMisses: number;
  /** Shards of bitmaps that reports found in memory, and that they read from SQL. */
  bitmapHits: number;
  bitmapMisses: number;
  /** Events that subscribers took, and attempts that failed. */
  delivered: number;
  deliveryFailures: number;
}

export function newStats(): Stats {
  return {
    recorded: 0,
    duplicate: 0,
    refused: 0,
    batches: 0,
    batchedCalls: 0,
    cacheHits: 0,
    cacheMisses: 0,
    bitmapHits: 0,
    bitmapMisses: 0,
    delivered: 0,
    deliveryFailures: 0,
  };
}
