// A batch has a result or a problem for each item, and a bad item fails alone.
import { z } from 'zod';
import { nameField, parse, strict } from '../input/fields.js';
import { named, whole } from '../input/shapes.js';
import { uncheckedListOf } from '../operations/fields.js';
import { AnswerSize } from '../plumbing/answer-size.js';
import { DaybitError } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { HttpError, type Problem, problemShape } from './problems.js';
import type { Call, Route } from './route.js';

export interface ItemResult {
  /** What the item would have got as a request of its own. */
  status: number;
  result: unknown;
}

type BatchCall<Params> = Call<Params, unknown, { items: unknown[] }>;

const RESULT_DROPPED = new HttpError(
  'outcome_unknown',
  'The item was handled, but the answer has no room for its result. Send it again, in a smaller batch.',
);

/**
 * The parts of a route that make it a batch of `item`. Its path has one parameter: a program or an event. `checkCount`
 * can refuse the whole batch before any item is written.
 */
export function batchOf<Item, Params>(
  name: string,
  item: z.ZodType<Item>,
  result: z.ZodType,
  each: (item: Item, call: BatchCall<Params>, index: number) => Promise<ItemResult>,
  checkCount?: (call: BatchCall<Params>) => Promise<void>,
): Pick<Route<string, unknown, { items: unknown[] }>, 'body' | 'bodyBytes' | 'share' | 'answers'> & {
  handle(call: BatchCall<Params>): Promise<unknown>;
} {
  named(name, item);
  const results = z.array(
    z.union([z.object({ status: whole, result }), z.object({ status: whole, problem: problemShape })]),
  );
  return {
    body: strict({ items: uncheckedListOf(name, limits.batchItems) }),
    bodyBytes: limits.listBodyBytes,
    share: 'batch',
    answers: { 200: ['For each item, in order: its own status, and a result or a problem.', z.object({ results })] },
    async handle(call) {
      const [[field, given]] = Object.entries(call.params as object) as [[string, string]];
      const [source, { items }, { batchSources, problems }] = [
        parse(nameField, given, field),
        call.body,
        call.services,
      ];

      const size = new AnswerSize();
      await checkCount?.(call);

      async function settle(index: number): Promise<ItemResult | { status: number; problem: Problem }> {
        try {
          const settled = await each(parse(item, items[index], `body.items[${index}]`), call, index);
          batchSources.add(source);
          if (!size.fits(settled)) throw RESULT_DROPPED;
          return settled;
        } catch (error) {
          // What is not found is in the path, so it is the whole request's fault.
          if (error instanceof DaybitError && error.code === 'not_found') throw error;
          const problem = problems.describe(error, call.request);
          return { status: problem.status, problem };
        }
      }

      // For a program or an event that is new to this server, one item is written first. Otherwise every item would ask SQL for it.
      const ahead = batchSources.has(source) ? -1 : items.findIndex((given) => item.safeParse(given).success);
      const first = ahead < 0 ? null : await settle(ahead);
      return { results: await Promise.all(items.map((_, index) => (index === ahead ? first : settle(index)))) };
    },
  };
}
