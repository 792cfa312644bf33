// Deleting a program, an event or a tag. Its name is free at once, and a sweep removes its rows.

import { setTimeout as sleep } from 'node:timers/promises';
import { Postings } from '../formats/postings.js';
import type { DeleteOptions } from '../input/fields.js';
import { invalid, invalidField, quote, unknownAmong } from '../plumbing/errors.js';
import { FOREVER } from '../rules/boards/board-rule.js';
import { insertAudit } from '../sql/audit.js';
import { deleteBoards, recountedSource } from '../sql/boards.js';
import { addPostings, readPostings } from '../sql/books.js';
import { lockCounter } from '../sql/counters.js';
import { deleteName } from '../sql/deleting.js';
import { loseProgram } from '../sql/keys.js';
import type { NameKind } from '../sql/names.js';
import { requireEveryServer } from '../sql/partitions.js';
import { startSweep } from '../sql/sweeps.js';
import { lockRegistrations } from '../sql/users.js';
import { type Catalog, programsOfWallet } from '../store/catalog.js';
import type { Store } from '../store/store.js';
import type { Sweeps } from '../store/sweeps.js';
import { FIRST_DAY, plus } from '../time/days.js';

function idOf(catalog: Catalog, kind: NameKind, name: string): number {
  const known =
    kind === 'tag'
      ? catalog.tags
      : new Map([...catalog.sources].flatMap(([key, source]) => (source.kind === kind ? [[key, source.id]] : [])));
  const id = known.get(name);
  if (id === undefined) throw unknownAmong(kind, name, known.keys());
  return id;
}

export async function deleteNamed(
  store: Store,
  sweeps: Sweeps,
  kind: NameKind,
  name: string,
  { confirm, actor }: DeleteOptions,
): Promise<void> {
  if (confirm !== name)
    throw invalidField(
      'options.confirm',
      `is ${quote(confirm)}, but the ${kind} is ${name}. Repeat its name to delete it for good.`,
    );

  await requireEveryServer(store.db);
  await store.catalogs.change(async (tx, catalog) => {
    const id = idOf(catalog, kind, name);
    const dependent = programsOfWallet(catalog, id).find((program) => program.id !== id);
    if (dependent)
      throw invalid(
        `${name} cannot be deleted, because ${dependent.name} uses its wallet. Delete that program first.`,
        {
          code: 'wallet_needed',
          program: dependent.name,
        },
      );
    // Waits for the users who are being registered, so that the purge cannot miss one who has just written to it.
    await lockRegistrations(tx);
    // No fold may add to its boards or books from here on.
    await lockCounter(tx, 'tick');
    const wallet = catalog.sourcesById.get(id)?.wallet ?? id;
    // What it paid into another program's wallet stays in that one's books.
    const kept = new Postings();
    const postings = wallet === id ? [] : await readPostings(tx, [id], { from: plus(FIRST_DAY, -1), to: FOREVER });
    for (const posting of postings) kept.addOfDeleted(wallet, posting);
    addPostings(tx, kept.all);
    deleteName(tx, id, wallet === id ? null : wallet);
    if (kind !== 'tag') loseProgram(tx, catalog.keys.values(), name);
    deleteBoards(tx, recountedSource(id));
    startSweep(tx, 'purge', id, catalog.config + 1);
    insertAudit(tx, { atMs: store.nowMs(), actor, action: `${kind}_deleted`, name });
  });
  // Tokens issued up to the deletion's millisecond lose this name. The pause keeps later ones out of that millisecond.
  await Promise.all([sweeps.begin('purge'), sleep(2)]);
}
