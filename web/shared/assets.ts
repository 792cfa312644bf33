// Assets need no setup, so a program's assets are the names that its rules use.
import type { ProgramRules } from '../../src/index.js';

/** Without the pools, which can stand where assets do. */
export function assetsNamedIn({
  rewards = [],
  tasks = [],
  items = [],
  levels,
  pools = {},
  makeUp,
  assets,
}: ProgramRules): string[] {
  const tables = [
    ...rewards.flatMap(({ steps = [], give, milestones = {}, dates = {} }) => [
      ...steps,
      give,
      ...Object.values(milestones),
      ...Object.values(dates),
    ]),
    ...tasks.map(({ give }) => give),
    ...items.flatMap(({ cost, give }) => [cost, give]),
    ...Object.values(pools).flatMap(({ prizes, otherwise }) => [...prizes.map(({ give }) => give), otherwise]),
    makeUp?.cost,
    assets,
  ];
  const names = new Set([...tables.flatMap((table) => Object.keys(table ?? {})), ...(levels ? [levels.asset] : [])]);
  return [...names].filter((name) => !Object.hasOwn(pools, name));
}
