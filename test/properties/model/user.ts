// One user in one program: their days, and every write and read.
import { addDays, daysFrom } from '../../support/scenario.js';
import { dayOf, isWithin } from './dates.js';
import { countersIn, countingIn, counts, runsIn, windowOf } from './earnings.js';
import { ModelPayee } from './payments.js';

const refuse = (reason) => ({ outcome: 'refused', reason });
const duplicate = { outcome: 'duplicate' };

export class ModelUser extends ModelPayee {
  /** Runs a write on a copy, which is kept only if the write is recorded. */
  write(name, now, args, draws) {
    const copy = Object.assign(this.copy(now), { draws });
    const result = copy[name](now, ...args);
    if (result.outcome === 'recorded' || result.keepsZone) [this.state, this.person.wallet] = [copy.state, copy.wallet];
    return { outcome: result.outcome, reason: result.reason, rewards: result.outcome === 'recorded' ? copy.paid : [] };
  }

  /** Only a copy has a `wallet`, and what is past its last day is never in it. */
  copy(now) {
    const { marks, overpaid, netPaid, receipts, jumps, makeUps } = this.state;
    const state = {
      ...this.state,
      ...structuredClone({ marks, overpaid, netPaid, jumps, makeUps }),
      receipts: { ...receipts },
    };
    const wallet = (this.wallet ?? this.person.wallet).copy();
    wallet.expire(this.owner.today(now));
    return Object.assign(new ModelUser(this.program, this.person), { now, state, wallet });
  }

  isRunning(day) {
    return day >= this.rules.starts && day <= this.rules.ends;
  }

  counting(days) {
    return countingIn(this.state.marks, days);
  }

  runs() {
    return runsIn(this.state.marks);
  }

  runHolding(day) {
    return this.state.marks[day] && this.runs().find((run) => run.includes(day));
  }

  settle(upTo) {
    const last = [upTo, this.rules.ends].sort()[0];
    if (this.state.settled !== null && last <= this.state.settled) return this;
    for (const day of this.state.settled === null ? [] : daysFrom(addDays(this.state.settled, 1), last)) {
      if (this.balance('freezes') === 0) break;
      if (this.state.marks[day] || this.counting(this.runHolding(addDays(day, -1)) ?? []).length === 0) continue;
      this.state.marks[day] = 'frozen';
      this.debit('freezes', 1);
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
    delete this.state.receipts[day];
    if (!wasFrozen) return;
    const next = addDays(this.runHolding(day).at(-1), 1);
    if (next <= this.state.settled) this.state.marks[next] = 'frozen';
    else this.credit('freezes', 1);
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
    return this.payFor([day], () => this.fill(day, 'checked'), { isCheckIn: true });
  }

  makeUp(now, day, { maxCost } = {}) {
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
    if (maxCost && Object.entries(makeUp.cost ?? {}).some(([asset, amount]) => amount > (maxCost[asset] ?? 0)))
      return refuse('price_changed');
    if (!this.take(makeUp.cost ?? {})) return refuse('insufficient_balance');
    this.state.makeUps[today.slice(0, 7)] = used + 1;
    return this.payFor([day], () => this.fill(day, 'made_up'));
  }

  excuse(now, { from, to }) {
    this.settleAt(now);
    const isOpen = (day) => !counts(this.state.marks[day]) && this.state.marks[day] !== 'excused';
    if (!daysFrom(from, to).some(isOpen)) return duplicate;
    // An excuse also answers for the days in it that were excused already, if no earlier entry does.
    const days = daysFrom(from, to).filter((day) => !counts(this.state.marks[day]));
    return this.payFor(days, () => {
      for (const day of daysFrom(from, to)) if (isOpen(day)) this.fill(day, 'excused');
    });
  }

  revoke(now, day) {
    this.settleAt(now);
    if (!['checked', 'made_up', 'excused'].includes(this.state.marks[day])) return refuse('not_marked');
    this.clear(day);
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
    for (const [asset, amount] of Object.entries(cost)) this.debit(asset, amount);
    return true;
  }

  grant(now, amounts, { lastDay } = {}) {
    this.settleAt(now);
    this.give(amounts, lastDay);
    return { outcome: 'recorded' };
  }

  spend(now, cost, { give }) {
    if (!this.settleAt(now).take(cost)) return refuse('insufficient_balance');
    if (give.freezes && this.balance('freezes') + give.freezes > this.rules.maxFreezes) return refuse('at_limit');
    return this.grant(now, give);
  }

  importDays(_, days) {
    const fresh = [...new Set(days)].sort().filter((day) => !counts(this.state.marks[day]));
    for (const day of fresh) this.fill(day, 'checked');
    return fresh.length > 0 ? { outcome: 'recorded' } : duplicate;
  }

  status(now) {
    const [view, today] = [this.copy(now).settleAt(now), this.today(now)];
    const run =
      today > this.rules.ends
        ? view.runHolding(this.rules.ends)
        : (view.runHolding(today) ?? view.runHolding(addDays(today, -1)));
    const checkedInToday = counts(view.state.marks[today]);
    const nextDay = checkedInToday ? addDays(today, 1) : today;
    const next = view.copy(now).settle(addDays(nextDay, -1));
    if (next.isRunning(nextDay) && !counts(next.state.marks[nextDay]))
      next.payFor([nextDay], () => next.fill(nextDay, 'checked'), { isCheckIn: true });
    return {
      today,
      timeZone: this.state.zone ?? this.rules.timeZone,
      checkedInToday,
      streak: view.counting(run ?? []).length,
      longestStreak: countersIn(view.state.marks, 'longest')[0],
      totalDays: view.counting().length,
      monthDays: view.counting().filter((day) => day.startsWith(today.slice(0, 7))).length,
      lastDay: view.counting().at(-1) ?? null,
      balances: { ...view.wallet.balances(), ...(view.state.freezes > 0 && { freezes: view.state.freezes }) },
      expiring: view.wallet.expiring(),
      overpaid: Object.entries(view.state.overpaid)
        .filter(([, amount]) => amount !== 0)
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(([key, amount]) => ({ rule: key.split(' ')[0], asset: key.split(' ')[1], amount })),
      cycles: this.rules.rewards.flatMap((rule) => {
        const window = windowOf(rule, view.counting()[0] ?? today);
        return rule.steps && isWithin(today, window) ? { rule: rule.id, until: window.to } : [];
      }),
      nextRewards: next.paid,
    };
  }

  calendarDay(now, day) {
    const today = this.today(now);
    const unmarked =
      (!this.isRunning(day) && 'off') || (day < today && 'missed') || (day === today ? 'open' : 'future');
    const mark = this.copy(now).settleAt(now).state.marks[day] ?? unmarked;
    return { day, mark, canMakeUp: this.copy(now).makeUp(now, day).outcome === 'recorded' };
  }

  history(now) {
    const view = this.copy(now).settleAt(now);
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
