// An import's questions as prompts. The library of prompts is loaded with this file, so import it only when there are any.

import { isCancel, multiselect, select, text } from '@clack/prompts';
import { printable, quote } from '../../plumbing/errors.js';
import { balanceOptions, fileOptions } from '../../transfer/options.js';
import { type AnswerOptions, flagsOf, type ImportQuestion } from '../../transfer/questions.js';
import { Interrupted } from '../exit.js';
import { counted } from '../output.js';

const FIELDS = { ...balanceOptions, ...fileOptions };
/** A longer list may lack some of its column's values, so the question's choices are offered instead. */
const MOST_TICKS = 50;

// A terminal that has not been told its size reports 0, and the prompts would have one letter on each line.
process.stdout.columns ||= 80;
process.stdout.rows ||= 24;

function answered<Value>(value: Value): Exclude<Value, symbol> {
  if (isCancel(value)) throw new Interrupted('Nothing was imported.');
  return value as Exclude<Value, symbol>;
}

async function tickValues({ column, values = [], hasFilter, choices }: ImportQuestion): Promise<AnswerOptions> {
  const options = values.map(({ value, rows }) => ({ value, label: `${quote(value)}: ${counted(rows, 'row')}` }));
  const initialValues = values.flatMap(({ value, keep }) => (keep ? value : []));
  const message = `Which values of ${quote(column)} count?`;
  const ticked = answered(await multiselect({ message, options, initialValues }));
  if (choices[0]?.where && values.every(({ value, keep }) => keep === ticked.includes(value))) return choices[0];
  const unticked = values.map(({ value }) => value).filter((value) => !ticked.includes(value));
  // A condition drops an = that follows its operator, so that of a value is doubled.
  const condition = (operator: string) => (value: string) => column + operator + value.replace(/^=/, '==');
  if (unticked.length > 0) return { where: unticked.map(condition('!=')) };
  return hasFilter ? { where: ticked.map(condition('=')) } : { allRows: true };
}

export async function ask(question: ImportQuestion): Promise<AnswerOptions> {
  if (question.values && question.values.length <= MOST_TICKS) return tickValues(question);
  const { choices, placeholder = '' } = question;
  const message = printable(question.text);
  const blankIn = (choice = {}): string | undefined => Object.entries(choice).find(([, it]) => it === placeholder)?.[0];
  const options = choices.map((value) => ({ value, label: flagsOf(value) }));
  const hasChoice = choices.length > 1 || choices.some((choice) => !blankIn(choice));
  const choice = hasChoice ? answered(await select({ message: `${message} (Esc stops.)`, options })) : choices[0];
  const blank = (choice ? blankIn(choice) : question.option) as keyof typeof FIELDS | undefined;
  if (!blank) return { ...choice };
  const validate = (typed = ''): string | undefined => FIELDS[blank].safeParse(typed).error?.issues[0]?.message;
  const typed = await text({ message: hasChoice ? flagsOf({ ...choice }) : message, placeholder, validate });
  return { ...choice, [blank]: answered(typed) };
}
