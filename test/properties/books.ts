// The rewards report against the model, and the entries and statements against the report and the balances.
import { expect } from 'vitest';
import { collect } from '../support/scenario.js';
import { addDays, weekOf } from './model/dates.js';
import { TOKENS } from './model/program.js';
import { sumByKey } from './side.js';

const ASSETS = ['points', 'cards', 'growth', 'freezes', TOKENS];
/** A report is widened to whole weeks, of which the model has none before this. */
const rangeOf = ({ start, sides: [owner] }) => ({ from: addDays(start, -2), to: owner.model.today(owner.now) });
const netOf = (row) => row.issued + row.refunded - row.spent - row.expired - row.takenBack - row.erased;

/** As of now, with all that is due expired. */
const walletOf = ({ owner }, now) => owner.copy(now).wallet;

function partsOf({ period, asset, ...row }) {
  return ['byRule', 'byItem'].flatMap((field) =>
    Object.entries(row[field]).map(([id, amount]) => [`${period} ${asset} ${field}${id}`, amount]),
  );
}

/** What the rewards report shows of the model's movements, by "week asset field". `sides` has the wallet's owner first. */
function movedByWeek(reporter, sides) {
  const [owner] = sides;
  const moved = sides.flatMap((side) =>
    side.model.movements.flatMap(({ at, asset, field, rule = '', amount }) => {
      const isReported = side === reporter || (reporter === owner && asset !== 'freezes');
      return isReported
        ? [[`${weekOf(owner.model.today(at), reporter.model.reportWeekStart)} ${asset} ${field}${rule}`, amount]]
        : [];
    }),
  );
  return sumByKey(moved);
}

/** The report's `outstanding` is the sum of all balances, and its `expired` is all that is due. */
export async function expectBooks(side, story) {
  const range = rangeOf(story);
  const query = { program: side.names.id, ...range, by: 'week', weekStart: side.model.reportWeekStart };
  const rows = await side.daybit.analytics.rewards(query);
  const moved = rows.flatMap((row) => [
    ...['issued', 'refunded', 'spent', 'takenBack', 'erased'].map((field) => [
      `${row.period} ${row.asset} ${field}`,
      row[field],
    ]),
    ...partsOf(row),
  ]);
  expect(sumByKey(moved), 'the rewards report').toEqual(movedByWeek(side, story.sides));

  const { people, erased } = story.cast;
  const wallets = side.names.wallet ? [] : [...people, ...erased].map((person) => walletOf(person, side.now));
  const latest = rows.filter(({ period }) => period === weekOf(range.to, query.weekStart));
  expect(sumByKey(latest.map(({ asset, outstanding }) => [asset, outstanding ?? 0])), 'outstanding').toEqual(
    sumByKey([
      ...Object.values(side.users).map(({ state }) => ['freezes', state.freezes]),
      ...wallets.flatMap((wallet) => Object.entries(wallet.balances())),
    ]),
  );
  expect(sumByKey(rows.map(({ asset, expired }) => [asset, expired])), 'expired').toEqual(
    sumByKey(wallets.flatMap(({ expiries }) => expiries.flatMap(({ amounts }) => Object.entries(amounts)))),
  );
}

/** An entry's part in the rows of its day. A purchase's debit of freezes can also be for missed days, so it tells no price. */
function postingsOf({ bookedOn, entry: { kind, item, changes, repaid = {} } }) {
  const priced =
    kind === 'buy'
      ? [
          ...changes.filter(({ amount }) => amount < 0),
          ...Object.entries(repaid).map(([asset, amount]) => ({ asset, amount })),
        ]
      : [];
  return [
    ...changes.map(({ asset, amount }) => [`${bookedOn} ${asset} net`, amount]),
    ...changes.flatMap(({ asset, amount, rule }) =>
      rule && amount > 0 ? [[`${bookedOn} ${asset} byRule${rule}`, amount]] : [],
    ),
    ...priced.map(({ asset, amount }) => [`${bookedOn} ${asset} byItem${item}`, -amount]),
  ];
}

/** Each last day has its own entry. Those of a user who is ahead of the program can be booked early. */
function expectExpiries(items, person, now, wholeFrom) {
  const listed = items.filter(({ user, entry }) => user === person.name && entry.kind === 'expire');
  const { expiries } = walletOf(person, now);
  const dayOf = ({ lastDay, bookedOn }) => bookedOn ?? addDays(lastDay, 1);
  if (person.hasTravelled && wholeFrom) return;
  const shown = (day, amounts) => JSON.stringify([person.hasTravelled || day, amounts.sort()]);
  expect(
    listed
      .map(({ bookedOn, entry }) =>
        shown(
          bookedOn,
          entry.changes.map(({ asset, amount }) => [asset, -amount]),
        ),
      )
      .sort(),
    'entries of expiries',
  ).toEqual(
    expiries
      .filter((one) => dayOf(one) >= wholeFrom)
      .map((one) => shown(dayOf(one), Object.entries(one.amounts)))
      .sort(),
  );
}

/** On every day of which none were dropped by age, the entries add up to the report's rows. */
export async function expectEntriesToAddUp(side, story) {
  const range = rangeOf(story);
  let wholeFrom = '';
  const all = await collect(side.p.entries({ ...range, onPartial: (day) => (wholeFrom = day) }));
  if (!side.hasDropped) expect(wholeFrom).toBe('');
  const items = all.filter(({ bookedOn }) => bookedOn >= wholeFrom);
  const rows = await side.daybit.analytics.rewards({ program: side.names.id, ...range });
  const reported = rows
    .filter(({ period }) => period >= wholeFrom)
    .flatMap((row) => [[`${row.period} ${row.asset} net`, netOf(row)], ...partsOf(row)]);
  const [ofEntries, ofRows] = [items.flatMap(postingsOf), reported].map((postings) =>
    sumByKey(postings.filter(([key]) => !key.includes('freezes byItem'))),
  );
  expect(ofEntries, 'the sums of the entries').toEqual(ofRows);

  const held = {};
  for (const row of rows.filter(({ opening }) => opening !== null)) {
    expect([row.opening, row.outstanding], row.asset).toEqual([held[row.asset] ?? 0, row.opening + netOf(row)]);
    held[row.asset] = row.outstanding;
  }
  if (!side.names.wallet) for (const person of story.cast.people) expectExpiries(items, person, side.now, wholeFrom);
}

async function linesOf(side, user, asset, cursor) {
  const { lines, nextCursor } = await side.p.statement(user, { asset, limit: 7, cursor });
  return nextCursor ? [...lines, ...(await linesOf(side, user, asset, nextCursor))] : lines;
}

/** The lines lead from nothing to the balance of the status. Only freezes lag, until the user's next write. */
export async function expectStatements(side, user) {
  const balances = { ...(await side.p.status(user)).balances, freezes: side.users[user].state.freezes };
  for (const asset of ASSETS) {
    let balance = balances[asset] ?? 0;
    for (const line of await linesOf(side, user, asset)) {
      expect(line.balance, `the statement of ${asset}`).toBe(balance);
      expect(line.amount).toBe(sumByKey(line.entry.changes.map((one) => [one.asset, one.amount]))[asset] ?? 0);
      balance -= line.amount;
      expect(balance, `the statement of ${asset}`).toBeGreaterThanOrEqual(0);
    }
    expect(balance, `where the statement of ${asset} begins`).toBe(0);
  }
}
