// The rules that a draft says. They leave out every default, so that two ways to say one thing read the same.
import type {
  Amounts,
  AssetRule,
  BoardRule,
  BoostRule,
  ItemRule,
  PoolRule,
  PrizeAmounts,
  PrizeRule,
  ProgramRules,
  RewardRule,
  StockRule,
  TaskRule,
  Weekday,
} from '../../../src/index.js';
import { parseAmounts } from './amounts.js';
import {
  type BoardDraft,
  type BoostDraft,
  type DatesDraft,
  type Draft,
  draftOf,
  type ExpiryDraft,
  type ItemDraft,
  type Line,
  type Place,
  type PoolDraft,
  type PrizeDraft,
  placeIn,
  type RewardDraft,
  type StockDraft,
  type TaskDraft,
  USUAL,
} from './draft.js';
import { merged } from './merge.js';

/** Text that cannot be turned into rules. The server judges all the rest. */
export interface Typo {
  place: Place;
  kind: 'missing' | 'number' | 'amounts' | 'prize_amounts' | 'repeated';
  text: string;
}

/** With this, a new key of the rules does not compile until the form has it. Saving a changed box would drop it otherwise. */
type Whole<Rule> = Record<keyof Rule, unknown>;
type KeysOf<Value, Field> = { [Key in keyof Value]: Value[Key] extends Field ? Key : never }[keyof Value] & string;
type ItemOf<List> = List extends (infer Item)[] ? Item : never;

/** Reads the fields of one part of a draft. It notes each typo and goes on, so that all are found at once. */
class Reader<Value> {
  constructor(
    readonly value: Value,
    readonly place: Place,
    readonly typos: Typo[],
  ) {}

