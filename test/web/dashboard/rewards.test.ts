import { expect, test } from 'vitest';
import { troubleOnDeskAndPhone } from './phone.js';
import { describeDashboard, eventually, openDashboard, rowsOf } from './rig.js';

const daily = {
  timeZone: 'Asia/Shanghai',
  assets: { points: { expires: { days: 7 } } },
  pools: {
    chest: { prizes: [{ id: 'pin', weight: 1, give: { pins: 1 }, stock: { perDay: 5, perUser: 9 } }] },
    box: { prizes: [{ id: 'cap', weight: 1, give: { caps: 1 }, stock: { total: 1 } }] },
    bag: { prizes: [{ id: 'dust', weight: 1, give: {} }] },
  },
  rewards: [{ id: 'day', count: 'total', every: 1, give: { points: 10 } }],
  boosts: [{ id: 'double', times: 2, from: '2025-03-10' }],
  tasks: [{ id: 'order', give: { points: 1 } }],
  items: [{ id: 'mug', cost: { points: 60 }, stock: { total: 4 } }],
};
/** Its day is still the 11th when that of its wallet is the 12th. */
const abroad = {
  timeZone: 'Pacific/Pago_Pago',
  wallet: 'daily',
  rewards: [{ id: 'visit', count: 'total', every: 1, give: { points: 7 } }],
};

/** Nobody comes back for the points of February, so only the page's own reads write their expiries. */
async function keepBooks({ daybit, daily: program, clock }) {
  const at = (instant) => (clock.now = new Date(instant));
  at('2025-02-10T04:00Z');
  await daybit.programs.put('daily', daily);
  await daybit.programs.put('abroad', abroad);
  await program.grant('kai', { gems: 9000 });
  await program.spend('kai', { gems: 9000 });
  at('2025-02-26T04:00Z');
  await program.grant('li', { points: 500 });
  // In Shanghai this is already March.
  at('2025-02-28T17:00Z');
  await program.checkIn('omar');
  at('2025-03-10T04:00Z');
  await program.checkIn('mei');
  const order = await program.completeTask('mei', 'order', { times: 200 });
  const mug = await program.buy('mei', 'mug');
  await program.reverse('mei', { entry: order.entry.id }, { times: 50 });
  await program.reverse('mei', { entry: mug.entry.id }, { amounts: { points: 15 } });
  at('2025-03-12T10:00Z');
  await program.spend('mei', { points: 5 });
  await program.grant('mei', { points: 30, chest: 2, box: 1 }, { note: '=sorry' });
  await daybit.program('abroad').checkIn('mei');
}

const recordsOf = ({ rows: [head, ...rows] }) =>
  rows.map((cells) => Object.fromEntries(head.map((name, column) => [name, cells[column]])));
const tilesOf = (page) => page.locator('.figures > div').allInnerTexts();

