// Which values of a column say that a row is no check-in. A column such as is_vip has 1 and 0 too, so most values count as
// absences only under a name that speaks of the check-in itself.
import { CHECK_IN, REMARK_NAME, simplified } from '../columns/names.js';
import type { Meaning } from './cell-meanings.js';

/** Takes the meanings that were found in a column's cells, and gives those that make a row an absence. */
type Rule = (found: Meaning[]) => Meaning[];
export type ColumnRule = { rule: Rule; hasTellingName: boolean };

export const NOT_THERE: Meaning[] = ['absent', 'away', 'mention', 'failed'];
const THERE: Meaning[] = ['present', 'yes', 'clock'];

const hasAny = (found: Meaning[], some: Meaning[]): boolean => found.some((meaning) => some.includes(meaning));

/** For a column whose name says nothing. */
const anyColumn: Rule = (found) =>
  found.includes('present') && !found.includes('other') ? ['absent', 'away', 'mention', 'x'] : ['absent'];
/** Among sentences or nicknames, a word such as "absent" shows nothing. */
const freeText: Rule = (found) =>
  hasAny(found, ['other', 'mention']) && !found.includes('present') ? [] : anyColumn(found);
/** For a column that may as well hold amounts, where a 0 is no absence. */
const flags: Rule = (found) =>
  hasAny(found, ['other', 'count']) ? anyColumn(found) : [...NOT_THERE, 'no', ...anyColumn(found)];
/** A status of 0 or N is an absence if the column also has 1 or Y, or has no values of another kind. */
const status: Rule = (found) => [
  ...NOT_THERE,
  ...(hasAny(found, ['present', 'yes']) || !hasAny(found, ['other', 'count']) ? (['no', 'x'] as const) : []),
];
/** Under a name such as `attendance_result`, an empty cell is a day off. */
const checkInStatus: Rule = (found) => (found.includes('present') ? [...status(found), 'blank'] : status(found));
/** Under a name such as `signed`, even an empty cell among ticks is an absence. */
const attendance: Rule = (found) => [
  ...NOT_THERE,
  ...(hasAny(found, THERE) || !found.includes('other') ? (['no'] as const) : []),
  ...(hasAny(found, THERE) ? (['x'] as const) : []),
  ...(hasAny(found, [...THERE, 'x']) && !hasAny(found, ['other', 'count', 'code']) ? (['blank'] as const) : []),
];
/** Among times of arrival, an empty cell is a day on which nobody arrived. */
const arrival: Rule = (found) => [
  'absent',
  'away',
  'mention',
  ...(hasAny(found, ['clock', 'other']) ? (['blank'] as const) : []),
];
/** Under a name such as `minutes`, a 0 is a day on which nothing was done. */
const amount: Rule = (found) => ['no', ...flags(found)];
/** Under a name such as `deleted`, the rows with a value are the absences. */
const absence: Rule = (found) =>
  hasAny(found, ['blank', 'no']) ? ['yes', 'x', 'code', 'count', 'present', 'mention', 'other'] : [];

const IS = '(?:is|has|was|did(?:you)?|habit|if|是否)?已?';
const STATUS = '(?:status|state|result|outcome|flag|状态|狀態|结果|結果|情况)';
const CAME = `(?:${CHECK_IN}|check|present|presence|showed(?:up)?|here|came|participated|done|completed?|success|valid|visited|loggedin|出席|到场|到岗|参加|完成|成功|有效)`;
const GONE =
  '(?:absent|missed|skipped|noshow|del|deleted?|cancell?ed|revoked|invalid|缺勤|缺席|旷工|请假|删除|取消|撤销|作废)';
const DOING =
  '(?:total|daily|active|session|study|studied|read(?:ing)?|work(?:ed|ing|out)?|practiced?|exercise|training|meditat(?:ed|ion)|focus|学习|阅读|运动|锻炼|练习|训练|工作|出勤|打卡|实际工作|总)';
const MEASURE =
  '(?:minutes|mins|seconds|secs|hours|duration(?:min|sec|m?s)?|timespent|steps|stepcount|pages|reps|时长|時長|分钟数?|工时|步数|页数)';

/** The first pattern that matches a column's name decides. */
const RULES: [RegExp, Rule][] = [
  [new RegExp(`^${IS}${GONE}(flag|at|on|time|时间|标记|标志|天数)?$`), absence],
  [new RegExp(`^${IS}${CAME}(today|flag|s|count|次数)?\\??$`), attendance],
  [/^(login|visit)(s|count)$|^(登录|访问)次数$|^出勤天数$|^attendance(code|mark|type)$/, attendance],
  [new RegExp(`^(${CAME}|.*(打卡|签到|考勤)\\d?)${STATUS}$`), checkInStatus],
  [new RegExp(`^(record|login|登录)?${STATUS}$|^mark$`), status],
  [new RegExp(`^((上班1?|first|actual|实际)?${CHECK_IN}(time|时间|時間)|上班时间|timein|intime|firstin)$`), arrival],
  [new RegExp(`^${IS}(active|ok|login|visit|活跃|登录)$`), flags],
  [new RegExp(`^${DOING}?(${MEASURE}(in)?){1,2}${DOING}?$|^(value|count|次数)$`), amount],
];

function namedRule(header: string): Rule | undefined {
  // Of Mixpanel's properties.status, the name is status. A device.status is about something else.
  const name = simplified(header.replace(/^(properties|data|attributes|fields)\./, ''));
  // A key to the values may follow the name, as in "Present (Y/N)".
  const bare = name.replace(/(?<=.)\([^(]*\)$/, '');
  return RULES.find(([pattern]) => pattern.test(bare))?.[1];
}

export function speaksOfCheckIns(header: string): boolean {
  return namedRule(header) !== undefined;
}

/** In one person's file, a column of nothing but yes and no may be the habit, whatever its name, and so may its only column. */
export function ruleFor(header: string, isOnePerson: boolean, isAlone: boolean): ColumnRule {
  const [named, name] = [namedRule(header), simplified(header)];
  const isFreeText = REMARK_NAME.test(name) || /name$|昵称|姓名/.test(name);
  const rule = named ?? (isFreeText ? freeText : !isOnePerson ? anyColumn : isAlone ? amount : flags);
  return { rule, hasTellingName: named !== undefined && named !== flags };
}
