// Rules as the form holds them: all text, so that half-typed values survive.
import type {
  AssetRule,
  BoostRule,
  Count,
  PoolRule,
  ProgramRules,
  RewardRule,
  Weekday,
  WeekStart,
} from '../../../src/index.js';
import { Mistake } from '../errors.js';
import { amountsOf, amountsText, prizeAmountsOf } from './amounts.js';

export type Way = 'steps' | 'every' | 'milestones' | 'dates';

/** `at` is the milestone, the date or the interval. Steps have none. */
export interface Line {
  at: string;
  amounts: string;
}

export interface RewardDraft {
  id: string;
  way: Way;
  count: Count;
  after: NonNullable<RewardRule['after']>;
  /** The lines of each way of paying that the operator has tried, so that switching back to one loses nothing. */
  lines: Partial<Record<Way, Line[]>>;
  from: string;
  to: string;
  firstDays: string;
}

export interface BoostDraft {
  id: string;
  times: string;
  from: string;
  to: string;
  tag: string;
  level?: string;
  weekdays: Weekday[];
  rules: string[];
  assets: string[];
}

export interface PrizeDraft extends Record<'id' | 'weight' | 'give' | 'total' | 'perDay' | 'perUser', string> {
  guaranteedBy?: number;
}

export interface PoolDraft {
  name: string;
  prizes: PrizeDraft[];
  otherwise: string;
}

export interface ExpiryDraft {
  asset: string;
  unit: 'days' | 'months' | 'years' | 'on';
  count: string;
  on: string;
}

/** The form has no fields for tasks, items, levels, a boost's `level` and `guaranteedBy`. It carries them as they are. */
export interface Draft extends Pick<ProgramRules, 'tasks' | 'items' | 'levels'> {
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
  goal: string;
  goalUnit: string;
  restWeekdays: Weekday[];
  restDates: string[];
  restExcept: string[];
  weekGoal: string;
  weekStart: WeekStart;
  rewards: RewardDraft[];
  boosts: BoostDraft[];
  pools: PoolDraft[];
  expiries: ExpiryDraft[];
  wallet: string;
}

const text = (value: string | number | undefined): string => String(value ?? '');
const number = (typed: string): number | undefined => (typed === '' ? undefined : Number(typed));
const some = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

/** An object from its entries. It refuses a repeated key, which would otherwise drop one of the two entries unnoticed. */
function tableOf<Value>(entries: [string, Value][]): Record<string, Value> | undefined {
  const keys = new Set<string>();
  for (const [key] of entries) {
    if (key === '') throw new Mistake('A line lacks its name, number or date.', '有一行还没有填写名称、天数或日期。');
    if (keys.has(key)) throw new Mistake(`“${key}” is there twice. Remove one.`, `“${key}”重复了，请删除其中一个。`);
    keys.add(key);
  }
  return some(entries) && Object.fromEntries(entries);
}

export function rewardDraftOf(rule: RewardRule): RewardDraft {
  const { id, count = 'streak', after = 'restart', steps, every, give = {}, milestones, dates } = rule;
  const way = steps ? 'steps' : every ? 'every' : milestones ? 'milestones' : 'dates';
  const entries =
    steps?.map((step) => ['', step] as const) ?? Object.entries(milestones ?? dates ?? { [every ?? 1]: give });
  const lines = { [way]: entries.map(([at, amounts]) => ({ at, amounts: amountsText(amounts) })) };
  return { id, way, count, after, lines, from: text(rule.from), to: text(rule.to), firstDays: text(rule.firstDays) };
}

function rewardOf({
  id,
  way,
  count,
  after,
  lines: { [way]: lines = [] },
  from,
  to,
  firstDays,
}: RewardDraft): RewardRule {
  const table = (): RewardRule['dates'] => tableOf(lines.map(({ at, amounts }) => [at, amountsOf(amounts)])) ?? {};
  const pays = {
    steps: () => ({ count, after, steps: lines.map(({ amounts }) => amountsOf(amounts)) }),
    every: () => ({ count, every: Number(lines[0]?.at), give: amountsOf(lines[0]?.amounts ?? '') }),
    milestones: () => ({ count, milestones: table() }),
    dates: () => ({ dates: table() }),
  }[way]();
  return { id, ...pays, from: from || undefined, to: to || undefined, firstDays: number(firstDays) };
}

export function boostDraftOf({
  id,
  times,
  from,
  to,
  tag,
  level,
  weekdays = [],
  rules = [],
  assets = [],
}: BoostRule): BoostDraft {
  return { id, times: text(times), from: text(from), to: text(to), tag: text(tag), level, weekdays, rules, assets };
}

function boostOf({ id, times, from, to, tag, level, weekdays, rules, assets }: BoostDraft): BoostRule {
  return {
    id,
    times: Number(times),
    from: from || undefined,
    to: to || undefined,
    tag: tag || undefined,
    level,
    weekdays: some(weekdays),
    rules: some(rules),
    assets: some(assets),
  };
}

