import type { ArchiveSettings } from '../maintenance/archive.js';

export interface WorkerOptions extends ArchiveSettings {
  /** How long a subscriber may take over one event. Default 15,000. */
  webhookTimeoutMs?: number;
  /** The pause after each failed attempt; after the last, the delivery is given up. Default: from 1 s to 24 h, 3 days in all. */
  webhookRetryDelaysMs?: number[];
}

export interface Worker {
  /** Resolves once the jobs in progress have ended. */
  stop(): Promise<void>;
}
