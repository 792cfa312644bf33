// One program, in the product and in the model, and the ways in which the two are compared.
import { expect } from 'vitest';
import { addDays, weekOf } from './model/dates.js';
import { offersOf } from './model/deeds.js';
import { drawsIn, ModelProgram } from './model/program.js';
import { ModelUser } from './model/user.js';
import { calendarOf, historyOf, statusOf } from './model/views.js';
import { savable } from './random-rules.js';

/** Sums pairs of a key and an amount, and leaves out the keys that come to nothing. */
export function sumByKey(amounts) {
  const sums = {};
  for (const [key, amount] of amounts) sums[key] = (sums[key] ?? 0) + amount;
  return Object.fromEntries(Object.entries(sums).filter(([, sum]) => sum !== 0));
}

const entriesIn = ({ entry, entries }) => entries ?? (entry ? [entry] : []);

export class Side {
  model = new ModelProgram();
  users = {};
  /** By user, newest first: the entries that writes and merges gave. */
  entries = {};
  /** How many boards have been compared. It varies the questions that are asked of the next. */
  boardsSeen = 0;
  /** By idempotency key, the calls that were recorded. */
  keyed = {};
  /** By user, the keys that are used up for them. */
  keys = {};
  keysMade = 0;
  hasDropped = false;

  constructor(daybit, clock, names) {
    Object.assign(this, { daybit, clock, names, p: daybit.program(names.id) });
  }

  add(person) {
    this.users[person.name] = new ModelUser(this.model, person);
    this.entries[person.name] = [];
    this.keys[person.name] = new Set();
    person.owner ??= this.users[person.name];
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
    return this.expectResult(await this.p[name](user, ...args), user, name, ...args);
  }

  /** A dry run comes first, and must foretell whatever does not hang on a draw. The last argument is the options. */
  async tryAndWrite(user, name, ...args) {
    const dryRun = await this.p[name](user, ...args.with(-1, { ...args.at(-1), dryRun: true }));
    const result = await this.write(user, name, ...args);
    expect([dryRun.outcome, dryRun.reason], 'a dry run').toEqual([result.outcome, result.reason]);
    if (result.outcome !== 'refused' && entriesIn(result).flatMap(drawsIn).length === 0)
      expect(dryRun, 'a dry run').toEqual({ ...result, entry: null, entries: result.entries && [] });
    return result;
  }

  /** Makes the same write in the model. */
  expectResult(result, user, name, ...args) {
    const { outcome, reason, rewards, status, entry } = result;
    const draws = entriesIn(result).flatMap(drawsIn);
    const { shows, place, ...expected } = this.users[user].write(name, this.now, args, { draws, entryId: entry?.id });
    expect({ outcome, reason, rewards, entry: entry?.kind ?? null }, name).toEqual(expected);
    expect(result, name).toMatchObject(shows);
    expect([result.place ?? null, entry?.place ?? null], 'the place').toEqual([place ?? null, place ?? null]);
    expect(draws, 'draws that were not earned').toEqual([]);
    this.expectStatus(status, user);
    this.entries[user].unshift(...entriesIn(result).toReversed());
    const key = args.at(-1)?.idempotencyKey;
    if (key && outcome !== 'refused') this.keys[user].add(key);
    if (key && entry) this.keyed[key] = [name, ...args];
    return result;
  }

  async expectOffers(user) {
    expect(await this.p.items(user), 'items').toEqual(offersOf(this.users[user], this.now));
  }

  /** Gives whether the account lacked any. They stay used up for the guest too. */
  bringKeys(from, into) {
    const had = this.keys[into].size;
    for (const key of this.keys[from]) this.keys[into].add(key);
    return this.keys[into].size > had;
  }

  /** Entries before `limit` are dropped. But an expiry that was written late keeps those that are filed with or after it. */
  async noteDropping(limit) {
    this.hasDropped = true;
    for (const user of Object.keys(this.users)) {
      const { entries } = await this.p.ledger(user, { limit: 1000 });
      const written = entries.filter(({ kind }) => kind !== 'carried_forward');
      const oldest = Math.min(limit, ...written.map(({ at }) => Date.parse(at)));
      if (oldest < limit) expect(entries.map(({ kind }) => kind)).toContain('expire');
      this.model.keptFrom[user] = Math.max(this.model.keptFrom[user] ?? 0, oldest);
    }
  }

  async noteErasure(user) {
    this.users[user].erase(this.now);
    expect(await this.p.status(user)).toMatchObject({ totalDays: 0, overpaid: [] });
    expect((await this.p.ledger(user)).entries).toEqual([]);
    delete this.users[user];
  }

  /** Gives the entry of a merge, if the user's ledger has just got one. */
  async noteMerge(user) {
    const entry = (await this.p.ledger(user, { limit: 20 })).entries.find(({ kind }) => kind !== 'expire');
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

  /** The report of active users, in weeks that are named by their first day. */
  async expectActive() {
    const weekStart = this.model.reportWeekStart;
    const weeks = Object.values(this.users).flatMap(({ state: { marks } }) => {
      const checked = Object.keys(marks).filter((day) => marks[day] === 'checked');
      return [...new Set(checked.map((day) => weekOf(day, weekStart)))];
    });
    const to = this.model.today(this.now);
    const query = { source: this.names.id, from: addDays(to, -140), to, by: 'week', weekStart };
    const rows = await this.daybit.analytics.active(query);
    const isAsked = (week) => week >= weekOf(query.from, weekStart) && week <= to;
    expect(sumByKey(rows.map(({ period, users }) => [period, users])), 'active users').toEqual(
      sumByKey(weeks.filter(isAsked).map((week) => [week, 1])),
    );
  }

  /** Gives the changes in the user's ledger to what the wallet holds. */
  async expectRecords(user, start) {
    const model = this.users[user];
    this.expectStatus(await this.p.status(user, { consistent: true }), user);
    await this.expectOffers(user);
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
    const kept = this.entries[user].filter(({ at }) => this.model.isKept(user, Date.parse(at)));
    expect(ledger.filter(({ kind }) => !unasked.includes(kind))).toEqual(kept);
    const changes = ledger.flatMap((entry) => entry.changes.map(({ asset, amount }) => [asset, amount]));
    expect(sumByKey(changes).freezes ?? 0).toBe(model.state.freezes);
    return changes.filter(([asset]) => asset !== 'freezes');
  }
}
