import type { Amounts } from '../../input/fields.js';
import type { Count } from './counts/table.js';

/** One way to earn. It has exactly one of `steps`, `every`, `milestones` and `dates`. */
export interface RewardRule {
  id: string;
  /** Needed with `steps`, `every` and `milestones`. */
  count?: Count;
  /** The rule sees only the days from `from` to `to`, and only the user's first so many. Default: all. */
  from?: string;
  to?: string;
  firstDays?: number;
  /** What the 1st, 2nd, … day of a round gives. */
  steps?: Amounts[];
  /** What follows the last step. Default `restart`. */
  after?: 'restart' | 'repeat_last' | 'stop';
  /** Pays `give` at each multiple of this. */
  every?: number;
  give?: Amounts;
  /** What the counter gives on reaching each value. */
  milestones?: Record<number, Amounts>;
  /** What each date gives when it counts. */
  dates?: Record<string, Amounts>;
}
