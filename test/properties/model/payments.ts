// The part of a modelled user that is paid.
import { byName } from './amounts.js';
import { dayOf, isWithin, lastDayOf, NEVER, weekdayOf } from './dates.js';
import { boosted, countingIn, counts, differences, within } from './earnings.js';
import { reach } from './reached.js';
import { earnedNow, raise } from './scores.js';

export const NOTHING = { paid: 0, withheld: 0, cut: 0, overpaid: 0, draws: [] };

let latest = 0;
/** Numbers writes and draws in the order in which they happen. */
export const nextNumber = () => ++latest;

/**
 * `overpaid` and `netPaid` are by "rule asset". `receipts` has, by day, the writes that gave its present mark. `credits`
 * is all that rules have paid, each with `asOf`, the `latestDay` that had a write of its own by then, the `days` that
 * its write marked, when it was `earned`, and how much of it is still `onBoards`. `places` is by day. `periods`
 * has the counts of tasks, and `towards` has, by prize, the numbers of the draws that count towards its guarantee.
 */
export const newState = () => ({
  marks: {},
  freezes: 0,
  overpaid: {},
  netPaid: {},
  debts: {},
  credits: [],
  latestDay: '',
  receipts: {},
  settled: null,
  zone: null,
  jumps: [],
  makeUps: {},
  goal: null,
  progress: {},
  deeds: [],
  deedsOfGuests: [],
  periods: {},
  paidByMerges: [],
  towards: {},
  scored: [],
  places: {},
});

export class ModelPayee {
  state = newState();
  /** Of the write at hand: its instant, rewards, credits and movements, and what its `deed` has beyond those. */
  now = 0;
  paid = [];
  credited = [];
  movements = [];
  deed = {};
  /** What only the product can tell of it. Without its draws, pools stay shut. */
  draws = null;
  entryId;

  /** `person` is the same user in all programs. */
  constructor(program, person) {
    this.program = program;
    this.person = person;
  }

  get rules() {
    return this.program.rules;
  }

  get owner() {
    return this.rules.wallet ? this.person.owner : this;
  }

  today(now) {
    return dayOf(now, this.state.zone ?? this.rules.timeZone, this.rules.dayStart);
  }

  balance(asset) {
    return asset === 'freezes' ? this.state.freezes : (this.wallet.balances()[asset] ?? 0);
  }

  /** The last day of each unit, soonest first. */
  unitsOf(asset) {
    return asset === 'freezes' ? Array(this.state.freezes).fill(NEVER) : (this.wallet.units[asset] ?? []);
  }

  canAfford(cost) {
    return byName(cost).every(([asset, amount]) => this.balance(asset) >= amount);
  }

  charge(cost) {
    for (const [asset, amount] of byName(cost)) this.debit(asset, amount);
  }

  /** The boosts whose conditions hold. */
  boostsOn(day) {
    const { boosts, levels } = this.rules;
    return boosts.filter(
      ({ weekdays, tag, level, ...dates }) =>
        isWithin(day, dates) &&
        (!weekdays || weekdays.includes(weekdayOf(day))) &&
        (!tag || this.person.tags.has(tag)) &&
        (!level || this.balance(levels.asset) >= levels.at[level]),
    );
  }

  lastDayFor(asset) {
    return lastDayOf(this.owner.rules.assets?.[asset]?.expires, this.owner.today(this.now));
  }

  /** Gives how much fitted. */
  credit(asset, wanted, lastDay = this.lastDayFor(asset)) {
    const room = asset === 'freezes' ? Math.max(0, this.rules.maxFreezes - this.state.freezes) : Infinity;
    const amount = Math.min(wanted, room);
    if (asset === 'freezes') this.state.freezes += amount;
    else this.wallet.credit(asset, amount, lastDay);
    this.credited.push({ asset, amount, lastDay });
    return this.book('issued', asset, amount);
  }

  giveBack(asset, units) {
    if (asset === 'freezes') this.state.freezes += units.length;
    else this.wallet.add(asset, units);
    this.book('refunded', asset, units.length);
  }

  book(field, asset, amount, rule) {
    this.movements.push({ at: this.now, field, asset, amount, rule });
    return amount;
  }

  debit(asset, amount, field = 'spent', first = undefined) {
    this.book(field, asset, amount);
    if (asset === 'freezes') this.state.freezes -= amount;
    else this.wallet.debit(asset, amount, first);
  }

  debt(rule, asset) {
    return this.state.overpaid[`${rule} ${asset}`] ?? 0;
  }

  /** Those of freezes are the program's own. */
  debtsFor(asset) {
    return asset === 'freezes' ? this.state.debts : this.wallet.debts;
  }

  /** Ends every write that has an entry. */
  repay() {
    for (const asset of Object.keys({ ...this.state.debts, ...this.wallet.debts })) {
      const amount = Math.min(this.debtsFor(asset)[asset], this.balance(asset));
      this.debit(asset, amount, 'takenBack');
      this.debtsFor(asset)[asset] -= amount;
      if (this.receipt) this.receipt.repaid[asset] = amount;
    }
  }

  tally(book, rule, asset, amount) {
    this.state[book][`${rule} ${asset}`] = (this.state[book][`${rule} ${asset}`] ?? 0) + amount;
  }

  withhold(rule, asset, amount) {
    const withheld = Math.min(amount, this.debt(rule, asset));
    this.tally('overpaid', rule, asset, -withheld);
    return withheld;
  }

