// Errors in the operator's language, worded from the issues that the server gives.
import type { IssueCode, IssueOf, IssueValues } from '../../src/index.js';
import { ApiError } from '../shared/http.js';
import { instant } from './format.js';
import { t } from './preferences.js';

/** An error that the dashboard finds itself. */
export class Mistake extends Error {
  constructor(
    english: string,
    readonly chinese: string,
  ) {
    super(english);
  }
}

export interface Explanation {
  headline: string;
  cause?: string;
  /** The server's own sentence, where there is no wording for it here. */
  english?: string;
}

function kindName(kind: string): string {
  return (
    { program: '签到活动', tag: '标签', event: '事件', subscriber: '订阅方', task: '任务', item: '商品' }[kind] ??
    '数据源'
  );
}

/** Null keeps the server's English: the code says too little, or no form of the dashboard can bring it about. */
const WORDINGS: { [Code in IssueCode]: ((values: IssueValues[Code]) => string) | null } = {
  invalid: null,
  missing: () => t('Fill this in.', '请填写此项。'),
  unknown_keys: null,
  one_of: null,
  whole_number: ({ min, max }) =>
    t(`Give a whole number from ${min} to ${max}.`, `请填写 ${min} 到 ${max} 之间的整数。`),
  factor: ({ max }) =>
    t(
      `Give a number above 1 and up to ${max}, with at most two decimals.`,
      `请填写大于 1 且不超过 ${max} 的数，最多两位小数。`,
    ),
  name: ({ max }) =>
    t(
      `A name has 1 to ${max} letters, digits, _, -, . or :, and no spaces.`,
      `名称为 1 到 ${max} 个字符，只能包含文字、数字和 _ - . :，不能有空格。`,
    ),
  date: () => t('Give a date from 1970 to 2199.', '请填写 1970 年至 2199 年之间的日期。'),
  time_zone: () => t('Give a time zone such as Asia/Shanghai.', '请填写时区名称，如 Asia/Shanghai。'),
  url: () =>
    t('Give an http:// or https:// address without a password.', '请填写不含用户名和密码的 http:// 或 https:// 地址。'),
  too_few: ({ min }) => t(`There must be at least ${min}.`, `至少需要 ${min} 项。`),
  too_many: ({ max }) => t(`There can be at most ${max}.`, `最多只能有 ${max} 项。`),
  user_id_too_long: ({ maxBytes }) => t(`An id has at most ${maxBytes} bytes.`, `ID 最长为 ${maxBytes} 字节。`),
  reason_too_long: ({ maxBytes }) =>
    t(
      `A reason has at most ${maxBytes} bytes. Shorten it.`,
      `原因最多 ${maxBytes} 字节（约 ${Math.floor(maxBytes / 3)} 个汉字），请精简。`,
    ),
  control_character: () => t('An id cannot hold a tab or a line break.', 'ID 中不能有制表符、换行等控制字符。'),

  range_reversed: ({ from, to }) =>
    t(`The first day, ${from}, is after the last, ${to}.`, `开始日期 ${from} 晚于结束日期 ${to}。`),
  range_too_long: ({ maxDays }) =>
    t(`That is more than ${maxDays} days. Pick a shorter range.`, `时间范围超过 ${maxDays} 天，请缩短。`),
  too_many_accounts: ({ max }) =>
    t(
      `A streak or balance condition reads at most ${max} accounts here. Make a tag from it on the command line, and pick that.`,
      `连续天数或余额条件在此最多读取 ${max} 个账户。请先用命令行将其生成标签，再选择该标签。`,
    ),
  too_far_ahead: ({ lastDay }) => t(`The last day can be ${lastDay} at the latest.`, `结束日期最晚为 ${lastDay}。`),
  in_the_past: () => t('That day is past.', '该日期已经过去。'),
  report_too_large: () => t('The report would be too large. Pick a shorter range.', '报表过大，请缩短时间范围。'),
  too_many_draws: ({ max }) => t(`At most ${max} draws can be given at once.`, `一次最多发放 ${max} 次抽奖。`),

  ends_before_starts: ({ starts }) => t(`It is before the first day, ${starts}.`, `不能早于活动开始日期 ${starts}。`),
  date_outside_rule: ({ date }) =>
    t(`${date} is outside the rule’s dates, so it would never pay.`, `${date} 不在规则的生效期内，永远不会发放。`),
  repeated_id: ({ id }) => t(`“${id}” is used twice. Give each its own id.`, `“${id}”重复了，请使用不同的 ID。`),
  reserved_id: ({ id }) => t(`“${id}” is reserved. Choose another id.`, `“${id}”是保留名称，请换一个 ID。`),
  rests_every_day: () => t('Leave at least one weekday out.', '至少要留一天不休息。'),
  needs_week_goal: () =>
    t('Weekly streaks need “Days that make a week” in the rules.', '连续达标周需要先在规则中设置“每周达标天数”。'),
  unknown_rule: ({ id }) => t(`There is no reward rule or task “${id}”.`, `奖励规则或任务“${id}”不存在。`),
  boosts_nothing: () => t('Its rules pay none of these.', '所选规则不发放其中任何一种资产。'),
  boosts_item: ({ id }) => t(`“${id}” is an item, and purchases are never boosted.`, `“${id}”是商品，兑换不参与加成。`),
  unknown_level: ({ id }) => t(`There is no level “${id}”.`, `等级“${id}”不存在。`),
  same_level_number: ({ level }) =>
    t(
      `“${level}” begins at the same number. Give each level its own.`,
      `与等级“${level}”的门槛相同，请设置不同的门槛。`,
    ),
  freezes_as_levels: () =>
    t('Freezes cannot decide a level. Name another asset.', '保护卡不能用于计算等级，请换一种资产。'),
  level_asset_as_cost: ({ name }) =>
    t(`${name} decides levels, so it cannot be spent.`, `${name} 用于计算等级，不能被消耗。`),
  second_guarantee: ({ prize }) =>
    t(
      `A pool has one guaranteed prize at most, and that is “${prize}”.`,
      `每个奖池最多只能有一个保底奖品，“${prize}”已设置保底。`,
    ),
  too_many_assets: ({ max }) => t(`They pay more than ${max} assets. Use fewer.`, `发放的资产超过 ${max} 种，请减少。`),
  too_many_ids: ({ max }) =>
    t(
      `A program can use ${max} such ids in all its versions. Use an earlier one again.`,
      `一个活动的所有版本累计最多使用 ${max} 个此类 ID，请复用以前的 ID。`,
    ),
  name_is_pool: () => t('A pool cannot stand here. Name an asset.', '这里不能填奖池，请填写资产。'),
  name_is_asset: () => t('That is the name of an asset.', '该名称已被资产占用。'),
  name_is_event: () => t('An event has that name. Choose another.', '已有同名事件，请换一个名称。'),
  freezes_never_expire: () => t('Freezes never expire.', '保护卡不会过期。'),
  fixed_by_marks: () => t('It cannot change once anyone has checked in.', '活动有签到记录后就不能再更改。'),
  fixed_by_ledger: () => t('It cannot change once the program has a ledger entry.', '活动产生流水后就不能再更改。'),
  wallet_in_use: ({ program }) =>
    t(`${program} uses this program’s wallet, so it keeps its own.`, `${program} 正在使用本活动的钱包，因此不能更改。`),
  wallet_needed: ({ program }) =>
    t(`${program} uses its wallet. Delete that program first.`, `${program} 正在使用它的钱包，请先删除该活动。`),
  not_wallet_owner: ({ program, owner }) =>
    t(
      `${program} uses the wallet of ${owner}. Pick that one.`,
      `${program} 使用的是 ${owner} 的钱包，请直接选择后者。`,
    ),
  pool_in_wallet: ({ name, program }) =>
    t(
      `${name} is a pool of ${program}, which shares this wallet.`,
      `${name} 是共用钱包的活动 ${program} 的奖池，请换一种资产。`,
    ),
  asset_in_wallet: ({ name, program }) =>
    t(
      `${name} is an asset of ${program}, which shares this wallet.`,
      `${name} 是共用钱包的活动 ${program} 的资产，请换一个名称。`,
    ),
  cost_in_wallet: ({ name, program }) =>
    t(
      `${name} is a cost in ${program}, which shares this wallet, so it cannot decide levels.`,
      `共用钱包的活动 ${program} 会消耗 ${name}，因此它不能用于计算等级。`,
    ),

  unknown_name: ({ kind, name }) => t(`There is no ${kind} “${name}”.`, `${kindName(kind)}“${name}”不存在。`),
  limited_key: () => t('It is limited to some programs.', '该密钥仅限部分活动。'),
  key_revoked: ({ at }) => t(`It was revoked at ${instant(at)}.`, `该密钥已于 ${instant(at)} 被吊销。`),
  key_expired: ({ at }) => t(`It expired at ${instant(at)}.`, `该密钥已于 ${instant(at)} 到期。`),
  name_taken: ({ name }) =>
    t(`A subscriber has the name “${name}” already. Choose another.`, `已有名为“${name}”的订阅方，请换一个名称。`),
};

