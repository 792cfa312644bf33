// The form's name for each key and choice of the rules. Errors, changes and the history of versions use the same names.
import type { Count } from '../../../src/index.js';
import { t } from '../preferences.js';

/** The form's tabs, in their order. */
export function sectionNames() {
  return {
    rewards: t('Rewards', '奖励'),
    boosts: t('Boosts', '加成'),
    pools: t('Prizes', '奖池'),
    tasks: t('Tasks', '任务'),
    items: t('Shop', '商城'),
    levels: t('Levels', '等级'),
    boards: t('Boards', '榜单'),
    streaks: t('Streaks', '连签'),
    days: t('Dates', '时间'),
    wallet: t('Wallet', '钱包'),
    versions: t('Versions', '版本'),
  };
}
export type Section = keyof ReturnType<typeof sectionNames>;

export function labels() {
  return {
    programId: t('Program id', '活动 ID'),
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
    beforeFirstDay: t('Also days before a user’s first check-in', '允许补签首次签到之前的日期'),
    goal: t('Daily goal', '每日目标'),
    unit: t('Its unit', '目标单位'),
    restWeekdays: t('Rest every', '每周休息日'),
    restDates: t('Rest also on', '额外的休息日'),
    except: t('No rest on', '调休日（不休息）'),
    weekGoal: t('Days that make a week', '每周达标天数'),
    weekStart: t('A week begins on', '每周起始日'),
    rewards: t('Rewards', '奖励规则'),
    way: t('Pays', '发放方式'),
    count: t('Counting', '计数依据'),
    after: t('After the last', '最后一档之后'),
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
    level: t('Only from the level', '最低等级'),
    weekdays: t('Only on', '仅限星期'),
    boostedRules: t('Only these rules and tasks', '仅限规则和任务'),
    boostedAssets: t('Only these assets', '仅限资产'),
    tasks: t('Tasks', '任务'),
    taskEvery: t('Times done for a payment', '每完成几次发放'),
    limit: t('Most payments', '最多发放次数'),
    taskPer: t('Counts start again', '次数重置'),
    items: t('Items', '商品'),
    price: t('Price', '价格'),
    itemGive: t('The buyer gets', '兑换所得'),
    levels: t('Levels', '等级'),
    levelAsset: t('Asset that decides the level', '计算等级的资产'),
    beginsAt: t('Begins at', '门槛'),
    boards: t('Boards', '排行榜'),
    ranks: t('Ranks by', '排名依据'),
    asset: t('Asset', '资产'),
    boardPer: t('Scores start again', '分数重置'),
    places: t('Number each day’s check-ins', '记录每日签到名次'),
    pools: t('Prize pools', '奖池'),
    prizes: t('Prizes', '奖品'),
    prize: t('Prize', '奖品内容'),
    weight: t('Weight', '权重'),
    guaranteedBy: t('Guaranteed by draw', '保底次数'),
    total: t('Stock', '总库存'),
    perDay: t('Per day', '每日上限'),
    perUser: t('Per user', '每人上限'),
    otherwise: t('If a prize is sold out', '奖品抽完时改发'),
    assets: t('Expiry', '有效期'),
    lapses: t('Lapses', '过期方式'),
    days: t('Days after it is paid', '发放后第几天'),
    months: t('Months on (0: this one)', '几个月后（0 为当月）'),
    years: t('Years on (0: this one)', '几年后（0 为当年）'),
    on: t('Usable through', '有效期至'),
    wallet: t('Wallet', '钱包'),
  };
}

/** What a field means while it is empty. */
export function blanks() {
  return {
    none: t('None', '不设'),
    nothing: t('Nothing', '无'),
    noLimit: t('No limit', '不限'),
    free: t('Free', '免费'),
    everyone: t('Everyone', '所有用户'),
    goods: t('Goods that you hand over', '实物，自行发货'),
    timeZone: t('The database’s', '与数据库一致'),
  };
}

export function choices() {
  const periods = { week: t('Every week', '每周'), month: t('Every month', '每月'), total: t('Never', '不重置') };
  return {
    way: {
      steps: t('Step by step', '逐级递进'),
      every: t('At every multiple', '每满 N 次'),
      milestones: t('At milestones', '里程碑'),
      dates: t('On dates', '指定日期'),
    },
    count: {
      streak: t('Streak', '连续签到'),
      month_streak: t('Streak in a month', '当月连续签到'),
      longest: t('Longest streak', '最长连签'),
      total: t('All days', '累计签到'),
      month: t('Days in a month', '当月累计'),
      week: t('Days in a week', '当周累计'),
      week_streak: t('Weekly streak', '连续达标周'),
    },
    after: {
      restart: t('Start again', '重新开始'),
      repeat_last: t('Repeat the last', '保持最后一档'),
      stop: t('Stop', '不再发放'),
    },
    taskPer: { day: t('Every day', '每天'), ...periods },
    boardPer: periods,
    ranks: { asset: t('Earnings', '获得的资产'), progress: t('Progress', '目标进度') },
    lapses: {
      days: t('After some days', '若干天后'),
      months: t('At a month’s end', '月末'),
      years: t('At a year’s end', '年末'),
      on: t('After a date', '指定日期'),
      never: t('Never', '永不过期'),
    },
    weekdays: {
      mon: t('Mon', '周一'),
      tue: t('Tue', '周二'),
      wed: t('Wed', '周三'),
      thu: t('Thu', '周四'),
      fri: t('Fri', '周五'),
      sat: t('Sat', '周六'),
      sun: t('Sun', '周日'),
    },
    weekStart: {
      monday: t('Monday', '周一'),
      tuesday: t('Tuesday', '周二'),
      wednesday: t('Wednesday', '周三'),
      thursday: t('Thursday', '周四'),
      friday: t('Friday', '周五'),
      saturday: t('Saturday', '周六'),
      sunday: t('Sunday', '周日'),
    },
  };
}

export const ruleName = (id: string): string => t(`Rule ${id}`, `规则 ${id}`);
export const boostName = (id: string): string => t(`Boost ${id}`, `加成 ${id}`);
export const taskName = (id: string): string => t(`Task ${id}`, `任务 ${id}`);
export const itemName = (id: string): string => t(`Item ${id}`, `商品 ${id}`);
export const levelName = (id: string): string => t(`Level ${id}`, `等级 ${id}`);
export const poolName = (id: string): string => t(`Pool ${id}`, `奖池 ${id}`);
export const boardName = (id: string): string => t(`Board ${id}`, `排行榜 ${id}`);
export const prizeName = (id: string): string => t(`Prize ${id}`, `奖品 ${id}`);
export const expiryName = (asset: string): string => t(`Expiry of ${asset}`, `${asset} 的有效期`);

export function walletName(owner: string): string {
  return owner ? t(`That of ${owner}`, `共用 ${owner} 的钱包`) : t('Its own', '独立钱包');
}

export function stepName(index: number, count: Count): string {
  const nth = index + 1;
  return count === 'week_streak' ? t(`Week ${nth}`, `第 ${nth} 周`) : t(`Day ${nth}`, `第 ${nth} 天`);
}
