// What headers call the user, the date and the time. The patterns are for names that `simplified` gives.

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
export const TOTAL_NAME = /^((grand ?|sub)?totals?|sum|[合总總小共][计計]|总合计|汇总|匯總)[:：]?$/i;

/** A column of free text. */
export const REMARK_NAME = /^(notes?|comments?|remarks?|memo|message|description|mood|备注|備註|留言|心情)$/;

/** Words for the act of checking in, with which many names start. */
export const CHECK_IN =
  '(?:(?:check|sign|clock|punch)(?:ed)?in|checked|sign(?:ed)?|punch|attendance|attend(?:ed)?|签到|簽到|打卡|考勤|出勤)';

/** A name that is only the act, such as `checkin` or `visited`. Such a column may hold its date, but as well a tick, a count, a time of day or a login name. */
export const ACT_NAME = new RegExp(
  `^(last|最后|最近)?(${CHECK_IN}|visit(ed)?|log(ged)?[io]n|seen|active|activity|登录|登錄|登入|访问|訪問|到访|活跃)(day|日)?$`,
);

/** A list of days. In JSON, a list is an empty cell. */
export const LIST_NAME = new RegExp(`^${CHECK_IN}?(dates|days|history)$|^(${CHECK_IN}|visit|login)s$`);

/** Any name that might be a date's. */
export const DATE_NAME = /date|day|time|(ed|in)(at|on)$|^(at|ts|dt|when|created)$|日期|时间|時間/;

/** The ranks of names for the day of a check-in, likeliest first. */
export const LIKELIEST = 0;
export const LIKELY = 1;
/** When the row was written, which is the day of the check-in unless another column has that. */
const BOOKKEEPING = 2;
export const POSSIBLE = 3;
export const UNNAMED = 4;
export const UNRELATED = 5;

const DATE_RANKS: [RegExp, number][] = [
  [
    new RegExp(
      `^((full)?date|day|日期|${CHECK_IN}(date|day|time|datetime|timestamp|at|on|日期|日|时间|時間))(\\(.*\\))?$`,
    ),
    LIKELIEST,
  ],
  [
    /regist|^reg(date|time)|signup|signedup|join|hire|birth|expir|注册|註冊|入职|入会|入学|出生|生日|到期|过期/,
    UNRELATED,
  ],
  [/^(gmt|last)?(creat|updat|modif|insert|import|export|sync)|^(创建|更新|修改|导入|导出)/, BOOKKEEPING],
  [/(?<!up|candi|vali|man)date$|time(stamp)?$|(ed|in)(at|on)$|^(at|ts|dt|when|created)$|日期|时间$|時間$/, LIKELY],
  [DATE_NAME, POSSIBLE],
];

export function dateRank(name: string): number {
  return DATE_RANKS.find(([pattern]) => pattern.test(name))?.[1] ?? UNNAMED;
}

export const ZONE_NAME =
  /^(properties)?(user|local|device)?(timezone|tz|zone(?=id)|utcoffset|时区|時區)(name|id|offset)?$/;

/** For a time of day beside a date, from the most telling names to the least. */
export const TIME_NAMES = [
  new RegExp(`^(${CHECK_IN}(time|at|时间|時間)?|time(ofday|in)?|时间|時間|时刻)$`),
  /^(?!.*(spent|duration|elapsed|total|active|work(ed)?time|用时|时长)).*(time|clock|hour$|^at$|时间|時間|时刻)/,
];
