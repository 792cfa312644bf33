// Checks that what the books show as outstanding is what the users hold.

import { signedAmount } from '../../formats/postings.js';
import { addAmounts } from '../../plumbing/collections.js';
import { FOREVER } from '../../rules/boards/board-rule.js';
import type { Source } from '../../rules/program/source.js';
import { isShared } from '../../rules/wallets/shared.js';
import { sumPostingsBefore } from '../../sql/books.js';
import { programsOfWallet } from '../../store/catalog.js';
import type { Snapshot } from './snapshot.js';

export interface BookError {
  source: Source;
  asset: string;
  /** What the users hold, less what the books show. */
  lacking: number;
}

/** `held` is the sum of the balances in the rows of the program's members. */
export async function bookErrorsOf(
  { queries, catalog, pending }: Snapshot,
  source: Source,
  held: ReadonlyMap<string, number> | undefined,
): Promise<BookError[]> {
  const isOwner = source.wallet === source.id;
  const sources = isOwner ? programsOfWallet(catalog, source.id).map(({ id }) => id) : [source.id];
  // Shared assets are held in the rows of the wallet's owner, whichever of its programs posted them.
  const postings = [...(await sumPostingsBefore(queries, sources, FOREVER)), ...pending.postings.all].filter(
    (posting) => (isShared(posting.asset) ? isOwner && sources.includes(posting.source) : posting.source === source.id),
  );
  const lacking = addAmounts(
    new Map(held),
    postings.map((posting) => [posting.asset, -signedAmount(posting)]),
  );
  return [...lacking].map(([asset, amount]) => ({ source, asset, lacking: amount }));
}
