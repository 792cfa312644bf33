// Taking back from a modelled user, by a revoke or by a merge.
import { NEVER } from './dates.js';
import { counts, differences } from './earnings.js';
import { NOTHING, nextNumber } from './payments.js';
import { lower, lowerPayments } from './scores.js';

const total = (items) => items.reduce((sum, { amount }) => sum + amount, 0);
const lineOf = (lines, { rule, asset }) => lines.find((line) => line.rule === rule && line.asset === asset);

/** `user` pays it back, and `payee` was paid it. In a revoke they are the same, and in a merge the payee is the guest. */
class Taking {
  owed = {};

  constructor(user, payee = user, accountOverpaid = {}) {
    Object.assign(this, { user, payee, accountOverpaid, cause: user === payee ? 'a revoke' : 'a merge' });
  }

  undo(day, { rule, asset, amount, paid, withheld, cut, draws }, receipt) {
    const { user, payee } = this;
    const received = Math.max(0, amount - cut);
    const owedAgain = Math.min(withheld, received);
    user.tally('overpaid', rule, asset, owedAgain);
    lower(user, this.cause, asset, owedAgain, receipt.earned);
    const net = payee.state.netPaid[`${rule} ${asset}`] ?? 0;
    const claimed = user.debt(rule, asset) - (this.accountOverpaid[`${rule} ${asset}`] ?? 0);
    const due = Math.min(received - owedAgain, Math.max(net - claimed, Math.min(paid, net)));
    if (due <= 0) return;
    const lastDay = receipt.lastDays[asset] ?? NEVER;
    if (!(asset in user.rules.pools)) {
      const own = this.takeCredits(day, rule, asset, Math.min(due, paid), lastDay);
      const parts = [...own, ...this.takeCredits(day, rule, asset, due - total(own))];
      const overpaid = this.take(rule, asset, [...parts, { lastDay, amount: due - total(parts) }], receipt);
      payee.tally('netPaid', rule, asset, overpaid - due);
      lowerPayments(user, payee, this.cause, { day, rule, asset, amount: due }, this.lossesOf?.(rule, asset));
      return;
    }
    const own = draws.slice(-due);
    for (const draw of own) user.uncount(draw);
    for (const prize of own.flatMap(({ gave }) => gave)) {
      user.tally('overpaid', rule, prize.asset, prize.withheld);
      lower(user, this.cause, prize.asset, prize.amount + prize.withheld, receipt.earned);
      this.take(
        rule,
        prize.asset,
        [{ lastDay: receipt.lastDays[prize.asset] ?? NEVER, amount: prize.amount }],
        receipt,
      );
    }
    payee.tally('netPaid', rule, asset, -own.length);
    user.tally('overpaid', rule, asset, due - own.length);
    if (own.length > 0) this.forgetDraws(draws, own.length);
  }

  /** The rule's credits from the day on, and then those before it, latest first. */
  takeCredits(day, rule, asset, amount, onlyLastDay) {
    const credits = this.payee.state.credits
      .filter((one) => one.rule === rule && one.asset === asset && one.lastDay === (onlyLastDay ?? one.lastDay))
      .sort((a, b) => a.asOf.localeCompare(b.asOf));
    const inOrder = [
      ...credits.filter(({ asOf }) => asOf >= day),
      ...credits.filter(({ asOf }) => asOf < day).reverse(),
    ];
    const parts = [];
    for (const credit of inOrder) {
      const taken = Math.min(credit.amount, amount - total(parts));
      credit.amount -= taken;
      parts.push({ lastDay: credit.lastDay, amount: taken });
    }
    return parts;
  }

  /** The other days of an excuse have the same draws in their receipts. */
  forgetDraws(draws, count) {
    const without = (line) =>
      line.draws === draws ? { ...line, paid: line.paid - count, draws: draws.slice(0, -count) } : line;
    const { receipts } = this.payee.state;
    for (const [day, all] of Object.entries(receipts))
      receipts[day] = all.map((receipt) => ({ ...receipt, lines: receipt.lines.map(without) }));
  }

