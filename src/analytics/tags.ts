// Giving users a tag, and taking it from them.

import { UNDATED } from '../formats/effects.js';
import { chunksOf } from '../plumbing/collections.js';
import { partlyWritten } from '../plumbing/errors.js';
import { type Database, LIST_SIZE } from '../sql/database.js';
import { byPartition, forUser } from '../sql/partitions.js';
import { deleteTags, insertTags, readTagged, readTags } from '../sql/tags.js';
import { lockUsers, readSlots } from '../sql/users.js';
import { register } from '../store/registration.js';
import { restoredMeanwhile } from '../store/restores.js';
import type { Store } from '../store/store.js';

/** Makes the users have the tag, or not have it. Gives the number of users for whom that was a change. */
export async function setTag(store: Store, name: string, users: string[], tagged: boolean): Promise<number> {
  const tag = await store.catalogs.tag(name, { create: tagged });

  const setInPartition = (db: Database, part: readonly string[]): Promise<number> =>
    store.write(
      db,
      (tx) => lockUsers(tx, part),
      async (locked, changes, tx) => {
        const { tags, deleted } = changes.catalog;
        if (tags.get(name) !== tag && !deleted.has(tag)) throw restoredMeanwhile();
        const known = [...locked.values()].map(({ slot }) => slot);
        const have = known.length > 0 ? await readTagged(tx, tag, known) : new Set();
        const slots = known.filter((slot) => have.has(slot) !== tagged);
        for (const { slot, flags } of locked.values()) if (tagged && flags.merged) changes.noteReturn(slot);
        (tagged ? insertTags : deleteTags)(tx, tag, slots);
        for (const slot of slots)
          changes.effects.bitsOf({ source: tag, kind: 'tag', day: UNDATED }).push(tagged ? slot : ~slot);
        return slots.length;
      },
    );

  let changed = 0;
  try {
    for (const list of chunksOf(users, LIST_SIZE)) {
      if (tagged) await register(store, list);
      for (const [db, part] of byPartition(store.db, list, (user) => user)) changed += await setInPartition(db, part);
    }
  } catch (error) {
    throw changed > 0 ? partlyWritten(error) : error;
  }
  await store.sync.tryFlush();
  return changed;
}

export async function tagsOf({ reads, catalogs }: Store, user: string): Promise<string[]> {
  const db = forUser(reads, user);
  const [slot] = (await readSlots(db, [user])).values();
  const held = new Set(slot === undefined ? [] : (await readTags(db, slot, slot)).map(({ tag }) => tag));
  return [...(await catalogs.latest()).tags].filter(([, id]) => held.has(id)).map(([name]) => name);
}
