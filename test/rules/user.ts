// One user under one program's rules, with no storage. The expected values in this folder come from the manual.
import { randomUUID } from 'node:crypto';
import { decodeMember, encodeMember } from '../../src/formats/member-codec.js';
import { newStoredMember } from '../../src/formats/stored-member.js';
import { decide } from '../../src/rules/commands.js';
import { newMember } from '../../src/rules/member/member.js';
import { compileRules } from '../../src/rules/program/compiled.js';
import { parseProgramRules } from '../../src/rules/program/written.js';
import { calendarOf } from '../../src/rules/views/calendar.js';
import { offersOf } from '../../src/rules/views/points.js';
import { statusOf } from '../../src/rules/views/status.js';
import { afterExpiry } from '../../src/rules/wallets/lots.js';
import { DAY_MS, monthOf, readDay } from '../../src/time/days.js';

/** Day `n` of March 2027, which begins on a Monday. Day 32 is the 1st of April. */
export const day = (n) => readDay('2027-02-28') + n;

const SIGNS = { checked: 'x', made_up: 'm', frozen: 'f', excused: 'e', missed: '.', rest: 'r', open: '?', off: '-' };

/** The sum of some changes of one asset. */
export const amountIn = ({ changes }, asset = 'points') =>
  changes.reduce((sum, change) => sum + (change.asset === asset ? change.amount : 0), 0);

export class User {
  member = newMember;
  today = 1;
  /** Without it, pools stay unopened. */
  chance = null;

  constructor(rules = {}) {
    this.changeRules(rules);
  }

  changeRules(rules) {
    this.rules = compileRules(parseProgramRules(rules), 'UTC');
  }

  get nowMs() {
    return (day(this.today) + 0.5) * DAY_MS;
  }

  /** Moves the clock to the noon of a day. */
  on(today) {
    this.today = today;
    return this;
  }

  /** From now on the dice show `roll`, or their highest face if that is lower. Each write finds `inStock` of what is limited. */
  rolling(roll, inStock = Infinity) {
    this.chance = {
      roll: (bound) => Math.min(roll, bound - 1),
      newName: randomUUID,
      isInStock: (_pool, _prize, wonInWrite) => wonInWrite < inStock,
    };
    return this;
  }

  block() {
    this.member = { ...this.member, flags: { ...this.member.flags, blocked: true } };
    return this;
  }

  /** Forgets what a stored member does not hold. */
  reload() {
    this.member = decodeMember(encodeMember({ ...newStoredMember, member: this.member }).state).member;
  }

  /** The only place where these tests reach `decide`. */
  write(command) {
    const member = afterExpiry(this.member, this.rules, this.nowMs) ?? this.member;
    const decision = decide(member, command, this.rules, this.nowMs, { chance: this.chance });
    this.member = decision.next ?? member;
    return decision;
  }

  checkIn = (options = {}) => this.write({ kind: 'check_in', ...options });
  makeUp = (n, maxCost) => this.write({ kind: 'make_up', day: day(n), maxCost });
  excuse = (from, to = from) => this.write({ kind: 'excuse', range: { from: day(from), to: day(to) } });
  grant = (amounts, lastDay) => this.write({ kind: 'grant', amounts, lastDay: lastDay && readDay(lastDay) });
  spend = (cost, give = {}) => this.write({ kind: 'spend', cost, give });
  makeUpDays = (days, maxCost) => this.write({ kind: 'make_up_days', days: days.map(day), maxCost });
  setTimeZone = (timeZone) => this.write({ kind: 'time_zone', timeZone });
  completeTask = (task, times = 1) => this.write({ kind: 'task', task, times });
  buy = (item, quantity = 1, maxCost = undefined) => this.write({ kind: 'buy', item, quantity, maxCost });
  offers = (inStock = Infinity) => offersOf(this.member, this.rules, this.nowMs, () => inStock);

  /**
   * Lives through some days from today on, and stays on the last. On `x` the user checks in, on `e` they are excused, and
   * on `.` they do nothing. Spaces are for the reader. Gives the points that each check-in paid.
   */
  live(days) {
    const first = this.today;
    return [...days.replaceAll(' ', '')].flatMap((sign, index) => {
      this.on(first + index);
      if (sign === 'e') this.excuse(this.today);
      return sign === 'x' ? amountIn(this.checkIn()) : [];
    });
  }

  get status() {
    return statusOf('mei', this.member, this.rules, this.nowMs);
  }

  get calendar() {
    return calendarOf(this.member, this.rules, this.nowMs, monthOf(day(1))).days;
  }

  /** The calendar from day 1 to today, in `SIGNS`. */
  get marks() {
    return this.calendar
      .slice(0, this.today)
      .map(({ mark }) => SIGNS[mark])
      .join('');
  }
}

/** A user who has lived through some days from day 1 on. */
export function userAfter(days, rules = {}, holding = null) {
  const user = new User(rules);
  if (holding) user.grant(holding);
  user.live(days);
  return user;
}
