// Refuses a file in which a column plainly says that some rows are not check-ins, such as a status of Present or Absent.
// Every row is watched, since the first absence can come late. A column such as is_vip has 1 and 0 too, so most values
// count as absences only under a name that speaks of the check-in itself.
import { getOrAdd } from '../../../plumbing/collections.js';
import { invalid, printable, quote } from '../../../plumbing/errors.js';
import { valueIn } from '../../no-value.js';
import type { Where } from '../../where.js';
import { allColumns, nameOf } from '../columns/choose.js';
import type { Sample } from '../columns/header.js';
import { CHECK_IN, REMARK_NAME, simplified } from '../columns/names.js';
import { UNSAVED_FORMULA } from '../table.js';
import { type Meaning, meaningOf } from './cell-meanings.js';

/** Takes the meanings that were found in a column's cells, and gives those that make a row an absence. */
type Rule = (found: Meaning[]) => Meaning[];

const NOT_THERE: Meaning[] = ['absent', 'away', 'mention', 'failed'];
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
  ...(found.includes('clock') ? (['blank'] as const) : []),
];
/** Under a name such as `deleted`, the rows with a value are the absences. */
const absence: Rule = (found) =>
  hasAny(found, ['blank', 'no']) ? ['yes', 'x', 'code', 'count', 'present', 'mention', 'other'] : [];

const IS = '(?:is|has|was|did(?:you)?|habit|if|是否)?已?';
const STATUS = '(?:status|state|result|outcome|flag|状态|狀態|结果|結果|情况)';
const CAME = `(?:${CHECK_IN}|check|present|presence|showed(?:up)?|here|came|participated|done|completed?|success|valid|visited|loggedin|出席|到场|到岗|参加|完成|成功|有效)`;
const GONE =
  '(?:absent|missed|skipped|noshow|del|deleted?|cancell?ed|revoked|invalid|缺勤|缺席|旷工|请假|删除|取消|撤销|作废)';

/** The first pattern that matches a column's name decides. */
const RULES: [RegExp, Rule][] = [
  [new RegExp(`^${IS}${GONE}(flag|at|on|time|时间|标记|标志|天数)?$`), absence],
  [new RegExp(`^${IS}${CAME}(today|flag|s|count|次数)?\\??$`), attendance],
  [/^(login|visit)(s|count)$|^(登录|访问)次数$|^出勤天数$|^attendance(code|mark|type)$/, attendance],
  [new RegExp(`^(${CAME}|.*(打卡|签到|考勤)\\d?)${STATUS}$`), checkInStatus],
  [new RegExp(`^(record|login|登录)?${STATUS}$|^mark$`), status],
  [new RegExp(`^((上班1?|first|actual|实际)?${CHECK_IN}(time|时间|時間)|上班时间|timein|intime|firstin)$`), arrival],
  [new RegExp(`^${IS}(value|active|ok|login|visit|活跃|登录)$`), flags],
];

