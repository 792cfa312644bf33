// The boxes of each rule with `steps`: which are behind the user, which one is today's, and which can still come.
import type { Amounts } from '../../input/fields.js';
import { appended } from '../../plumbing/collections.js';
import { type EpochDay, earlier, formatDay, later, NO_END } from '../../time/days.js';
import type { Member } from '../member/member.js';
import { isRunning, type Rules } from '../program/compiled.js';
import type { Cycle, Reward } from '../results.js';
import { rangeOf } from '../rewards/window.js';
import { counts } from '../streaks/marks.js';

function paidBy(id: string, rewards: readonly Reward[]): Amounts {
  return Object.fromEntries(rewards.filter(({ rule }) => rule === id).map(({ asset, amount }) => [asset, amount]));
}

/** `nextRewards` is what the user's next check-in pays. */
export function cyclesOf(settled: Member, rules: Rules, today: EpochDay, nextRewards: readonly Reward[]): Cycle[] {
  const { timeline: history } = settled;
  const { ends } = rules;
  const [firstOpenDay, lastRunDay] = [later(today, rules.starts), earlier(today, ends)];
  let cycles: Cycle[] = [];
  for (const { id, counting, cycle, window } of rules.rewards) {
    const range = window && rangeOf(window, history.firstDay ?? firstOpenDay);
    if (!cycle || (range && (today < range.from || today > range.to))) continue;
    const { count, steps, after } = cycle;
    const { length } = steps;
    const timeline = range ? history.within(range) : history;
    const counter = counting.current(timeline, today, ends);
    // A finished round of steps shows full on the day that finished it, and empty from the next.
    const hasJustRisen =
      counter > 0 && (counting.hasJustRisen?.(timeline, lastRunDay) ?? counts(timeline.markOn(lastRunDay)));
    const done = after === 'restart' ? counter % length || (hasJustRisen ? length : 0) : Math.min(counter, length);
    const before = after === 'restart' ? counter - done : 0;
    const shown: Cycle = { rule: id, count, steps, before, done, current: null, due: null, reachable: done };
    if (range && range.to !== NO_END) shown.until = formatDay(range.to);
    cycles = appended(cycles, shown);

    const lastDay = earlier(range?.to ?? NO_END, ends);
    if (firstOpenDay > lastDay) continue;
    const checkedIn = counts(timeline.markOn(firstOpenDay)) ? timeline : timeline.with(firstOpenDay, 'checked');
    const raised = checkedIn === timeline ? counter : counting.current(checkedIn, firstOpenDay, ends);
    const most = raised + counting.mostAdded(checkedIn, firstOpenDay, lastDay);
    shown.reachable = Math.max(done, Math.min(length, most - before));

    const isDue = raised > counter && !settled.flags.blocked;
    const hasStopped = after === 'stop' && (isDue ? counter >= length : counter > length);
    if (!isRunning(rules, today) || !(isDue || hasJustRisen) || hasStopped) continue;
    const reached = isDue ? raised : counter;
    shown.current = after === 'restart' ? (reached - 1) % length : Math.min(reached, length) - 1;
    if (isDue) shown.due = paidBy(id, nextRewards);
  }
  return cycles;
}
