import { encodeAccount } from '../formats/account-codec.js';
import { shardsFor } from '../formats/slots.js';
import { DaybitError } from '../plumbing/errors.js';
import type { OnProgress } from '../plumbing/progress.js';
import { readVersions } from '../sql/bitmaps.js';
import { lockCounter, readCounters, setCounters } from '../sql/counters.js';
import { scanMembers } from '../sql/members.js';
import { readableAccounts } from '../store/accounts.js';
import type { HotIndex } from '../store/hot-index.js';
import { loadDay } from '../store/load-day.js';
import type { Store } from '../store/store.js';
import { plus, utcDayOf } from '../time/days.js';
import { isActiveSince } from './archive.js';

/** Makes all that Redis holds a miss, in every process. */
async function emptyRedis({ db, upkeep }: Store, hot: HotIndex): Promise<void> {
  await db.transaction(async (tx) => {
    const [, counters] = await Promise.all([lockCounter(tx, 'tick'), readCounters(tx)]);
    setCounters(tx, await hot.reset(counters));
  });
  // Redis has lost the writes that are not folded yet, and the stored bitmaps lack them.
  await upkeep.flush();
  await upkeep.beat();
}

/** What is not filled yet is answered from SQL meanwhile, so it can be killed anywhere. */
export async function rebuild(store: Store, onProgress?: OnProgress): Promise<{ records: number; bitmaps: number }> {
  const { db, hot, catalogs, upkeep } = store;
  if (!hot) throw new DaybitError('misconfigured', 'There is no Redis to rebuild. Give the redis option (--redis).');
  await emptyRedis(store, hot);
  const { keptFrom } = hot;
  await hot.cache.prune(
    keptFrom,
    () => true,
    () => {},
  );

  const { sourcesById, written } = await catalogs.latest();
  const filled = { records: 0, bitmaps: 0 };
  let read = 0;
  for (const source of written.keys()) {
    // A stamp must be older than the rows that it goes with.
    let stamp = upkeep.pulse;
    for await (const page of scanMembers(db, source)) {
      const active = readableAccounts(page).filter(({ account }) => isActiveSince(account.member, keptFrom));
      const records = active.map(({ user, account }) => ({ source, user, bytes: encodeAccount(account).head }));
      if (await hot.cache.write(stamp, { records })) filled.records += records.length;
      read += page.length;
      onProgress?.(read, Math.max(read, upkeep.pulse.slots));
      stamp = upkeep.pulse;
    }
  }

  const days = { from: keptFrom, to: plus(utcDayOf(store.nowMs()), 2) };
  for (const source of sourcesById.keys()) {
    for (const { day, shard } of await readVersions(db, { source, kind: 'active' }, days, {
      from: 0,
      to: shardsFor(upkeep.pulse.slots).length,
    })) {
      if ((await loadDay(store, hot, source, day, shard)) !== null) filled.bitmaps++;
    }
  }
  if (hot.failure) throw hot.failure;
  return filled;
}
