// Checks that what the books show as outstanding is what the users hold.

import { type Posting, signedAmount } from '../../formats/postings.js';
import { addAmounts } from '../../plumbing/collections.js';
import type { Source } from '../../rules/program/source.js';
import { FOREVER } from '../../rules/views/scores.js';
import { isShared } from '../../rules/wallets/shared.js';
import { sumPostingsBefore } from '../../sql/books.js';
import type { Queries } from '../../sql/database.js';
import { type Catalog, programsOfWallet } from '../../store/catalog.js';

export interface BookError {
  source: Source;
  asset: string;
  /** What the users hold, less what the books show. */
  lacking: number;
}

/** `held` is the sum of the balances in the program's rows, and `pending` the postings that are still in the outbox. */
export async function bookErrorsOf(
  queries: Queries,
  catalog: Catalog,
  source: Source,
  held: ReadonlyMap<string, number> | undefined,
  pending: readonly Posting[],
): Promise<BookError[]> {
  const isOwner = source.wallet === source.id;
  const sources = isOwner ? programsOfWallet(catalog, source.id).map(({ id }) => id) : [source.id];
  const postings = [...(await sumPostingsBefore(queries, sources, FOREVER)), ...pending].filter((posting) =>
    isShared(posting.asset) ? isOwner && sources.includes(posting.source) : posting.source === source.id,
  );
  const lacking = addAmounts(
    new Map(held),
    postings.map((posting) => [posting.asset, -signedAmount(posting)]),
  );
  return [...lacking].map(([asset, amount]) => ({ source, asset, lacking: amount }));
}
