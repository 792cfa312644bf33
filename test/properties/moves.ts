// What each step of a story does, but for those in point-moves.ts and board-moves.ts.
import { expect } from 'vitest';
import { rejectsWith } from '../support/scenario.js';
import { addDays, daysFrom, weekdayOf } from './model/dates.js';
import { hasAnything, mergeUsers } from './model/person.js';
import { drawsIn } from './model/program.js';

export const HOUR = 3_600_000;
/** More than any goal in a story. */
const ENOUGH = 10;

const lateBy = (side, minutes) => (minutes === undefined ? undefined : new Date(side.now - minutes * 60_000));

/** A check-in, or progress where the program has a goal. */
function come(side, { user, amount = ENOUGH, lateMinutes, timeZone }) {
  const options = { at: lateBy(side, lateMinutes), timeZone };
  return side.model.rules.goal ? side.write(user, 'progress', amount, options) : side.write(user, 'checkIn', options);
}

async function importDays(side, user, days) {
  const model = side.users[user];
  const had = model.counting().length;
  model.write('importDays', side.now, [days]);
  const added = model.counting().length - had;
  expect(await side.p.importDays(days.map((day) => ({ user, day })))).toEqual({ rows: days.length, added });
}

/** The user who comes so many `after` another. */
export function accountOf({ users }, user, after) {
  const ids = Object.keys(users);
  return ids[(ids.indexOf(user) + after) % ids.length];
}

