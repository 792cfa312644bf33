// Whichever entries are packed, and however the packs overlap or are merged, every read of the ledger gives what a plain list does.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { groupBy } from '../../src/plumbing/collections.js';
import { sql } from '../../src/sql/database.js';
import {
  deleteEntries,
  eraseEntries,
  insertEntries,
  readEntriesIn,
  readEntry,
  scanEntries,
  scanLedgers,
  walkEntries,
} from '../../src/sql/ledger.js';
import { listNeighbors, mergePacks } from '../../src/sql/ledger-merging.js';
import { packRows } from '../../src/sql/ledger-packing.js';
import { migrate } from '../../src/sql/migrations.js';
import { openDatabase } from '../../src/sql/open.js';
import { firstDayOf, lastDayOf, monthOf } from '../../src/time/days.js';
import { collect } from '../support/scenario.js';
import { seeded } from './seed.js';

const JANUARY_1 = 20_454;
const SLOTS = [0, 1, 2, 1023, 1024, 1025, 5000];
/** With a pack each, they are more than one query lists. In a few packs, those overlap as the packs of partitions do. */
const CROWD = Array.from({ length: 300 }, (_, index) => 900 + 7 * index).filter((slot) => !SLOTS.includes(slot));

/** The days between one user's entries. */
const gaps = fc.array(fc.constantFrom(0, 0, 1, 1, 1, 3, 12, 100), { maxLength: 25, size: 'max' });
/** An entry and those near it: so many days later, and so many slots higher. Or else the merge of its block's month. */
const packings = fc.array(
  fc.tuple(fc.nat(), fc.oneof(fc.constant(0), fc.nat(30)), fc.nat(1023), fc.constantFrom(false, false, true)),
  { maxLength: 60, size: 'max' },
);

function ledgerOf(slot, daysBetween) {
  const entries = [];
  for (const gap of daysBetween) {
    const previousDay = entries.at(-1)?.link.day ?? null;
    const link = { day: (previousDay ?? JANUARY_1) + gap, version: 2 * entries.length + 1 };
    const rest = { kind: 'grant', day: null, changes: [], details: null, rulesVersion: 1, isDamaged: false };
    // A user's first entry stands for one from before migration 5.
    const books = {
      bookedDay: previousDay && link.day + (gap % 3) - 1,
      walletVersion: previousDay && gap > 0 ? slot + link.version : null,
    };
    entries.push({
      source: 1,
      slot,
      link,
      previousDay,
      atMs: slot,
      writtenMs: null,
      note: `${link.version}`,
      ...rest,
      ...books,
    });
  }
  return entries;
}

function pack(tx, { slot, link: { day } }, days, slots) {
  const date = new Date(day * 86_400_000);
  const monthEnd = Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1, 0) / 86_400_000;
  return packRows(tx, 1, { from: day, to: Math.min(day + days, monthEnd) }, [
    slot,
    Math.min(slot + slots, slot | 1023),
  ]);
}

async function merge(tx, { slot, link }) {
  for (const packs of await listNeighbors(tx, 1, monthOf(link.day), slot)) await mergePacks(tx, packs);
}

/** A database in which some of the entries are packed. `packMore` does one of the packings that it holds back. */
async function stage({ given, early, late, crowdPacks }) {
  const crowd = CROWD.flatMap((slot) => ledgerOf(slot, [1]));
  const own = SLOTS.flatMap((slot, index) => ledgerOf(slot, [0, ...given[index]]));
  const packNear = (tx, [index, days, slots, merges]) =>
    (merges ? merge : pack)(tx, own[index % own.length], days, slots);
  const db = await openDatabase(':memory:');
  await migrate(db);
  await db.transaction(async (tx) => {
    for (const group of groupBy(crowd, ({ slot }) => slot % crowdPacks).values()) {
      insertEntries(tx, group);
      for (const [first] of groupBy(group, ({ slot }) => slot >> 10).values()) await pack(tx, first, 0, 1023);
    }
    insertEntries(tx, own);
    for (const packing of early) await packNear(tx, packing);
  });
  const heldBack = [...late];
  const packMore = async () => heldBack.length > 0 && db.transaction((tx) => packNear(tx, heldBack.pop()));
  return { db, own, all: [...own, ...crowd].sort((a, b) => a.link.day - b.link.day || a.slot - b.slot), packMore };
}

