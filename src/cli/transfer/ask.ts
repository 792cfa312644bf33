// An import's questions as prompts. The library of prompts is loaded with this file, so import it only when there are any.

import { isCancel, multiselect, select, text } from '@clack/prompts';
import { printable, quote } from '../../plumbing/errors.js';
import { fileOptions } from '../../transfer/options.js';
import { type AnswerOptions, flagsOf, type ImportQuestion } from '../../transfer/questions.js';
import { Interrupted } from '../exit.js';
import { counted } from '../output.js';

// A terminal that has not been told its size reports 0, and the prompts would have one letter on each line.
process.stdout.columns ||= 80;
process.stdout.rows ||= 24;

function answered<Value>(value: Value): Exclude<Value, symbol> {
  if (isCancel(value)) throw new Interrupted('Nothing was imported.');
  return value as Exclude<Value, symbol>;
}

async function tickValues({ column, values = [], choices }: ImportQuestion): Promise<AnswerOptions> {
  const options = values.map(({ value, rows }) => ({ value, label: `${quote(value)}: ${counted(rows, 'row')}` }));
  const initialValues = values.flatMap(({ value, keep }) => (keep ? value : []));
  const message = `Which values of ${quote(column)} count?`;
  const ticked = answered(await multiselect({ message, options, initialValues }));
  if (choices[0] && values.every(({ value, keep }) => keep === ticked.includes(value))) return choices[0];
  const unticked = values.flatMap(({ value }) => (ticked.includes(value) ? [] : `${column}!=${value}`));
  return unticked.length > 0 ? { where: unticked } : { allRows: true };
}

export async function ask(question: ImportQuestion): Promise<AnswerOptions> {
  if (question.values) return tickValues(question);
  const { option, choices, placeholder } = question;
  const message = printable(question.text);
  const options = choices.map((value) => ({ value, label: flagsOf(value) }));
  const choice = choices.length === 1 && placeholder ? choices[0] : answered(await select({ message, options }));
  if (!placeholder || choice?.[option] !== placeholder) return choice as AnswerOptions;
  const validate = (typed = ''): string | undefined =>
    fileOptions[option as keyof typeof fileOptions].safeParse(typed).error?.issues[0]?.message;
  return { ...choice, [option]: answered(await text({ message, placeholder, validate })) };
}
