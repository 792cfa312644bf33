import type { Daybit } from '../../api.js';
import { parseRange } from '../../input/fields.js';
import { batchesOf } from '../../plumbing/collections.js';
import { DaybitError } from '../../plumbing/errors.js';
import { beginListing, whileReading } from '../activity/segment-progress.js';
import type { DaybitCommand, Input } from '../command.js';
import { counted, figure } from '../output.js';
import { withProgress } from '../progress.js';

/** Enough to fill a transaction, and few enough that live check-ins wait little behind them. */
const USERS_AT_ONCE = 500;

/** A second run is safe, because excusing days that are excused already changes nothing. */
export async function excuseSegment(daybit: Daybit, input: Input, command: DaybitCommand): Promise<void> {
  const { program: id, user: _none, segment, from, to = from, ...options } = input;
  const range = { from, to };
  const summary = { users: 0, excused: 0, unchanged: 0 };

  async function excuseAll(): Promise<void> {
    parseRange(range);
    const program = daybit.program((await daybit.programs.get(id)).id);
    await daybit.flush();
    // Asked together, the two share one reading of the accounts.
    const [total, listed] = await whileReading(segment, (progress) =>
      Promise.all([daybit.analytics.count(segment, progress), beginListing(daybit.analytics, segment, progress)]),
    );
    await withProgress('Excusing', async (onProgress) => {
      for await (const users of batchesOf(listed, USERS_AT_ONCE)) {
        const results = await Promise.all(users.map((user) => program.excuse(user, range, options)));
        for (const { outcome, replayed } of results) {
          summary[outcome === 'recorded' && !replayed ? 'excused' : 'unchanged']++;
        }
        summary.users += users.length;
        onProgress(summary.users, Math.max(total, summary.users));
      }
    });
  }

  await excuseAll().catch((error: unknown) => {
    if (summary.users === 0 || !(error instanceof DaybitError)) throw error;
    const cure = `It stopped after ${counted(summary.users, 'user')}. Run it again to do the rest.`;
    throw new DaybitError(error.code, `${error.message} ${cure}`);
  });
  const did = options.dryRun ? 'Dry run: this would excuse' : 'Excused';
  command.show(
    summary,
    ({ users, excused, unchanged }) =>
      `${did} ${figure(excused)} of ${counted(users, 'user')}; ${figure(unchanged)} needed no excuse.`,
  );
}
