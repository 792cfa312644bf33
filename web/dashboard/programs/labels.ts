// The form's name for each key of the rules. Errors and the history of versions use the same names.
import type { Count, IssuePath, ProgramRules } from '../../../src/index.js';
import type { PlaceOf } from '../errors.js';
import { t } from '../preferences.js';
import { type Draft, normalized } from './draft.js';

export function labels() {
  return {
    timeZone: t('Time zone', '时区'),
    dayStart: t('A day begins at', '每日起算时间'),
    starts: t('First day', '活动开始'),
    ends: t('Last day', '活动结束'),
    lateHours: t('Hours late allowed', '可延迟上报小时数'),
    maxFreezes: t('Most freezes held', '保护卡持有上限'),
    makeUp: t('Make-ups', '补签'),
    windowDays: t('Days back', '可补最近几天'),
    perMonth: t('Most in a month', '每月次数上限'),
    cost: t('Cost', '消耗'),
    goal: t('Daily goal', '每日目标'),
    unit: t('Its unit', '目标单位'),
    rest: t('Rest days', '休息日'),
    except: t('No rest on', '调休日（不休息）'),
    weekGoal: t('Days that make a week', '每周达标天数'),
    weekStart: t('A week begins on', '每周起始日'),
    rewards: t('Rewards', '奖励规则'),
    count: t('Counting', '计数依据'),
    every: t('Every', '每满'),
    milestones: t('On reaching', '达到'),
    dates: t('On', '日期'),
    give: t('Gives', '奖励'),
    from: t('From', '开始日期'),
    to: t('To', '结束日期'),
    firstDays: t('Only a user’s first … days', '仅限用户的前几天'),
    boosts: t('Boosts', '加成'),
    times: t('Times', '倍数'),
    tag: t('Only with the tag', '仅限标签'),
    weekdays: t('Weekdays', '星期'),
    level: t('Level', '等级'),
    tasks: t('Tasks', '任务'),
    items: t('Items', '商品'),
    levels: t('Levels', '等级'),
    guaranteedBy: t('Guaranteed by draw', '保底次数'),
    pools: t('Prize pools', '奖池'),
    weight: t('Weight', '权重'),
    total: t('Stock', '总库存'),
    perDay: t('Per day', '每日上限'),
    perUser: t('Per user', '每人上限'),
    otherwise: t('If a prize is sold out', '奖品抽完时改发'),
    assets: t('Expiry', '有效期'),
    wallet: t('Wallet', '钱包'),
  };
}

export const ruleName = (id: string): string => t(`Rule ${id}`, `规则 ${id}`);
export const boostName = (id: string): string => t(`Boost ${id}`, `加成 ${id}`);
export const taskName = (id: string): string => t(`Task ${id}`, `任务 ${id}`);
export const itemName = (id: string): string => t(`Item ${id}`, `商品 ${id}`);
export const poolName = (name: string): string => t(`Pool ${name}`, `奖池 ${name}`);
export const boardName = (id: string): string => t(`Board ${id}`, `排行榜 ${id}`);
export const prizeName = (id: string): string => t(`Prize ${id}`, `奖品 ${id}`);
export const expiryName = (asset: string): string => t(`Expiry of ${asset}`, `${asset} 的有效期`);

export function stepName(index: number, count: Count | undefined): string {
  const nth = index + 1;
  return count === 'week_streak' ? t(`Week ${nth}`, `第 ${nth} 周`) : t(`Day ${nth}`, `第 ${nth} 天`);
}

function labelOf(key: string): string | undefined {
  return new Map(Object.entries(labels())).get(key);
}

/** The names of the form's box that a path of the rules begins in, and the rest of the path. */
function boxOf(path: IssuePath, { rewards, boosts, tasks, items, pools }: Draft): [names: string[], rest: IssuePath] {
  const [list, key, ...rest] = path;
  if (key === undefined) return [[], path];
  const idIn = (parts: { id: string }[] = [], index?: string | number): string => parts[Number(index)]?.id ?? '';
  if (list === 'rewards') return [[ruleName(idIn(rewards, key))], rest];
  if (list === 'boosts') return [[boostName(idIn(boosts, key))], rest];
  if (list === 'tasks') return [[taskName(idIn(tasks, key))], rest];
  if (list === 'items') return [[itemName(idIn(items, key))], rest];
  if (list === 'assets') return [[expiryName(String(key))], rest];
  if (list !== 'pools') return [[], path];
  const [inner, index, ...inPrize] = rest;
  if (inner !== 'prizes' || index === undefined) return [[poolName(String(key))], rest];
  const prizes = pools.find(({ name }) => name === key)?.prizes;
  return [[poolName(String(key)), prizeName(idIn(prizes, index))], inPrize];
}

export function placesIn(draft: Draft): PlaceOf {
  return ([part, ...inRequest]) => {
    if (part === 'path') return t('Program id', '活动 ID');
    // The rules are the whole body when they are saved, and one field of it in a preview or an estimate.
    const path = inRequest[0] === 'rules' ? inRequest.slice(1) : inRequest;
    const [names, rest] = boxOf(path, draft);
    const fields = rest.flatMap((key, index) => {
      if (typeof key === 'number')
        return rest[index - 1] === 'steps' ? stepName(key, draft.rewards[Number(path[1])]?.count) : [];
      // Within a boost, `assets` are those that it covers and not the rules of expiry.
      return key === 'assets' && names.length > 0 ? [] : (labelOf(key) ?? []);
    });
    return [...names, ...fields].join(' › ') || undefined;
  };
}

function partsOf(written: ProgramRules): Map<string, string> {
  const { rewards = [], boosts = [], tasks = [], items = [], pools = {}, assets = {}, ...rest } = normalized(written);
  const parts: (readonly [string, unknown])[] = [
    ...rewards.map((rule) => [ruleName(rule.id), rule] as const),
    ...boosts.map((boost) => [boostName(boost.id), boost] as const),
    ...tasks.map((task) => [taskName(task.id), task] as const),
    ...items.map((item) => [itemName(item.id), item] as const),
    ...Object.entries(pools).map(([name, pool]) => [poolName(name), pool] as const),
    ...Object.entries(assets).map(([asset, rule]) => [expiryName(asset), rule] as const),
    ...Object.entries(rest).map(([key, value]) => [labelOf(key) ?? key, value] as const),
  ];
  return new Map(parts.flatMap(([name, value]) => (value === undefined ? [] : [[name, JSON.stringify(value)]])));
}

/** The parts in which two versions differ. */
export function changesBetween(before: ProgramRules, after: ProgramRules): string[] {
  const [old, next] = [partsOf(before), partsOf(after)];
  return [...new Set([...next.keys(), ...old.keys()])].flatMap((name) => {
    if (!old.has(name)) return t(`${name} (added)`, `${name}（新增）`);
    if (!next.has(name)) return t(`${name} (removed)`, `${name}（删除）`);
    return old.get(name) === next.get(name) ? [] : name;
  });
}
