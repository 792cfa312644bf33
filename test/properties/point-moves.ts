// What the steps of a story do that grant, spend, buy, complete a task, or reverse one of those.
import { expect } from 'vitest';
import { rejectsWith } from '../support/scenario.js';
import { multiplied } from './model/amounts.js';
import { addDays } from './model/dates.js';
import { deedsOf, isReversible } from './model/deeds.js';
import { accountOf, HOUR, moves } from './moves.js';

const nthOf = (list, nth) => list[nth % list.length];
const targetOf = ({ id, key }, isByKey) => (key && (isByKey || !id) ? { key } : { entry: id });

/** Newest first, with those that are gone. */
function reversiblesOf({ state }) {
  return [...state.deedsOfGuests, ...state.deeds]
    .filter(isReversible)
    .sort((a, b) => a.at - b.at)
    .reverse();
}

/** Mostly an amount of something that the deed has moved. */
function partOf(deed, { times, nth, other }) {
  if (deed.kind === 'task') return { times };
  const names = [...Object.keys(deed.cost ?? deed.gave ?? {}), ...(deed.draws?.length > 0 ? ['chest'] : [])];
  return { amounts: other ?? { [nthOf(names, nth) ?? 'points']: times } };
}

/** By the name of a write, its arguments after the user. `unanswered` are the deeds of calls that are sent with it. */
const ARGUMENTS = {
  grant(side, { user, amounts, lastsDays }) {
    const expires = lastsDays !== undefined && !amounts.freezes;
    return [amounts, { lastDay: expires ? addDays(side.users[user].owner.today(side.now), lastsDays) : undefined }];
  },
  spend: (_, { amounts, give }) => [amounts, { give }],
  completeTask: ({ model }, { nth, times }) => [nthOf(model.rules.tasks, nth).id, { times }],
  buy: ({ model }, { nth, quantity, maxCost }) => [nthOf(model.rules.items, nth).id, { quantity, maxCost }],
  reverse(side, { user, nthLatest, isByKey, part, unanswered = [] }) {
    const deed = nthOf([...unanswered, ...reversiblesOf(side.users[user])], nthLatest) ?? { key: 'unknown' };
    return [targetOf(deed, isByKey), part ? partOf(deed, part) : {}];
  },
};

function callOf(side, step) {
  const [what, options] = ARGUMENTS[step.name](side, step);
  return [step.name, what, { ...options, idempotencyKey: step.isKeyed ? `key-${side.keysMade++}` : undefined }];
}

const send = (side, step) => side.tryAndWrite(step.user, ...callOf(side, step));

