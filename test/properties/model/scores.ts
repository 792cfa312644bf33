// Boards of amounts, and places. A user's `scored` lists all that they have earned and lost, whether a board counts it or
// not, as `{ asset, amount, bookedOn, version }`. Progress has no `asset`, and has the `day` that it was sent for. What a
// merge brings of assets is one item, whose `ofGuest` is such a list.
import { addDays } from './dates.js';
import { reach } from './reached.js';

/** For so many days a revoke takes progress off a `total` board. The other boards answer for fewer. */
const PROGRESS_DAYS = 62;

/** When the write at hand earns what it earns. */
export const earnedNow = ({ owner, program, now }) => ({
  bookedOn: owner.program.today(now),
  version: program.versions.length,
});

export function periodOf(program, { per }, day) {
  return { week: program.weekOf(day), month: day.slice(0, 7), total: 'total' }[per];
}

/** The first version of those in a row, up to the present one, that have the board as it is now. */
export function sinceOf({ versions }, board) {
  const isSame = (other) => ['id', 'asset', 'per'].every((key) => other[key] === board[key]);
  return versions.findLastIndex(({ rules }) => !rules.boards.some(isSame)) + 2;
}

/** In the period that holds `day`. */
export function scoreOf({ program, state }, board, day) {
  const [since, period] = [sinceOf(program, board), periodOf(program, board, day)];
  const counts = ({ asset, version, bookedOn }) =>
    asset === board.asset && version >= since && periodOf(program, board, bookedOn) === period;
  const amountOf = (one) => (one.ofGuest ? sumOf(one.ofGuest) : counts(one) ? one.amount : 0);
  const sumOf = (scored) => scored.reduce((score, one) => Math.max(0, score + amountOf(one)), 0);
  return sumOf(state.scored);
}

export const hasScore = (user, now) =>
  user.rules.boards.some((board) => scoreOf(user, board, user.owner.program.today(now)) > 0);

export function raise(user, earning) {
  user.state.scored = [...user.state.scored, { ...earnedNow(user), ...earning }];
}

/** `cause` names the write, for the count of branches. */
export function lower(user, cause, asset, amount, earned) {
  if (amount === 0) return;
  const { program } = user;
  for (const board of user.rules.boards.filter((one) => one.asset === asset)) {
    const isCounted = earned.version >= sinceOf(program, board);
    const [then, now] = [earned, earnedNow(user)].map(({ bookedOn }) => periodOf(program, board, bookedOn));
    reach(`score lowered by ${cause}`, isCounted);
    reach('score lowered in an earlier period', isCounted && then !== now);
    reach('score kept, as the board came later', !isCounted && scoreOf(user, board, earned.bookedOn) > 0);
  }
  raise(user, { ...earned, asset, amount: -amount });
}

/**
 * A revoke undoes what the day's own write was paid, then what the `losses` say that later days earn less, then the rule's
 * other payments from the day on, and then earlier ones.
 */
export function lowerPayments(user, payee, cause, { day, rule, asset, amount }, losses = []) {
  const payments = payee.state.credits
    .filter((one) => one.rule === rule && one.asset === asset)
    .sort((a, b) => a.asOf.localeCompare(b.asOf));
  const ownOf = (one) => payments.filter(({ days }) => days.includes(one)).reverse();
  let left = amount;
  const undo = (some, most, why) => {
    let wanted = Math.min(most, left);
    for (const payment of some) {
      const undone = Math.min(wanted, payment.onBoards);
      payment.onBoards -= undone;
      left -= undone;
      wanted -= undone;
      lower(user, why, asset, undone, payment.earned);
    }
  };
  undo(ownOf(day), left, cause);
  for (const loss of losses) undo(ownOf(loss.day), loss.amount, "another day's loss");
  const others = [
    ...payments.filter(({ asOf }) => asOf >= day),
    ...payments.filter(({ asOf }) => asOf < day).reverse(),
  ];
  undo(others, left, "another day's loss");
}

export function takeBackProgress(user, day) {
  const first = addDays(earnedNow(user).bookedOn, -PROGRESS_DAYS);
  const kept = user.state.scored.filter((one) => one.day !== day || one.bookedOn < first);
  reach('progress taken back', kept.length < user.state.scored.length && user.rules.boards.some(({ asset }) => !asset));
  user.state.scored = kept;
}

export function givePlace({ program, person, rules, state, now }, day) {
  if (!rules.places) return null;
  const isToday = day === program.today(now);
  reach('no place for another day', !isToday);
  reach('no place for a hidden user', isToday && person.hidden);
  if (!isToday || person.hidden) return null;
  program.placesGiven[day] = (program.placesGiven[day] ?? 0) + 1;
  state.places[day] = program.placesGiven[day];
  return state.places[day];
}

/** Progress and places come along in any merge, as the days do. What `takeBack` undoes comes off the guest's scores alone. */
export function bringScores(guest, host, keepsBalances, takeBack) {
  reach(keepsBalances ? 'scores added by a merge' : 'scores dropped by a merge', hasScore(guest, guest.now));
  const own = [...host.state.scored, ...guest.state.scored.filter(({ day }) => day)];
  host.state.scored = guest.state.scored.filter(({ day }) => keepsBalances && !day);
  takeBack();
  host.state.scored = [...own, { ofGuest: host.state.scored }];
  for (const [day, place] of Object.entries(guest.state.places)) {
    reach('better of two places', day === host.program.today(host.now) && place < host.state.places[day]);
    host.state.places[day] = Math.min(place, host.state.places[day] ?? place);
  }
}
