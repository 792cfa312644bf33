// A population written straight into the rows that an estimate reads, which formats 3 and 4 have in common. It has no ledger
// and no boards. An import would take longer than the estimates do.
import { encodeMember } from '../dist/formats/member-codec.js';
import { offsetInShard, SHARD_SLOTS, shardsFor } from '../dist/formats/slots.js';
import { newStoredMember } from '../dist/formats/stored-member.js';
import { NO_FLAGS } from '../dist/rules/member/flags.js';
import { compacted, newMember } from '../dist/rules/member/member.js';
import { compileRules } from '../dist/rules/program/compiled.js';
import { Timeline } from '../dist/rules/streaks/timeline.js';
import { writeWhole } from '../dist/sql/bitmaps.js';
import { setCounters } from '../dist/sql/counters.js';
import { sql } from '../dist/sql/database.js';
import { writeMembers } from '../dist/sql/members.js';
import { writeMonths } from '../dist/sql/months.js';
import { openDatabase } from '../dist/sql/open.js';
import { insertUsers } from '../dist/sql/users.js';
import { Bitmap, bytesOf } from '../dist/store/bitmap.js';
import { historyOf, idOf, RULES } from './population.js';

const USERS_AT_ONCE = 4096;

function writeUsers(tx, source, users) {
  const rules = compileRules(RULES, 'UTC');
  const [members, months] = [[], []];
  for (const { user, slot, days } of users) {
    const timeline = days.reduce((marks, day) => marks.with(day, 'checked'), Timeline.empty);
    const member = compacted({ ...newMember, timeline, settled: days.at(-1) - 1 }, rules);
    const { state } = encodeMember({ ...newStoredMember, version: 1, member, asOf: days.at(-1) });
    members.push({ source, user, slot, state, present: timeline.months.at(-1), checksum: null });
    for (const marks of timeline.months.slice(0, -1)) months.push({ source, slot, marks });
  }
  const userRows = users.map(({ user, slot }) => [user, { slot, flags: NO_FLAGS }]);
  insertUsers(tx, userRows);
  writeMembers(tx, members);
  writeMonths(tx, months);
}

/** The database must have the program `p`, and no user. */
export async function writePopulation(database, population) {
  const db = await openDatabase(database);
  const [{ id: source }] = await db.all(sql`SELECT id FROM daybit_names WHERE name = 'p'`);
  for (const shard of shardsFor(population.users)) {
    const active = new Map(historyOf(0, { ...population, density: 1 }).map((day) => [day, new Bitmap()]));
    const end = Math.min(population.users, (shard + 1) * SHARD_SLOTS);
    for (let from = shard * SHARD_SLOTS; from < end; from += USERS_AT_ONCE) {
      const slots = Array.from({ length: Math.min(USERS_AT_ONCE, end - from) }, (_, index) => from + index);
      const users = slots.map((slot) => ({ user: idOf(slot), slot, days: historyOf(slot, population) }));
      const offsets = new Map([...active.keys()].map((day) => [day, []]));
      for (const { slot, days } of users) for (const day of days) offsets.get(day).push(offsetInShard(slot));
      for (const [day, bitmap] of active) bitmap.addMany(offsets.get(day));
      await db.transaction(async (tx) => writeUsers(tx, source, users));
    }
    const rows = [...active].map(([day, bitmap]) => ({ source, kind: 'active', day, shard, bytes: bytesOf(bitmap) }));
    await db.transaction(async (tx) => writeWhole(tx, 0, rows));
  }
  await db.transaction(async (tx) => setCounters(tx, { slots: population.users }));
  await db.close();
}