export function poolDraftOf([name, { prizes, otherwise }]: [string, PoolRule]): PoolDraft {
  return {
    name,
    prizes: prizes.map(({ id, weight, give, stock = {}, guaranteedBy }) => ({
      id,
      weight: text(weight),
      give: amountsText(give),
      total: text(stock.total),
      perDay: text(stock.perDay),
      perUser: text(stock.perUser),
      guaranteedBy,
    })),
    otherwise: amountsText(otherwise),
  };
}

function poolOf({ name, prizes, otherwise }: PoolDraft): [string, PoolRule] {
  const pool = {
    prizes: prizes.map(({ id, weight, give, total, perDay, perUser, guaranteedBy }) => ({
      id,
      weight: Number(weight),
      give: prizeAmountsOf(give),
      stock:
        total || perDay || perUser
          ? { total: number(total), perDay: number(perDay), perUser: number(perUser) }
          : undefined,
      guaranteedBy,
    })),
    otherwise: otherwise.trim() ? prizeAmountsOf(otherwise) : undefined,
  };
  return [name, pool];
}

function expiryDraftsOf([asset, { expires }]: [string, AssetRule]): ExpiryDraft[] {
  const unit = (['days', 'months', 'years', 'on'] as const).find((name) => expires?.[name] !== undefined);
  if (!expires || !unit) return [];
  return [{ asset, unit, count: unit === 'on' ? '1' : text(expires[unit]), on: text(expires.on) }];
}

function expiryOf({ asset, unit, count, on }: ExpiryDraft): [string, AssetRule] {
  return [asset, { expires: unit === 'on' ? { on } : { [unit]: number(count) } }];
}

export function draftOf({ makeUp, rewards = [], boosts = [], pools = {}, assets = {}, ...rules }: ProgramRules): Draft {
  return {
    timeZone: text(rules.timeZone),
    dayStart: rules.dayStart ?? '00:00',
    starts: text(rules.starts),
    ends: text(rules.ends),
    lateHours: text(rules.lateHours),
    maxFreezes: text(rules.maxFreezes),
    hasMakeUp: makeUp !== undefined,
    windowDays: text(makeUp?.windowDays ?? 7),
    perMonth: text(makeUp?.perMonth),
    cost: amountsText(makeUp?.cost),
    beforeFirstDay: makeUp?.beforeFirstDay ?? false,
    goal: text(rules.goal?.amount),
    goalUnit: text(rules.goal?.unit),
    restWeekdays: rules.rest?.weekdays ?? [],
    restDates: rules.rest?.dates ?? [],
    restExcept: rules.rest?.except ?? [],
    weekGoal: text(rules.weekGoal),
    weekStart: rules.weekStart ?? 'monday',
    rewards: rewards.map(rewardDraftOf),
    boosts: boosts.map(boostDraftOf),
    tasks: rules.tasks,
    items: rules.items,
    levels: rules.levels,
    pools: Object.entries(pools).map(poolDraftOf),
    expiries: Object.entries(assets).flatMap(expiryDraftsOf),
    wallet: text(rules.wallet),
  };
}

/** Throws a `Mistake` for text that does not parse. The server judges the rest. */
export function rulesOf(draft: Draft): ProgramRules {
  const rest = { weekdays: some(draft.restWeekdays), dates: some(draft.restDates), except: some(draft.restExcept) };
  return {
    timeZone: draft.timeZone || undefined,
    dayStart: draft.dayStart || undefined,
    starts: draft.starts || undefined,
    ends: draft.ends || undefined,
    lateHours: number(draft.lateHours),
    maxFreezes: number(draft.maxFreezes),
    makeUp: draft.hasMakeUp
      ? {
          windowDays: Number(draft.windowDays),
          perMonth: number(draft.perMonth),
          cost: amountsOf(draft.cost),
          beforeFirstDay: draft.beforeFirstDay,
        }
      : undefined,
    goal: draft.goal ? { amount: Number(draft.goal), unit: draft.goalUnit || undefined } : undefined,
    rest: Object.values(rest).some(Boolean) ? rest : undefined,
    weekGoal: number(draft.weekGoal),
    weekStart: draft.weekStart === 'monday' ? undefined : draft.weekStart,
    rewards: draft.rewards.map(rewardOf),
    boosts: some(draft.boosts.map(boostOf)),
    tasks: some(draft.tasks ?? []),
    items: some(draft.items ?? []),
    levels: draft.levels,
    pools: tableOf(draft.pools.map(poolOf)),
    assets: draft.wallet ? undefined : tableOf(draft.expiries.map(expiryOf)),
    wallet: draft.wallet || undefined,
  };
}

/** The draft's rules, or none while it does not parse. */
export function rulesIfSound(draft: Draft): ProgramRules | undefined {
  try {
    return rulesOf(draft);
  } catch (error) {
    if (error instanceof Mistake) return undefined;
    throw error;
  }
}

/** Rules as the form would save them, so that two ways to write the same thing compare equal. */
export function normalized(rules: ProgramRules): ProgramRules {
  return rulesOf(draftOf(rules));
}

export function says(draft: Draft, rules: ProgramRules): boolean {
  return JSON.stringify(rulesIfSound(draft)) === JSON.stringify(normalized(rules));
}
