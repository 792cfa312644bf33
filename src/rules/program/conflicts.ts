// Parts of a program's rules that are each valid, but cannot work together.
import type { Amounts, Fault } from '../../input/fields.js';
import { sum } from '../../plumbing/collections.js';
import { quote } from '../../plumbing/errors.js';
import type { IssuePath } from '../../plumbing/issues.js';
import { limits } from '../../plumbing/limits.js';
import { daysIn, earlier, FIRST_DAY, later, plus } from '../../time/days.js';
import { FREEZES } from '../assets.js';
import { BOARDS } from '../boards/board-rule.js';
import { type Boost, type BoostRule, compileBoost, holdsOn } from '../rewards/boost-rule.js';
import { assetsOf } from '../rewards/reward-rule.js';
import { compileDateRange } from '../rewards/window.js';
import type { TaskRule } from '../tasks/task-rule.js';
import { type AssetParts, assetUsesIn } from './asset-uses.js';

/** The parts that can conflict. */
interface Parts extends AssetParts {
  starts?: string;
  ends?: string;
  weekGoal?: number;
  boosts?: BoostRule[];
  wallet?: string;
}

/** Where in the rules a conflict is, and the message that says how to mend it. */
type Conflict = [path: IssuePath, ...Fault];

function* repeatedIds(what: string, lists: [path: IssuePath, items: { id: string }[]][]): Generator<Conflict> {
  const seen = new Set<string>();
  for (const [path, items] of lists) {
    for (const [index, { id }] of items.entries()) {
      if (seen.has(id))
        yield [[...path, index, 'id'], `repeats "${id}". Give each ${what} its own id.`, { code: 'repeated_id', id }];
      seen.add(id);
    }
  }
}

const NOT_FOR_POOLS = {
  cost: 'be a cost',
  prize: 'be a prize',
  expiry: 'be held or expire',
  levels: 'decide a level',
  board: 'be ranked',
};

function* poolConflicts(parts: Parts): Generator<Conflict> {
  const { pools = {} } = parts;
  if (Object.hasOwn(pools, FREEZES))
    yield [
      ['pools', FREEZES],
      'is the name of an asset. Give the pool another.',
      { code: 'name_is_asset', name: FREEZES },
    ];
  for (const { path, name, role } of assetUsesIn(parts))
    if (role !== 'given' && Object.hasOwn(pools, name))
      yield [path, `is a pool, which cannot ${NOT_FOR_POOLS[role]}. Name an asset.`, { code: 'name_is_pool', name }];
  for (const [name, { prizes }] of Object.entries(pools)) {
    yield* repeatedIds('prize', [[['pools', name, 'prizes'], prizes]]);
    const [first, second] = prizes.filter(({ guaranteedBy }) => guaranteedBy !== undefined);
    if (first && second)
      yield [
        ['pools', name, 'prizes', prizes.indexOf(second), 'guaranteedBy'],
        `is the pool's second guarantee, after that of ${first.id}. A pool has at most one, so remove one of them.`,
        { code: 'second_guarantee', prize: first.id },
      ];
  }
}

function* boostConflicts({ boosts = [], rewards = [], tasks = [], items = [], levels }: Parts): Generator<Conflict> {
  const assetsById = new Map([
    ...rewards.map((rule) => [rule.id, assetsOf(rule)] as const),
    ...tasks.map(({ id, give }) => [id, Object.keys(give)] as const),
  ]);
  for (const [index, { rules = rewards.map(({ id }) => id), assets, level }] of boosts.entries()) {
    const unknown = rules.find((id) => !assetsById.has(id));
    if (unknown && items.some(({ id }) => id === unknown))
      yield [
        ['boosts', index, 'rules'],
        `names the item ${unknown}, but purchases are never boosted. Give ids from rewards and tasks.`,
        { code: 'boosts_item', id: unknown },
      ];
    else if (unknown)
      yield [
        ['boosts', index, 'rules'],
        `names ${quote(unknown)}, which is no reward rule or task. Give ids from rewards and tasks.`,
        { code: 'unknown_rule', id: unknown },
      ];
    const paid = rules.flatMap((id) => assetsById.get(id) ?? []);
    if (assets && !assets.some((asset) => paid.includes(asset))) {
      const example = paid.length > 0 ? `, such as ${paid[0]}` : '';
      const aboutTasks = tasks.length > 0 ? ', and a task only if rules names it' : '';
      yield [
        ['boosts', index, 'assets'],
        `names nothing that its rules pay${example}. Prizes are never boosted${aboutTasks}.`,
        { code: 'boosts_nothing' },
      ];
    }
    if (level !== undefined && !Object.hasOwn(levels?.at ?? {}, level))
      yield [
        ['boosts', index, 'level'],
        `names ${quote(level)}, which is no level of this program. ${levels ? 'Give a key of levels.at' : 'Add levels'}.`,
        { code: 'unknown_level', id: level },
      ];
  }
}

function* levelConflicts(parts: Parts): Generator<Conflict> {
  if (!parts.levels) return;
  const { asset, at } = parts.levels;
  if (asset === FREEZES)
    yield [
      ['levels', 'asset'],
      'cannot be freezes, which missed days use up. Name another asset.',
      { code: 'freezes_as_levels' },
    ];
  for (const { path, name, role } of assetUsesIn(parts))
    if (role === 'cost' && name === asset)
      yield [
        path,
        'is the asset of levels, which cannot be a cost. Name another asset.',
        { code: 'level_asset_as_cost', name },
      ];
  const idsByNumber = new Map<number, string>();
  for (const [id, number] of Object.entries(at)) {
    const other = idsByNumber.get(number);
    if (other === undefined) idsByNumber.set(number, id);
    else
      yield [
        ['levels', 'at', id],
        `begins at ${number}, as ${other} does. Give each level its own number.`,
        { code: 'same_level_number', level: other },
      ];
  }
}

