import type { ActorOptions, UserId } from '../input/fields.js';
import type { Change, OwnEntry, Status } from '../rules/results.js';
import type { Mark } from '../rules/streaks/marks.js';

/** What is stored about one user, without what is the staff's. */
export interface UserExport {
  user: string;
  programs: { program: string; status: Status; days: { day: string; mark: Mark }[]; ledger: OwnEntry[] }[];
  events: { event: string; days: string[] }[];
  tags: string[];
}

export interface MergeOptions extends ActorOptions {
  /** `add` brings the guest's balances, debts and keys along, less what both users were paid for. `drop` brings none. */
  balances: 'add' | 'drop';
  /** Gives the same answer, with pools unopened, and stores nothing. */
  dryRun?: boolean;
}

/** What a merge did to the account in one program, and what the account has there afterwards. */
export interface MergedProgram extends Pick<Status, 'totalDays' | 'streak' | 'balances' | 'overpaid'> {
  program: string;
  /** Those of the account's entry. What was paid or taken back has a `rule`. */
  changes: Change[];
}

/** `hidden` and `blocked` are the account's, after the merge. */
export interface MergeResult extends UserState {
  /** False if the guest had nothing to bring. */
  merged: boolean;
  programs: MergedProgram[];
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
  /** Joins a guest to an account, all or nothing. The account ends with what their days earn together. */
  merge(from: UserId, into: UserId, options: MergeOptions): Promise<MergeResult>;
  export(user: UserId): Promise<UserExport>;
  /** @internal For a server, which must not spend its memory on one answer. It rejects past the limit of an answer. */
  exportAsAnswer(user: UserId): Promise<UserExport>;
  /**
   * Removes the user, and the guests who were merged into them, from everything for good. It ends their tokens and queued
   * check-ins, and a block stays. `erased` is false if the database did not know them.
   */
  erase(user: UserId, options?: ActorOptions): Promise<{ erased: boolean }>;
}
