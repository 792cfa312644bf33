// Making up one missed day, or several at once.
import { addInto, isAbove, multiplied } from './amounts.js';
import { addDays } from './dates.js';
import { counts } from './earnings.js';
import { duplicate, recorded, refuse } from './outcomes.js';
import { reach } from './reached.js';

const monthOf = (user) => user.today(user.now).slice(0, 7);

/** The result for a day that cannot be made up at any price, when `planned` others come before it. */
function failedDay(user, day, planned = 0) {
  const [{ makeUp }, today] = [user.rules, user.today(user.now)];
  if (user.person.blocked) return refuse('blocked');
  if (!makeUp) return refuse('make_up_off');
  if (day >= today) return refuse('not_past');
  if (!user.isRunning(day)) return refuse('not_running');
  if (counts(user.state.marks[day])) return duplicate;
  if (day < addDays(today, -makeUp.windowDays)) return refuse('too_old');
  if (!makeUp.beforeFirstDay && !(user.counting()[0] < day)) return refuse('before_first_day');
  if ((user.state.makeUps[monthOf(user)] ?? 0) + planned >= makeUp.perMonth) return refuse('monthly_limit');
}

function failedPayment(user, cost, maxCost) {
  if (isAbove(cost, maxCost)) return refuse('price_changed');
  if (!user.canAfford(cost)) return refuse('insufficient_balance');
}

/** The result of a make-up that cannot be made. The user must be settled. */
export function failedMakeUp(user, day, maxCost) {
  return failedDay(user, day) ?? failedPayment(user, user.rules.makeUp.cost ?? {}, maxCost);
}

export function makeUp(user, day, { maxCost } = {}) {
  const failure = failedMakeUp(user.settleAt(user.now), day, maxCost);
  if (failure) return failure;
  user.charge(user.rules.makeUp.cost ?? {});
  addInto(user.state.makeUps, { [monthOf(user)]: 1 });
  return user.payFor([day], () => user.fill(day, 'made_up'));
}

export function makeUpDays(user, days, { maxCost }) {
  user.settleAt(user.now);
  const missed = [];
  for (const day of [...new Set(days)].sort()) {
    const failure = failedDay(user, day, missed.length);
    if (failure?.reason) return { ...failure, shows: { day, entries: [] } };
    if (!failure) missed.push(day);
  }
  if (missed.length === 0) return duplicate;
  const cost = multiplied(user.rules.makeUp.cost, missed.length);
  const failure = failedPayment(user, cost, maxCost);
  if (failure) return { ...failure, shows: { day: missed[0], cost, entries: [] } };

  user.paid = missed.flatMap((day) => {
    user.paid = [];
    makeUp(user, day);
    user.repay();
    return user.paid;
  });
  user.receipt = undefined;
  reach('several days made up', missed.length > 1);
  return { ...recorded, shows: { cost, entries: missed.map((day) => ({ kind: 'make_up', day })) } };
}