  /** Gives how much is left as overpaid: what neither had expired, nor was held, nor became a debt. */
  take(rule, asset, parts, { lastDays, expiredBefore, repaid }) {
    const { user, payee } = this;
    let lacking = 0;
    for (const { lastDay, amount } of parts) {
      const gone = payee.wallet.letOff(asset, amount, lastDay, lastDay === lastDays[asset] ? expiredBefore : undefined);
      const taken = Math.min(amount - gone, user.balance(asset));
      user.debit(asset, taken, 'takenBack', lastDay);
      lacking += amount - gone - taken;
    }
    const owed = user === payee ? Math.min(lacking, (repaid[asset] ?? 0) - (this.owed[asset] ?? 0)) : lacking;
    this.owed[asset] = (this.owed[asset] ?? 0) + owed;
    user.debtsFor(asset)[asset] = (user.debtsFor(asset)[asset] ?? 0) + owed;
    user.tally('overpaid', rule, asset, lacking - owed);
    return lacking - owed;
  }
}

/** For each later day that counts: by how much more the history up to it, and up to every day after it, is short without `day`. */
function lossesAfter(program, rules, marks, day, rule, asset) {
  const days = Object.keys(marks)
    .filter((one) => one === day || (one > day && ['checked', 'made_up'].includes(marks[one])))
    .sort();
  const short = days.map((last) => {
    const soFar = Object.fromEntries(Object.entries(marks).filter(([one]) => one <= last));
    const { [day]: _, ...without } = soFar;
    return total(differences(program, rules, without, soFar).filter((one) => one.rule === rule && one.asset === asset));
  });
  const lasting = (index) => Math.min(...short.slice(index));
  return days.slice(1).map((one, index) => ({ day: one, amount: lasting(index + 1) - lasting(index) }));
}

/** Clears a day, and takes back what it was paid. */
export function clearDay(user, day) {
  const [before, receipt] = [{ ...user.state.marks }, user.receiptOf(day)];
  delete user.state.marks[day];
  delete user.state.receipts[day];
  user.noteDay(day);
  if (!receipt) return;
  const taking = new Taking(user);
  taking.lossesOf = (rule, asset) =>
    user.rules.boards.some((board) => board.asset === asset)
      ? lossesAfter(user.program, receipt.rules, before, day, rule, asset)
      : [];
  const lost = differences(user.program, receipt.rules, user.state.marks, before).map((one) => ({
    ...NOTHING,
    ...lineOf(receipt.lines, one),
    ...one,
  }));
  for (const line of lost) if (line.amount > 0) taking.undo(day, line, receipt);
  for (const { rule, asset, amount, overpaid } of lost)
    if (amount < 0) user.withhold(rule, asset, Math.min(-amount, overpaid));
  for (const line of receipt.boosts)
    taking.undo(day, { ...line, amount: line.paid + line.withheld + line.cut }, receipt);
}

/** What two histories earn apart, less what a third earns. */
export function excessOver(program, rules, joined, own, guest) {
  const all = [...differences(program, rules, joined, own), ...differences(program, rules, {}, guest)];
  return rules.rewards.flatMap(({ id: rule }) =>
    [...new Set(all.filter((one) => one.rule === rule).map(({ asset }) => asset))].sort().map((asset) => ({
      rule,
      asset,
      amount: total(all.filter((one) => one.rule === rule && one.asset === asset)),
    })),
  );
}

/** The guest's writes that could pay, newest first, each with the days that still have its mark. */
function paidWritesOf(guest) {
  const writes = new Map();
  for (const day of Object.keys(guest.state.marks).sort()) {
    const receipt = guest.state.marks[day] !== 'frozen' && guest.receiptOf(day);
    if (!receipt) continue;
    const id = receipt.number || day;
    writes.set(id, { receipt, days: [...(writes.get(id)?.days ?? []), day] });
  }
  return [...writes.values()].sort((a, b) => b.receipt.number - a.receipt.number || b.days[0].localeCompare(a.days[0]));
}

