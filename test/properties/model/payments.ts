// The part of a modelled user that is paid.
import { dayOf, lastDayOf } from './dates.js';
import { boosted, countingIn, counts, differences, within } from './earnings.js';

const byName = (amounts) => Object.entries(amounts).sort(([a], [b]) => (a < b ? -1 : 1));
export const NOTHING = { paid: 0, withheld: 0, cut: 0, overpaid: 0, draws: [] };

let writes = 0;
export const nextWrite = () => ++writes;

/**
 * `overpaid` and `netPaid` are by "rule asset". `receipts` has, by day, the writes that gave its present mark. `credits`
 * is all that rules have paid, each with `asOf`, the `latestDay` that had a write of its own by then.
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
});

export class ModelPayee {
  state = newState();
  /** Of the write at hand: its instant, rewards and movements, and the product's draws, without which pools stay shut. */
  now = 0;
  paid = [];
  movements = [];
  draws = null;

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

  lastDayFor(asset) {
    return lastDayOf(this.owner.rules.assets?.[asset]?.expires, this.owner.today(this.now));
  }

  /** Gives how much fitted. */
  credit(asset, wanted, lastDay = this.lastDayFor(asset)) {
    if (asset !== 'freezes') {
      this.wallet.credit(asset, wanted, lastDay);
      return this.book('issued', asset, wanted);
    }
    const amount = Math.min(wanted, Math.max(0, this.rules.maxFreezes - this.state.freezes));
    this.state.freezes += amount;
    return this.book('issued', asset, amount);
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

  /** Gives what the prize paid, and what was withheld of it. */
  draw(pool, rule, lastDay) {
    const drawn = this.draws.shift();
    return byName(this.program.draw(this.now, this.person.name, pool, drawn)).map(([asset, won]) => {
      const withheld = this.withhold(rule, asset, won);
      const amount = this.credit(asset, won - withheld, lastDay);
      if (rule && amount > 0) this.paid.push({ rule, asset, amount, pool, prize: drawn.prize });
      return { asset, amount, withheld };
    });
  }

  give(amounts, lastDay) {
    const isPool = ([asset]) => asset in this.rules.pools;
    for (const [asset, amount] of byName(amounts).filter((one) => !isPool(one))) this.credit(asset, amount, lastDay);
    for (const [pool, draws] of byName(amounts).filter(isPool))
      for (let drawn = 0; drawn < draws; drawn++) this.draw(pool, undefined, lastDay);
  }

  /** Gives the receipt's line. */
  pay({ rule, asset, amount }) {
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
    if (!isPool)
      this.state.credits.push({
        rule,
        asset,
        amount: paid,
        asOf: this.state.latestDay,
        lastDay: this.lastDayFor(asset),
        at: this.now,
      });
    return { ...line, paid, withheld, cut: amount - withheld - paid };
  }

  noteDay(day) {
    if (day > this.state.latestDay) this.state.latestDay = day;
  }

  /** Pays for a change of the history, which marks `days`. */
  payFor(days, change, { isCheckIn } = {}) {
    const [before, [day]] = [{ ...this.state.marks }, days];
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
    const lines = differences(this.program, this.rules, before, after).map((difference) => this.pay(difference));
    const paid = lines.map(({ rule, asset, paid: amount }) => ({ rule, asset, amount }));
    const boosts = isCheckIn ? boosted(this.rules, day, this.person.tags, paid, onTime || paid) : [];
    const receipt = {
      number: nextWrite(),
      repaid: {},
      at: this.now,
      rules: this.rules,
      hasPaid: this.paid.length > 0,
      expiredBefore: { ...this.wallet.expired },
      lines,
      boosts: boosts.map((boost) => this.pay(boost)),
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
    const kept = all.find(({ at }) => at >= this.program.keptFrom);
    if (kept || !all.some(({ hasPaid }) => hasPaid || marks[day] !== 'excused')) return kept;
    const { versions, rules: present } = this.program;
    const wasSaved = ({ savedAt }) => dayOf(savedAt, zone ?? present.timeZone, present.dayStart) <= day;
    const { rules } = versions.findLast(wasSaved) ?? versions[0];
    const expiring = Object.entries((rules.wallet ? this.owner.rules : rules).assets ?? {});
    const lastDays = Object.fromEntries(expiring.map(([asset, { expires }]) => [asset, lastDayOf(expires, day)]));
    return { number: 0, rules, lines: [], boosts: [], lastDays, repaid: {} };
  }
}
