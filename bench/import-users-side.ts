// One build's side of `import-users`. It imports new users through the library, and sends how that went.
import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { timed } from './measure.js';
import { peakMb } from './peak-memory.js';
import { chance, DAY_MS, idOf, RULES, TODAY, textOf } from './population.js';

const { library, storage, users, ids } = JSON.parse(process.argv[2]);
const { openDaybit } = await import(pathToFileURL(library).href);
const daybit = await openDaybit({ ...storage, now: () => new Date((TODAY + 0.5) * DAY_MS) });
await daybit.programs.put('p', RULES);

/** Each user came yesterday, and on one of the 29 days before. */
function* rows() {
  const [yesterday, ...earlier] = Array.from({ length: 30 }, (_, back) => textOf(TODAY - 1 - back));
  for (let index = 0; index < users; index++) {
    const user = ids === 'random' ? idOf(index) : `1700000000${1e8 + index}`;
    yield { user, day: yesterday };
    yield { user, day: earlier[Math.floor(chance(index, 1) * earlier.length)] };
  }
}

const { ms } = await timed(async () => {
  assert.equal((await daybit.program('p').importDays(rows())).added, 2 * users);
  await daybit.flush();
});
await daybit.close();
process.send({ ms, peakMb: peakMb() });
