// Errors in the operator's words. The server writes English, and names fields as the API does.
import { ApiError } from '../shared/http.js';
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

/** Names the place in a form that an API path such as `body.rewards[0].id` means. */
export type PlaceOf = (path: string) => string | undefined;

export interface Explanation {
  headline: string;
  cause?: string;
  /** The server's own sentence, where there is no wording for it here. */
  english?: string;
}

const FIELD = /^((?:body|query|rules|segment|within)(?:[.[]\S*)?|url|name|id|user) (.*)$/s;

function kindName(kind: string): string {
  return { program: '签到活动', tag: '标签', event: '事件', subscriber: '订阅方' }[kind] ?? '数据源';
}

/** The server's sentences that a form of the dashboard can bring about. */
const WORDINGS: [sentence: RegExp, word: (...parts: string[]) => string][] = [
  [
    /^(?:has )?from \((.+)\) (?:is )?after to \((.+)\)/,
    (from, to) => t(`The first day, ${from}, is after the last, ${to}.`, `开始日期 ${from} 晚于结束日期 ${to}。`),
  ],
  [/^is before starts \((.+)\)/, (day) => t(`It is before the first day, ${day}.`, `不能早于活动开始日期 ${day}。`)],
  [
    /(?:spans?|range has) more than (\d+) days/,
    (days) => t(`That is more than ${days} days. Pick a shorter range.`, `时间范围超过 ${days} 天，请缩短。`),
  ],
  [
    /^to must be within \d+ days from today\. End by (\S+)\./,
    (day) => t(`The last day can be ${day} at the latest.`, `结束日期最晚为 ${day}。`),
  ],
  [
    /^(?:Cohorts times periods is|The report has) more than/,
    () => t('The report would be too large. Pick a shorter range.', '报表过大，请缩短时间范围。'),
  ],
  [
    /^There is no ([\w ]+) "(.*?)"\./,
    (kind, name) => t(`There is no ${kind} “${name}”.`, `${kindName(kind)}“${name}”不存在。`),
  ],
  [
    /must be a whole number from (\d+) to (\d+)/,
    (min, max) => t(`Give a whole number from ${min} to ${max}.`, `请填写 ${min} 到 ${max} 之间的整数。`),
  ],
  [
    /must be a name of 1 to (\d+)/,
    (most) =>
      t(
        `A name has 1 to ${most} letters, digits, _, -, . or :, and no spaces.`,
        `名称为 1 到 ${most} 个字符，只能包含文字、数字和 _ - . :，不能有空格。`,
      ),
  ],
  [/must be a real date/, () => t('Give a date from 1970 to 2199.', '请填写 1970 年至 2199 年之间的日期。')],
  [
    /must be an IANA time zone/,
    () => t('Give a time zone such as Asia/Shanghai.', '请填写时区名称，如 Asia/Shanghai。'),
  ],
  [
    /must be a number above 1 and up to (\d+)/,
    (max) => t(`Give a number above 1 and up to ${max}.`, `请填写大于 1 且不超过 ${max} 的数。`),
  ],
  [
    /must be a list of \d+ to (\d+) items|has more than (\d+) entries/,
    (items, entries) => t(`There can be at most ${items ?? entries}.`, `最多只能有 ${items ?? entries} 项。`),
  ],
  [
    /must be an http:\/\/ or https:\/\/ URL/,
    () =>
      t(
        'Give an http:// or https:// address without a password.',
        '请填写不含用户名和密码的 http:// 或 https:// 地址。',
      ),
  ],
  [/^is longer than (\d+) bytes/, (most) => t(`An id has at most ${most} bytes.`, `ID 最长为 ${most} 字节。`)],
  [
    /holds a control character/,
    () => t('An id cannot hold a tab or a line break.', 'ID 中不能有制表符、换行等控制字符。'),
  ],
  [/^repeats "(.+)"/, (id) => t(`“${id}” is used twice. Give each its own id.`, `“${id}”重复了，请使用不同的 ID。`)],
  [/^is a pool|is a pool, which/, () => t('A pool cannot stand here. Name an asset.', '这里不能填奖池，请填写资产。')],
  [/^is the name of an asset/, () => t('That is the name of an asset.', '该名称已被资产占用。')],
  [/is the name of an event/, () => t('An event has that name. Choose another.', '已有同名事件，请换一个名称。')],
  [
    /^cannot be "otherwise"/,
    () => t('“otherwise” is reserved. Choose another id.', '“otherwise”是保留名称，请换一个 ID。'),
  ],
  [/^has all seven days/, () => t('Leave at least one weekday out.', '至少要留一天不休息。')],
  [
    /^is week_streak, which needs|^The week_streak board needs/,
    () =>
      t('Weekly streaks need “Days that make a week” in the rules.', '连续达标周需要先在规则中设置“每周达标天数”。'),
  ],
  [
    /^cannot change once the program has a marked day/,
    () => t('It cannot change once anyone has checked in.', '活动有签到记录后就不能再更改。'),
  ],
  [
    /cannot be deleted, because (\S+) uses its wallet/,
    (id) => t(`${id} uses its wallet. Delete that program first.`, `${id} 正在使用它的钱包，请先删除该活动。`),
  ],
  [/^(?:expiresAt|lastDay) is past/, () => t('That day is past.', '该日期已经过去。')],
  [/^This key is limited to some programs/, () => t('It is limited to some programs.', '该密钥仅限部分活动。')],
  [/^cannot expire/, () => t('Freezes never expire.', '保护卡不会过期。')],
  [/^names "(.+)", which is no reward rule/, (id) => t(`There is no reward rule “${id}”.`, `奖励规则“${id}”不存在。`)],
  [/^names nothing that its rules pay/, () => t('Its rules pay none of these.', '所选规则不发放其中任何一种资产。')],
  [
    /^has the date (\S+) outside/,
    (day) =>
      t(`${day} is outside the rule’s dates, so it would never pay.`, `${day} 不在规则的生效期内，永远不会发放。`),
  ],
  [
    /^cannot be set, changed or removed once/,
    () => t('It cannot change once the program has a ledger entry.', '活动产生流水后就不能再更改。'),
  ],
  [
    /^cannot be set, because (\S+) uses/,
    (id) => t(`${id} uses this program’s wallet, so it keeps its own.`, `${id} 正在使用本活动的钱包，因此不能更改。`),
  ],
  [
    /^names (\S+), which uses the wallet of (\S+)\./,
    (id, owner) =>
      t(`${id} uses the wallet of ${owner}. Pick that one.`, `${id} 使用的是 ${owner} 的钱包，请直接选择后者。`),
  ],
  [
    /^That is \d+ draws, and one write makes at most (\d+)/,
    (most) => t(`At most ${most} draws can be given at once.`, `一次最多发放 ${most} 次抽奖。`),
  ],
];

function headlineOf(status: number): string {
  const headlines: Record<number, string> = {
    0: t('The server cannot be reached.', '无法连接到服务器。'),
    400: t('Something here is not valid.', '输入有误。'),
    401: t('That key was not accepted.', '密钥无效。'),
    403: t('This key may not do that.', '当前密钥没有此权限。'),
    404: t('That does not exist.', '未找到。'),
    413: t('That is too large to send.', '内容过大，无法提交。'),
    429: t('Too many requests. Wait a moment.', '请求过于频繁，请稍后再试。'),
    503: t('The server is not available right now.', '服务暂时不可用。'),
  };
  return headlines[status] ?? t('Something went wrong.', '出错了。');
}

export function explain(error: Error, placeOf?: PlaceOf): Explanation {
  if (error instanceof Mistake) return { headline: t(error.message, error.chinese) };
  if (!(error instanceof ApiError)) return { headline: headlineOf(500), english: error.message };
  if (error.status === 0 || error.status === 401) return { headline: headlineOf(error.status) };

  const [, path, sentence = error.message] = FIELD.exec(error.message) ?? [];
  const place = path && placeOf?.(path);
  const headline = place ? t(`${place}:`, `${place}：`) : headlineOf(error.status);
  for (const [pattern, word] of WORDINGS) {
    const parts = pattern.exec(sentence);
    if (parts) return { headline, cause: word(...parts.slice(1)) };
  }
  return { headline, english: place ? sentence : error.message };
}
