// The writes that make up one missed day, or several at once.
import type { Amounts } from '../../input/fields.js';
import type { EpochDay } from '../../time/days.js';
import { isAbove, multiplied } from '../assets.js';
import { type Decision, duplicate, record, refuse } from '../decision.js';
import type { Draft } from '../member/draft.js';
import { type Member, todayOf } from '../member/member.js';
import { afterWins, type Chance } from '../pools/draw.js';
import type { Rules } from '../program/compiled.js';
import { pay } from '../rewards/pay.js';
import { charge } from '../wallets/balance-commands.js';
import { repayDebts, updateLots } from '../wallets/lots.js';
import { fill, settledFor } from './freezes.js';
import { makeUpObstacle, useMakeUp } from './make-ups.js';
import { counts } from './marks.js';

function mend(draft: Draft, rules: Rules, day: EpochDay, today: EpochDay, chance: Chance | null): void {
  charge(draft, rules.makeUp?.cost ?? {});
  useMakeUp(draft, today);
  const before = draft.timeline;
  fill(draft, rules, day, 'made_up');
  pay(draft, rules, { before, after: draft.timeline, day }, chance);
}

export function makeUp(
  member: Member,
  rules: Rules,
  nowMs: number,
  { day, maxCost }: { day: EpochDay; maxCost?: Amounts },
  chance: Chance | null,
): Decision {
  const today = todayOf(member, rules, nowMs).day;
  const draft = settledFor(member, rules, today);
  const obstacle = makeUpObstacle(draft, rules, day, today, maxCost);
  if (obstacle === 'duplicate') return duplicate(day);
  if (obstacle && obstacle !== 'insufficient_balance') return refuse(obstacle, day);

  mend(draft, rules, day, today, obstacle ? null : chance);
  // A dry run shows what a make-up would pay, even to a user who cannot afford it.
  if (obstacle) return { ...refuse(obstacle, day), changes: draft.changes };
  updateLots(draft, rules, nowMs);
  return record('make_up', draft, day);
}

interface Price {
  /** Of all the days together. */
  cost: Amounts;
  maxCost: Amounts | undefined;
  /** The first day that is charged for. */
  firstDay: EpochDay | undefined;
}

/** Why not all the days can be made up, or null. It opens no pool: a refusal that followed a draw would be a second try. */
function refusalOf(
  settled: Draft,
  rules: Rules,
  days: readonly EpochDay[],
  today: EpochDay,
  price: Price,
): Decision | null {
  const trial = settledFor(settled, rules, today);
  for (const day of days) {
    const obstacle = makeUpObstacle(trial, rules, day, today);
    if (obstacle === 'duplicate') continue;
    if (obstacle && obstacle !== 'insufficient_balance') return refuse(obstacle, day);
    mend(trial, rules, day, today, null);
  }
  const { cost, maxCost, firstDay } = price;
  if (maxCost && isAbove(cost, maxCost)) return refuse('price_changed', firstDay);
  return settled.canAfford(cost) ? null : { ...refuse('insufficient_balance', firstDay), changes: trial.changes };
}

/** `days` are oldest first. Each that is made up gets an entry of its own. */
export function makeUpDays(
  member: Member,
  rules: Rules,
  nowMs: number,
  { days, maxCost }: { days: readonly EpochDay[]; maxCost?: Amounts },
  chance: Chance | null,
): Decision {
  const today = todayOf(member, rules, nowMs).day;
  const settled = settledFor(member, rules, today);
  const missed = days.filter((day) => !counts(settled.timeline.markOn(day)));
  const cost = rules.makeUp ? multiplied(rules.makeUp.cost, missed.length) : undefined;
  const refusal = refusalOf(settled, rules, days, today, { cost: cost ?? {}, maxCost, firstDay: missed[0] });
  if (refusal) return { ...refusal, cost };

  const steps: Decision[] = [];
  let draft = settled;
  for (const day of missed) {
    mend(draft, rules, day, today, chance && afterWins(chance, member, steps.at(-1)?.next ?? member));
    updateLots(draft, rules, nowMs);
    repayDebts(draft);
    steps.push(record('make_up', draft, day));
    draft = settledFor(draft, rules, today);
  }
  const last = steps.pop();
  if (!last) return { ...duplicate(), cost };
  return {
    ...last,
    cost,
    earlier: steps,
    details: { ...last.details, series: { entries: missed.length, cost: cost ?? {} } },
  };
}
