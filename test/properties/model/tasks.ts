// A user's counts of tasks. Each period is `{ task, round, until, every, limit, done, paid }`, by the rules of its latest call.
// Its `paidOn` is the UTC day of its latest payment, by which the boards date the payments whose entries are gone.
import { byName, multiplied } from './amounts.js';
import { addDays, isWithin, lastDayOf, NEVER } from './dates.js';
import { deedOf, deedsOf } from './deeds.js';
import { boosted } from './earnings.js';
import { recorded, refuse } from './outcomes.js';
import { reach } from './reached.js';
import { Reclaiming } from './reclaiming.js';

const earnedBy = (done, { every = 1, limit = Infinity }) => Math.min(Math.floor(done / every), limit);
const nameOf = ({ task, round, until }) => `${task} ${round} ${until}`;
const lastDayIn = ({ until }) => (until === NEVER ? '2000-01-01' : until);
const isOpen = (user, task, today) => user.isRunning(today) && isWithin(today, task);

function lastDayOfPeriod(program, per, day) {
  if (per === 'day') return day;
  if (per === 'week') return addDays(program.weekOf(day), 6);
  return per === 'month' ? lastDayOf({ months: 0 }, day) : NEVER;
}

/** Today's, or a later one that the user has used already. */
function presentPeriod({ program, state }, { id, per }, today) {
  const round = program.roundOf(id);
  const used = Object.values(state.periods).filter((one) => one.task === id && one.round === round);
  const latest = used.sort((a, b) => a.until.localeCompare(b.until)).at(-1);
  if (latest?.until >= today) return latest;
  return { task: id, round, until: lastDayOfPeriod(program, per, today), done: 0, paid: 0 };
}

export function tasksOf(user, today) {
  return user.rules.tasks
    .filter((task) => isOpen(user, task, today))
    .map((task) => {
      const { done, paid, until } = presentPeriod(user, task, today);
      const left = task.limit ? Math.max(0, task.limit - paid) : null;
      return { id: task.id, done, paid, left, until: until === NEVER ? null : until };
    });
}

/** Gives what the deed keeps of the payments. */
function pay(user, { id, give }, payments) {
  const amounts = byName(multiplied(give, payments));
  const lines = amounts.map(([asset, amount]) => user.pay({ rule: id, asset, amount }));
  return { give, lines, payments, paymentsLeft: payments, boosts: [] };
}

export function completeTask(user, id, { times, idempotencyKey: key }) {
  const task = user.rules.tasks.find((one) => one.id === id);
  const today = user.today(user.now);
  if (user.person.blocked) return refuse('blocked');
  if (!isOpen(user, task, today)) return refuse('not_running');

  const period = { ...presentPeriod(user, task, today), every: task.every, limit: task.limit };
  period.done += times;
  const payments = Math.max(0, earnedBy(period.done, task) - period.paid);
  period.paid += payments;
  if (payments > 0) period.paidOn = new Date(user.now).toISOString().slice(0, 10);
  user.state.periods[nameOf(period)] = period;

  const naming = user.boostsOn(today).filter(({ rules }) => rules?.includes(id));
  const payment = pay(user.settleAt(user.now), task, payments);
  const paid = payment.lines.map(({ rule, asset, paid: amount }) => ({ rule, asset, amount }));
  const boosts = boosted(user.program, naming, paid, paid).map((one) => ({ ...user.pay(one), earned: one.amount }));
  user.deed = { ...payment, boosts, key, period: nameOf(period), paidOn: period.paidOn, times, timesLeft: times };
  return { ...recorded, shows: { entry: { task: id, times } } };
}

function newestPaymentsIn(user, period) {
  const all = [...user.state.paidByMerges, ...deedsOf(user).reverse()];
  return all.filter((deed) => deed.period === period).sort((a, b) => b.at - a.at);
}

