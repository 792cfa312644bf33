// Opening balances with last days, and a second file with other amounts.
import { Readable } from 'node:stream';
import { expect } from 'vitest';
import { expectBooksToAddUp } from '../support/books.js';
import { addDays, rejectsWith, scenariosOn } from '../support/scenario.js';
import { ONE_PER_ENGINE, onStorages, query } from '../support/storage.js';

const LOTS = 'mei,300,2026-03-31\nkai,40,\nmei,"1,250",2026-01-31\nmei,7,';
const run = (daybit, rows, options = {}) =>
  daybit.transfer.importBalances(Readable.from([Buffer.from(`user,points,expires_at\n${rows}`)]), {
    program: 'p',
    ...options,
  });
const lotsOf = async (program, user) =>
  (await program.status(user)).expiring.map(({ amount, lastDay }) => [amount, lastDay]);

onStorages(ONE_PER_ENGINE, (storage) => {
  const scenario = scenariosOn(storage);

  scenario("a user's rows become lots, which the statement, a repair and the books know", {}, async (staged) => {
    const { daybit, p, clock, options } = staged;
    expect(await run(daybit, LOTS)).toMatchObject({ rows: 4, added: 2, totals: { points: 1597 } });
    expect(await lotsOf(p, 'mei')).toEqual([
      [1250, '2026-01-31'],
      [300, '2026-03-31'],
    ]);
    await p.spend('mei', { points: 250 });
    const before = await p.status('mei');
    await query(options.database, 'UPDATE daybit_members SET state = SUBSTR(state, 1, 3)');
    await daybit.verify({ repair: true });
    expect(await p.status('mei', { consistent: true })).toEqual(before);
    clock('2026-02-01');
    const { lines } = await p.statement('mei', { asset: 'points' });
    expect(lines.map(({ balance }) => balance)).toEqual([307, 1307, 1557, 1550, 1250]);
    await expectBooksToAddUp(daybit, 'p', { from: '2026-01-01', to: '2026-02-01' });
  });

  const expiring = { assets: { points: { expires: { days: 10 } } } };
  scenario(
    "in a shared wallet, a blank follows the owner's rules and a debt is repaid",
    expiring,
    async ({ daybit, p }) => {
      await daybit.programs.put('shop', { wallet: 'p' });
      await p.grant('mei', { points: 1300 }, { idempotencyKey: 'gift' });
      await p.spend('mei', { points: 1300 });
      await p.reverse('mei', { key: 'gift' });
      await run(daybit, LOTS, { program: 'shop' });
      expect(await lotsOf(p, 'mei')).toEqual([
        [7, '2026-01-11'],
        [250, '2026-03-31'],
      ]);
      expect(await run(daybit, LOTS, { program: 'shop' })).not.toHaveProperty('differing');
    },
  );

  scenario(
    'a second file is compared with what was opened, not with what is left',
    {},
    async ({ daybit, p, clock }) => {
      await p.grant('mei', { points: 1 });
      clock('2026-01-30');
      await run(daybit, `${LOTS}\nana,5,\nli,9,2026-05-01`);
      await p.spend('mei', { points: 100 });
      clock('2026-02-10');
      await run(daybit, 'bo,3,');
      await daybit.archive();
      expect(await run(daybit, LOTS, { skipBadRows: true })).not.toHaveProperty('differing');
      for (const dryRun of [true, false]) {
        const summary = await run(daybit, 'kai,55,\nana,0,\nli,9,2026-06-01\nbo,2,\nnew,1,', { dryRun });
        expect(summary).toMatchObject({ added: dryRun ? null : 1, differing: 4 });
        expect(summary.differences.map(Object.values)).toEqual([
          ['ana', 'points', 5, 0, -5],
          ['bo', 'points', 3, 2, -1],
          ['kai', 'points', 40, 55, 15],
          ['li', 'points', 9, 9, 0],
        ]);
      }
      expect((await p.status('kai')).balances).toEqual({ points: 40 });
      clock('2026-06-10');
      await daybit.archive({ ledgerDays: 40 });
      expect(await run(daybit, 'kai,55,')).toMatchObject({ added: 0, notCompared: 1 });
    },
  );
});

onStorages(['sqlite'], (storage) => {
  scenariosOn(storage)('a balance past the limit on lots is not opened in part', {}, async ({ daybit, p }) => {
    const lots = (count) => Array.from({ length: count }, (_, day) => `mei,1,${addDays('2027-01-01', day)}`).join('\n');
    await rejectsWith(run(daybit, lots(2001)), 'invalid_input', /"mei".*over 2000 last days/);
    await p.grant('mei', { points: 1 }, { lastDay: '2026-02-01' });
    expect(await run(daybit, lots(2000))).toMatchObject({
      added: 0,
      badRows: [{ problem: expect.stringContaining('at_limit') }],
    });
    expect((await p.status('mei')).balances).toEqual({ points: 1 });
    expect((await run(daybit, lots(1999))).added).toBe(1);
    expect(await lotsOf(p, 'mei')).toHaveLength(2000);
  });
});