/**
 * Takes back what the guest's writes earned beyond what they add to the account's `own` marks, each by its own rules.
 * `host` has the joined marks, and `accountOverpaid` is what they had overpaid before the guest's was added. Gives, by
 * day, the receipts that the account inherits.
 */
export function takeBackExcess(host, guest, own, accountOverpaid) {
  const [joined, theirs] = [{ ...host.state.marks }, { ...guest.state.marks }];
  const excessBy = (rules) => excessOver(host.program, rules, joined, own, theirs);
  const left = {};
  const add = ({ rule, asset }, amount) => {
    left[`${rule} ${asset}`] = (left[`${rule} ${asset}`] ?? 0) + amount;
  };
  const writes = paidWritesOf(guest).map(({ receipt, days }) => {
    const [theirsAfter, withIt] = [{ ...theirs }, excessBy(receipt.rules)];
    for (const day of days) {
      delete theirs[day];
      if (own[day]) joined[day] = own[day];
      else delete joined[day];
    }
    const without = excessBy(receipt.rules);
    const named = [...differences(host.program, receipt.rules, theirs, theirsAfter), ...withIt, ...without];
    const excesses = named
      .filter((one, index) => lineOf(named, one) === named[index])
      .map((one) => ({ ...one, amount: (lineOf(withIt, one)?.amount ?? 0) - (lineOf(without, one)?.amount ?? 0) }));
    for (const one of excesses) add(one, one.amount);
    return { receipt, day: days[0], excesses };
  });

  const taking = new Taking(host, guest, accountOverpaid);
  const leftByRules = new Map();
  const inherited = [];
  for (const { receipt, day, excesses } of writes) {
    if (!leftByRules.has(receipt.rules))
      leftByRules.set(receipt.rules, excessOver(host.program, receipt.rules, host.state.marks, own, guest.state.marks));
    const ofWhole = (one) => lineOf(leftByRules.get(receipt.rules), one) ?? { amount: 0 };
    const undone = excesses
      .map((one) => ({ ...one, amount: Math.min(one.amount, left[`${one.rule} ${one.asset}`], ofWhole(one).amount) }))
      .filter(({ amount }) => amount > 0);
    const boostsUndone = [];
    for (const one of undone) {
      add(one, -one.amount);
      ofWhole(one).amount -= one.amount;
      taking.undo(day, { ...NOTHING, ...lineOf(receipt.lines, one), ...one }, receipt);
    }
    for (const line of receipt.boosts) {
      const { times, rules } = receipt.rules.boosts.find(({ id }) => id === line.rule);
      const covered = (lines) =>
        lines.filter(({ rule, asset }) => asset === line.asset && (rules?.includes(rule) ?? true));
      const base = total(covered(receipt.lines).map(({ paid }) => ({ amount: paid }))) - total(covered(undone));
      const amount =
        line.paid + line.withheld + line.cut - Math.floor((Math.max(0, base) * Math.round(times * 100 - 100)) / 100);
      if (covered(undone).length === 0 || amount <= 0) continue;
      taking.undo(day, { ...line, amount }, receipt);
      boostsUndone.push({ ...line, amount });
    }
    const [lines, boosts] = [less(receipt.lines, undone), less(receipt.boosts, boostsUndone)];
    if (receipt.number && counts(guest.state.marks[day]) && !counts(own[day]))
      inherited.unshift([day, { ...receipt, lines, boosts, at: host.now, expiredBefore: undefined }]);
  }
  return Object.fromEntries(inherited.map(([day, receipt]) => [day, { ...receipt, number: nextNumber() }]));
}

/** The lines of a receipt, as if they had never earned what was undone. */
function less(lines, undone) {
  return lines.map((line) => {
    const amount = lineOf(undone, line)?.amount ?? 0;
    const cut = Math.min(amount, line.cut);
    const withheld = Math.min(amount - cut, line.withheld);
    const paid = Math.max(0, line.paid - (amount - cut - withheld));
    return { ...line, cut: line.cut - cut, withheld: line.withheld - withheld, paid, draws: line.draws.slice(0, paid) };
  });
}
