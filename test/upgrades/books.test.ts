// Entries that were written before they stored their booked day must add up to the books that were posted then.
import { expect, test } from 'vitest';
import { expectBooksToAddUp, lineOf } from '../support/books.js';
import { onStorages, open } from '../support/storage.js';
import { restore } from './restore.js';
import { NOW as NOW_1 } from './story-1.js';
import { NOW } from './story-3.js';
import { answersOf } from './story-3-books.js';

const QUARTER = { from: '2026-01-01', to: '2026-03-31' };

async function wholeRange(daybit, program, range) {
  return { ...range, from: (await daybit.program(program).entriesPage(range)).wholeFrom ?? range.from };
}

onStorages(['sqlite', 'mysql+redis', 'postgres+redis', 'partitioned+redis', 'citus+redis'], (storage) => {
  test("format 3's expiries are listed on each of their days, also after an erasure", async () => {
    const daybit = await open({ ...(await restore(3, storage)).options, now: () => NOW });
    const range = await wholeRange(daybit, 'p', QUARTER);
    expect(range.from).toBe('2026-01-04');
    const items = await expectBooksToAddUp(daybit, 'p', range);
    expect(items.filter(({ user, entry }) => user === 'cheat' && entry.kind === 'expire').map(lineOf)).toEqual([
      '03-03 p cheat expire -10 points',
      '03-04 p cheat expire -10 points',
      '03-05 p cheat expire -40 points',
    ]);
    await daybit.users.erase('cheat');
    expect(await expectBooksToAddUp(daybit, 'p', range)).toHaveLength(items.length + 1);
  });
});

onStorages(['sqlite'], (storage) => {
  test("format 3's entries go by the clocks that their programs had", async () => {
    const { options, answers } = await restore('3-books', storage);
    const daybit = await open({ ...options, now: () => NOW });
    expect(await answersOf(daybit)).toMatchObject(answers);
    const range = await wholeRange(daybit, 'p', QUARTER);
    expect(range.from).toBe('2026-01-07');
    const lines = (await expectBooksToAddUp(daybit, 'p', range)).map(lineOf);
    expect(lines.filter((line) => line.endsWith('gems'))).toEqual([
      '02-05 p mei grant +1 gems',
      '02-05 abroad mei grant +2 gems',
      '02-21 p mei grant +8 gems',
      '03-02 p mei grant +4 gems',
    ]);
    expect((await expectBooksToAddUp(daybit, 'abroad', range)).map(lineOf)).toEqual(
      expect.arrayContaining(['02-01 abroad mei check_in +1 freezes', '02-02 abroad mei check_in +5 points']),
    );

    await daybit.programs.put('p', { timeZone: 'Europe/Berlin' });
    await daybit.users.erase('mei');
    for (const program of ['p', 'abroad']) await expectBooksToAddUp(daybit, program, range);
  });

  test("format 1's entries add up from the last one that it dropped", async () => {
    const daybit = await open({ ...(await restore(1, storage)).options, now: () => NOW_1 });
    const range = await wholeRange(daybit, '签到', { from: '2026-11-01', to: '2027-01-31' });
    expect(range.from).toBe('2026-12-01');
    expect(await expectBooksToAddUp(daybit, '签到', range)).not.toEqual([]);
  });
});
