export interface Queued {
  /** The instant as of which the check-in will act. */
  acceptedAt: string;
}

/** A queued check-in that could not succeed. */
export interface SetAsideCheckIn {
  id: string;
  reason: string;
  program: string;
  user: string;
  acceptedAt: string;
}

/** The operator's view of the intake queue. */
export interface IntakeQueue {
  /** Oldest first. `limit` is 100 by default. */
  setAside(options?: { limit?: number }): Promise<SetAsideCheckIn[]>;
  /** Queues items that were set aside again, as of their first instants: one, or all. */
  retry(id?: string): Promise<{ retried: number }>;
  /** Drops one for good, or all. */
  discard(which: string | { all: true }): Promise<{ discarded: number }>;
}
