// A reversal and a page of the statement, for a user with 10,000 entries against users with 100.
import assert from 'node:assert/strict';
import { contest, median, print, timed, times } from './measure.js';
import { TODAY, textOf } from './population.js';

const [LONG, SHORT] = [10_000, 100];
/** Each reversal adds an entry, so the users with a short ledger take turns. */
const SHORT_USERS = 20;
const SAMPLES = 11;
const PAGE = 50;
/** In a month that has closed by `TODAY`. */
const LAST_DAY = TODAY - 60;
const SPANS = { 'one day': 1, 'three years': 1095 };
const RULES = {
  tasks: [
    { id: 'order', give: { points: 1 }, per: 'month' },
    { id: 'lesson', give: { gems: 1 }, every: 2 },
  ],
};

/** A ledger goes round these. Each is large enough to be reversed in many parts. */
const KINDS = {
  grant: { write: (p, user, key) => p.grant(user, { points: 1000 }, key), part: { amounts: { points: 1 } } },
  spend: { write: (p, user, key) => p.spend(user, { points: 500 }, key), part: { amounts: { points: 1 } } },
  task: { write: (p, user, key) => p.completeTask(user, 'order', { times: 500, ...key }), part: { times: 1 } },
};
const CYCLE = Object.keys(KINDS);

/** Gives each user's entries, oldest first. The users write side by side, so their rows and packs are mixed. */
async function seedLedgers(p, clock, days) {
  const ledgers = [LONG, ...Array(SHORT_USERS).fill(SHORT)].map((length, index) => ({
    user: `u${index}`,
    length,
    entries: [],
  }));
  const writing = [];
  clock.day = LAST_DAY - days + 1;
  for (const { user } of ledgers) {
    writing.push(
      p.grant(user, { bonus: 1000 }, { lastDay: textOf(clock.day), idempotencyKey: 'lapsed' }),
      p.completeTask(user, 'lesson', { idempotencyKey: 'unpaid' }),
      p.completeTask(user, 'lesson'),
    );
  }
  for (let step = 0; step < LONG; step++) {
    clock.day = LAST_DAY - days + 1 + Math.floor((step * days) / LONG);
    for (const { user, length, entries } of ledgers) {
      if (step % (LONG / length) !== 0) continue;
      const entry = { kind: CYCLE[entries.length % CYCLE.length], key: `key-${step}` };
      entries.push(entry);
      const written = KINDS[entry.kind].write(p, user, { idempotencyKey: entry.key });
      writing.push(written.then((result) => Object.assign(entry, { id: result.entry.id })));
    }
    if (writing.length >= 512) await Promise.all(writing.splice(0));
  }
  await Promise.all(writing);
  clock.day = TODAY;
  return ledgers;
}

/** Finds the cursor of each user's last full page. */
async function findOldPages(p, ledgers) {
  for (const ledger of ledgers) {
    for (let left = ledger.length - PAGE; left > 0; ) {
      const page = await p.statement(ledger.user, {
        asset: 'points',
        limit: Math.min(left, 1000),
        cursor: ledger.cursor,
      });
      [left, ledger.cursor] = [left - page.lines.length, page.nextCursor];
    }
  }
}

/** The statement comes first, while the newest entries are still the seeded ones. */
function callsOn(p) {
  let keys = 0;
  const page = async (user, cursor) =>
    assert.equal((await p.statement(user, { asset: 'points', limit: PAGE, cursor })).lines.length, PAGE);
  const reverse = async (user, target, part) =>
    assert.equal((await p.reverse(user, target, { ...part, idempotencyKey: `refund-${keys++}` })).outcome, 'recorded');
  const calls = {
    'statement, newest page': ({ user }) => page(user),
    'statement, oldest page': ({ user, cursor }) => page(user, cursor),
  };
  for (const [kind, { part }] of Object.entries(KINDS)) {
    for (const [age, find] of Object.entries({ old: 'find', recent: 'findLast' })) {
      const entryOf = ({ entries }) => entries[find]((entry) => entry.kind === kind);
      calls[`${age} ${kind}, by id`] = (ledger) => reverse(ledger.user, { entry: entryOf(ledger).id }, part);
      calls[`${age} ${kind}, by key`] = (ledger) => reverse(ledger.user, { key: entryOf(ledger).key }, part);
    }
  }
  calls['a credit that has lapsed'] = ({ user }) => reverse(user, { key: 'lapsed' }, { amounts: { bonus: 1 } });
  // It is a dry run because the payment can be taken back only once.
  calls['a task that another entry paid'] = async ({ user }) =>
    assert.equal((await p.reverse(user, { key: 'unpaid' }, { dryRun: true })).outcome, 'recorded');
  return calls;
}

/** By call: the median milliseconds with the long ledger, and their ratio to those with a short one. */
async function timeCalls(p, ledgers) {
  await findOldPages(p, ledgers);
  const [long, ...short] = ledgers;
  const cells = {};
  let turn = 0;
  for (const [name, call] of Object.entries(callsOn(p))) {
    const msOf = async (ledger) => (await timed(() => call(ledger))).ms;
    const ms = await contest({ long: () => msOf(long), short: () => msOf(short[turn++ % short.length]) }, SAMPLES);
    cells[name] = `${median(ms.long).toFixed(1)} ms, ${times(median(ms.long) / median(ms.short))}`;
  }
  return cells;
}

export async function compareLedgers(daybit, clock, { name }) {
  const seeded = [];
  // `archive` packs every program, so those that stay rows are written after it.
  for (const form of ['packs', 'rows']) {
    for (const [span, days] of Object.entries(SPANS)) {
      await daybit.programs.put(`${form}${days}`, RULES);
      const p = daybit.program(`${form}${days}`);
      seeded.push({ title: `${form}, ${span}`, p, ledgers: await seedLedgers(p, clock, days) });
    }
    if (form === 'packs') assert((await daybit.archive()).packedEntries >= 2 * LONG);
  }
  await daybit.flush();
  const columns = [];
  for (const { p, ledgers } of seeded) columns.push(await timeCalls(p, ledgers));
  print(`With 10,000 entries, and against 100, ${name}`, [
    ['', ...seeded.map(({ title }) => title)],
    ...Object.keys(columns[0]).map((call) => [call, ...columns.map((cells) => cells[call])]),
  ]);
}
