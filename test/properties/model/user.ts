// One user in one program: their days, and the way in for every write.
import { addDays, dayOf, daysFrom } from './dates.js';
import { buy, deedOf, grant, spend } from './deeds.js';
import { countingIn, counts, runAround } from './earnings.js';
import { makeUp, makeUpDays } from './make-ups.js';
import { duplicate, refuse } from './outcomes.js';
import { ModelPayee } from './payments.js';
import { reverse } from './reversals.js';
import { givePlace, raise, takeBackProgress } from './scores.js';
import { clearDay } from './taking-back.js';
import { completeTask } from './tasks.js';

/** The writes that have files of their own. The others are methods. */
const WRITES = { grant, spend, buy, completeTask, reverse, makeUp, makeUpDays };

/** The kind of entry that a write adds, unless its result names another. */
const ENTRIES = {
  checkIn: 'check_in',
  progress: 'check_in',
  setGoal: 'set_goal',
  makeUp: 'make_up',
  excuse: 'excuse',
  endExcuse: 'end_excuse',
  revoke: 'revoke',
  setTimeZone: 'time_zone',
  grant: 'grant',
  spend: 'spend',
  buy: 'buy',
  completeTask: 'task',
  reverse: 'reversal',
  makeUpDays: 'make_up',
};

export class ModelUser extends ModelPayee {
  /** Runs a write on a copy, which is kept only if the write is recorded or adds an entry. */
  write(name, now, args, { draws, entryId } = {}) {
    const copy = Object.assign(this.copy(now), { draws, entryId });
    const result = WRITES[name] ? WRITES[name](copy, ...args) : copy[name](now, ...args);
    const { outcome, reason, entry = outcome === 'recorded' ? ENTRIES[name] : null, place, shows = {} } = result;
    if (outcome === 'recorded' || entry) {
      if (entry) copy.state.deeds = [...copy.state.deeds, deedOf(copy, entry)];
      copy.repay();
      this.keep(copy);
      this.person.wallet = copy.wallet;
    }
    return { outcome, reason, entry, rewards: outcome === 'recorded' ? copy.paid : [], place, shows };
  }

  keep(copy) {
    this.state = copy.state;
    for (const { asset, amount, rule } of copy.paid) copy.book('byRule', asset, amount, rule);
    this.program.movements.push(...copy.movements);
    if (this.state.zone) this.person.hasTravelled = true;
    if (Object.keys(this.state.marks).length > 0) this.person.isMergedAway = false;
  }

  /** Only a copy has a `wallet`, and what is past its last day is never in it. */
  copy(now) {
    const state = {
      ...this.state,
      jumps: [...this.state.jumps],
      credits: this.state.credits.map((credit) => ({ ...credit })),
    };
    for (const part of [
      'marks',
      'overpaid',
      'netPaid',
      'debts',
      'receipts',
      'makeUps',
      'progress',
      'periods',
      'towards',
      'places',
    ])
      state[part] = { ...state[part] };
    const wallet = (this.wallet ?? this.person.wallet).copy();
    wallet.expire(this.owner.today(now));
    return Object.assign(new ModelUser(this.program, this.person), { now, state, wallet });
  }

  erase(now) {
    const copy = this.copy(now);
    const held = { ...(!this.rules.wallet && copy.wallet.balances()), freezes: copy.state.freezes };
    for (const [asset, amount] of Object.entries(held)) copy.book('erased', asset, amount);
    this.keep(copy);
    this.program.keptFrom[this.person.name] = Infinity;
    this.person.wallet = Object.assign(copy.wallet, { units: {} });
  }

  /** Copies share their deeds, until one is going to change them. */
  withOwnDeeds() {
    for (const part of ['deeds', 'deedsOfGuests', 'paidByMerges']) this.state[part] = structuredClone(this.state[part]);
    return this;
  }

  isRunning(day) {
    return day >= this.rules.starts && day <= this.rules.ends;
  }

  counting(days) {
    return countingIn(this.state.marks, days);
  }