const stages = fc.record({
  given: fc.tuple(...SLOTS.map(() => gaps)),
  early: packings,
  late: packings,
  crowdPacks: fc.constantFrom(16, 40, 5000),
});
const bySlot = (entries) => entries.toSorted((a, b) => a.slot - b.slot);
const flat = async (pages) => (await collect(pages)).flat();

test('walks and scans give the same entries from any mix of rows and packs, while more are packed and merged', async () => {
  await fc.assert(
    fc.asyncProperty(stages, fc.nat(), fc.integer({ min: 1, max: 9 }), async (plan, at, pageSize) => {
      const { db, own, all, packMore } = await stage(plan);
      // The packer gets a turn after each of the reader's statements.
      const racing = { all: (statement) => db.all(statement).finally(packMore) };
      const { slot, link } = own[at % own.length];
      const position = all.findIndex((entry) => entry.link === link);

      const scan = async () =>
        expect(await flat(scanEntries(racing, 1, { after: { slot, ...link } }))).toEqual(all.slice(position + 1));
      const scanByUser = async () =>
        expect(bySlot(await flat(scanLedgers(racing, 1, { slots: [1, 4000], through: link.day })))).toEqual(
          bySlot(all.filter((entry) => entry.slot >= 1 && entry.slot <= 4000 && entry.link.day <= link.day)),
        );
      const walk = async () => {
        expect(await readEntry(racing, 1, slot, link)).toEqual(all[position]);
        for (const walked of SLOTS) {
          const newestFirst = own.filter((entry) => entry.slot === walked).reverse();
          const rest = newestFirst.slice(at % Math.min(3, newestFirst.length));
          const before = { day: rest[0].link.day, version: rest[0].link.version + 1 };
          expect(await collect(walkEntries(racing, 1, walked, before, pageSize))).toEqual(rest);
        }
      };
      // The first to read meets most of the packings.
      const reads = [scan, scanByUser, walk];
      for (const turn of reads.keys()) await reads[(at + turn) % reads.length]();
      await db.close();
    }),
    seeded('packed reads', 30),
  );
});

