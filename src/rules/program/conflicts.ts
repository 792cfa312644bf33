// Parts of a program's rules that are each valid, but cannot work together.
import type { Fault } from '../../input/fields.js';
import { quote } from '../../plumbing/errors.js';
import type { IssuePath } from '../../plumbing/issues.js';
import { FREEZES } from '../assets.js';
import type { PoolRule } from '../pools/pool-rule.js';
import type { BoostRule } from '../rewards/boost-rule.js';
import { assetsOf, type RewardRule } from '../rewards/reward-rule.js';

/** The parts that can conflict. */
interface Parts {
  starts?: string;
  ends?: string;
  makeUp?: { cost?: Record<string, number> };
  weekGoal?: number;
  rewards?: RewardRule[];
  boosts?: BoostRule[];
  pools?: Record<string, PoolRule>;
  assets?: object;
  wallet?: string;
}

/** Where in the rules a conflict is, and the message that says how to mend it. */
type Conflict = [path: IssuePath, ...Fault];

function* repeatedIds(what: string, items: [path: IssuePath, id: string][]): Generator<Conflict> {
  const seen = new Set<string>();
  for (const [path, id] of items) {
    if (seen.has(id))
      yield [[...path, 'id'], `repeats "${id}". Give each ${what} its own id.`, { code: 'repeated_id', id }];
    seen.add(id);
  }
}

/** A name where only an asset can stand, with its place in the rules and what a pool cannot do there. */
type AssetUse = [path: IssuePath, name: string, role: string];

function* assetUses({ pools = {}, makeUp, assets }: Parts): Generator<AssetUse> {
  const among = (path: IssuePath, amounts: object | undefined, role: string): AssetUse[] =>
    Object.keys(amounts ?? {}).map((name) => [[...path, name], name, role]);
  yield* among(['makeUp', 'cost'], makeUp?.cost, 'be a cost');
  yield* among(['assets'], assets, 'be held or expire');
  for (const [name, { prizes, otherwise }] of Object.entries(pools)) {
    for (const [index, { give }] of prizes.entries())
      yield* among(['pools', name, 'prizes', index, 'give'], give, 'be a prize');
    yield* among(['pools', name, 'otherwise'], otherwise, 'be a prize');
  }
}

/** Every name that the rules give, charge or expire as an asset. The names of their own pools are left out. */
export function assetsIn(parts: Parts): Set<string> {
  const { rewards = [], pools = {} } = parts;
  const names = [...rewards.flatMap(assetsOf), ...[...assetUses(parts)].map(([, name]) => name)];
  return new Set(names.filter((name) => !Object.hasOwn(pools, name)));
}

function* poolConflicts(parts: Parts): Generator<Conflict> {
  const { pools = {} } = parts;
  if (Object.hasOwn(pools, FREEZES))
    yield [
      ['pools', FREEZES],
      'is the name of an asset. Give the pool another.',
      { code: 'name_is_asset', name: FREEZES },
    ];
  for (const [path, name, role] of assetUses(parts))
    if (Object.hasOwn(pools, name))
      yield [path, `is a pool, which cannot ${role}. Name an asset.`, { code: 'name_is_pool', name }];
  for (const [name, { prizes }] of Object.entries(pools))
    yield* repeatedIds(
      'prize',
      prizes.map(({ id }, index) => [['pools', name, 'prizes', index], id]),
    );
}

function* boostConflicts({ boosts = [], rewards = [] }: Parts): Generator<Conflict> {
  for (const [index, { rules, assets }] of boosts.entries()) {
    const unknown = rules?.find((id) => !rewards.some((rule) => rule.id === id));
    if (unknown)
      yield [
        ['boosts', index, 'rules'],
        `names ${quote(unknown)}, which is no reward rule. Give ids from rewards.`,
        { code: 'unknown_rule', id: unknown },
      ];
    const paid = rewards.filter(({ id }) => !rules || rules.includes(id)).flatMap(assetsOf);
    if (assets && !assets.some((asset) => paid.includes(asset)))
      yield [
        ['boosts', index, 'assets'],
        `names nothing that its rules pay${paid.length > 0 ? `, such as ${paid[0]}` : ''}. Prizes are never boosted.`,
        { code: 'boosts_nothing' },
      ];
  }
}

export function* conflictsIn(parts: Parts): Generator<Conflict> {
  const { starts, ends, rewards = [], boosts = [], assets = {}, wallet } = parts;
  if (starts && ends && starts > ends)
    yield [['ends'], `is before starts (${starts}). Swap them.`, { code: 'ends_before_starts', starts }];
  const idsIn = (list: string, items: { id: string }[]): [IssuePath, string][] =>
    items.map(({ id }, index) => [[list, index], id]);
  yield* repeatedIds('rule', [...idsIn('rewards', rewards), ...idsIn('boosts', boosts)]);
  const weekly = rewards.findIndex(({ count }) => count === 'week_streak');
  if (weekly >= 0 && parts.weekGoal === undefined)
    yield [
      ['rewards', weekly, 'count'],
      'is week_streak, which needs a weekGoal. Say how many days make a week.',
      { code: 'needs_week_goal' },
    ];
  yield* boostConflicts(parts);
  yield* poolConflicts(parts);
  if (Object.hasOwn(assets, FREEZES))
    yield [['assets', FREEZES], 'cannot expire. Remove it.', { code: 'freezes_never_expire' }];
  if (wallet && Object.keys(assets).length > 0)
    yield [['assets'], `cannot go with wallet. Set expiry in the program ${wallet}.`];
}
