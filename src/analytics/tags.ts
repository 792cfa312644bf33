import { UNDATED } from '../formats/effects.js';
import { parseUser, parseUsers } from '../input/fields.js';
import { chunksOf } from '../plumbing/collections.js';
import { partlyWritten } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { type Database, LIST_SIZE } from '../sql/database.js';
import { byPartition, forUser } from '../sql/partitions.js';
import { deleteTags, insertTags, readTagged, readTags } from '../sql/tags.js';
import { lockUsers, readSlots } from '../sql/users.js';
import { register } from '../store/registration.js';
import { restoredMeanwhile } from '../store/restores.js';
import type { Store } from '../store/store.js';
import type { Tags } from './api.js';

export function createTags(store: Store): Omit<Tags, 'delete'> {
  const { db, reads, catalogs, sync } = store;

  /** Gives the number of users whom it changed. */
  async function change(name: string, users: string[], tagged: boolean): Promise<number> {
    const tag = await catalogs.tag(name, { create: tagged });
    let changed = 0;
    const changePart = async (own: Database, part: readonly string[]): Promise<void> => {
      changed += await store.write(
        own,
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
    };
    const changeList = async (list: string[]): Promise<void> => {
      if (tagged) await register(store, list);
      for (const [own, part] of byPartition(db, list, (user) => user)) await changePart(own, part);
    };
    for (const list of chunksOf(users, LIST_SIZE)) {
      await changeList(list).catch((error) => {
        throw changed > 0 ? partlyWritten(error) : error;
      });
    }
    await sync.tryFlush();
    return changed;
  }

  return {
    add: async (tag, users) => ({ added: await change(tag, parseUsers(users, limits.usersPerCall), true) }),
    remove: async (tag, users) => ({ removed: await change(tag, parseUsers(users, limits.usersPerCall), false) }),
    async of(id) {
      const user = parseUser(id);
      const own = forUser(reads, user);
      const [slot] = (await readSlots(own, [user])).values();
      const held = new Set(slot === undefined ? [] : (await readTags(own, slot, slot)).map(({ tag }) => tag));
      return [...(await catalogs.latest()).tags].filter(([, id]) => held.has(id)).map(([name]) => name);
    },
    list: async () => [...(await catalogs.latest()).tags.keys()],
  };
}
