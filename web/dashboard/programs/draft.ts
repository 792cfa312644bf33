// Rules as the form holds them: all text, so that half-typed values survive. A draft has the keys of the rules, but a table
// is a list whose items have its keys as their `id`.
import type {
  AssetRule,
  BoardRule,
  BoostRule,
  Count,
  ItemRule,
  PrizeRule,
  ProgramRules,
  RewardRule,
  StockRule,
  TaskRule,
  Weekday,
  WeekStart,
} from '../../../src/index.js';
import { USUAL_MAX_FREEZES } from '../assets.js';
import { amountsText } from './amounts.js';

/** The keys and indexes that lead to a field or a box of a draft, with dots between them: `items.2.stock.total`. */
export type Place = string;

export const placeIn = (place: Place, ...keys: (string | number)[]): Place =>
  [...(place ? [place] : []), ...keys].join('.');
export const isWithin = (place: Place, outer: Place): boolean => `${place}.`.startsWith(`${outer}.`);

/** What holds where the rules say nothing. */
export const USUAL = { dayStart: '00:00', lateHours: 48, maxFreezes: USUAL_MAX_FREEZES, weekStart: 'monday' } as const;

type Texts<Keys extends string> = Record<Keys, string>;

export type Way = 'steps' | 'every' | 'milestones' | 'dates';

/** `at` is the milestone, the date or the interval. Steps have none. */
export type Line = Texts<'at' | 'amounts'>;
export type DatesDraft = Texts<'from' | 'to'>;
export type StockDraft = Texts<keyof StockRule>;
export type LevelDraft = Texts<'id' | 'at'>;

export interface RewardDraft extends DatesDraft, Texts<'id' | 'firstDays'> {
  way: Way;
  count: Count;
  after: NonNullable<RewardRule['after']>;
  /** The lines of each way of paying that the operator has tried, so that switching back to one loses nothing. */
  lines: Partial<Record<Way, Line[]>>;
}

export interface BoostDraft extends DatesDraft, Texts<'id' | 'times' | 'tag' | 'level'> {
  weekdays: Weekday[];
  rules: string[];
  assets: string[];
}

export interface TaskDraft extends DatesDraft, Texts<'id' | 'give' | 'every' | 'limit'> {
  per: NonNullable<TaskRule['per']>;
}

export interface ItemDraft extends DatesDraft, Texts<'id' | 'cost' | 'give'> {
  stock: StockDraft;
}

export interface BoardDraft extends Texts<'id' | 'asset'> {
  ranks: 'asset' | 'progress';
  per: BoardRule['per'];
}

export interface PrizeDraft extends Texts<'id' | 'weight' | 'give' | 'guaranteedBy'> {
  stock: StockDraft;
}

export interface PoolDraft extends Texts<'id' | 'otherwise'> {
  prizes: PrizeDraft[];
}

/** `id` is the asset. */
export interface ExpiryDraft extends Texts<'id' | 'count' | 'on'> {
  unit: 'days' | 'months' | 'years' | 'on' | 'never';
}

export interface Draft
  extends Texts<'timeZone' | 'dayStart' | 'starts' | 'ends' | 'lateHours' | 'maxFreezes' | 'weekGoal' | 'wallet'> {
  makeUp: Texts<'windowDays' | 'perMonth' | 'cost'> & { isAllowed: boolean; beforeFirstDay: boolean };
  goal: Texts<'amount' | 'unit'>;
  rest: { weekdays: Weekday[]; dates: string[]; except: string[] };
  weekStart: WeekStart;
  rewards: RewardDraft[];
  boosts: BoostDraft[];
  tasks: TaskDraft[];
  items: ItemDraft[];
  /** Without any level, the asset means nothing. */
  levels: { asset: string; at: LevelDraft[] };
  boards: BoardDraft[];
  places: boolean;
  pools: PoolDraft[];
  assets: ExpiryDraft[];
}

const text = (value: string | number | undefined): string => String(value ?? '');

function datesDraftOf({ from, to }: Partial<DatesDraft>): DatesDraft {
  return { from: text(from), to: text(to) };
}

function stockDraftOf({ total, perDay, perUser }: StockRule = {}): StockDraft {
  return { total: text(total), perDay: text(perDay), perUser: text(perUser) };
}