export const pointMoves = {
  grant: send,
  spend: send,
  completeTask: send,
  reverse: send,

  async buy(side, step) {
    await side.expectOffers(step.user);
    await send(side, step);
  },

  /** Any entry but the user's own deeds: one of another kind, user or program, or one that a merge has taken from them. */
  async reverseWrong(side, { user, sides, nth, isByKey }) {
    const model = side.users[user];
    const own = new Set([...model.state.deeds, ...model.state.deedsOfGuests].map(({ id }) => id));
    const others = sides
      .flatMap(({ entries }) => Object.values(entries).flat())
      .filter((entry) => isReversible(entry) && !own.has(entry.id));
    const wrong = nthOf([...others, ...model.state.deeds.filter((deed) => deed.id && !isReversible(deed))], nth);
    // Each program has the same keys, so only this one's name a wrong entry.
    const isOurs = Object.values(side.entries).some((entries) => entries.includes(wrong));
    const { outcome } = await side.write(user, 'reverse', targetOf(wrong ?? { id: 'unknown' }, isByKey && isOurs), {});
    expect(outcome).toBe('refused');

    const deed = nthOf(deedsOf(model).filter(isReversible), nth);
    const [field, part] = deed?.kind === 'task' ? ['amounts', { points: 1 }] : ['times', 1];
    if (deed)
      await rejectsWith(side.p.reverse(user, { entry: deed.id }, { [field]: part }), 'invalid_input', RegExp(field));
  },

  /** A key stays used: after a reversal, when its entry is gone, and for the account of a guest. */
  async sendAgain(side, { user, nth }) {
    const deed = nthOf(
      reversiblesOf(side.users[user]).filter(({ key }) => key),
      nth,
    );
    if (!deed) return;
    const [name, ...args] = side.keyed[deed.key];
    const { replayed, status } = await side.p[name](user, ...args);
    expect(replayed).toBe(true);
    side.expectStatus(status, user);
  },

  /** One process decides a user's calls in the order in which they were made. A reversal can name an earlier one of them. */
  async atOnce(side, { user, calls }) {
    const unanswered = [];
    const made = calls.map((step) => {
      const call = callOf(side, { ...step, user, unanswered });
      const kind = step.name === 'completeTask' ? 'task' : step.name;
      if (step.isKeyed && step.name !== 'reverse') unanswered.unshift({ kind, key: call[2].idempotencyKey });
      return call;
    });
    const results = await Promise.all(made.map(([name, ...args]) => side.p[name](user, ...args)));
    for (const [index, call] of made.entries()) side.expectResult(results[index], user, ...call);
  },

  /** Spends a grant that will not last, gets another, and reverses these three in some `order` while the days pass. */
  async unwind(side, { user, before, lastsDays: [first, second], order, waitsDays }) {
    const amounts = { points: 3 };
    if (before.balances.points)
      await send(side, { name: 'spend', user, amounts: { points: before.balances.points }, give: {} });
    const results = [
      await send(side, { name: 'grant', user, amounts, lastsDays: first }),
      await send(side, { name: 'spend', user, amounts, give: {} }),
      await send(side, { name: 'grant', user, amounts, lastsDays: second }),
    ];
    for (const { entry } of order.map((index) => results[index])) {
      if (entry) await side.write(user, 'reverse', { entry: entry.id }, {});
      side.clock.now += waitsDays * 24 * HOUR;
    }
  },

  /** Completes one task several times, and reverses those oldest first. The first entry may be dropped in between. */
  async workAndUndo(side, step) {
    const { user, nth, times, drops, waitsDays } = step;
    const entries = [];
    for (const [index, some] of times.entries()) {
      entries.push((await send(side, { name: 'completeTask', user, nth, times: some })).entry);
      if (index === 0 && drops) side.clock.now += 5 * 24 * HOUR;
    }
    if (!drops && waitsDays > 0) {
      side.clock.now += waitsDays * 24 * HOUR;
      // This may begin another period.
      await send(side, { name: 'completeTask', user, nth, times: 1 });
    }
    for (const [index, { id }] of entries.filter(Boolean).entries()) {
      await side.write(user, 'reverse', { entry: id }, {});
      if (index === 0 && drops) await moves.archive(side, { ...step, ledgerDays: 3 });
    }
  },

  /** The two complete one task and are merged, and then the account reverses some of that. */
  async mergeWorkers(side, step) {
    const { user, after, nth, times, waitsDays, reversals } = step;
    const account = accountOf(side, user, after);
    for (const [ofGuest, ofAccount] of times) {
      await send(side, { name: 'completeTask', user, nth, times: ofGuest, isKeyed: true });
      await send(side, { name: 'completeTask', user: account, nth, times: ofAccount });
    }
    side.clock.now += waitsDays * 24 * HOUR;
    await moves.merge(side, step);
    for (const reversal of reversals) await send(side, { ...reversal, user: account });
  },

  /** Is given the price first. */
  async buyAndReturn(side, step) {
    const amounts = multiplied(nthOf(side.model.rules.items, step.nth).cost, step.quantity);
    if (Object.keys(amounts).length > 0) await send(side, { name: 'grant', user: step.user, amounts });
    await send(side, { ...step, name: 'buy' });
    await send(side, { ...step.reversal, user: step.user, nthLatest: 0 });
    await side.expectOffers(step.user);
  },

  /** Changes what a task pays and its limit, which keeps its counts. */
  changeTask(side, { nth, give, limit }) {
    const { tasks } = side.drawn;
    const changed = nthOf(tasks, nth);
    return side.change({
      tasks: tasks.map((task) => (task === changed ? { ...task, give: give ?? task.give, limit } : task)),
    });
  },
};
