// The rules over plain dates, as slowly and as literally as they can be written. It shares no code with the product.
import { addDays, daysFrom } from '../support/scenario.js';

const formats = new Map();

export function dayOf(instantMs, timeZone, dayStart = '00:00') {
  if (!formats.has(timeZone))
    formats.set(timeZone, new Intl.DateTimeFormat('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' }));
  const [date, time] = formats.get(timeZone).format(instantMs).split(' ');
  return time < dayStart ? addDays(date, -1) : date;
}

export const mondayOf = (day) => addDays(day, -((new Date(day).getUTCDay() + 6) % 7));
const counts = (mark) => mark === 'checked' || mark === 'made_up';
const sizesBy = (days, keyOf) =>
  [...new Set(days.map(keyOf))].map((key) => days.filter((day) => keyOf(day) === key).length);
const refuse = (reason) => ({ outcome: 'refused', reason });
const duplicate = { outcome: 'duplicate' };

export class ModelUser {
  state = { marks: {}, balances: {}, overpaid: {}, settled: null, zone: null, jumps: [], makeUps: {} };
  paid = [];

  constructor(rules) {
    this.rules = { dayStart: '00:00', lateHours: 48, maxFreezes: 2, starts: '0000', ends: '9999', ...rules };
  }

  /** Runs a write on a copy, which is kept only if the write is recorded. */
  write(name, ...args) {
    const copy = this.copy();
    const result = copy[name](...args);
    if (result.outcome === 'recorded' || result.keepsZone) this.state = copy.state;
    return { outcome: result.outcome, reason: result.reason, rewards: result.outcome === 'recorded' ? copy.paid : [] };
  }

  copy() {
    return Object.assign(new ModelUser(this.rules), { state: structuredClone(this.state) });
  }

  today(now) {
    return dayOf(now, this.state.zone ?? this.rules.timeZone, this.rules.dayStart);
  }

  isRunning(day) {
    return day >= this.rules.starts && day <= this.rules.ends;
  }

  counting(days = Object.keys(this.state.marks).sort()) {
    return days.filter((day) => counts(this.state.marks[day]));
  }

  runs() {
    const runs = [];
    for (const day of Object.keys(this.state.marks).sort()) {
      if (runs.at(-1)?.at(-1) === addDays(day, -1)) runs.at(-1).push(day);
      else runs.push([day]);
    }
    return runs;
  }

  runHolding(day) {
    return this.state.marks[day] && this.runs().find((run) => run.includes(day));
  }

  balance(asset) {
    return this.state.balances[asset] ?? 0;
  }

  add(asset, wanted) {
    const amount =
      asset === 'freezes' ? Math.min(wanted, Math.max(0, this.rules.maxFreezes - this.balance(asset))) : wanted;
    this.state.balances[asset] = this.balance(asset) + amount;
    if (this.state.balances[asset] === 0) delete this.state.balances[asset];
    return amount;
  }

  settle(upTo) {
    const last = [upTo, this.rules.ends].sort()[0];
    if (this.state.settled !== null && last <= this.state.settled) return this;
    for (const day of this.state.settled === null ? [] : daysFrom(addDays(this.state.settled, 1), last)) {
      if (this.balance('freezes') === 0) break;
      if (this.state.marks[day] || this.counting(this.runHolding(addDays(day, -1)) ?? []).length === 0) continue;
      this.state.marks[day] = 'frozen';
      this.add('freezes', -1);
    }
    this.state.settled = last;
    return this;
  }

  settleAt(now) {
    return this.settle(addDays(this.today(now), -1));
  }

  fill(day, mark) {
    const wasFrozen = this.state.marks[day] === 'frozen';
    this.state.marks[day] = mark;
    if (!wasFrozen) return;
    const next = addDays(this.runHolding(day).at(-1), 1);
    if (next <= this.state.settled) this.state.marks[next] = 'frozen';
    else this.add('freezes', 1);
  }

