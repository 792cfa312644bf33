// Plays a story on the product and on the model, and compares them at every step.
import { expect } from 'vitest';
import { addDays } from '../support/scenario.js';
import { drawsIn, ModelProgram } from './model/program.js';
import { ModelUser } from './model/user.js';
import { ModelWallet } from './model/wallet.js';
import { savable } from './stories.js';

const HOUR = 3_600_000;
export const USERS = ['a', 'b'];

function sumByAsset(amounts) {
  const sums = {};
  for (const [asset, amount] of amounts) sums[asset] = (sums[asset] ?? 0) + amount;
  return Object.fromEntries(Object.entries(sums).filter(([, sum]) => sum !== 0));
}

/** One program, in the product (`p`) and in the model. */
class Side {
  model = new ModelProgram();
  users = {};
  /** By user, newest first: the entries that writes gave. */
  entries = { a: [], b: [] };

  constructor(daybit, clock, people, names) {
    Object.assign(this, { daybit, clock, names, p: daybit.program(names.id) });
    for (const person of people) {
      this.users[person.name] = new ModelUser(this.model, person);
      person.owner ??= this.users[person.name];
    }
  }

  get now() {
    return this.clock.now;
  }

  async change(parts) {
    this.drawn = { ...this.drawn, ...parts };
    const rules = savable(this.drawn, this.names);
    await this.daybit.programs.put(this.names.id, rules);
    this.model.put(this.now, rules);
  }

  async write(user, name, ...args) {
    const result = await this.p[name](user, ...args);
    const { outcome, reason, rewards, status, entry } = result;
    const draws = drawsIn(entry);
    expect({ outcome, reason, rewards }).toEqual(this.users[user].write(name, this.now, args, draws));
    expect(draws, 'draws that were not earned').toEqual([]);
    this.expectStatus(status, user);
    if (outcome === 'recorded' || entry) this.entries[user].unshift(entry);
    if (outcome === 'refused') expect(entry).toBeNull();
    return result;
  }

  expectStatus({ user: _, nextDayAt, cycles, makeUp: __, ...status }, user) {
    const model = this.users[user];
    expect({ ...status, cycles: cycles.map(({ rule, until }) => ({ rule, until })) }).toEqual(model.status(this.now));
    expect(model.today(Date.parse(nextDayAt)) > status.today).toBe(true);
    expect(model.today(Date.parse(nextDayAt) - 1) <= status.today).toBe(true);
    for (const amount of Object.values(status.balances)) expect(amount).toBeGreaterThan(0);
    for (const { lastDay } of status.expiring) expect(lastDay >= model.owner.today(this.now)).toBe(true);
  }

  async expectBoards() {
    await this.daybit.flush();
    const month = this.model.today(this.now).slice(0, 7);
    const statuses = Object.fromEntries(USERS.map((user) => [user, this.users[user].status(this.now)]));
    for (const [board, field] of [
      ['streak', 'streak'],
      ['longest', 'longestStreak'],
      ['total', 'totalDays'],
      ['month'],
    ]) {
      const scoreOf = (user) =>
        field ? statuses[user][field] : this.users[user].counting().filter((day) => day.startsWith(month)).length;
      const ranks = USERS.map((user) => ({
        user,
        score: scoreOf(user),
        rank: 1 + USERS.filter((other) => scoreOf(other) > scoreOf(user)).length,
      }));
      const listed = ranks.filter(({ score }) => score > 0).sort((x, y) => x.rank - y.rank);
      expect(await this.p.leaderboard(board), board).toEqual({ total: listed.length, entries: listed });
      expect(await this.p.rank(board, 'b')).toEqual(
        ranks[1].score ? { rank: ranks[1].rank, score: ranks[1].score } : null,
      );
    }
  }