function ruleFor(header: string): Rule | undefined {
  // Of Mixpanel's properties.status, the name is status. A device.status is about something else.
  const name = simplified(header.replace(/^(properties|data|attributes|fields)\./, ''));
  // A key to the values may follow the name, as in "Present (Y/N)".
  const bare = name.replace(/(?<=.)\([^(]*\)$/, '');
  return RULES.find(([pattern]) => pattern.test(bare))?.[1];
}

export function speaksOfCheckIns(header: string): boolean {
  return ruleFor(header) !== undefined;
}

/** A column of text with more values than this is free text, unless its name says otherwise. */
const MOST_VALUES = 64;
/** Bounds the work for each row, however wide the table is. */
const MOST_COLUMNS = 1000;

const MOST_EXAMPLES = 10;

interface Example {
  text: string;
  line: number;
}

interface Watch {
  column: number;
  rule: Rule;
  hasTellingName: boolean;
  seen: Set<string | undefined>;
  /** The first few values with each meaning. */
  examples: Map<Meaning, Example[]>;
}

/** Meanings that have too many values for `--where` to name each. */
const ENDLESS: Meaning[] = ['clock', 'count', 'other'];

const startsWithDigit = (cell = ''): boolean => cell.charCodeAt(0) >= 48 && cell.charCodeAt(0) <= 57;

function whereFlag(condition: string): string {
  // A shell may expand ! between double quotes.
  if (/^[\w.=\u00a1-\u1fff\u2100-\uffff]+$/.test(condition)) return `--where ${condition}`;
  return `--where '${printable(condition.slice(0, 200)).replaceAll("'", "'\\''")}'`;
}

/** Suggests a `--where` that keeps the values that count. Where those are too many to name, it leaves out the others. */
function adviceFor(name: string, examples: Watch['examples'], negative: Meaning[]): string {
  const kept = [...examples.keys()].filter((meaning) => !negative.includes(meaning));
  const left = [...examples.keys()].filter((meaning) => negative.includes(meaning));
  const textsOf = (meanings: Meaning[]): string[] =>
    meanings.flatMap((meaning) => examples.get(meaning) ?? []).map(({ text }) => valueIn(text));
  const hasManyValues = hasAny(kept, ['clock', 'count']) || textsOf(kept).length >= MOST_EXAMPLES;
  if (hasManyValues && !hasAny(left, ENDLESS))
    return `Leave those out with ${textsOf(left)
      .map((text) => whereFlag(`${name}!=${text}`))
      .join(' ')}.`;
  const [first = 'VALUE'] = textsOf(kept);
  return `Keep those that are with ${whereFlag(`${name}=${first}`)}, and repeat --where for each value that counts.`;
}

export class Absences {
  readonly #sample: Sample;
  #watches: Watch[];

  /** In one person's file, a column of nothing but yes and no is the habit, whatever its name. */
  constructor(sample: Sample, used: (number | undefined)[], isOnePerson: boolean) {
    this.#sample = sample;
    this.#watches = allColumns(sample)
      .slice(0, MOST_COLUMNS)
      .filter((column) => !used.includes(column))
      .map((column) => {
        const named = ruleFor(sample.header?.[column] ?? '');
        const name = simplified(sample.header?.[column] ?? '');
        const isFreeText = REMARK_NAME.test(name) || /name$|昵称|姓名/.test(name);
        const rule = named ?? (isFreeText ? freeText : isOnePerson ? flags : anyColumn);
        const hasTellingName = named !== undefined && named !== flags;
        return { column, rule, hasTellingName, seen: new Set(), examples: new Map() };
      });
  }

  see(cells: string[], line: number): void {
    for (const watch of this.#watches) {
      const { column, seen, examples } = watch;
      const cell = cells[column];
      const isOpenEnded = seen.size === MOST_VALUES && !watch.hasTellingName;
      if (isOpenEnded && examples.has('other')) this.#watches = this.#watches.filter((other) => other !== watch);
      // Among any number of times or amounts, a word such as "Absent" still counts.
      if ((isOpenEnded && startsWithDigit(cell)) || seen.has(cell)) continue;
      if (seen.size < MOST_VALUES) seen.add(cell);
      const alike = getOrAdd(examples, meaningOf(cell), () => []);
      if (alike.length < MOST_EXAMPLES && !alike.some(({ text }) => valueIn(text) === valueIn(cell)))
        alike.push({ text: cell?.trim() ?? '', line });
    }
  }

  /** Called after the last row. A column passes if `--where` has chosen among its values. */
  refuseAny(unit: string, where: Where): void {
    for (const { column, rule, hasTellingName, seen, examples } of this.#watches) {
      if (hasTellingName && seen.has(UNSAVED_FORMULA))
        throw invalid(
          `Nothing was imported, because ${quote(nameOf(this.#sample, column))} may say which rows are check-ins, and has formulas without a saved value. Open the workbook in a spreadsheet, and save it again.`,
        );
      const found = [...examples.keys()];
      const negative = rule(found);
      const absent = examples.get(found.find((meaning) => negative.includes(meaning)) as Meaning)?.[0];
      const isConstant = new Set([...seen].map((cell = '') => cell.trim().toLowerCase())).size < 2;
      if (!absent || isConstant || where.decides(column)) continue;
      const name = this.#sample.header?.[column] || String(column + 1);
      throw invalid(
        `Nothing was imported, because ${quote(nameOf(this.#sample, column))} seems to say that some rows are not check-ins, as with ${quote(absent.text)} at ${unit} ${absent.line}. ${adviceFor(name, examples, negative)}`,
      );
    }
  }
}