  counters(count) {
    const runs = this.runs().map((run) => this.counting(run));
    const monthOf = (day) => day.slice(0, 7);
    if (count === 'streak') return runs.map((run) => run.length);
    if (count === 'month_streak') return runs.flatMap((run) => sizesBy(run, monthOf));
    if (count === 'longest') return [Math.max(0, ...runs.map((run) => run.length))];
    return sizesBy(this.counting(), { total: () => '', month: monthOf, week: mondayOf }[count]);
  }

  /** By "rule asset". */
  earned() {
    const earned = {};
    for (const rule of this.rules.rewards) {
      const prizeAt = (n) => {
        if (rule.every) return n % rule.every === 0 && rule.give;
        if (rule.milestones) return rule.milestones[n];
        if (n <= rule.steps.length || (rule.after ?? 'restart') === 'restart')
          return rule.steps[(n - 1) % rule.steps.length];
        return rule.after === 'repeat_last' && rule.steps.at(-1);
      };
      const prizes = rule.dates
        ? this.counting().map((day) => rule.dates[day])
        : this.counters(rule.count).flatMap((counter) =>
            Array.from({ length: counter }, (_, index) => prizeAt(index + 1)),
          );
      for (const [asset, amount] of prizes.flatMap((prize) => Object.entries(prize || {}))) {
        earned[`${rule.id} ${asset}`] = (earned[`${rule.id} ${asset}`] ?? 0) + amount;
      }
    }
    return earned;
  }

  differences(change) {
    const before = this.earned();
    change();
    const after = this.earned();
    const keys = Object.keys({ ...before, ...after }).sort();
    return this.rules.rewards.flatMap(({ id }) =>
      keys.filter((key) => key.startsWith(`${id} `)).map((key) => [key, (after[key] ?? 0) - (before[key] ?? 0)]),
    );
  }

  payFor(change) {
    for (const [key, difference] of this.differences(change)) {
      const [rule, asset] = key.split(' ');
      const due = difference - (this.state.overpaid[key] ?? 0);
      this.state.overpaid[key] = Math.max(0, -due);
      const amount = due > 0 ? this.add(asset, due) : 0;
      if (amount > 0) this.paid.push({ rule, asset, amount });
    }
    return { outcome: 'recorded' };
  }

  travel(now, zone) {
    const [from, to] = [this.today(now), dayOf(now, zone, this.rules.dayStart)];
    if (from !== to) {
      if (this.state.jumps.filter((jump) => now - jump < 30 * 24 * 3_600_000).length >= 2) return false;
      this.state.jumps.push(now);
      for (let day = from; day < to; day = addDays(day, 1)) this.state.marks[day] ??= 'excused';
    }
    this.state.zone = zone;
    return true;
  }

  checkIn(now, { at, timeZone } = {}) {
    if (at && now - at > this.rules.lateHours * 3_600_000) return refuse('too_late');
    if (at && at - now > 300_000) return refuse('in_future');
    const zone = this.state.zone ?? this.rules.timeZone;
    const keepsZone = timeZone && !at && this.travel(now, timeZone) && timeZone !== zone;
    const day = at ? dayOf(Math.min(at, now), timeZone ?? zone, this.rules.dayStart) : this.today(now);
    if (!this.isRunning(day)) return refuse('not_running');
    if (counts(this.state.marks[day])) return { ...duplicate, keepsZone };
    this.settle(addDays([day, this.today(now)].sort()[0], -1));
    return this.payFor(() => this.fill(day, 'checked'));
  }

  makeUp(now, day) {
    const [{ makeUp }, today] = [this.rules, this.today(now)];
    this.settleAt(now);
    const used = this.state.makeUps[today.slice(0, 7)] ?? 0;
    if (!makeUp) return refuse('make_up_off');
    if (day >= today) return refuse('not_past');
    if (!this.isRunning(day)) return refuse('not_running');
    if (counts(this.state.marks[day])) return duplicate;
    if (day < addDays(today, -makeUp.windowDays)) return refuse('too_old');
    if (!makeUp.beforeFirstDay && !(this.counting()[0] < day)) return refuse('before_first_day');
    if (used >= makeUp.perMonth) return refuse('monthly_limit');
    if (!this.take(makeUp.cost ?? {})) return refuse('insufficient_balance');
    this.state.makeUps[today.slice(0, 7)] = used + 1;
    return this.payFor(() => this.fill(day, 'made_up'));
  }

