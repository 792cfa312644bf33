import assert from 'node:assert/strict';
import { drive, IN_FLIGHT, print, whole } from './measure.js';
import { checkIn, idOf, openWithClock, shuffled, TODAY } from './population.js';

const MINUTES = 10;

/** Day follows day, so that months turn over and are archived meanwhile. */
export async function soak({ storage, defer, redisBytes }) {
  const clock = { day: TODAY };
  const { daybit, p } = await openWithClock(await storage('soak'), clock);
  defer(daybit.close);
  const users = shuffled(50_000).map(idOf);
  const rows = [['minute', 'check-ins', 'process MB', 'Redis MB']];
  const start = performance.now();
  for (let minute = 1; minute <= MINUTES; minute++) {
    while (performance.now() - start < minute * 60_000) {
      await drive(users, IN_FLIGHT, (user, caller) =>
        checkIn(p, user, caller % 4 ? undefined : { idempotencyKey: `${clock.day}` }),
      );
      await Promise.all([p.leaderboard('streak'), drive(users.slice(0, 5000), IN_FLIGHT, (user) => p.status(user))]);
      clock.day++;
    }
    rows.push([
      `${minute}`,
      whole((clock.day - TODAY) * users.length),
      whole(process.memoryUsage.rss() / 1e6),
      ((await redisBytes()) / 1e6).toFixed(1),
    ]);
  }
  print('Soak, MariaDB with Redis', rows);
  assert.equal((await p.status(users[0])).streak, clock.day - TODAY);
}
