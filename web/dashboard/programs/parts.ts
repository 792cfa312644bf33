// A draft in words. Changes, the names of wrong fields and the summaries of folded boxes are all made from this.
import type { Weekday } from '../../../src/index.js';
import { listed } from '../format.js';
import { language, t } from '../preferences.js';
import { amountsText, parseAmounts } from './amounts.js';
import {
  type BoardDraft,
  type BoostDraft,
  type DatesDraft,
  type Draft,
  type ExpiryDraft,
  type ItemDraft,
  type Place,
  type PoolDraft,
  type PrizeDraft,
  placeIn,
  type RewardDraft,
  type StockDraft,
  type TaskDraft,
  USUAL,
} from './draft.js';
import {
  blanks,
  boardName,
  boostName,
  choices,
  expiryName,
  itemName,
  labels,
  levelName,
  poolName,
  prizeName,
  ruleName,
  type Section,
  stepName,
  taskName,
  walletName,
} from './labels.js';

/** What one field says. */
export interface Fact {
  /** Within its part. */
  place: Place;
  /** Empty for the only field of a part that has its name. */
  label: string;
  text: string;
  /** What an empty `text` means. */
  blank?: string;
}

/** A box of the form, or a field that is in none. */
export interface Part {
  place: Place;
  name: string;
  facts: Fact[];
  /** The name of its list, if the order of that list matters. */
  list?: string;
}

type Words = ReturnType<typeof wordsNow>;

function wordsNow() {
  return { label: labels(), blank: blanks(), choice: choices() };
}

const SECTIONS: Record<keyof Draft, Section> = {
  rewards: 'rewards',
  boosts: 'boosts',
  pools: 'pools',
  tasks: 'tasks',
  items: 'items',
  levels: 'levels',
  boards: 'boards',
  places: 'boards',
  goal: 'streaks',
  weekGoal: 'streaks',
  weekStart: 'streaks',
  rest: 'streaks',
  makeUp: 'streaks',
  maxFreezes: 'streaks',
  starts: 'days',
  ends: 'days',
  timeZone: 'days',
  dayStart: 'days',
  lateHours: 'days',
  wallet: 'wallet',
  assets: 'wallet',
};

/** None for the program's id, which is above the tabs. */
export function sectionOf(place: Place): Section | undefined {
  return SECTIONS[place.split('.')[0] as keyof Draft];
}

function fact(place: Place, label: string, text: string, blank?: string): Fact {
  return { place, label, text: text.trim(), blank };
}

/** In the order of the assets' names, since the order in which they were typed means nothing. */
function amounts(typed: string): string {
  const parsed = parseAmounts(typed, true);
  return parsed ? amountsText(Object.fromEntries(Object.entries(parsed).sort(([a], [b]) => (a < b ? -1 : 1)))) : typed;
}

const yesOrNo = (isOn: boolean): string => (isOn ? t('Yes', '是') : t('No', '否'));

function weekdays(picked: Weekday[], { choice }: Words): string {
  return listed(
    Object.entries(choice.weekdays).flatMap(([day, name]) => (picked.includes(day as Weekday) ? name : [])),
  );
}

function dateFacts({ from, to }: DatesDraft, { label }: Words): Fact[] {
  return [fact('from', label.from, from), fact('to', label.to, to)];
}

function stockFacts(stock: StockDraft, { label, blank }: Words): Fact[] {
  return (['total', 'perDay', 'perUser'] as const).map((key) =>
    fact(`stock.${key}`, label[key], stock[key], blank.noLimit),
  );
}

function lineFacts({ way, count, lines }: RewardDraft, { label, blank }: Words): Fact[] {
  return (lines[way] ?? []).flatMap((line, index) => {
    const [place, text] = [placeIn('lines', way, index), amounts(line.amounts) || blank.nothing];
    if (way === 'every') return [fact(`${place}.at`, label.every, line.at), fact(`${place}.amounts`, label.give, text)];
    return fact(place, way === 'steps' ? stepName(index, count) : `${label[way]} ${line.at}`, text);
  });
}