export function reverseTask(user, deed, times = deed.timesLeft) {
  if (times > deed.timesLeft) return refuse('exceeds_entry');
  const before = user.state.periods[deed.period];
  const done = before.done - times;
  const paid = Math.min(before.paid, earnedBy(done, { every: before.every }));
  user.state.periods[deed.period] = { ...before, done, paid };
  reach('reversal in a past period', before.until < user.today(user.now));

  const reclaiming = new Reclaiming(user);
  let unearned = before.paid - paid;
  for (const payer of new Set([deed, ...newestPaymentsIn(user, deed.period)])) {
    const payments = reclaiming.undoPayments(payer, unearned, deed.give);
    reach(payer.kind === 'merge' ? 'payment of a merge' : 'payment of another entry', payer !== deed && payments > 0);
    unearned -= payments;
  }
  const bookedOn = [deed.paidOn ?? lastDayIn(before), deed.earned.bookedOn].sort()[0];
  reclaiming.undoUntold(before, unearned, deed.give, { ...deed.earned, bookedOn });
  deed.timesLeft -= times;
  reclaiming.undoBoosts(deed, deed.times - deed.timesLeft, deed.times);
  deed.isUndone = deed.timesLeft === 0;
  return { ...recorded, shows: { entry: { task: before.task, times } } };
}

/** How many payments a merge adds to a period, by today's `task`, or takes from it, by the guest's limit. */
function changeOfMerging(own, brought, task) {
  const [done, paid] = [own.done + brought.done, own.paid + brought.paid];
  const difference = (terms) => earnedBy(done, terms) - earnedBy(own.done, terms) - earnedBy(brought.done, terms);
  const gain = task ? Math.min(difference(task), earnedBy(done, task) - paid) : 0;
  if (gain > 0) return gain;
  return -Math.max(0, Math.min(-difference(brought), paid - earnedBy(done, brought), brought.paid));
}

/** Pays once for each period, all together. Then it deals out what that came to, in the order in which it would be undone. */
function payGains(host, task, periods) {
  const { lines } = pay(host, task, periods.length);
  for (const period of periods) {
    const shares = lines.map((line) => {
      const cut = Math.min(task.give[line.asset], line.cut);
      const withheld = Math.min(task.give[line.asset] - cut, line.withheld);
      const paid = task.give[line.asset] - cut - withheld;
      Object.assign(line, { cut: line.cut - cut, withheld: line.withheld - withheld });
      return { ...line, cut, withheld, paid, draws: line.draws.splice(0, paid) };
    });
    const payment = { period, give: task.give, lines: shares, boosts: [], payments: 1, paymentsLeft: 1 };
    host.state.paidByMerges = [{ ...deedOf(host, 'merge'), ...payment, expiredBefore: {} }, ...host.state.paidByMerges];
  }
}

/** Joins the counts, and takes back what they earn less together. Gives a function that pays what they earn more. */
export function mergeTasks(guest, host) {
  const reclaiming = new Reclaiming(host, guest);
  const gains = [];
  for (const [name, brought] of byName(guest.state.periods)) {
    const own = host.state.periods[name] ?? { ...brought, done: 0, paid: 0 };
    const task = host.rules.tasks.find(({ id }) => id === own.task);
    const change = changeOfMerging(own, brought, host.program.roundOf(own.task) === own.round && task);
    host.state.periods[name] = { ...own, done: own.done + brought.done, paid: own.paid + brought.paid + change };
    reach('merge that pays for a task', change > 0);
    reach('merge that takes a task back', change < 0);
    if (change > 0) gains.push({ task, name });

    let unearned = Math.max(0, -change);
    for (const deed of newestPaymentsIn(guest, name)) {
      const payments = reclaiming.undoPayments(deed, unearned, deed.give);
      if (payments > 0) reclaiming.undoBoosts(deed, deed.payments - deed.paymentsLeft, deed.payments);
      unearned -= payments;
    }
    const earned = { bookedOn: brought.paidOn ?? lastDayIn(own), version: Infinity };
    reclaiming.undoUntold(own, unearned, task?.give ?? {}, earned);
  }
  return () => {
    for (const task of host.rules.tasks)
      payGains(
        host,
        task,
        gains.flatMap((gain) => (gain.task === task ? gain.name : [])),
      );
  };
}