const BUILT_IN_BOARDS: readonly string[] = [...BOARDS, 'today'];

function* boardConflicts({ boards = [] }: Parts): Generator<Conflict> {
  yield* repeatedIds('board', [[['boards'], boards]]);
  for (const [index, { id }] of boards.entries()) {
    if (BUILT_IN_BOARDS.includes(id))
      yield [
        ['boards', index, 'id'],
        `is the name of a built-in board (${BUILT_IN_BOARDS.join(', ')}). Give this one another.`,
        { code: 'reserved_id', id },
      ];
  }
}

/** The most that boosts can add to the `draws` of one payment of a task, for a user who has every tag and level. */
function mostBoostedDraws(task: TaskRule, draws: [pool: string, count: number][], written: BoostRule[]): number {
  const boosts = written
    .filter(({ rules }) => rules?.includes(task.id))
    .map((boost) => compileBoost(boost, null, () => false));
  const addedBy = ({ covers, hundredths }: Boost): number =>
    sum(draws.map(([pool, count]) => (covers(task.id, pool) ? Math.floor((count * hundredths) / 100) : 0)));
  const open = compileDateRange(task);
  // Boosts that ever hold together do so within a week of the day on which the last of them begins.
  const days = boosts.flatMap((boost) => {
    const from = later(later(boost.from, open.from), FIRST_DAY);
    return daysIn({ from, to: earlier(plus(from, 6), open.to) });
  });
  return Math.max(0, ...days.map((day) => sum(boosts.filter((boost) => holdsOn(boost, day)).map(addedBy))));
}

/** A call that would draw too often is an error, so such a task could never pay, and such an item never be bought. */
function* drawConflicts({ tasks = [], items = [], boosts = [], pools = {} }: Parts): Generator<Conflict> {
  const max = limits.drawsPerWrite;
  const drawsIn = (give: Amounts = {}): [string, number][] =>
    Object.entries(give).filter(([name]) => Object.hasOwn(pools, name));
  const countOf = (draws: [string, number][]): number => sum(draws.map(([, count]) => count));
  const tooMany = (list: string, index: number, draws: string): Conflict => [
    [list, index, 'give'],
    `makes ${draws}, and one write makes at most ${max}. Give fewer.`,
    { code: 'too_many_draws', max },
  ];
  for (const [index, task] of tasks.entries()) {
    const draws = drawsIn(task.give);
    const added = draws.length > 0 ? mostBoostedDraws(task, draws, boosts) : 0;
    const count = countOf(draws) + added;
    if (count > max) yield tooMany('tasks', index, `${count} draws${added > 0 ? ' with its boosts' : ''}`);
  }
  for (const [index, { give }] of items.entries()) {
    const count = countOf(drawsIn(give));
    if (count > max) yield tooMany('items', index, `${count} draws`);
  }
}

/** Items are not counted, since a purchase that takes a user past the limit is refused. */
function* assetCountConflicts({ rewards = [], tasks = [], pools = {} }: Parts): Generator<Conflict> {
  const max = limits.assetsPerUser;
  const ofRewards = rewards.flatMap(assetsOf);
  const names = new Set([...ofRewards, ...tasks.flatMap(({ give }) => Object.keys(give))]);
  // Every write and every status works out each asset of each reward rule. A task costs them nothing, but fills the row.
  if (ofRewards.length > max)
    yield [
      ['rewards'],
      `pay more than ${max} assets, counted rule by rule. Use fewer.`,
      { code: 'too_many_assets', max },
    ];
  else if ([...names].filter((name) => !Object.hasOwn(pools, name)).length > max)
    yield [
      ['tasks'],
      `pay more than ${max} different assets, with those of the rewards. Use fewer.`,
      { code: 'too_many_assets', max },
    ];
}

export function* conflictsIn(parts: Parts): Generator<Conflict> {
  const { starts, ends, rewards = [], boosts = [], tasks = [], items = [], assets = {}, wallet } = parts;
  if (starts && ends && starts > ends)
    yield [['ends'], `is before starts (${starts}). Swap them.`, { code: 'ends_before_starts', starts }];
  yield* repeatedIds('rule, boost, task and item', [
    [['rewards'], rewards],
    [['boosts'], boosts],
    [['tasks'], tasks],
    [['items'], items],
  ]);
  const weekly = rewards.findIndex(({ count }) => count === 'week_streak');
  if (weekly >= 0 && parts.weekGoal === undefined)
    yield [
      ['rewards', weekly, 'count'],
      'is week_streak, which needs a weekGoal. Say how many days make a week.',
      { code: 'needs_week_goal' },
    ];
  yield* boostConflicts(parts);
  yield* poolConflicts(parts);
  yield* levelConflicts(parts);
  yield* boardConflicts(parts);
  yield* drawConflicts(parts);
  yield* assetCountConflicts(parts);
  if (Object.hasOwn(assets, FREEZES))
    yield [['assets', FREEZES], 'cannot expire. Remove it.', { code: 'freezes_never_expire' }];
  if (wallet && Object.keys(assets).length > 0)
    yield [['assets'], `cannot go with wallet. Set expiry in the program ${wallet}.`];
}