function rewardFacts(rule: RewardDraft, words: Words): Fact[] {
  const { label, choice } = words;
  return [
    fact('way', label.way, choice.way[rule.way]),
    fact('count', label.count, rule.way === 'dates' ? '' : choice.count[rule.count]),
    ...lineFacts(rule, words),
    fact('after', label.after, rule.way === 'steps' ? choice.after[rule.after] : ''),
    ...dateFacts(rule, words),
    fact('firstDays', label.firstDays, rule.firstDays),
  ];
}

function boostFacts(boost: BoostDraft, words: Words): Fact[] {
  const { label, blank } = words;
  return [
    fact('times', label.times, boost.times),
    fact('tag', label.tag, boost.tag, blank.everyone),
    fact('level', label.level, boost.level, blank.everyone),
    ...dateFacts(boost, words),
    fact('weekdays', label.weekdays, weekdays(boost.weekdays, words)),
    fact('rules', label.boostedRules, listed(boost.rules.toSorted())),
    fact('assets', label.boostedAssets, listed(boost.assets.toSorted())),
  ];
}

function taskFacts(task: TaskDraft, words: Words): Fact[] {
  const { label, blank, choice } = words;
  return [
    fact('give', label.give, amounts(task.give) || blank.nothing),
    fact('every', label.taskEvery, task.every.trim() === '1' ? '' : task.every, '1'),
    fact('limit', label.limit, task.limit, blank.noLimit),
    fact('per', label.taskPer, choice.taskPer[task.per]),
    ...dateFacts(task, words),
  ];
}

function itemFacts(item: ItemDraft, words: Words): Fact[] {
  const { label, blank } = words;
  return [
    fact('cost', label.price, amounts(item.cost) || blank.free),
    fact('give', label.itemGive, amounts(item.give), blank.goods),
    ...stockFacts(item.stock, words),
    ...dateFacts(item, words),
  ];
}

function boardFacts({ ranks, asset, per }: BoardDraft, { label, choice }: Words): Fact[] {
  return [
    fact('ranks', label.ranks, choice.ranks[ranks]),
    fact('asset', label.asset, ranks === 'asset' ? asset : ''),
    fact('per', label.boardPer, choice.boardPer[per]),
  ];
}

function prizeFacts(prize: PrizeDraft, words: Words): Fact[] {
  const { label, blank } = words;
  return [
    fact('give', label.prize, amounts(prize.give) || blank.nothing),
    fact('weight', label.weight, prize.weight),
    fact('guaranteedBy', label.guaranteedBy, prize.guaranteedBy, blank.none),
    ...stockFacts(prize.stock, words),
  ];
}

function expiryFacts({ unit, count, on }: ExpiryDraft, { label, choice }: Words): Fact[] {
  const lapses = fact('unit', label.lapses, choice.lapses[unit]);
  if (unit === 'never') return [lapses];
  return [lapses, unit === 'on' ? fact('on', label.on, on) : fact('count', label[unit], count)];
}

function boxes<Box extends { id: string }>(
  place: Place,
  items: Box[],
  nameOf: (id: string) => string,
  factsOf: (box: Box) => Fact[],
  list?: string,
): Part[] {
  return items.map((box, index) => ({
    place: placeIn(place, index),
    name: nameOf(box.id.trim()),
    facts: factsOf(box),
    list,
  }));
}

function field(place: Place, name: string, text: string, blank?: string): Part {
  return { place, name, facts: [fact('', '', text, blank)] };
}

