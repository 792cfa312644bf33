// The values of one column with their counts, in bounded memory, and which of them are absences.
import { getOrAdd, sum } from '../../../plumbing/collections.js';
import { quote } from '../../../plumbing/errors.js';
import { flagsOf, type ImportQuestion, rowsInWords } from '../../questions.js';
import { conditionOn } from '../../where.js';
import type { ColumnRule } from './absence-rules.js';
import { MEANING_NAMES, type Meaning, meaningOf } from './cell-meanings.js';

/** For each meaning. A column with more texts than this is free text, unless its name says otherwise. */
const MOST_VALUES = 64;
const LISTED_VALUES = 20;
/** A number or a time that is neither zero nor a database's mark for no value. */
const FIGURE = /^(?!1970|0001)(?=\d.{0,40}$)[0:.,]*[1-9][\d:.,/+ TZAPM-]*$/;

export interface Value {
  /** Null for all the further values of a meaning that has too many. */
  text: string | null;
  meaning: Meaning;
  /** The meaning's place in `MEANING_NAMES`. */
  code: number;
  line: number;
  rows: number;
}

export interface Watch extends ColumnRule {
  column: number;
  /** As a condition names it. */
  name: string;
  /** By their text, and the further ones by their code. */
  values: Map<string | number, Value>;
  /** Once there are too many numbers or times, the next are counted here without being read. */
  figures?: Value;
  isFreeText?: boolean;
}

export const valuesOf = ({ values }: Watch, meanings?: Meaning[]): Value[] =>
  [...values.values()].filter(({ meaning }) => meanings?.includes(meaning) ?? true);

export function addValue(watch: Watch, text: string, line: number): Value {
  if (watch.figures && FIGURE.test(text)) return watch.figures;
  const meaning = meaningOf(text);
  const code = MEANING_NAMES.indexOf(meaning);
  const hasRoom = !watch.values.has(code) && valuesOf(watch, [meaning]).length < MOST_VALUES;
  const value = getOrAdd(watch.values, hasRoom ? text : code, () => ({
    text: hasRoom ? text : null,
    meaning,
    code,
    line,
    rows: 0,
  }));
  if (!hasRoom && FIGURE.test(text)) watch.figures = value;
  if (!hasRoom && meaning === 'other') watch.isFreeText ??= !watch.hasTellingName && !valuesOf(watch, ['absent'])[0];
  return value;
}

/** The absences among the values that have these meanings. A column that is the same in every row has none. */
export function absencesIn(watch: Watch, meanings?: Meaning[]): Value[] {
  const values = valuesOf(watch, meanings);
  const negative = watch.rule(values.map(({ meaning }) => meaning));
  const isConstant = new Set(values.map(({ text }) => text?.trim().toLowerCase())).size < 2;
  return isConstant ? [] : values.filter(({ meaning }) => negative.includes(meaning));
}

/** Names the values to leave out, or the one word to keep. Empty if there are too many values on both sides. */
export function conditionsFor(watch: Watch, absent: Value[]): string[] {
  const named = (values: Value[], operator: '=' | '!='): string[] => {
    const conditions = new Set(values.map(({ text }) => conditionOn(watch.name, operator, text)));
    return conditions.has(null) ? [] : ([...conditions] as string[]);
  };
  const kept = valuesOf(watch).filter((value) => !absent.includes(value));
  const [wanted, unwanted] = [named(kept, '='), named(absent, '!=')];
  const isOneWord = wanted.length === 1 && !['clock', 'count'].includes(kept[0]?.meaning ?? '');
  return isOneWord || unwanted.length === 0 ? wanted : unwanted;
}

export function questionOn(watch: Watch, unit: string, keepsAll: boolean): ImportQuestion {
  const [absent, sorted] = [absencesIn(watch), valuesOf(watch).sort((a, b) => b.rows - a.rows)];
  const rowsOf = (some: Value[]): number => sum(some.map(({ rows }) => rows));
  const listed = sorted.filter(({ text }) => text !== null).slice(0, LISTED_VALUES);
  const counts = listed.map(({ text, rows }) => `${quote(text)} (${rows})`);
  if (listed.length < sorted.length) counts.push(`others (${rowsOf(sorted) - rowsOf(listed)})`);
  const where = conditionsFor(watch, absent);
  const example = `${quote(absent[0]?.text?.trim())} at ${unit} ${absent[0]?.line}`;
  const cure = `${keepsAll ? 'If they all count, give --all-rows. Or leave' : 'Leave'} out ${rowsInWords(rowsOf(absent))} with ${flagsOf({ where }) || '--where'}.`;
  const choices = [...(where.length > 0 ? [{ where }] : []), { allRows: true }];
  const keeps = (value: Value): boolean => keepsAll || !absent.includes(value);
  return {
    option: 'where',
    text: `${quote(watch.name)} ${keepsAll ? 'may' : 'seems to'} say that some rows are not check-ins, as with ${example}. It has ${counts.join(', ')}. ${cure}`,
    column: watch.name,
    values: sorted.flatMap((one) => (one.text === null ? [] : { value: one.text, rows: one.rows, keep: keeps(one) })),
    choices: keepsAll ? choices.reverse() : choices,
  };
}
