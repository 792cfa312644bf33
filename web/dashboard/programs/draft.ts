// Rules as the form holds them: all text, so that half-typed values survive.
import type { Amounts, Count, ProgramRules, RewardRule } from '../../../src/index.js';
import { amountsText, parseAmounts } from '../parts/amounts.js';
import { t } from '../preferences.js';

export interface RewardDraft {
  id: string;
  kind: 'steps' | 'every' | 'milestones' | 'dates';
  count: Count;
  after: NonNullable<RewardRule['after']>;
  /** `at` is the milestone, the date or the interval. Steps have none. */
  prizes: { at: string; amounts: string }[];
  /** The form has no fields for it, and saves it as it was. */
  window?: Pick<RewardRule, 'from' | 'to' | 'firstDays'>;
}

export interface Draft {
  timeZone: string;
  dayStart: string;
  starts: string;
  ends: string;
  lateHours: string;
  maxFreezes: string;
  hasMakeUp: boolean;
  windowDays: string;
  perMonth: string;
  cost: string;
  beforeFirstDay: boolean;
  rewards: RewardDraft[];
  /** The form has no fields for these, and saves them as they were. */
  kept: Pick<ProgramRules, 'boosts' | 'pools' | 'assets' | 'wallet'>;
}

function rewardDraftOf({
  id,
  count = 'streak',
  after = 'restart',
  steps,
  every,
  give = {},
  milestones,
  dates,
  from,
  to,
  firstDays,
}: RewardRule): RewardDraft {
  const kind = steps ? 'steps' : every ? 'every' : milestones ? 'milestones' : 'dates';
  const entries =
    steps?.map((step) => ['', step] as const) ?? Object.entries(milestones ?? dates ?? { [every ?? 1]: give });
  const prizes = entries.map(([at, amounts]) => ({ at, amounts: amountsText(amounts) }));
  return { id, kind, count, after, prizes, window: { from, to, firstDays } };
}

export function draftOf({ makeUp, rewards = [], boosts, pools, assets, wallet, ...rules }: ProgramRules): Draft {
  return {
    timeZone: rules.timeZone ?? '',
    dayStart: rules.dayStart ?? '00:00',
    starts: rules.starts ?? '',
    ends: rules.ends ?? '',
    lateHours: String(rules.lateHours ?? ''),
    maxFreezes: String(rules.maxFreezes ?? ''),
    hasMakeUp: makeUp !== undefined,
    windowDays: String(makeUp?.windowDays ?? 7),
    perMonth: String(makeUp?.perMonth ?? ''),
    cost: amountsText(makeUp?.cost ?? {}),
    beforeFirstDay: makeUp?.beforeFirstDay ?? false,
    rewards: rewards.map(rewardDraftOf),
    kept: { boosts, pools, assets, wallet },
  };
}

/** A mistake that the form finds itself, in the operator's language. */
export class DraftError extends Error {}

function amountsOf(text: string): Amounts {
  const amounts = parseAmounts(text);
  if (amounts) return amounts;
  throw new DraftError(
    t(`Write "${text}" like this: 10 points, 1 freezes`, `请把“${text}”写成这种格式：10 points, 1 freezes`),
  );
}

function ruleOf({ id, kind, count, after, prizes }: RewardDraft): RewardRule {
  if (kind === 'steps') return { id, count, after, steps: prizes.map(({ amounts }) => amountsOf(amounts)) };
  if (kind === 'every') return { id, count, every: Number(prizes[0]?.at), give: amountsOf(prizes[0]?.amounts ?? '') };
  const table = Object.fromEntries(prizes.map(({ at, amounts }) => [at, amountsOf(amounts)]));
  if (Object.keys(table).length < prizes.length || '' in table)
    throw new DraftError(t(`Give each line of "${id}" a day of its own.`, `请为“${id}”的每一行填写不同的天数或日期。`));
  return kind === 'dates' ? { id, dates: table } : { id, count, milestones: table };
}

export function rulesOf(draft: Draft): ProgramRules {
  const optional = (text: string): number | undefined => (text === '' ? undefined : Number(text));
  return {
    timeZone: draft.timeZone || undefined,
    dayStart: draft.dayStart || undefined,
    starts: draft.starts || undefined,
    ends: draft.ends || undefined,
    lateHours: optional(draft.lateHours),
    maxFreezes: optional(draft.maxFreezes),
    makeUp: draft.hasMakeUp
      ? {
          windowDays: Number(draft.windowDays),
          perMonth: optional(draft.perMonth),
          cost: amountsOf(draft.cost),
          beforeFirstDay: draft.beforeFirstDay,
        }
      : undefined,
    rewards: draft.rewards.map((reward) => ({ ...ruleOf(reward), ...reward.window })),
    ...draft.kept,
  };
}