  runHolding(day) {
    return runAround(this.program, this.state.marks, day);
  }

  settle(upTo) {
    const last = [upTo, this.rules.ends].sort()[0];
    if (this.state.settled !== null && last <= this.state.settled) return this;
    for (const day of this.state.settled === null ? [] : daysFrom(addDays(this.state.settled, 1), last)) {
      if (this.balance('freezes') === 0) break;
      if (this.state.marks[day] || this.program.isRest(day)) continue;
      if (this.counting(this.runHolding(addDays(day, -1)) ?? []).length === 0) continue;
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
    if (wasFrozen) this.release(day);
  }

  release(day) {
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

  /** The `day` that a check-in or progress is for, or the `reason` to refuse it. */
  arrive(now, { at, timeZone } = {}) {
    if (this.person.blocked) return { reason: 'blocked' };
    if (at && now - at > this.rules.lateHours * 3_600_000) return { reason: 'too_late' };
    if (at && at - now > 300_000) return { reason: 'in_future' };
    const zone = this.state.zone ?? this.rules.timeZone;
    const hasMoved = timeZone && !at && this.travel(now, timeZone) && timeZone !== zone;
    const day = at ? dayOf(Math.min(at, now), timeZone ?? zone, this.rules.dayStart) : this.today(now);
    return this.isRunning(day) ? { day, hasMoved } : { reason: 'not_running' };
  }

  check(day) {
    this.settle(addDays([day, this.today(this.now)].sort()[0], -1));
    this.payFor([day], () => this.fill(day, 'checked'), { isCheckIn: true });
    return { outcome: 'recorded', place: givePlace(this, day) };
  }

  checkIn(now, options) {
    const { reason, day, hasMoved } = this.arrive(now, options);
    if (reason) return refuse(reason);
    if (counts(this.state.marks[day])) return { ...duplicate, entry: hasMoved ? 'time_zone' : null };
    return this.meetsGoal(day) ? this.check(day) : refuse('goal_not_met');
  }

  meetsGoal(day) {
    return !this.rules.goal || this.state.progress[day] >= (this.state.goal ?? this.rules.goal.amount);
  }

  progress(now, amount, options) {
    const { reason, day } = this.arrive(now, options);
    if (reason) return refuse(reason);
    const { progress, marks } = this.state;
    progress[day] = (progress[day] ?? 0) + amount;
    raise(this, { day, amount });
    return !this.meetsGoal(day) || counts(marks[day]) ? { outcome: 'recorded', entry: null } : this.check(day);
  }

  setGoal(now, amount) {
    if (amount === this.state.goal) return duplicate;
    this.settleAt(now).state.goal = amount;
    const { outcome, place } = this.checkIn(now);
    return { outcome: 'recorded', entry: outcome === 'recorded' ? 'check_in' : 'set_goal', place };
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

  endExcuse(now) {
    const { marks, receipts } = this.settleAt(now).state;
    const days = Object.keys(marks).filter((day) => marks[day] === 'excused' && day >= this.today(now));
    if (days.length === 0) return duplicate;
    return this.payFor([], () => {
      for (const day of days) {
        delete marks[day];
        delete receipts[day];
      }
    });
  }

  revoke(now, day) {
    this.settleAt(now);
    if (!['checked', 'made_up', 'excused'].includes(this.state.marks[day])) return refuse('not_marked');
    clearDay(this, day);
    delete this.state.progress[day];
    delete this.state.places[day];
    takeBackProgress(this, day);
    return { outcome: 'recorded' };
  }

  setTimeZone(now, zone) {
    if (zone === this.state.zone) return duplicate;
    if (!this.travel(now, zone)) return refuse('too_often');
    this.settleAt(now);
    return { outcome: 'recorded' };
  }

  importDays(_, days) {
    const fresh = [...new Set(days)].sort().filter((day) => !counts(this.state.marks[day]));
    for (const day of fresh) this.fill(day, 'checked');
    return fresh.length > 0 ? { outcome: 'recorded' } : duplicate;
  }
}