export function wordingOf<Code extends IssueCode>({ code, values }: IssueOf<Code>): string | undefined {
  return WORDINGS[code]?.(values);
}

function headlineOf(status: number): string {
  const headlines: Record<number, string> = {
    0: t('The server cannot be reached.', '无法连接到服务器。'),
    400: t('Something here is not valid.', '输入有误。'),
    401: t('That key was not accepted.', '密钥无效。'),
    403: t('This key may not do that.', '当前密钥没有此权限。'),
    404: t('That does not exist.', '未找到。'),
    412: t('Nothing was saved.', '未保存。'),
    413: t('That is too large to send.', '内容过大，无法提交。'),
    429: t('Too many requests. Wait a moment.', '请求过于频繁，请稍后再试。'),
    503: t('The server is not available right now.', '服务暂时不可用。'),
  };
  return headlines[status] ?? t('Something went wrong.', '出错了。');
}

/** Words an error by its first issue. */
export function explain(error: Error): Explanation {
  if (error instanceof Mistake) return { headline: t(error.message, error.chinese) };
  if (!(error instanceof ApiError)) return { headline: headlineOf(500), english: error.message };
  const headline = headlineOf(error.status);
  if (error.status === 0 || (error.status === 401 && error.issues.length === 0)) return { headline };
  const cause = error.issues[0] && wordingOf(error.issues[0]);
  return { headline, cause, english: cause ? undefined : error.message };
}