describeDashboard('Rewards', () => {
  test('leads from opening to closing, by rule, task and item, keeps its asset, and fits a phone', async () => {
    const { page, panel, button, field, download, see } = await openDashboard('rewards?range=this_month', keepBooks);
    const cellsOf = async (title) => (await download(button('Download CSV', panel(title)))).rows.slice(1);
    await eventually(() => tilesOf(page)).toEqual([
      'Opening\n500\npoints',
      'Added\n+282\npoints',
      'Removed\n−625\npoints',
      'Closing (so far)\n157\npoints',
    ]);
    await see('These books cover the whole wallet, with abroad.');
    expect((await rowsOf(panel('From opening to closing'))).map(([name, , amount]) => `${name} ${amount}`)).toEqual([
      'Opening 500',
      'Issued +267',
      'Refunded +15',
      'Spent −65',
      'Expired −510',
      'Taken back −50',
      'Erased 0',
      'Closing (so far) 157',
    ]);
    expect((await cellsOf('From opening to closing')).map((row) => +row[2])).toEqual([
      500, 267, 15, -65, -510, -50, 0, 157,
    ]);
    expect((await rowsOf(panel('The books of points'))).slice(0, 2)).toEqual([
      ['2025-03-12 (so far)', '125', '+37', '0', '−5', '0', '0', '0', '157'],
      ['2025-03-11', '125', '0', '0', '0', '0', '0', '0', '125'],
    ]);
    expect(await rowsOf(panel('What issued it'))).toEqual([
      ['order', 'Task', '200', '74.9%'],
      ['day', 'Rule', '20', '7.5%'],
      ['double', 'Boost', '10', '3.7%'],
      ['visit', 'Rule', '7', '2.6%'],
      ['The rest', '', '30', '11.2%'],
      ['Total', '', '267', ''],
    ]);
    expect((await cellsOf('What issued it')).map(String)).toEqual([
      'points,order,task,200',
      'points,day,rule,20',
      'points,double,boost,10',
      'points,visit,rule,7',
      'points,,,30',
    ]);
    expect(await rowsOf(panel('What it was spent on'))).toEqual([
      ['mug', '60', '92.3%'],
      ['The rest', '5', '7.7%'],
      ['Total', '65', ''],
    ]);
    expect((await cellsOf('What it was spent on')).map(String)).toEqual(['points,mug,60', 'points,,5']);

    // A refund of a part of the price returns no mug.
    expect(await rowsOf(panel('Items sold'))).toEqual([['mug', '4 in all', '1', '3', '0', '']]);
    expect(await cellsOf('Items sold')).toEqual([['mug', '1', '0', '3', '', '4', '', '']]);
    // A prize with only a daily stock has a limit.
    expect((await rowsOf(panel('Stock'))).sort()).toEqual([
      ['cap', 'box', '1 in all', '1', 'Sold out', '1', ''],
      ['dust', 'bag', 'No limit', '0', '', '0', ''],
      ['pin', 'chest', '5 a day, 9 per user', '2', '', '2', '3'],
    ]);
    expect(await cellsOf('Stock')).toContainEqual(['chest', 'pin', '2', '2', '', '3', '', '5', '9']);
    expect(await troubleOnDeskAndPhone(page, '每日 5 份、每人 9 份', '期末结余（截至目前）')).toEqual([]);

    // February issued more gems than points, and has ended.
    await field('Range').focus();
    await page.keyboard.press('ArrowDown');
    await eventually(async () => (await tilesOf(page)).at(-1)).toBe('Closing\n500\npoints');
    expect(await page.evaluate('document.activeElement.ariaLabel')).toBe('Range');
    expect(await page.getByText('so far').count()).toBe(0);
    await field('Asset').selectOption('gems');
    await field('Range').selectOption('this_month');
    await see('No gems moved or were held in this range.');
    expect(await field('Asset').inputValue()).toBe('gems');

    // Another program starts with its own asset. This one's today is that of its wallet.
    await field('Program').selectOption('abroad');
    await eventually(() => tilesOf(page)).toEqual([
      'Added\n+7\npoints',
      'Removed\n0\npoints',
      'Net change (so far)\n+7\npoints',
    ]);
    expect(await rowsOf(panel('The books of points'))).toEqual([
      ['2025-03-12 (so far)', '+7', '0', '0', '0', '0', '0'],
    ]);
  });

  test('downloads entries that add up to the books, for any range, grouping, wallet and zone', async () => {
    const { page, go, button, download } = await openDashboard('rewards', keepBooks);
    for (const [filters, covers, net, expired] of [
      ['last=7', 'daily-entries-2025-03-06-to-2025-03-12', -353, 510],
      ['range=last_month', 'daily-entries-2025-02-01-to-2025-02-28', 500, 0],
      ['from=2025-03-04&to=2025-03-05&by=week', 'daily-entries-2025-03-03-to-2025-03-09', -510, 510],
      ['from=2025-03-04&to=2025-03-05&by=week&weekStart=sunday', 'daily-entries-2025-03-02-to-2025-03-08', -500, 500],
      ['from=2025-03-11&to=2026-01-01&by=month', 'daily-entries-2025-03-01-to-2025-03-12', -343, 510],
      ['program=abroad&last=1&by=month', 'abroad-entries-2025-03-01-to-2025-03-12', 7, 0],
    ]) {
      await go(`rewards?${filters}`);
      await page.waitForURL(/asset=/);
      const books = recordsOf(await download(button('Download the books')));
      const file = await download(button('Download every entry'));
      const entries = recordsOf(file);
      const sumOf = (records, asset, amountOf) =>
        records.reduce((total, record) => total + (record.asset === asset ? amountOf(record) : 0), 0);
      const netOf = (row) => +row.issued + +row.refunded - row.spent - row.expired - row.takenBack - row.erased;
      const lapsed = ({ kind, amount }) => (kind === 'expire' ? -amount : 0);
      for (const asset of new Set([...books, ...entries].map((record) => record.asset)))
        expect(
          sumOf(entries, asset, ({ amount }) => +amount),
          `${filters} ${asset}`,
        ).toBe(sumOf(books, asset, netOf));
      expect([file.name, sumOf(books, 'points', netOf)]).toEqual([`${covers}.csv`, net]);
      expect([sumOf(entries, 'points', lapsed), sumOf(books, 'points', (row) => +row.expired)]).toEqual([
        expired,
        expired,
      ]);
      if (filters === 'last=7') expect(entries.map(({ note }) => note)).toContain("'=sorry");
    }
  });
});