test('a reader or an eraser misses and doubles nothing, after whichever of its statements all packs are merged', async () => {
  const daily = [0, 1, 2, 500].flatMap((slot) => ledgerOf(slot, [0, ...Array(39).fill(1)]));
  // With these, a day has more packs than one query opens.
  const crowd = Array.from({ length: 40 }, (_, index) => ledgerOf(10 + index, [3])[0]);
  const all = [...daily, ...crowd].sort((a, b) => a.link.day - b.link.day || a.slot - b.slot);
  const ofUser = all.filter(({ slot }) => slot === 1);
  const month = monthOf(JANUARY_1);
  const january = { from: firstDayOf(month), to: lastDayOf(month) };
  const end = { day: JANUARY_1 + 39, version: 100 };
  const uses = [
    [(tx) => collect(walkEntries(tx, 1, 1, end, 5)), ofUser.toReversed()],
    [(tx) => readEntry(tx, 1, 1, ofUser[3].link), ofUser[3]],
    [(tx) => readEntriesIn(tx, 1, january, [1]), ofUser.slice(0, 31)],
    [(tx) => flat(scanLedgers(tx, 1, {})).then(bySlot), bySlot(all)],
    [
      (tx) => flat(scanEntries(tx, 1, { after: { slot: 0, day: JANUARY_1 + 3, version: 0 }, through: JANUARY_1 + 3 })),
      all.filter(({ link }) => link.day === JANUARY_1 + 3),
    ],
    [
      async (tx, plain) => {
        await eraseEntries(
          tx,
          1,
          [1],
          ofUser.map(({ link }) => link.day),
        );
        return flat(scanLedgers(plain, 1, {})).then(bySlot);
      },
      bySlot(all.filter(({ slot }) => slot !== 1)),
    ],
  ];
  const db = await openDatabase(':memory:');
  await migrate(db);
  await db.transaction(async (tx) => {
    insertEntries(tx, all);
    for (const entry of crowd) await pack(tx, entry, 0, 0);
    for (const entry of daily.slice(0, 38)) await pack(tx, entry, 0, 1023);
  });
  for (const [use, expected] of uses) {
    for (let turn = 1, statements = 1; turn <= statements; turn++) {
      statements = 0;
      // One transaction plays both sides, so that a merge can also come between an eraser's list and its lock.
      await db.transaction(async (tx) => {
        tx.run(sql`SAVEPOINT unmerged`);
        const all = async (statement) => {
          const rows = await tx.all(statement);
          if (++statements === turn) for (const entry of [ofUser[0], ofUser.at(-1)]) await merge(tx, entry);
          return rows;
        };
        expect(await use({ ...tx, all }, tx), `merged after statement ${turn}`).toEqual(expected);
        tx.run(sql`ROLLBACK TO unmerged`);
      });
    }
  }
  await db.close();
});

/** A database with a pack for each list of entries, which must be of January. */
async function withPacks(lists) {
  const db = await openDatabase(':memory:');
  await migrate(db);
  await db.transaction(async (tx) => {
    for (const entries of lists) {
      insertEntries(tx, entries);
      await pack(tx, { slot: 0, link: { day: JANUARY_1 } }, 30, 1023);
    }
  });
  return db;
}

test("a merge keeps two days' entries that share a version, as after a member's row was put back from a backup", async () => {
  const twins = [...ledgerOf(1, [0]), ...ledgerOf(1, [1])];
  const db = await withPacks(twins.map((entry) => [entry]));
  await db.transaction((tx) => merge(tx, twins[0]));
  expect(await flat(scanEntries(db, 1))).toEqual(twins);
  await db.close();
});

test("a walk misses nothing when an erasure takes a pack's last day away after it was listed", async () => {
  const [own, [stays], erased] = [ledgerOf(1, [3, 2, 3]), ledgerOf(2, [20]), ledgerOf(3, [10])];
  const db = await withPacks([[own[1], stays], [own[0], ...erased], [own[2]]]);
  const erase = () => db.transaction((tx) => eraseEntries(tx, 1, [3], [erased[0].link.day]));
  let statements = 0;
  const racing = { all: (statement) => db.all(statement).finally(() => ++statements === 2 && erase()) };
  expect(await collect(walkEntries(racing, 1, 1, { day: JANUARY_1 + 8, version: 6 }, 5))).toEqual(own.toReversed());
  await db.close();
});

test('dropping and erasing take the chosen entries out of rows and packs, and no others', async () => {
  await fc.assert(
    fc.asyncProperty(stages, fc.nat(), fc.constantFrom(...SLOTS, ...CROWD.slice(0, 3)), async (plan, at, erased) => {
      const { db, own, all } = await stage(plan);
      const { link } = own[at % own.length];
      const isDropped = (entry) => entry.slot % 2 === 0 && entry.link.day <= link.day;
      const days = all.filter(({ slot }) => slot === erased).map((entry) => entry.link.day);
      await db.transaction(async (tx) => {
        await deleteEntries(tx, 1, all.filter(isDropped));
        await eraseEntries(tx, 1, [erased], days);
      });
      expect(await flat(scanEntries(db, 1))).toEqual(all.filter((entry) => !isDropped(entry) && entry.slot !== erased));
      await db.close();
    }),
    seeded('packed removals', 15),
  );
});
