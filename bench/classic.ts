// The recipe that most check-in systems follow, written as well as it can be: automatic pipelining, prepared
// statements, and enough connections for the server to group its commits.
import { Redis } from 'ioredis';
import mysql from 'mysql2/promise';
import { drive } from './measure.js';
import { DAY_MS, historyOf, idOf, RULES, TODAY } from './population.js';

const STEPS = RULES.rewards[0].steps.map(({ points }) => points);

const calendar = new Map();

export function partsOf(day) {
  if (!calendar.has(day)) {
    const date = new Date(day * DAY_MS);
    calendar.set(day, { month: date.getUTCFullYear() * 100 + date.getUTCMonth() + 1, offset: date.getUTCDate() - 1 });
  }
  return calendar.get(day);
}

export const pointsFor = (streak) => STEPS[(streak - 1) % STEPS.length];

/** A user's history as a mask for each month, day 1 in the lowest bit. */
export function masksOf(index, population) {
  const masks = new Map();
  for (const { month, offset } of historyOf(index, population).map(partsOf))
    masks.set(month, (masks.get(month) ?? 0) | (1 << offset));
  return masks;
}

export async function openClassic({ database, redis: url }) {
  const redis = new Redis(url, { enableAutoPipelining: true });
  const pool = mysql.createPool({ uri: database, connectionLimit: 64, trace: false });
  await pool.query(`CREATE TABLE IF NOT EXISTS points_log (
    id BIGINT AUTO_INCREMENT PRIMARY KEY, user_id BIGINT NOT NULL, day INT NOT NULL, points INT NOT NULL, INDEX (user_id))`);
  const keyOf = (user, day) => `sign:${user}:${partsOf(day).month}`;

  async function streakByLoop(user, day) {
    let streak = 0;
    while (await redis.getbit(keyOf(user, day - streak), partsOf(day - streak).offset)) streak++;
    return streak;
  }

  async function streakByBitfield(user, day) {
    const days = partsOf(day).offset + 1;
    const [bits] = await redis.bitfield(keyOf(user, day), 'GET', `u${days}`, 0);
    const streak = 31 - Math.clz32(~bits & (bits + 1));
    return streak < days ? streak : streak + (await streakByBitfield(user, day - days));
  }

  /** The day's bitmap needs a small number for each user, which the recipe is given for nothing. */
  async function pay(user, day, streak) {
    const points = pointsFor(streak);
    await pool.execute('INSERT INTO points_log (user_id, day, points) VALUES (?, ?, ?)', [user, day, points]);
    await Promise.all([
      redis.zincrby(`rank:${partsOf(day).month}`, 1, user),
      redis.setbit(`dau:${day}`, Number(user.slice(-8)), 1),
    ]);
    return { streak, points };
  }

  return {
    streakByLoop,
    streakByBitfield,
    async checkIn(user, day) {
      if (await redis.getbit(keyOf(user, day), partsOf(day).offset)) throw new Error('already checked in');
      await redis.setbit(keyOf(user, day), partsOf(day).offset, 1);
      return pay(user, day, 1 + (await streakByLoop(user, day - 1)));
    },
    /** SETBIT gives the old value, and BITFIELD the whole month. */
    async tunedCheckIn(user, day) {
      if (await redis.setbit(keyOf(user, day), partsOf(day).offset, 1)) throw new Error('already checked in');
      return pay(user, day, await streakByBitfield(user, day));
    },
    seed: (population) =>
      drive(
        Array.from({ length: population.users }, (_, index) => index),
        1000,
        async (index) => {
          for (const [month, mask] of masksOf(index, population)) {
            const bits = [...mask.toString(2).padStart(32, '0')].reverse().join('');
            await redis.set(
              `sign:${idOf(index)}:${month}`,
              Buffer.from(Number.parseInt(bits, 2).toString(16).padStart(8, '0'), 'hex'),
            );
            if (month === partsOf(TODAY).month)
              await redis.zadd(`rank:${month}`, bits.replaceAll('0', '').length, idOf(index));
          }
        },
      ),
    close: () => Promise.all([redis.quit(), pool.end()]),
  };
}
