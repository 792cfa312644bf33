// What headers call the user, the date and the zone. The patterns are for names that `simplified` gives.

export function simplified(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_.*"-]/g, '');
}

/** From the most telling names to the least. */
export const USER_NAMES = [
  /^(user|member|account|customer|player|student|employee)(id|no|number)$|^(user|uid)$|^(用户|用戶|会员|會員)(id|编号|編號|号)?$/,
  /^(username|member|account|customer|player|openid|unionid|distinctid|email|用户名|账号|帐号|工号|学号|手机号)$/,
  /^id$/,
];

/** Names that may be the user's, but are too unsure to be taken without asking. */
export const PERSON_NAME =
  /^(full|nick)?name$|^(emp(loyee)?|staff|student|pupil|person(nel)?|who|ac|en|badge)(id|no|code|name|number)?$|姓名|员工|人员|学生|昵称|(考勤|登记|卡)号/;

/** A row or a column that adds up the others. */
export const TOTAL_NAME = /^\s*((grand ?|sub[- ]?)?totals?|sum|[合总總小共]\s*[计計]|总合计|汇总|匯總)[:：]?\s*$/i;

/** A column of free text. */
export const REMARK_NAME = /^(notes?|comments?|remarks?|memo|message|description|mood|备注|備註|留言|心情)$/;

/** Words for the act of checking in, with which many names start. */
export const CHECK_IN =
  '(?:(?:check|sign|clock|punch)(?:ed)?in|checked|sign(?:ed)?|punch|attendance|attend(?:ed)?|签到|簽到|打卡|考勤|出勤)';

/** Any name that might be a date's. */
export const DATE_NAME = /date|day|time|(ed|in)(at|on)$|^(at|ts|dt|when|created)$|日期|时间|時間/;

export const ZONE_NAME =
  /^(properties)?(user|local|device)?(timezone|tz|zone(?=id)|utcoffset|时区|時區)(name|id|offset)?$/;