  #typed(key: KeysOf<Value, string>): string {
    return (this.value[key] as string).trim();
  }

  #note(key: string, kind: Typo['kind'], text = ''): undefined {
    this.typos.push({ place: placeIn(this.place, key), kind, text });
  }

  part<Key extends keyof Value & string>(key: Key): Reader<Value[Key]> {
    return new Reader(this.value[key], placeIn(this.place, key), this.typos);
  }

  list<Key extends keyof Value & string>(key: Key): Reader<ItemOf<Value[Key]>>[] {
    const items = (this.value[key] ?? []) as ItemOf<Value[Key]>[];
    return items.map((item, index) => new Reader(item, placeIn(this.place, key, index), this.typos));
  }

  optionalText(key: KeysOf<Value, string>): string | undefined {
    return this.#typed(key) || undefined;
  }

  text(key: KeysOf<Value, string>): string {
    return this.optionalText(key) ?? this.#note(key, 'missing') ?? '';
  }

  optionalNumber(key: KeysOf<Value, string>): number | undefined {
    // A Chinese keyboard may give full-width digits.
    const text = this.#typed(key).normalize('NFKC');
    if (text === '') return undefined;
    return /^-?\d{1,20}(\.\d+)?$/.test(text) ? Number(text) : this.#note(key, 'number');
  }

  number(key: KeysOf<Value, string>): number {
    return (this.text(key) ? this.optionalNumber(key) : undefined) ?? Number.NaN;
  }

  amounts(key: KeysOf<Value, string>): Amounts {
    return (parseAmounts(this.#typed(key), false) ?? this.#note(key, 'amounts') ?? {}) as Amounts;
  }

  prizeAmounts(key: KeysOf<Value, string>): PrizeAmounts {
    return parseAmounts(this.#typed(key), true) ?? this.#note(key, 'prize_amounts') ?? {};
  }

  /** The dates of a list, in order. */
  days(key: KeysOf<Value, string[]>): string[] {
    const days = this.value[key] as string[];
    if (days.includes('')) this.#note(key, 'missing');
    return days.toSorted();
  }

  /** A list as a table. A key that is there twice is a typo, since one of the two would be dropped unnoticed. */
  static table<Row, Entry>(
    rows: Reader<Row>[],
    key: KeysOf<Row, string>,
    entryOf: (row: Reader<Row>) => [key: string | number, entry: Entry],
  ): Record<string, Entry> {
    const table = new Map<string | number, Entry>();
    for (const row of rows) {
      const [name, entry] = entryOf(row);
      if (table.has(name) && (name || name === 0)) row.#note(key, 'repeated', String(name));
      table.set(name, entry);
    }
    return Object.fromEntries(table);
  }
}

const WEEKDAYS: Weekday[] = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];

function unlessEmpty<Value extends object>(value: Value): Value | undefined {
  return Object.values(value).some((field) => field !== undefined) ? value : undefined;
}

function unless<Value>(usual: Value, value: Value): Value | undefined {
  return value === usual ? undefined : value;
}

function weekdaysOf(picked: Weekday[]): Weekday[] | undefined {
  return unlessEmpty(WEEKDAYS.filter((day) => picked.includes(day)));
}

function datesOf({ from, to }: DatesDraft): Record<keyof DatesDraft, string | undefined> {
  return { from: from || undefined, to: to || undefined };
}

function stockOf(stock: Reader<StockDraft>): StockRule | undefined {
  return unlessEmpty({
    total: stock.optionalNumber('total'),
    perDay: stock.optionalNumber('perDay'),
    perUser: stock.optionalNumber('perUser'),
  } satisfies Whole<StockRule>);
}

function rewardOf(rule: Reader<RewardDraft>): RewardRule {
  const { way, count, after } = rule.value;
  const id = rule.text('id');
  const lines = rule.part('lines').list(way);
  const table = (keyOf: (line: Reader<Line>) => string | number): Record<string, Amounts> =>
    Reader.table(lines, 'at', (line) => [keyOf(line), line.amounts('amounts')]);
  const pays = {
    steps: () => ({ count, steps: lines.map((line) => line.amounts('amounts')), after: unless('restart', after) }),
    every: () => ({ count, every: lines[0]?.number('at'), give: lines[0]?.amounts('amounts') }),
    milestones: () => ({ count, milestones: table((line) => line.number('at')) }),
    dates: () => ({ dates: table((line) => line.text('at')) }),
  }[way]();
  return { id, ...pays, ...datesOf(rule.value), firstDays: rule.optionalNumber('firstDays') };
}

function boostOf(boost: Reader<BoostDraft>): BoostRule {
  const { weekdays, rules, assets } = boost.value;
  return {
    id: boost.text('id'),
    times: boost.number('times'),
    ...datesOf(boost.value),
    weekdays: weekdaysOf(weekdays),
    tag: boost.optionalText('tag'),
    level: boost.optionalText('level'),
    rules: unlessEmpty(rules.toSorted()),
    assets: unlessEmpty(assets.toSorted()),
  } satisfies Whole<BoostRule>;
}

function taskOf(task: Reader<TaskDraft>): TaskRule {
  return {
    id: task.text('id'),
    give: task.amounts('give'),
    per: unless('total', task.value.per),
    every: unless(1, task.optionalNumber('every')),
    limit: task.optionalNumber('limit'),
    ...datesOf(task.value),
  } satisfies Whole<TaskRule>;
}

function itemOf(item: Reader<ItemDraft>): ItemRule {
  return {
    id: item.text('id'),
    cost: item.amounts('cost'),
    give: unlessEmpty(item.amounts('give')),
    stock: stockOf(item.part('stock')),
    ...datesOf(item.value),
  } satisfies Whole<ItemRule>;
}

function boardOf(board: Reader<BoardDraft>): BoardRule {
  const { ranks, per } = board.value;
  return { id: board.text('id'), ...(ranks === 'asset' ? { asset: board.text('asset') } : { progress: true }), per };
}

function prizeOf(prize: Reader<PrizeDraft>): PrizeRule {
  return {
    id: prize.text('id'),
    weight: prize.number('weight'),
    give: prize.prizeAmounts('give'),
    stock: stockOf(prize.part('stock')),
    guaranteedBy: prize.optionalNumber('guaranteedBy'),
  } satisfies Whole<PrizeRule>;
}

function poolOf(pool: Reader<PoolDraft>): [string, PoolRule] {
  return [
    pool.text('id'),
    { prizes: pool.list('prizes').map(prizeOf), otherwise: unlessEmpty(pool.prizeAmounts('otherwise')) },
  ];
}

function expiryOf(expiry: Reader<ExpiryDraft>): [string, AssetRule] {
  const [asset, { unit }] = [expiry.text('id'), expiry.value];
  if (unit === 'never') return [asset, {}];
  return [asset, { expires: { [unit]: unit === 'on' ? expiry.text('on') : expiry.number('count') } }];
}

function makeUpOf(makeUp: Reader<Draft['makeUp']>): ProgramRules['makeUp'] {
  if (!makeUp.value.isAllowed) return undefined;
  return {
    windowDays: makeUp.number('windowDays'),
    perMonth: makeUp.optionalNumber('perMonth'),
    cost: unlessEmpty(makeUp.amounts('cost')),
    beforeFirstDay: unless(false, makeUp.value.beforeFirstDay),
  };
}

function goalOf(goal: Reader<Draft['goal']>): ProgramRules['goal'] {
  const { amount, unit } = goal.value;
  return amount.trim() || unit ? { amount: goal.number('amount'), unit: unit || undefined } : undefined;
}

function restOf(rest: Reader<Draft['rest']>): ProgramRules['rest'] {
  return unlessEmpty({
    weekdays: weekdaysOf(rest.value.weekdays),
    dates: unlessEmpty(rest.days('dates')),
    except: unlessEmpty(rest.days('except')),
  });
}

function levelsOf(levels: Reader<Draft['levels']>): ProgramRules['levels'] {
  if (levels.value.at.length === 0) return undefined;
  return {
    asset: levels.text('asset'),
    at: Reader.table(levels.list('at'), 'id', (level) => [level.text('id'), level.number('at')]),
  };
}

function rulesOf(draft: Reader<Draft>): ProgramRules {
  const { dayStart, weekStart, places, wallet } = draft.value;
  return {
    timeZone: draft.optionalText('timeZone'),
    dayStart: unless<string>(USUAL.dayStart, dayStart || USUAL.dayStart),
    starts: draft.optionalText('starts'),
    ends: draft.optionalText('ends'),
    lateHours: unless<number | undefined>(USUAL.lateHours, draft.optionalNumber('lateHours')),
    maxFreezes: unless<number | undefined>(USUAL.maxFreezes, draft.optionalNumber('maxFreezes')),
    makeUp: makeUpOf(draft.part('makeUp')),
    goal: goalOf(draft.part('goal')),
    rest: restOf(draft.part('rest')),
    weekGoal: draft.optionalNumber('weekGoal'),
    weekStart: unless(USUAL.weekStart, weekStart),
    rewards: unlessEmpty(draft.list('rewards').map(rewardOf)),
    boosts: unlessEmpty(draft.list('boosts').map(boostOf)),
    tasks: unlessEmpty(draft.list('tasks').map(taskOf)),
    items: unlessEmpty(draft.list('items').map(itemOf)),
    levels: levelsOf(draft.part('levels')),
    boards: unlessEmpty(draft.list('boards').map(boardOf)),
    places: unless(false, places),
    pools: unlessEmpty(Reader.table(draft.list('pools'), 'id', poolOf)),
    assets: wallet ? undefined : unlessEmpty(Reader.table(draft.list('assets'), 'id', expiryOf)),
    wallet: wallet || undefined,
  } satisfies Whole<ProgramRules>;
}

export interface Reading {
  /** Absent while there is a typo. */
  rules?: ProgramRules;
  typos: Typo[];
}

export function readDraft(draft: Draft): Reading {
  const typos: Typo[] = [];
  const rules = rulesOf(new Reader(draft, '', typos));
  return typos.length > 0 ? { typos } : { rules, typos };
}

/** Like `readDraft`, for a draft that grew from `written`. Whatever it has not changed stays spelt as it is there. */
export function readChanges(draft: Draft, written: ProgramRules): Reading {
  const { rules, typos } = readDraft(draft);
  return { rules: rules && merged(readDraft(draftOf(written)).rules ?? {}, rules, written), typos };
}