  /** The report's `outstanding` is the sum of all stored balances, and its `expired` is all that was written as such. */
  async expectBooks(start) {
    await this.daybit.flush();
    const to = this.model.today(this.now);
    const rows = await this.daybit.analytics.rewards({
      program: this.names.id,
      from: addDays(start, -2),
      to,
      by: 'month',
    });
    const users = Object.values(this.users);
    const wallets = this.names.wallet ? [] : users.map(({ person }) => person.wallet);
    const latest = rows.filter(({ period }) => period.startsWith(to.slice(0, 7)));
    expect(sumByAsset(latest.map(({ asset, outstanding }) => [asset, outstanding ?? 0]))).toEqual(
      sumByAsset([
        ...users.map(({ state }) => ['freezes', state.freezes]),
        ...wallets.flatMap((wallet) => Object.entries(wallet.balances())),
      ]),
    );
    expect(sumByAsset(rows.map(({ asset, expired }) => [asset, expired]))).toEqual(
      sumByAsset(
        wallets.flatMap(({ expired }) => Object.entries(expired).map(([key, amount]) => [key.split(' ')[0], amount])),
      ),
    );
  }

  /** Gives the changes in the user's ledger to what the wallet holds. */
  async expectRecords(user, start) {
    const model = this.users[user];
    this.expectStatus(await this.p.status(user, { consistent: true }), user);
    expect(await this.p.history(user)).toEqual(model.history(this.now));
    for (const month of this.names.wallet ? [undefined] : [start.slice(0, 7), undefined]) {
      const { days } = await this.p.calendar(user, month);
      expect(days).toEqual(days.map(({ day }) => model.calendarDay(this.now, day)));
    }
    const ledger = (await this.p.ledger(user, { limit: 1000 })).entries;
    const unasked = ['import', 'carried_forward', ...(this.names.wallet ? [] : ['expire'])];
    const kept = this.entries[user].filter(({ at }) => Date.parse(at) >= this.model.keptFrom);
    expect(ledger.filter(({ kind }) => !unasked.includes(kind))).toEqual(kept);
    const changes = ledger.flatMap((entry) => entry.changes.map(({ asset, amount }) => [asset, amount]));
    expect(sumByAsset(changes).freezes ?? 0).toBe(model.state.freezes);
    return changes.filter(([asset]) => asset !== 'freezes');
  }
}

const lateBy = (side, minutes) => (minutes === undefined ? undefined : new Date(side.now - minutes * 60_000));

