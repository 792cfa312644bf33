// A segment by streak or balance reads every account before it gives anything, so its commands show how far that has got.

import type { Analytics } from '../../api.js';
import type { Segment } from '../../index.js';
import type { OnProgress } from '../../plumbing/progress.js';
import { withProgress } from '../progress.js';

interface ProgressOption {
  onProgress?: OnProgress;
}

/** `work` gets the options for its call of the library. */
export function whileReading<Result>(
  segment: Segment | undefined,
  work: (options: ProgressOption) => Promise<Result>,
): Promise<Result> {
  const readsAccounts = /"(streak|balance)":/.test(JSON.stringify(segment ?? null));
  return readsAccounts ? withProgress('Reading accounts', (onProgress) => work({ onProgress })) : work({});
}

/** A segment's users. It resolves once the first is found, so that the progress is cleared before any is printed. */
export async function beginListing(
  analytics: Analytics,
  segment: Segment,
  options: ProgressOption,
): Promise<AsyncIterable<string>> {
  const users = analytics.users(segment, options)[Symbol.asyncIterator]();
  const first = await users.next();
  return (async function* () {
    for (let step = first; !step.done; step = await users.next()) yield step.value;
  })();
}