/** By the name of a step. `day` is the one that the step names, and `before` is the user's status. */
export const moves = {
  come,
  checkIn: (side, { user, timeZone }) => side.write(user, 'checkIn', { timeZone }),
  endExcuse: (side, { user }) => side.write(user, 'endExcuse'),
  excuse: (side, { user, day, days }) => side.write(user, 'excuse', { from: day, to: addDays(day, days) }),
  setTimeZone: (side, { user, timeZone }) => side.write(user, 'setTimeZone', timeZone),
  change: (side, { change }) => side.change(change),

  async comeOften(side, { user, gaps }) {
    for (const days of gaps) {
      side.clock.now += days * 24 * HOUR;
      await come(side, { user });
    }
  },

  async setGoal(side, { user, amount }) {
    if (side.model.rules.goal) {
      const { entry } = await side.write(user, 'setGoal', amount);
      if (entry?.kind !== 'check_in') return;
      const [, first] = (await side.p.ledger(user, { limit: 2 })).entries;
      expect(first).toMatchObject({ kind: 'set_goal', goal: amount });
      side.entries[user].splice(1, 0, first);
      return;
    }
    await rejectsWith(side.p.setGoal(user, amount), 'invalid_input', /goal/);
    await rejectsWith(side.p.progress(user, 1), 'invalid_input', /goal/);
  },

  async makeUp(side, { user, day, maxCost }) {
    const dryRun = await side.p.makeUp(user, day, { maxCost, dryRun: true });
    const result = await side.write(user, 'makeUp', day, { maxCost });
    const { makeUp } = side.model.rules;
    expect(result.cost).toEqual(makeUp && (makeUp.cost ?? {}));
    if (drawsIn(result.entry).length > 0) expect(dryRun.rewards.map(({ asset }) => asset)).toContain('chest');
    else if (result.outcome !== 'refused') expect(dryRun).toEqual({ ...result, entry: null });
  },

  async makeUpDays(side, { user, offsets, maxCost, before }) {
    const days = offsets.map((offset) => addDays(before.today, offset));
    await side.tryAndWrite(user, 'makeUpDays', days, { maxCost });
  },

  async revoke(side, { user, day, nthLatest }) {
    const marked = Object.keys(side.users[user].state.marks).sort().reverse();
    const chosen = marked[nthLatest % marked.length] ?? day;
    const dryRun = await side.p.revoke(user, chosen, { dryRun: true });
    expect(dryRun).toEqual({ ...(await side.write(user, 'revoke', chosen)), entry: null });
  },

  /** One more than can be used is refused, however much has expired without being written yet. */
  async spendAll(side, { user, before }) {
    for (const asset of ['points', 'cards']) {
      const usable = before.balances[asset] ?? 0;
      const { reason } = await side.write(user, 'spend', { [asset]: usable + 1 }, { give: {} });
      expect(reason).toBe(before.blocked ? 'blocked' : 'insufficient_balance');
      if (usable > 0) await side.write(user, 'spend', { [asset]: usable }, { give: {} });
    }
  },

  /** Revokes a day and fills it again. */
  async refill(side, { user, day, before }) {
    if (side.users[user].counting([day]).length === 0) return;
    await side.write(user, 'revoke', day);
    await (day === before.today ? come(side, { user }) : side.write(user, 'makeUp', day));
  },

  /** A check-in on an unmarked day and its revoke cancel out, whatever becomes of the rules in between. */
  async cancel(side, { user, lateMinutes, change, before }) {
    const { marks } = side.users[user].copy(side.now).settleAt(side.now).state;
    const { entry, day } = await come(side, { user, lateMinutes });
    if (!entry) return;
    await side.change(change);
    // New rest days and weeks start from the program's day, so they can change the runs of a user who is ahead of it.
    const isAhead = side.users[user].counting().at(-1) > side.model.today(side.now);
    const { status } = await side.write(user, 'revoke', day);
    if (marks[day] || (isAhead && ('rest' in change || 'weekGoal' in change))) return;
    // A late check-in can start a streak, on whose missed days the revoke first spends freezes.
    const isKept = (asset) => asset !== 'freezes' || day === before.today;
    const held = ({ balances, expiring, overpaid }) => ({
      balances: Object.fromEntries(Object.entries(balances).filter(([asset]) => isKept(asset))),
      expiring,
      overpaid: overpaid.filter(({ asset }) => isKept(asset)),
    });
    expect(held(status), 'after a check-in and its revoke').toEqual(held(before));
  },

  import(side, { user, offsets }) {
    const days = offsets.map((offset) => addDays(side.model.today(side.now), offset));
    return importDays(side, user, days);
  },

  /** Months of coming on the same weekdays, but for a few gaps. */
  importHabit(side, { user, days, weekdays, gaps }) {
    const today = side.model.today(side.now);
    const missed = gaps.map((offset) => addDays(today, offset));
    const came = (day) => weekdays.includes(weekdayOf(day)) && !missed.includes(day);
    return importDays(side, user, daysFrom(addDays(today, -days), addDays(today, -1)).filter(came));
  },

  async tag({ daybit, names, users }, { user }) {
    const { person } = users[user];
    if (person.tags.delete(names.tag)) return daybit.tags.remove(names.tag, [user]);
    person.tag(names.tag);
    return daybit.tags.add(names.tag, [user]);
  },

  async flag({ daybit, users }, { user, action }) {
    const { person } = users[user];
    const changes = {
      hide: { hidden: true },
      show: { hidden: false },
      block: { blocked: true },
      unblock: { blocked: false },
    };
    const { hidden, blocked } = Object.assign(person, changes[action]);
    expect(await daybit.users[action](user)).toEqual({ hidden: hidden || blocked, blocked });
  },

  /** Sending it again changes nothing. */
  async merge({ daybit, users, now }, { user: from, after, balances, sides }) {
    const into = accountOf({ users }, from, after);
    const [guest, host] = [users[from].person, users[into].person];
    const dryRun = await daybit.users.merge(from, into, { balances, dryRun: true });
    const result = await daybit.users.merge(from, into, { balances });
    expect(await daybit.users.merge(from, into, { balances })).toMatchObject({ merged: false, programs: [] });
    if (!JSON.stringify(result).includes('chest') && !JSON.stringify(dryRun).includes('chest'))
      expect(dryRun).toEqual(result);
    const brings = sides.map((side) => hasAnything(side.users[from], now));
    let broughtAny = false;
    for (const [index, side] of sides.entries()) {
      const [left, joined] = [await side.noteMerge(from), await side.noteMerge(into)];
      const isMerged = brings[index] ?? Boolean(left);
      expect([left, joined].map(Boolean), 'entries of a merge').toEqual([isMerged, isMerged]);
      if (!isMerged) continue;
      const draws = drawsIn(joined).filter(({ pool }) => pool);
      const paid = mergeUsers(side.users[from], side.users[into], now, balances === 'add', draws);
      expect(
        joined.changes.filter(({ rule, amount }) => rule && amount > 0),
        'what a merge paid',
      ).toEqual(paid);
      expect(draws, 'draws that were not earned').toEqual([]);
      broughtAny = true;
    }
    if (broughtAny) guest.wallet.handOverExpiries(balances === 'add' ? host.wallet : undefined);
    const broughtKeys = balances === 'add' && sides.filter((side) => side.bringKeys(from, into)).length > 0;
    const merged = guest.mergeInto(host, broughtAny || broughtKeys);
    expect(result).toMatchObject({ merged, blocked: host.blocked, hidden: host.hidden || host.blocked });
    for (const side of sides)
      for (const status of await side.p.statuses([from, into])) side.expectStatus(status, status.user);
  },

  /** The two come on some days, some of them the same, before they are merged. */
  async mergeTwins(side, step) {
    const { user, after, visits, spends } = step;
    const account = accountOf(side, user, after);
    for (const who of visits) {
      side.clock.now += 24 * HOUR;
      if (who !== 'account') await come(side, { user });
      if (who !== 'guest') await come(side, { user: account });
    }
    for (const one of spends ? [user, account] : [])
      await moves.spendAll(side, { user: one, before: await side.p.status(one) });
    await moves.merge(side, step);
  },

  /** Revokes a day of a run when some of what the run paid may have expired, and the user has other points. */
  async revokeLater(side, step) {
    await moves.comeOften(side, { ...step, gaps: Array(step.days).fill(1) });
    side.clock.now += step.waitsDays * 24 * HOUR;
    if (step.drops) await moves.archive(side, { ...step, ledgerDays: 3 });
    await side.write(step.user, 'grant', { points: 9 }, {});
    await moves.revoke(side, step);
  },

  /** Erases a user and all their guests. Newcomers take their places. */
  async erase({ daybit, users }, { user, sides, cast }) {
    const people = new Set([users[user].person]);
    for (const { guests } of people) for (const guest of guests) if (guest.name in users) people.add(guest);
    for (const person of people) {
      await daybit.users.erase(person.name);
      for (const side of sides) await side.noteErasure(person.name);
      await cast.replace(person);
    }
  },

  async archive({ daybit, now }, { ledgerDays, sides }) {
    await daybit.archive({ ledgerDays });
    if (ledgerDays === undefined) return;
    const keptFrom = Date.parse(addDays(new Date(now).toISOString().slice(0, 10), -ledgerDays));
    for (const side of sides) await side.noteDropping(keptFrom);
  },
};
