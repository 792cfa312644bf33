// One program, in the product and in the model, and all the ways in which the two are compared.
import { expect } from 'vitest';
import { rejectsWith } from '../support/scenario.js';
import { addDays, weekOf } from './model/dates.js';
import { drawsIn, ModelProgram } from './model/program.js';
import { ModelUser } from './model/user.js';
import { boardOf, calendarOf, historyOf, pageAround, scoresOf, statusOf } from './model/views.js';
import { savable } from './stories.js';

const BOARDS = ['streak', 'longest', 'total', 'month', 'week', 'week_streak'];

/** Sums pairs of a key and an amount, and leaves out the keys that come to nothing. */
export function sumByKey(amounts) {
  const sums = {};
  for (const [key, amount] of amounts) sums[key] = (sums[key] ?? 0) + amount;
  return Object.fromEntries(Object.entries(sums).filter(([, sum]) => sum !== 0));
}

export class Side {
  model = new ModelProgram();
  users = {};
  /** By user, newest first: the entries that writes and merges gave. */
  entries = {};
  /** How many boards have been compared. It varies the questions that are asked of the next. */
  boardsSeen = 0;

  constructor(daybit, clock, people, names) {
    Object.assign(this, { daybit, clock, names, p: daybit.program(names.id) });
    for (const person of people) {
      this.users[person.name] = new ModelUser(this.model, person);
      this.entries[person.name] = [];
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
    expect({ outcome, reason, rewards, entry: entry?.kind ?? null }, name).toEqual(
      this.users[user].write(name, this.now, args, draws),
    );
    expect(draws, 'draws that were not earned').toEqual([]);
    this.expectStatus(status, user);
    if (entry) this.entries[user].unshift(entry);
    return result;
  }

  /** Gives the entry of a merge, if the user's ledger has just got one. */
  async noteMerge(user) {
    const entry = (await this.p.ledger(user, { limit: 2 })).entries.find(({ kind }) => kind !== 'expire');
    const isNew = entry?.kind === 'merge' && entry.id !== this.entries[user][0]?.id;
    if (isNew) this.entries[user].unshift(entry);
    return isNew ? entry : undefined;
  }

  expectStatus({ nextDayAt, cycles, makeUp: _, ...status }, user) {
    const model = this.users[user];
    expect({ ...status, cycles: cycles.map(({ rule, until }) => ({ rule, until })) }).toEqual(
      statusOf(model, this.now),
    );
    expect(model.today(Date.parse(nextDayAt)) > status.today).toBe(true);
    expect(model.today(Date.parse(nextDayAt) - 1) <= status.today).toBe(true);
    for (const amount of Object.values(status.balances)) expect(amount).toBeGreaterThan(0);
    for (const { lastDay } of status.expiring) expect(lastDay >= model.owner.today(this.now)).toBe(true);
  }

  async expectBoards() {
    await this.daybit.flush();
    const { model, now, p } = this;
    const shown = Object.values(this.users).filter(({ person }) => !person.hidden && !person.blocked);
    const scores = shown.map((user) => [user.person.name, scoresOf(user, now)]);
    for (const board of BOARDS) {
      if (board === 'week_streak' && !model.goalOfWeek(model.weekOf(model.today(now)))) {
        await rejectsWith(p.leaderboard(board), 'invalid_input', /weekGoal/);
        continue;
      }
      const scored = scores.map(([user, byBoard]) => ({ user, score: byBoard[board] }));
      expect(await p.leaderboard(board), board).toEqual(boardOf(scored));
      await this.expectOneView(board, scored);
    }
  }

  /** A user's rank, the page around them, or the board among all but them. To save time, the three take turns. */
  async expectOneView(board, scored) {
    const ids = Object.keys(this.users);
    const turn = this.boardsSeen++ + Math.floor(this.now / 3_600_000);
    const user = ids[turn % ids.length];
    const { total, entries } = boardOf(scored);
    if (turn % 3 === 0) {
      const own = entries.find((entry) => entry.user === user);
      const ahead = entries.filter(({ score }) => score < own?.score).length;
      expect(await this.p.rank(board, user), `rank on ${board}`).toEqual(
        own ? { rank: own.rank, score: own.score, total, ahead } : null,
      );
    } else if (turn % 3 === 1) {
      const limit = 1 + (turn % 5);
      expect(await this.p.leaderboard(board, { around: user, limit }), `${board} around a user`).toEqual({
        total,
        entries: pageAround(entries, user, limit),
      });
    } else {
      const among = ['stranger', ...ids.filter((id) => id !== user).reverse()];
      expect(await this.p.leaderboard(board, { among }), `${board} among friends`).toEqual(
        boardOf(scored.filter((one) => one.user !== user)),
      );
    }
  }

  /** What the rewards report shows of the model's movements, by "week asset field". `sides` has the wallet's owner first. */
  movedByWeek(sides, lastWeek) {
    const [owner] = sides;
    const moved = sides.flatMap((side) =>
      side.model.movements.flatMap(({ at, asset, field, rule = '', amount }) => {
        const isShared = asset !== 'freezes';
        const week = weekOf((isShared ? owner : side).model.today(at), 'sunday');
        const isReported = week <= lastWeek && (side === this || (this === owner && isShared));
        return isReported ? [[`${week} ${asset} ${field}${rule}`, amount]] : [];
      }),
    );
    return sumByKey(moved);
  }

  /** The report's `outstanding` is the sum of all stored balances, and its `expired` is all that was written as such. */
  async expectBooks(start, sides) {
    await this.daybit.flush();
    const to = this.model.today(this.now);
    const lastWeek = weekOf(to, 'sunday');
    const query = { program: this.names.id, from: addDays(start, -2), to, by: 'week', weekStart: 'sunday' };
    const rows = await this.daybit.analytics.rewards(query);
    const moved = rows.flatMap(({ period, asset, byRule, ...row }) => [
      ...['issued', 'spent', 'takenBack', 'erased'].map((field) => [`${period} ${asset} ${field}`, row[field]]),
      ...Object.entries(byRule).map(([rule, amount]) => [`${period} ${asset} byRule${rule}`, amount]),
    ]);
    expect(sumByKey(moved), 'the rewards report').toEqual(this.movedByWeek(sides, lastWeek));

    const users = Object.values(this.users);
    const wallets = this.names.wallet ? [] : users.map(({ person }) => person.wallet);
    const latest = rows.filter(({ period }) => period === lastWeek);
    expect(sumByKey(latest.map(({ asset, outstanding }) => [asset, outstanding ?? 0])), 'outstanding').toEqual(
      sumByKey([
        ...users.map(({ state }) => ['freezes', state.freezes]),
        ...wallets.flatMap((wallet) => Object.entries(wallet.balances())),
      ]),
    );
    expect(sumByKey(rows.map(({ asset, expired }) => [asset, expired])), 'expired').toEqual(
      sumByKey(
        wallets.flatMap(({ expired }) => Object.entries(expired).map(([key, amount]) => [key.split(' ')[0], amount])),
      ),
    );
  }

  /** The report of active users, in weeks that start on Sunday. */
  async expectActive() {
    const weeks = Object.values(this.users).flatMap(({ state: { marks } }) => {
      const checked = Object.keys(marks).filter((day) => marks[day] === 'checked');
      return [...new Set(checked.map((day) => weekOf(day, 'sunday')))];
    });
    const to = this.model.today(this.now);
    const query = { source: this.names.id, from: addDays(to, -140), to, by: 'week', weekStart: 'sunday' };
    const rows = await this.daybit.analytics.active(query);
    const isAsked = (week) => week >= weekOf(query.from, 'sunday') && week <= to;
    expect(sumByKey(rows.map(({ period, users }) => [period, users])), 'active users').toEqual(
      sumByKey(weeks.filter(isAsked).map((week) => [week, 1])),
    );
  }

  /** Gives the changes in the user's ledger to what the wallet holds. */
  async expectRecords(user, start) {
    const model = this.users[user];
    this.expectStatus(await this.p.status(user, { consistent: true }), user);
    expect(await this.p.history(user)).toEqual(historyOf(model, this.now));
    for (const month of this.names.wallet ? [undefined] : [start.slice(0, 7), undefined]) {
      const { days } = await this.p.calendar(user, month);
      expect(days).toEqual(
        calendarOf(
          model,
          this.now,
          days.map(({ day }) => day),
        ),
      );
    }
    const ledger = (await this.p.ledger(user, { limit: 1000 })).entries;
    const unasked = ['import', 'carried_forward', ...(this.names.wallet ? [] : ['expire'])];
    const kept = this.entries[user].filter(({ at }) => Date.parse(at) >= this.model.keptFrom);
    expect(ledger.filter(({ kind }) => !unasked.includes(kind))).toEqual(kept);
    const changes = ledger.flatMap((entry) => entry.changes.map(({ asset, amount }) => [asset, amount]));
    expect(sumByKey(changes).freezes ?? 0).toBe(model.state.freezes);
    return changes.filter(([asset]) => asset !== 'freezes');
  }
}
