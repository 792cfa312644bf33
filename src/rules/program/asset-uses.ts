// Assets need no setup, so a program's assets are the names that its rules use. This says where, and for what.
import type { IssuePath } from '../../plumbing/issues.js';
import type { BoardRule } from '../boards/board-rule.js';
import type { ItemRule } from '../items/item-rule.js';
import type { LevelsRule } from '../levels.js';
import type { PoolRule } from '../pools/pool-rule.js';
import { assetsOf, type RewardRule } from '../rewards/reward-rule.js';
import type { TaskRule } from '../tasks/task-rule.js';

/** The parts of a program's rules that name assets. */
export interface AssetParts {
  makeUp?: { cost?: Record<string, number> };
  rewards?: RewardRule[];
  tasks?: TaskRule[];
  items?: ItemRule[];
  levels?: LevelsRule;
  boards?: BoardRule[];
  pools?: Record<string, PoolRule>;
  assets?: object;
}

export interface AssetUse {
  path: IssuePath;
  name: string;
  /** Only what is `given` can also be a pool. */
  role: 'given' | 'cost' | 'prize' | 'expiry' | 'levels' | 'board';
}

function usesAt(path: IssuePath, amounts: object | undefined, role: AssetUse['role']): AssetUse[] {
  return Object.keys(amounts ?? {}).map((name) => ({ path: [...path, name], name, role }));
}

export function* assetUsesIn(parts: AssetParts): Generator<AssetUse> {
  const { rewards = [], tasks = [], items = [], levels, boards = [], pools = {}, makeUp, assets } = parts;
  for (const [index, rule] of rewards.entries())
    for (const name of assetsOf(rule)) yield { path: ['rewards', index], name, role: 'given' };
  for (const [index, { give }] of tasks.entries()) yield* usesAt(['tasks', index, 'give'], give, 'given');
  for (const [index, { cost, give }] of items.entries()) {
    yield* usesAt(['items', index, 'cost'], cost, 'cost');
    yield* usesAt(['items', index, 'give'], give, 'given');
  }
  if (levels) yield { path: ['levels', 'asset'], name: levels.asset, role: 'levels' };
  for (const [index, { asset }] of boards.entries())
    if (asset) yield { path: ['boards', index, 'asset'], name: asset, role: 'board' };
  yield* usesAt(['makeUp', 'cost'], makeUp?.cost, 'cost');
  yield* usesAt(['assets'], assets, 'expiry');
  for (const [name, { prizes, otherwise }] of Object.entries(pools)) {
    for (const [index, { give }] of prizes.entries())
      yield* usesAt(['pools', name, 'prizes', index, 'give'], give, 'prize');
    yield* usesAt(['pools', name, 'otherwise'], otherwise, 'prize');
  }
}

function firstUse(parts: AssetParts, isSought: (use: AssetUse) => boolean): AssetUse | undefined {
  for (const use of assetUsesIn(parts)) if (isSought(use)) return use;
  return undefined;
}

/** Where the rules use the name of one of another program's `pools`, without having a pool of that name themselves. */
export function usedAsAsset(parts: AssetParts, pools: AssetParts['pools']): AssetUse | undefined {
  return pools && firstUse(parts, ({ name }) => Object.hasOwn(pools, name) && !Object.hasOwn(parts.pools ?? {}, name));
}

export function usedAsCost(parts: AssetParts, asset: string): AssetUse | undefined {
  return firstUse(parts, ({ name, role }) => role === 'cost' && name === asset);
}
