import type { ActorOptions, UserId } from '../input/fields.js';
import type { OwnEntry, Status } from '../rules/results.js';
import type { Mark } from '../rules/streaks/marks.js';

/** What is stored about one user, without what is the staff's. */
export interface UserExport {
  user: string;
  programs: { program: string; status: Status; days: { day: string; mark: Mark }[]; ledger: OwnEntry[] }[];
  events: { event: string; days: string[] }[];
  tags: string[];
}

export interface MergeOptions extends ActorOptions {
  /** `add` brings the guest's balances along, and `drop` none. With `add`, whoever can make guests can farm a welcome gift. */
  balances: 'add' | 'drop';
}

/** A blocked user is hidden too. */
export type UserState = Pick<Status, 'hidden' | 'blocked'>;

/** Support and privacy requests. Each acts in every program. */
export interface Users {
  /** Takes a user off every board. All else goes on. */
  hide(user: UserId, options?: ActorOptions): Promise<UserState>;
  show(user: UserId, options?: ActorOptions): Promise<UserState>;
  /** Hides them, ends their tokens, and refuses their check-ins, progress, make-ups and spends. */
  block(user: UserId, options?: ActorOptions): Promise<UserState>;
  /** It leaves a `hide` in place. */
  unblock(user: UserId, options?: ActorOptions): Promise<UserState>;
  /** Joins a guest to an account, all or nothing. `merged` is false if the guest had nothing to bring. */
  merge(from: UserId, into: UserId, options: MergeOptions): Promise<{ merged: boolean }>;
  export(user: UserId): Promise<UserExport>;
  /**
   * Removes the user, and the guests who were merged into them, from everything for good. It ends their tokens and queued
   * check-ins, and a block stays. `erased` is false if the database did not know them.
   */
  erase(user: UserId, options?: ActorOptions): Promise<{ erased: boolean }>;
}