  /** Gives the draw's number, and what its prize `gave`, with what was withheld of it. */
  draw(pool, rule, lastDay) {
    const [drawn, number, { towards }] = [this.draws.shift(), nextNumber(), this.state];
    const guarantee = this.guaranteeIn(pool);
    const due = guarantee?.within === 1 ? guarantee.prize : undefined;
    const amounts = this.program.draw(this.now, this.person.name, pool, drawn, due);
    if (guarantee) towards[guarantee.prize] = [...(towards[guarantee.prize] ?? []), number];
    delete towards[drawn.prize];
    const gave = byName(amounts).map(([asset, won]) => {
      const withheld = this.withhold(rule, asset, won);
      const amount = this.credit(asset, won - withheld, lastDay);
      if (rule && amount > 0) this.paid.push({ rule, asset, amount, pool, prize: drawn.prize });
      if (rule) raise(this, { asset, amount: amount + withheld });
      return { asset, amount, withheld };
    });
    return { number, gave };
  }

  guaranteeIn(pool) {
    const prize = this.rules.pools[pool].prizes.find(({ guaranteedBy }) => guaranteedBy);
    const drawn = this.state.towards[prize?.id]?.length ?? 0;
    return prize && { pool, prize: prize.id, within: Math.max(1, prize.guaranteedBy - drawn) };
  }

  uncount({ number }) {
    for (const [prize, numbers] of Object.entries(this.state.towards)) {
      reach('draw that stops counting', numbers.includes(number));
      this.state.towards[prize] = numbers.filter((other) => other !== number);
    }
  }

  /** Gives the draws. */
  give(amounts, lastDay) {
    const isPool = ([asset]) => asset in this.rules.pools;
    for (const [asset, amount] of byName(amounts).filter((one) => !isPool(one))) this.credit(asset, amount, lastDay);
    return byName(amounts)
      .filter(isPool)
      .flatMap(([pool, length]) => Array.from({ length }, () => this.draw(pool, undefined, lastDay)));
  }

  /** Gives the receipt's line. */
  pay({ rule, asset, amount }, days = []) {
    const line = { ...NOTHING, rule, asset };
    if (amount < 0) {
      this.tally('overpaid', rule, asset, -amount);
      return { ...line, overpaid: -amount };
    }
    const withheld = this.withhold(rule, asset, amount);
    const isPool = asset in this.rules.pools;
    const paid = isPool ? amount - withheld : this.credit(asset, amount - withheld);
    this.tally('netPaid', rule, asset, paid);
    if (isPool && this.draws) line.draws = Array.from({ length: paid }, () => this.draw(asset, rule));
    else if (paid > 0) this.paid.push({ rule, asset, amount: paid });
    if (!isPool) {
      raise(this, { asset, amount: paid + withheld });
      this.state.credits.push({
        rule,
        asset,
        amount: paid,
        asOf: this.state.latestDay,
        lastDay: this.lastDayFor(asset),
        at: this.now,
        days,
        earned: earnedNow(this),
        onBoards: paid,
      });
    }
    return { ...line, paid, withheld, cut: amount - withheld - paid };
  }

  noteDay(day) {
    if (day > this.state.latestDay) this.state.latestDay = day;
  }

  /** Pays for a change of the history, which marks `days`. */
  payFor(days, change, { isCheckIn } = {}) {
    const [before, [day]] = [{ ...this.state.marks }, days];
    const holding = isCheckIn ? this.boostsOn(day) : [];
    change();
    const after = this.state.marks;
    if (counts(after[day])) this.noteDay(day);
    const onTime =
      isCheckIn &&
      countingIn(after).at(-1) > day &&
      differences(this.program, this.rules, within(before, { to: day }), within(after, { to: day })).map((one) => ({
        ...one,
        amount: Math.max(0, one.amount - this.debt(one.rule, one.asset)),
      }));
    const lines = differences(this.program, this.rules, before, after).map((difference) => this.pay(difference, days));
    const paid = lines.map(({ rule, asset, paid: amount }) => ({ rule, asset, amount }));
    const boosts = boosted(this.program, holding, paid, onTime || paid);
    const receipt = {
      number: nextNumber(),
      repaid: {},
      at: this.now,
      earned: earnedNow(this),
      rules: this.rules,
      hasPaid: this.paid.length > 0,
      expiredBefore: { ...this.wallet.expired },
      lines,
      boosts: boosts.map((boost) => this.pay(boost, days)),
      lastDays: {},
    };
    for (const { asset } of this.paid) receipt.lastDays[asset] = this.lastDayFor(asset);
    this.receipt = receipt;
    const { receipts } = this.state;
    for (const marked of days) receipts[marked] = [...(receipts[marked] ?? []), receipt];
    return { outcome: 'recorded' };
  }

  /** If the day's entry has been dropped by age, all that is known is the version in force when the day ended. */
  receiptOf(day) {
    const { receipts, marks, zone } = this.state;
    const all = receipts[day] ?? [];
    const kept = all.find(({ at }) => this.program.isKept(this.person.name, at));
    if (kept || !all.some(({ hasPaid }) => hasPaid || marks[day] !== 'excused')) return kept;
    const { versions, rules: present } = this.program;
    const wasSaved = ({ savedAt }) => dayOf(savedAt, zone ?? present.timeZone, present.dayStart) <= day;
    const { rules } = versions.findLast(wasSaved) ?? versions[0];
    const expiring = Object.entries((rules.wallet ? this.owner.rules : rules).assets ?? {});
    const lastDays = Object.fromEntries(expiring.map(([asset, { expires }]) => [asset, lastDayOf(expires, day)]));
    return { number: 0, rules, lines: [], boosts: [], lastDays, repaid: {} };
  }
}
