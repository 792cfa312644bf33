// Reversals and erasures of what earlier releases wrote. If this fails, mend the code and leave the databases alone.
import { expect, test } from 'vitest';
import { addingUp } from '../support/books.js';
import { collect } from '../support/scenario.js';
import { onStorages, open } from '../support/storage.js';
import { restore } from './restore.js';
import * as story1 from './story-1.js';
import * as story3 from './story-3.js';

const entryOf = async (program, user, kind) =>
  (await program.ledger(user)).entries.find((entry) => entry.kind === kind);

/** Erases a user, and expects the same entries as before without them, and then the closing ones. */
async function expectKeptEntries(daybit, name, users, range) {
  const program = daybit.program(name);
  const before = await collect(program.entries(range));
  await daybit.users.erase(users[0]);
  const after = (await collect(program.entries(range))).filter(({ entry }) => entry.kind !== 'erase');
  const kept = before.map((item) => {
    const { note: _note, actor: _actor, key: _key, ...entry } = item.entry;
    return users.includes(item.user) ? { ...item, user: null, entry } : item;
  });
  const inOrder = (items) =>
    items.toSorted((a, b) => `${a.entry.id} ${a.bookedOn}`.localeCompare(`${b.entry.id} ${b.bookedOn}`));
  expect(kept.filter(({ user }) => user === null).length).toBeGreaterThan(5);
  expect(inOrder(after)).toEqual(inOrder(kept));
  await addingUp(daybit, name, range);
  expect((await daybit.verify()).problems).toEqual([]);
}

onStorages(['sqlite', 'mysql+redis', 'postgres+redis'], (storage) => {
  test('the grants and spends of format 1 are reversed, and its entries outlive their user', async () => {
    const daybit = await open({ ...(await restore(1, storage)).options, now: () => story1.NOW });
    const [daily, club] = [daybit.program('daily'), daybit.program('签到')];
    const xpAfter = async (target) => (await daily.reverse('mei', target)).status.balances.xp;
    // The first key is in the table of keys, and the last in the user's row.
    expect([await xpAfter({ key: 'order-1' }), await xpAfter({ key: 'order-12' })]).toEqual([69, 57]);
    const [spend, lastGrant, grant] = (await daily.ledger('mei')).entries.slice(2);
    expect([await xpAfter({ entry: grant.id }), await xpAfter({ entry: spend.id })]).toEqual([46, 54]);
    expect(await daily.reverse('mei', { entry: lastGrant.id })).toMatchObject({ outcome: 'duplicate' });
    // One of the two freezes that this bought has been used.
    const { id } = await entryOf(club, 'mei', 'spend');
    expect(await club.reverse('mei', { entry: id })).toMatchObject({ reason: 'insufficient_balance' });
    const half = await club.reverse('mei', { entry: id }, { amounts: { points: 50 } });
    expect(half.status.balances.points).toBe(1086);
    await expectKeptEntries(daybit, '签到', ['mei'], { from: '2027-01-01', to: '2027-01-10' });
  });
});

onStorages(['sqlite', 'mysql+redis', 'postgres+redis', 'partitioned+redis', 'citus+redis'], (storage) => {
  test('the grants and spends of format 3 are reversed, and its entries outlive their user', async () => {
    const daybit = await open({ ...(await restore(3, storage)).options, now: () => story3.NOW });
    const p = daybit.program('p');
    const xpAfter = async (target) => (await p.reverse('mei', target)).status.balances.xp;
    const grant = await entryOf(p, 'mei', 'grant');
    expect([await xpAfter({ entry: grant.id }), await xpAfter({ key: 'invite-1' })]).toEqual([5, 4]);
    expect(await p.reverse('mei', { key: 'invite-5' })).toMatchObject({ outcome: 'duplicate' });

    // This spend is in a pack, and does not say from which lots it was paid. So it comes back as a new credit.
    const { id } = await entryOf(p, '小明', 'spend');
    await daybit.programs.put('p', {
      ...story3.rules,
      assets: { ...story3.rules.assets, gems: { expires: { days: 5 } } },
    });
    const { entry, status } = await p.reverse('小明', { entry: id });
    expect(entry).toMatchObject({ reverses: id, changes: [{ asset: 'gems', amount: 5 }] });
    expect(status.expiring).toContainEqual({ asset: 'gems', amount: 5, lastDay: '2026-03-15' });

    // The erasure rewrites packs that others share. The user's `expire` entry has several last days.
    const ledger = await p.ledger('cheat');
    await expectKeptEntries(daybit, 'p', ['mei', 'guest'], { from: '2026-02-01', to: '2026-03-10' });
    expect(await p.ledger('cheat')).toEqual(ledger);
  });
});
