// Every table is imported in the same way: look at its columns, make a plan, and run it. Where the columns leave a
// question, there is a plan for each likely choice. The input can be read only once, so those count its rows side by side.
import { DaybitError } from '../../plumbing/errors.js';
import type { Understood } from '../day-import.js';
import type { LeftOutRows } from '../left-out.js';
import { type AnswerOptions, type ImportAnswer, type ImportQuestion, UndecidedImport } from '../questions.js';
import { Where } from '../where.js';
import { givenColumn } from './columns/choose.js';
import type { Sample } from './columns/header.js';
import { isBlank, type Row, type Table } from './table.js';
import { totalsTest } from './totals.js';

const MOST_PLANS = 4;

/** How the rows of one table become days or balances. */
export interface Plan {
  sample: Sample;
  /** If the table can have rows of totals: the column that names a row, in which they say so. */
  labelAt?: number;
  leftOut: LeftOutRows;
  /** Is given the rows below the header that meet `--where` and are no totals. */
  read(rows: Row[]): void;
  /** After the last row: what is undecided, and the answers that settle it. An answer's `rows` include its `bad` ones. */
  outcome(where: Where): { questions: ImportQuestion[]; answers: (ImportAnswer & { bad: number })[] };
  /** If nothing is undecided. */
  finish(): Promise<Understood>;
  close(): void;
}

interface Run {
  plan: Plan;
  /** The choices that the plan rests on. With any, it only counts its rows. */
  chosen?: AnswerOptions;
  where: Where;
  takes(row: Row): boolean;
}

function runOf(plan: Plan, table: Table, conditions?: string[], chosen?: AnswerOptions): Run {
  const { sample, labelAt } = plan;
  const where = new Where(conditions, (name) => givenColumn(sample, 'where', name, table.keys?.expect).at);
  const isTotal = labelAt === undefined ? undefined : totalsTest(table, sample, labelAt, conditions);
  function takes(row: Row): boolean {
    if (row.line <= sample.headerLine || isBlank(row)) return false;
    // A row that could not be split has no cells to test, and is kept to be reported.
    const reason = row.problem || where.keeps(row.cells) ? isTotal?.(row) && 'totals' : 'where';
    if (reason) plan.leftOut.add(reason);
    return !reason;
  }
  return { plan, chosen, where, takes };
}

/** Makes the plan's answers whole: each has the choices that it rests on, and skips its bad rows. */
function outcomeOf({ plan, chosen, where }: Run, skipsBad = false): Pick<UndecidedImport, 'questions' | 'answers'> {
  const { questions, answers } = plan.outcome(where);
  const skip = skipsBad ? undefined : { skipBadRows: true };
  if (skip && (chosen || questions[0]) && plan.leftOut.bad > 0 && answers[0]?.bad)
    questions.push({ option: 'skipBadRows', text: plan.leftOut.describeBad(), choices: [skip] });
  const whole = answers.map(({ options, rows, bad }) => ({
    options: { ...chosen, ...options, ...(bad > 0 && skip) },
    rows: rows - bad,
  }));
  return { questions, answers: whole.filter(({ rows }) => rows > 0) };
}

/** Reads the whole table, and gives the lines of the summary. If anything is undecided, it throws `UndecidedImport`. */
export async function runPlans(
  table: Table,
  options: Pick<AnswerOptions, 'where' | 'skipBadRows'>,
  planFor: (chosen?: AnswerOptions) => Plan,
  afterPage?: () => Promise<void>,
): Promise<Understood> {
  const asked: ImportQuestion[] = [];
  /** A plan throws the first question that it meets, and is tried again with each choice. A choice that fails is dropped. */
  function runsFor(chosen?: AnswerOptions): Run[] {
    try {
      return [runOf(planFor(chosen), table, options.where, chosen)];
    } catch (error) {
      const [question] = error instanceof UndecidedImport ? error.questions : [];
      if (!question && !(chosen && error instanceof DaybitError)) throw error;
      if (question && !asked.some(({ option }) => option === question.option)) asked.push(question);
      return question?.choices.flatMap((choice) => runsFor({ ...chosen, ...choice })) ?? [];
    }
  }
  const all = runsFor();
  const runs = new Set(all.slice(0, MOST_PLANS));
  try {
    for await (const rows of runs.size > 0 ? table.rows : []) {
      for (const run of runs) {
        try {
          run.plan.read(rows.filter(run.takes));
        } catch (error) {
          if (!run.chosen || !(error instanceof DaybitError)) throw error;
          runs.delete(run);
        }
      }
      await afterPage?.();
    }
    const outcomes = [...runs].map((run) => ({ ...run, ...outcomeOf(run, options.skipBadRows) }));
    const likeliest = outcomes.find(({ answers }) => answers.length > 0) ?? outcomes[0];
    const questions = [...asked, ...(likeliest?.questions ?? [])];
    const answers = outcomes.flatMap((one) => (one === likeliest ? one.answers : one.answers.slice(0, 1)));
    if (!likeliest || questions.length > 0) throw new UndecidedImport(questions, answers);
    table.keys?.refuseUnseen();
    const understood = await likeliest.plan.finish();
    return { ...table.understood, ...understood, ...likeliest.where.finish() };
  } finally {
    for (const { plan } of all) plan.close();
  }
}