export function rewardDraftOf(rule: RewardRule): RewardDraft {
  const { id, count = 'streak', after = 'restart', steps, every, give = {}, milestones, dates } = rule;
  const way = steps ? 'steps' : every ? 'every' : milestones ? 'milestones' : 'dates';
  const entries =
    steps?.map((step) => ['', step] as const) ?? Object.entries(milestones ?? dates ?? { [every ?? 1]: give });
  const lines = { [way]: entries.map(([at, amounts]) => ({ at, amounts: amountsText(amounts) })) };
  return { id, way, count, after, lines, ...datesDraftOf(rule), firstDays: text(rule.firstDays) };
}

export function boostDraftOf(boost: BoostRule): BoostDraft {
  const { id, times, tag = '', level = '', weekdays = [], rules = [], assets = [] } = boost;
  return { id, times: text(times), ...datesDraftOf(boost), tag, level, weekdays, rules, assets };
}

export function taskDraftOf(task: TaskRule): TaskDraft {
  const { id, give, per = 'total', every = 1, limit } = task;
  return { id, give: amountsText(give), per, every: text(every), limit: text(limit), ...datesDraftOf(task) };
}

export function itemDraftOf(item: ItemRule): ItemDraft {
  const { id, cost, give, stock } = item;
  return { id, cost: amountsText(cost), give: amountsText(give), stock: stockDraftOf(stock), ...datesDraftOf(item) };
}

export function boardDraftOf({ id, asset = '', progress, per }: BoardRule): BoardDraft {
  return { id, ranks: progress ? 'progress' : 'asset', asset, per };
}

export function prizeDraftOf({ id, weight, give, stock, guaranteedBy }: PrizeRule): PrizeDraft {
  return {
    id,
    weight: text(weight),
    give: amountsText(give),
    stock: stockDraftOf(stock),
    guaranteedBy: text(guaranteedBy),
  };
}

export function expiryDraftOf(id: string, { expires = {} }: AssetRule): ExpiryDraft {
  const unit = (['days', 'months', 'years', 'on'] as const).find((name) => expires[name] !== undefined) ?? 'never';
  return { id, unit, count: text(expires.days ?? expires.months ?? expires.years ?? 1), on: text(expires.on) };
}

export function draftOf(rules: ProgramRules): Draft {
  const { makeUp, goal, rest, levels, pools = {}, assets = {} } = rules;
  return {
    timeZone: text(rules.timeZone),
    dayStart: rules.dayStart ?? USUAL.dayStart,
    starts: text(rules.starts),
    ends: text(rules.ends),
    lateHours: text(rules.lateHours),
    maxFreezes: text(rules.maxFreezes),
    makeUp: {
      isAllowed: makeUp !== undefined,
      windowDays: text(makeUp?.windowDays ?? 7),
      perMonth: text(makeUp?.perMonth),
      cost: amountsText(makeUp?.cost),
      beforeFirstDay: makeUp?.beforeFirstDay ?? false,
    },
    goal: { amount: text(goal?.amount), unit: text(goal?.unit) },
    rest: { weekdays: rest?.weekdays ?? [], dates: rest?.dates ?? [], except: rest?.except ?? [] },
    weekGoal: text(rules.weekGoal),
    weekStart: rules.weekStart ?? USUAL.weekStart,
    rewards: rules.rewards?.map(rewardDraftOf) ?? [],
    boosts: rules.boosts?.map(boostDraftOf) ?? [],
    tasks: rules.tasks?.map(taskDraftOf) ?? [],
    items: rules.items?.map(itemDraftOf) ?? [],
    levels: {
      asset: levels?.asset ?? 'growth',
      at: Object.entries(levels?.at ?? {})
        .sort(([, one], [, other]) => one - other)
        .map(([id, at]) => ({ id, at: text(at) })),
    },
    boards: rules.boards?.map(boardDraftOf) ?? [],
    places: rules.places ?? false,
    pools: Object.entries(pools).map(([id, { prizes, otherwise }]) => ({
      id,
      prizes: prizes.map(prizeDraftOf),
      otherwise: amountsText(otherwise),
    })),
    assets: Object.entries(assets).map(([id, rule]) => expiryDraftOf(id, rule)),
    wallet: text(rules.wallet),
  };
}