function poolParts({ id, prizes, otherwise }: PoolDraft, index: number, words: Words): Part[] {
  const { label, blank } = words;
  const [place, name] = [placeIn('pools', index), poolName(id.trim())];
  return [
    { place, name, facts: [fact('otherwise', label.otherwise, amounts(otherwise) || blank.nothing)] },
    ...boxes(
      `${place}.prizes`,
      prizes,
      (prize) => `${name} › ${prizeName(prize)}`,
      (prize) => prizeFacts(prize, words),
      `${name} › ${label.prizes}`,
    ),
  ];
}

function levelParts({ asset, at }: Draft['levels'], { label }: Words): Part[] {
  return [
    field('levels.asset', label.levelAsset, at.length > 0 ? asset : ''),
    ...boxes('levels.at', at, levelName, (level) => [fact('at', label.beginsAt, level.at)]),
  ];
}

function streakParts(draft: Draft, words: Words): Part[] {
  const { label, blank, choice } = words;
  const { goal, rest, makeUp } = draft;
  const makeUpFacts = [
    fact('windowDays', label.windowDays, makeUp.windowDays),
    fact('perMonth', label.perMonth, makeUp.perMonth, blank.noLimit),
    fact('cost', label.cost, amounts(makeUp.cost) || blank.free),
    fact('beforeFirstDay', label.beforeFirstDay, yesOrNo(makeUp.beforeFirstDay)),
  ];
  return [
    ...(makeUp.isAllowed ? [{ place: 'makeUp', name: label.makeUp, facts: makeUpFacts }] : []),
    field('maxFreezes', label.maxFreezes, draft.maxFreezes || String(USUAL.maxFreezes)),
    field('goal.amount', label.goal, goal.amount, blank.none),
    field('goal.unit', `${label.goal} › ${label.unit}`, goal.unit),
    field('weekGoal', label.weekGoal, draft.weekGoal, blank.none),
    field('weekStart', label.weekStart, choice.weekStart[draft.weekStart]),
    field('rest.weekdays', label.restWeekdays, weekdays(rest.weekdays, words), blank.none),
    field('rest.dates', label.restDates, listed(rest.dates.toSorted()), blank.none),
    field('rest.except', label.except, listed(rest.except.toSorted()), blank.none),
  ];
}

function describe(draft: Draft): Part[] {
  const words = wordsNow();
  const { label, blank } = words;
  return [
    ...boxes('rewards', draft.rewards, ruleName, (rule) => rewardFacts(rule, words), label.rewards),
    ...boxes('boosts', draft.boosts, boostName, (boost) => boostFacts(boost, words), label.boosts),
    ...draft.pools.flatMap((pool, index) => poolParts(pool, index, words)),
    ...boxes('tasks', draft.tasks, taskName, (task) => taskFacts(task, words), label.tasks),
    ...boxes('items', draft.items, itemName, (item) => itemFacts(item, words), label.items),
    ...levelParts(draft.levels, words),
    ...boxes('boards', draft.boards, boardName, (board) => boardFacts(board, words), label.boards),
    field('places', label.places, yesOrNo(draft.places)),
    ...streakParts(draft, words),
    field('starts', label.starts, draft.starts, blank.none),
    field('ends', label.ends, draft.ends, blank.none),
    field('timeZone', label.timeZone, draft.timeZone, blank.timeZone),
    field('dayStart', label.dayStart, draft.dayStart || USUAL.dayStart),
    field('lateHours', label.lateHours, draft.lateHours || String(USUAL.lateHours)),
    field('wallet', label.wallet, walletName(draft.wallet)),
    ...boxes('assets', draft.wallet ? [] : draft.assets, expiryName, (expiry) => expiryFacts(expiry, words)),
  ];
}

const described = new WeakMap<Draft, { language: string; parts: Part[] }>();

/** In the order of the form. */
export function partsOf(draft: Draft): Part[] {
  const known = described.get(draft);
  if (known?.language === language) return known.parts;
  const parts = describe(draft);
  described.set(draft, { language, parts });
  return parts;
}

export function placeOfFact(part: Part, { place }: Fact): Place {
  return place ? placeIn(part.place, place) : part.place;
}
