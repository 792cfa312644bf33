// Every table is imported in the same way: look at its columns, make a plan, and run it. Where the columns leave a
// question, there is a plan for each likely choice. The input can be read only once, so those count its rows side by side.
import { DaybitError } from '../../plumbing/errors.js';
import { DayImport } from '../day-import.js';
import type { FileImport } from '../options.js';
import { type AnswerOptions, type ImportQuestion, UndecidedImport } from '../questions.js';
import type { Understood } from '../run-import.js';
import { type LayoutOf, type Plan, planOf } from './run-plan.js';
import type { Table } from './table.js';

const MOST_PLANS = 4;

export function importTable(
  days: DayImport,
  table: Table,
  options: FileImport,
  layoutOf: LayoutOf,
): Promise<Understood> {
  const planFor = (chosen?: AnswerOptions): Plan =>
    planOf(chosen ? new DayImport(days.target) : days, table, options, layoutOf, chosen);
  return runPlans(table, planFor, () => days.afterPage());
}

export async function runPlans(
  table: Table,
  planFor: (chosen?: AnswerOptions) => Plan,
  afterPage?: () => Promise<void>,
): Promise<Understood> {
  const asked: ImportQuestion[] = [];
  /** A layout throws the first question that it meets, and is tried again with each choice. A choice that fails is dropped. */
  function plansFor(chosen?: AnswerOptions): Plan[] {
    try {
      return [planFor(chosen)];
    } catch (error) {
      const [question] = error instanceof UndecidedImport ? error.questions : [];
      if (!question && !(chosen && error instanceof DaybitError)) throw error;
      if (question && !asked.some(({ option }) => option === question.option)) asked.push(question);
      return question?.choices.flatMap((choice) => plansFor({ ...chosen, ...choice })) ?? [];
    }
  }
  const plans = new Set(plansFor().slice(0, MOST_PLANS));
  try {
    for await (const rows of plans.size > 0 ? table.rows : []) {
      for (const plan of plans) {
        try {
          plan.read(rows);
        } catch (error) {
          if (asked.length === 0 || !(error instanceof DaybitError)) throw error;
          plans.delete(plan);
        }
      }
      await afterPage?.();
    }
    const outcomes = [...plans].map((plan) => ({ plan, ...plan.outcome() }));
    const likeliest = outcomes.find(({ answers }) => answers.length > 0) ?? outcomes[0];
    const questions = [...asked, ...(likeliest?.questions ?? [])];
    if (likeliest && questions.length === 0) return await likeliest.plan.finish();
    const answers = outcomes.flatMap((one) => (one === likeliest ? one.answers : one.answers.slice(0, 1)));
    throw new UndecidedImport(questions, answers);
  } finally {
    for (const plan of plans) plan.close();
  }
}
