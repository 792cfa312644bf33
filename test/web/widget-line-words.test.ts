// The statement's words for the rarer kinds of line. widget-statement.test.ts has the usual ones in a browser.
import { expect, test } from 'vitest';
import { wordsOf } from '../../web/widget/statement/line-words.js';
import { wordingFor } from '../../web/widget/view/wording.js';
import { serve } from './browser.js';

test('freezes, prizes, refunds, revokes and openings are told apart', async () => {
  const { daybit, daily, clock } = await serve();
  await daybit.programs.put('daily', {
    rewards: [{ id: 'base', count: 'total', every: 1, give: { points: 10 } }],
    items: [{ id: 'card', cost: { points: 4 }, give: { gems: 1 } }],
    pools: { chest: { prizes: [{ id: 'gem', weight: 1, give: { gems: 2 } }] } },
  });
  await daily.openBalances('mei', { points: 50, freezes: 1 });
  await daily.checkIn('mei');
  clock.now = new Date('2025-03-14T10:00:00Z');
  await daily.checkIn('mei');
  const { entry } = await daily.buy('mei', 'card');
  await daily.reverse('mei', { entry: entry.id });
  await daily.spend('mei', { points: 1 }, { give: { chest: 1 } });
  await daily.revoke('mei', '2025-03-12');

  const wordsFor = async (asset) =>
    (await daily.statement('mei', { asset })).lines.reverse().map((line) => {
      const { title, details } = wordsOf(line, asset, line.entry.at.slice(0, 10), wordingFor('en', {}));
      return [title, ...details].join(' / ');
    });
  expect(await wordsFor('points')).toEqual([
    'Brought over',
    'Check-in',
    'Check-in',
    'Purchase: Card',
    'Refund: Card',
    'Spent',
    'Check-in cancelled: March 12',
  ]);
  expect(await wordsFor('gems')).toEqual([
    'Purchase: Card',
    'Returned: Card',
    'Received in exchange / With a prize from the chest',
  ]);
  expect(await wordsFor('freezes')).toEqual(['Brought over', 'Streak protected']);
});
