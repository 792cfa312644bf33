// What a cell says about whether somebody came.
import { valueIn } from '../../no-value.js';
import { isZeroDate } from '../../written-dates.js';
import { isClock } from '../../written-times.js';

/**
 * `present` and `absent` speak of attendance wherever they stand, and `away` gives a reason for an absence. `yes`, `no`
 * and `failed` could be about anything. An `x`, like ○, is a tick in some tables and a cross in others. A `code`
 * is a 2 or a 3, which apps use beside 0 and 1. A `mention` has an absence among other words, so it may be half a day.
 */
export type Meaning = (typeof MEANING_NAMES)[number];
// biome-ignore format: a list of words
export const MEANING_NAMES = ['blank', 'present', 'absent', 'away', 'mention', 'yes', 'no', 'failed', 'x', 'code', 'count', 'clock', 'other'] as const;

/** For text in lower case, without spaces, hyphens and underscores between its words. */
const MEANINGS: [Meaning, RegExp][] = [
  ['no', /^(0([.,]0+)?(e\+?0+)?|0?0:00(:00)?|-1|false|f|no|n|a|否|无|假|☐|\/)$/],
  ['yes', /^(1([.,]0+)?|true|t|yes|y|p|ok|success(ful|ed)?|succeeded|是|有|真|成功)$/],
  ['no', /^(0+([.,]0+)?(h(ours?|rs?)?|m(in(ute)?s?)?|s(ec(ond)?s?)?|小时|分钟?|秒|步|次|页))+$/],
  // MySQL's BIT(1), as its clients print it.
  ['no', /^(b'0'|[\\0]x00|\\0|\0)$/],
  ['yes', /^(b'1'|[\\0]x01|\cA)$/],
  ['x', /^[x○◯〇]$/],
  ['code', /^[23]$/],
  ['count', /^\d+([.,]\d+)?(e\+?\d+)?$/],
  ['absent', /^(absent|absence|noshow|(not|didnot|un)(present|attend(ed)?|check(ed)?(in)?|sign(ed)?(in)?))$/],
  [
    'absent',
    /^(上班|下班)?((未|没|没有|漏)(签|簽|签到|簽到|打卡|出勤|出席|到)|缺(勤|席|卡|课|签)?|[旷曠][工课課]|(签到|打卡)失败)$/,
  ],
  ['absent', /^[✗✘✕✖×❌❎☒]$/u],
  [
    'away',
    /^(excused|missed|missing|(on|sick|annual)?leave|sick|vacation|holiday|(day)?off|skip(ped)?|frozen|yesauto)$/,
  ],
  ['away', /^(notdone|([请請病事年休婚产]假)|休息?|正常\(休息\)|调休|未排班|未完成)$/],
  [
    'present',
    /^(present|attended|here|late|tardy|ontime|checked(in)?|signed(in)?|madeup|done|completed?(manually|auto)?|yesmanual)$/,
  ],
  ['present', /^(已?(签|簽|签到|簽到|打卡|到|完成)(成功)?|出勤|出席|补签|補簽|休息并打卡)$/],
  ['present', /^(上班|下班)?(正常|(严重)?迟到|遲到|早退|补卡(审批通过)?|外勤)(打卡)?$/],
  ['present', /^[✓✔√☑✅🗸●⭕]$/u],
  ['failed', /^(fail(ed|ure)?|error|cancell?ed|revoked|rejected|deleted|invalid|void|incomplete|unknown)$/],
  ['failed', /^(失败|失敗|已?(取消|撤销|删除|作废)|无效)$/],
  ['mention', /absen[tc]|leave$|^leave|week(ly)?off|holiday|^missed|^skipped|noshow/],
  ['mention', /缺[勤卡席]|[旷曠][工课課]|未(打卡|签到|簽到)|[请請病事年休婚产]假|休息|调休/],
];

/** An explanation after the word, as in "Absent (ill)" and "迟到5分钟". */
const REMARK = /(?<=\D)(\((?!休息\)).*\)|(\d+(\.\d+)?(分钟?|小时|天)){1,2})$/;

export function meaningOf(cell: string | undefined): Meaning {
  const value = valueIn(cell);
  if (value === '' || isZeroDate(value)) return 'blank';
  if (value.length > 60) return 'other';
  const word = value
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_]|\ufe0f|(?<=\w)-|(?<=\D)[.。!]$/g, '')
    .replace(REMARK, '');
  const known = MEANINGS.find(([, pattern]) => pattern.test(word))?.[0];
  // A cell can have all of a day's punches, one below the other.
  return known ?? (isClock(value.split(/\s|[-~,;]/)[0] as string) ? 'clock' : 'other');
}
