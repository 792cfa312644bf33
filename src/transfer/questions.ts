// What an import cannot decide by itself. All such questions are gathered, and refused at once.
import { DaybitError } from '../plumbing/errors.js';
import type { ImportBalancesOptions, ImportFileOptions } from './api.js';
import { shellWord } from './shell-words.js';

/** Options to add to those of the call. `where` has conditions to add to those that it had. */
export type AnswerOptions = Omit<ImportFileOptions & ImportBalancesOptions, 'where' | 'onProgress'> & {
  where?: string[];
};

export interface ImportQuestion {
  /** The option that settles it. For a column that may say which rows are check-ins, that is `where`. */
  option: keyof AnswerOptions;
  /** Whole sentences, with a doubtful column's values and their counts. */
  text: string;
  /** For a doubtful column: its name, and its values over the whole input. `keep` is what the first answer does. */
  column?: string;
  values?: { value: string; rows: number; keep: boolean }[];
  /** Set on such a column if a workbook's filter hides rows. `values` does not count those, but `allRows` keeps them. */
  hasFilter?: boolean;
  /** Each settles this question, the likeliest first. */
  choices: AnswerOptions[];
  /** Such as `YYYY-MM`. It stands in a choice for a value that only the caller knows. */
  placeholder?: string;
}

export interface ImportAnswer {
  /** They settle every question. */
  options: AnswerOptions;
  /** The `rows` that the import then has. */
  rows: number;
}

export const rowsInWords = (rows: number): string => `${rows} row${rows === 1 ? '' : 's'}`;
export const flagName = (option: string): string => `--${option.replace(/[A-Z]/g, '-$&').toLowerCase()}`;

/** The options that settle each question in its likeliest way. */
export const firstChoices = (questions: ImportQuestion[]): AnswerOptions =>
  Object.assign({}, ...questions.map(({ choices }) => choices[0]));

/** Options as the command line's flags, quoted for a shell. */
export function flagsOf(options: AnswerOptions): string {
  const flags = Object.entries(options).flatMap(([option, given]) => {
    const flag = flagName(option);
    // After a space, a value such as --help would be taken for a flag.
    const withValue = (text: string): string =>
      /^-/.test(text) ? shellWord(`${flag}=${text}`) : `${flag} ${shellWord(text)}`;
    return [given].flat().map((value) => (value === true ? flag : withValue(String(value))));
  });
  return flags.join(' ');
}

/** The `invalid_input` of an import that has questions. Its message is the `explanation`, and then the answers. */
export class UndecidedImport extends DaybitError {
  readonly questions: ImportQuestion[];
  /** The most sensible first. */
  readonly answers: ImportAnswer[];
  readonly explanation: string;

  constructor(questions: ImportQuestion[], answers: ImportAnswer[] = []) {
    const explanation = [
      'Nothing was imported, because this is undecided:',
      ...questions.map(({ text }) => `- ${text}`),
    ];
    const cures = answers.map(({ options, rows }) => `  ${flagsOf(options)}  (keeps ${rowsInWords(rows)})`);
    super('invalid_input', [...explanation, ...(cures.length > 0 ? ['Import again with:'] : []), ...cures].join('\n'));
    this.questions = questions;
    this.answers = answers;
    this.explanation = explanation.join('\n');
  }
}