  excuse(now, { from, to }) {
    this.settleAt(now);
    const isOpen = (day) => !counts(this.state.marks[day]) && this.state.marks[day] !== 'excused';
    if (!daysFrom(from, to).some(isOpen)) return duplicate;
    return this.payFor(() => {
      for (const day of daysFrom(from, to)) if (isOpen(day)) this.fill(day, 'excused');
    });
  }

  revoke(now, day) {
    this.settleAt(now);
    if (!['checked', 'made_up', 'excused'].includes(this.state.marks[day])) return refuse('not_marked');
    for (const [key, difference] of this.differences(() => delete this.state.marks[day])) {
      if (difference >= 0) continue;
      const asset = key.split(' ')[1];
      const taken = Math.min(-difference, this.balance(asset));
      this.add(asset, -taken);
      this.state.overpaid[key] = (this.state.overpaid[key] ?? 0) - difference - taken;
    }
    return { outcome: 'recorded' };
  }

  setTimeZone(now, zone) {
    if (zone === this.state.zone) return duplicate;
    if (!this.travel(now, zone)) return refuse('too_often');
    this.settleAt(now);
    return { outcome: 'recorded' };
  }

  take(cost) {
    if (Object.entries(cost).some(([asset, amount]) => this.balance(asset) < amount)) return false;
    for (const [asset, amount] of Object.entries(cost)) this.add(asset, -amount);
    return true;
  }

  grant(now, amounts) {
    this.settleAt(now);
    for (const [asset, amount] of Object.entries(amounts)) this.add(asset, amount);
    return { outcome: 'recorded' };
  }

  spend(now, cost, { give }) {
    if (!this.settleAt(now).take(cost)) return refuse('insufficient_balance');
    if (give.freezes && this.balance('freezes') + give.freezes > this.rules.maxFreezes) return refuse('at_limit');
    return this.grant(now, give);
  }

  importDays(days) {
    const fresh = [...new Set(days)].sort().filter((day) => !counts(this.state.marks[day]));
    for (const day of fresh) this.fill(day, 'checked');
    return fresh.length;
  }

  status(now) {
    const [view, today] = [this.copy().settleAt(now), this.today(now)];
    const run =
      today > this.rules.ends
        ? view.runHolding(this.rules.ends)
        : (view.runHolding(today) ?? view.runHolding(addDays(today, -1)));
    const checkedInToday = counts(view.state.marks[today]);
    const nextDay = checkedInToday ? addDays(today, 1) : today;
    const next = view.copy().settle(addDays(nextDay, -1));
    if (next.isRunning(nextDay) && !counts(next.state.marks[nextDay])) next.payFor(() => next.fill(nextDay, 'checked'));
    return {
      today,
      timeZone: this.state.zone ?? this.rules.timeZone,
      checkedInToday,
      streak: view.counting(run ?? []).length,
      longestStreak: view.counters('longest')[0],
      totalDays: view.counting().length,
      monthDays: view.counting().filter((day) => day.startsWith(today.slice(0, 7))).length,
      lastDay: view.counting().at(-1) ?? null,
      balances: view.state.balances,
      nextRewards: next.paid,
    };
  }

  calendarDay(now, day) {
    const today = this.today(now);
    const unmarked =
      (!this.isRunning(day) && 'off') || (day < today && 'missed') || (day === today ? 'open' : 'future');
    const mark = this.copy().settleAt(now).state.marks[day] ?? unmarked;
    return { day, mark, canMakeUp: this.copy().makeUp(now, day).outcome === 'recorded' };
  }

  history(now) {
    const view = this.copy().settleAt(now);
    const runs = view.runs().map((run) => ({ from: run[0], to: run.at(-1), length: view.counting(run).length }));
    const days = view.counting();
    return {
      count: days.length,
      firstDay: days[0] ?? null,
      lastDay: days.at(-1) ?? null,
      runs: runs.filter(({ length }) => length > 0),
    };
  }
}
