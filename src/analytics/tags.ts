import { UNDATED } from '../formats/effects.js';
import { parseUser } from '../input/fields.js';
import { chunksOf } from '../plumbing/collections.js';
import { invalid, partlyWritten } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { LIST_SIZE } from '../sql/database.js';
import { deleteTags, insertTags, readTagged, readTags } from '../sql/tags.js';
import { lockUsers, readSlots, registerUsers } from '../sql/users.js';
import type { Store } from '../store/store.js';
import type { Tags } from './api.js';

function parseUsers(users: unknown): string[] {
  if (!Array.isArray(users) || users.length > limits.usersPerCall) {
    throw invalid(`users must be a list of at most ${limits.usersPerCall} user ids.`);
  }
  return Array.from(users, (user, index) => parseUser(user, `users[${index}]`));
}

export function createTags(store: Store): Tags {
  const { db, reads, catalogs, upkeep } = store;

  /** Gives the number of users whom it changed. */
  async function change(name: string, users: string[], tagged: boolean): Promise<number> {
    const tag = await catalogs.tag(name, { create: tagged });
    let changed = 0;
    const changePart = async (part: string[]): Promise<void> => {
      if (tagged && (await readSlots(db, part)).size < new Set(part).size)
        await db.transaction((tx) => registerUsers(tx, part));
      changed += await store.write(
        (tx) => lockUsers(tx, part),
        async (locked, { effects }, tx) => {
          const have = await readTagged(tx, tag, [...locked.values()]);
          const slots = [...locked.values()].filter((slot) => have.has(slot) !== tagged);
          (tagged ? insertTags : deleteTags)(tx, tag, slots);
          for (const slot of slots)
            effects.bitsOf({ source: tag, kind: 'tag', day: UNDATED }).push(tagged ? slot : ~slot);
          return slots.length;
        },
      );
    };
    for (const part of chunksOf(users, LIST_SIZE)) {
      await changePart(part).catch((error) => {
        throw changed > 0 ? partlyWritten(error) : error;
      });
    }
    await upkeep.tryFlush();
    return changed;
  }

  return {
    add: async (tag, users) => ({ added: await change(tag, parseUsers(users), true) }),
    remove: async (tag, users) => ({ removed: await change(tag, parseUsers(users), false) }),
    async of(user) {
      const [slot] = (await readSlots(reads, [parseUser(user)])).values();
      const held = new Set(slot === undefined ? [] : (await readTags(reads, slot, slot)).map(({ tag }) => tag));
      return [...(await catalogs.latest()).tags].filter(([, id]) => held.has(id)).map(([name]) => name);
    },
    list: async () => [...(await catalogs.latest()).tags.keys()],
  };
}
