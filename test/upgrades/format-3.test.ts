// Databases as the release of format 3 wrote them. If this fails, mend the code and leave the databases alone.
import { expect, test } from 'vitest';
import { groupBy, sum } from '../../src/plumbing/collections.js';
import { onStorages, open, query } from '../support/storage.js';
import { until } from '../support/until.js';
import { restore } from './restore.js';
import { answersOf, invite, NOW } from './story-3.js';

/** `entries` now lists an old expiry in parts, each on the day on which it was booked. This joins them, and orders by id. */
function withWholeEntries(answers) {
  const byId = groupBy(answers.p.entries, ({ entry }) => entry.id);
  const entries = [...byId.keys()].sort().flatMap((id) => {
    const [{ user, entry, program = 'p' }] = byId.get(id);
    const amount = sum(byId.get(id).map((part) => part.entry.changes[0]?.amount));
    const changes = entry.kind === 'expire' ? [{ asset: 'points', amount }] : entry.changes;
    // The release left out the wallet's other programs.
    return program === 'p' ? { user, entry: { ...entry, changes } } : [];
  });
  return { ...answers, p: { ...answers.p, entries } };
}

onStorages(['sqlite', 'mysql+redis', 'postgres+redis', 'partitioned+redis', 'citus+redis'], (storage) => {
  test('a database of format 3 opens whole, and its keys for money are kept for good', async () => {
    const {
      options,
      answers,
      credentials: { key, token },
    } = await restore(3, storage);
    let now = NOW;
    const daybit = await open({ ...options, now: () => now });
    const p = daybit.program('p');
    // Later versions may add fields.
    expect(withWholeEntries(await answersOf(daybit))).toMatchObject(withWholeEntries(answers));
    expect([await daybit.keys.verify(key), await daybit.tokens.verify(token)]).toMatchObject([
      { programs: ['p'] },
      { user: 'mei' },
    ]);
    expect((await daybit.verify()).problems).toEqual([]);

    // What the release paid for the third day and then dropped has lapsed, and is not charged.
    const { balances } = await p.status('cheat');
    expect((await p.revoke('cheat', '2026-01-02')).status.balances.points).toBe(balances.points);

    now = new Date('2027-03-10T12:00Z');
    const worker = daybit.startWorker();
    const expiring = 'SELECT slot FROM daybit_receipts WHERE expires_ms < 9000000000000000';
    await until(async () => (await query(options.database, expiring)).length === 0);
    await worker.stop();
    expect(await p.checkIn('mei', { idempotencyKey: 'tap' })).toMatchObject({ replayed: false, day: '2027-03-10' });
    const holiday = await p.excuse('mei', { from: '2027-04-01', to: '2027-04-02' }, { idempotencyKey: 'holiday' });
    expect(holiday).toMatchObject({ outcome: 'recorded', replayed: false });
    const replays = await Promise.all([0, 1, 2, 3, 4, 5].map((number) => invite(p, number)));
    expect(replays.map(({ replayed }) => replayed)).toEqual([false, true, true, true, true, true]);
    expect((await daybit.verify()).problems).toEqual([]);

    await daybit.users.erase('mei');
    expect((await p.ledger('guest')).entries).toEqual([]);
    // Hiding rewrites the row, which still holds its key.
    await daybit.users.hide('invited');
    await query(options.database, "UPDATE daybit_members SET state = SUBSTR(state, 1, 3) WHERE user_id = 'invited'");
    expect((await daybit.verify({ repair: true })).problems).toMatchObject([{ user: 'invited', needsDecision: true }]);
  });
});