/** By the name of a step. `day` is the one that the step names, and `before` is the user's status. */
const moves = {
  checkIn: (side, { user, lateMinutes, timeZone }) =>
    side.write(user, 'checkIn', { at: lateBy(side, lateMinutes), timeZone }),
  excuse: (side, { user, day, days }) => side.write(user, 'excuse', { from: day, to: addDays(day, days) }),
  setTimeZone: (side, { user, timeZone }) => side.write(user, 'setTimeZone', timeZone),
  spend: (side, { user, amounts, give }) => side.write(user, 'spend', amounts, { give }),
  change: (side, { change }) => side.change(change),

  async makeUp(side, { user, day, maxCost }) {
    const dryRun = await side.p.makeUp(user, day, { maxCost, dryRun: true });
    const result = await side.write(user, 'makeUp', day, { maxCost });
    const { makeUp } = side.model.rules;
    expect(result.cost).toEqual(makeUp && (makeUp.cost ?? {}));
    if (drawsIn(result.entry).length > 0) expect(dryRun.rewards.map(({ asset }) => asset)).toContain('chest');
    else if (result.outcome !== 'refused') expect(dryRun).toEqual({ ...result, entry: null });
  },

  async revoke(side, { user, day, nthLatest }) {
    const marked = Object.keys(side.users[user].state.marks).sort().reverse();
    const chosen = marked[nthLatest % marked.length] ?? day;
    const dryRun = await side.p.revoke(user, chosen, { dryRun: true });
    expect(dryRun).toEqual({ ...(await side.write(user, 'revoke', chosen)), entry: null });
  },

  grant(side, { user, amounts, lastsDays }) {
    const expires = lastsDays !== undefined && !amounts.freezes;
    const lastDay = expires ? addDays(side.users[user].owner.today(side.now), lastsDays) : undefined;
    return side.write(user, 'grant', amounts, { lastDay });
  },

  /** One more than can be used is refused, however much has expired without being written yet. */
  async spendAll(side, { user, before }) {
    for (const asset of ['points', 'cards']) {
      const usable = before.balances[asset] ?? 0;
      const { reason } = await side.write(user, 'spend', { [asset]: usable + 1 }, { give: {} });
      expect(reason).toBe('insufficient_balance');
      if (usable > 0) await side.write(user, 'spend', { [asset]: usable }, { give: {} });
    }
  },

  /** Revokes a day and fills it again. */
  async refill(side, { user, day, before }) {
    if (side.users[user].counting([day]).length === 0) return;
    await side.write(user, 'revoke', day);
    await (day === before.today ? side.write(user, 'checkIn') : side.write(user, 'makeUp', day));
  },

  /** A check-in on an unmarked day and its revoke cancel out, whatever becomes of the rules in between. */
  async cancel(side, { user, lateMinutes, change, before }) {
    const { marks } = side.users[user].copy(side.now).settleAt(side.now).state;
    const { outcome, day } = await side.write(user, 'checkIn', { at: lateBy(side, lateMinutes) });
    if (outcome !== 'recorded') return;
    await side.change(change);
    const { status } = await side.write(user, 'revoke', day);
    if (marks[day]) return;
    // A late check-in can start a streak, on whose missed days the revoke first spends freezes.
    const isKept = (asset) => asset !== 'freezes' || day === before.today;
    const held = ({ balances, expiring, overpaid }) => ({
      balances: Object.fromEntries(Object.entries(balances).filter(([asset]) => isKept(asset))),
      expiring,
      overpaid: overpaid.filter(({ asset }) => isKept(asset)),
    });
    expect(held(status), 'after a check-in and its revoke').toEqual(held(before));
  },

  async import(side, { user, offsets }) {
    const days = offsets.map((offset) => addDays(side.model.today(side.now), offset));
    const model = side.users[user];
    const had = model.counting().length;
    model.write('importDays', side.now, [days]);
    const added = model.counting().length - had;
    expect(await side.p.importDays(days.map((day) => ({ user, day })))).toEqual({ rows: days.length, added });
  },

  async tag({ daybit, names, users }, { user }) {
    const { tags } = users[user].person;
    if (tags.delete(names.tag)) return daybit.tags.remove(names.tag, [user]);
    tags.add(names.tag);
    return daybit.tags.add(names.tag, [user]);
  },

  async archive({ daybit, users, now }, { ledgerDays, sides }) {
    await daybit.archive({ ledgerDays });
    for (const { person } of Object.values(users)) person.wallet.expire(person.owner.today(now));
    if (ledgerDays === undefined) return;
    const keptFrom = Date.parse(addDays(new Date(now).toISOString().slice(0, 10), -ledgerDays));
    for (const { model } of sides) model.keptFrom = Math.max(model.keptFrom, keptFrom);
  },
};

/** `clock.now` is the instant that `daybit` reads. */
export async function play(daybit, clock, id, { start, programs, steps }) {
  clock.now = Date.parse(`${start}T09:00Z`);
  const people = USERS.map((name) => ({ name, tags: new Set(), wallet: new ModelWallet() }));
  const tag = `vip-${id}`;
  const sides = [
    { id, tag },
    { id: `${id}-event`, tag, wallet: id },
  ].map((names) => new Side(daybit, clock, people, names));
  for (const [index, side] of sides.entries()) await side.change(programs[index]);

  for (const [index, step] of steps.entries()) {
    const side = sides[step.program];
    clock.now += step.hours * HOUR;
    const before = await side.p.status(step.user);
    side.expectStatus(before, step.user);
    if (index % 8 === 7) {
      await side.expectBoards();
      await side.expectBooks(start);
    }
    await moves[step.name](side, { ...step, sides, before, day: addDays(before.today, step.offset ?? 0) });
  }

  for (const hours of [0, 24, 24, 60]) {
    clock.now += hours * HOUR;
    await sides[0].expectBoards();
  }
  for (const side of sides) {
    await side.expectBooks(start);
    expect(await side.p.stock()).toEqual(side.model.stock(clock.now));
  }
  for (const { name, wallet } of people) {
    const changes = [];
    for (const side of sides) changes.push(...(await side.expectRecords(name, start)));
    expect(sumByAsset(changes)).toEqual(wallet.balances());
  }
}
