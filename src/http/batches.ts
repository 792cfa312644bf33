// A batch has a result or a problem for each item, and a bad item fails alone.
import { z } from 'zod';
import { DaybitError } from '../core/errors.js';
import { parse, strict } from '../core/fields.js';
import { limits } from '../core/limits.js';
import type { Problem } from './problems.js';
import { listOf } from './requests.js';
import type { Call, Route } from './route.js';
import { named, problem, whole } from './shapes.js';

export interface ItemResult {
  /** What the item would have got as a request of its own. */
  status: number;
  result: unknown;
}

type BatchCall<Params> = Call<Params, unknown, { items: unknown[] }>;

/** The parts of a route that make it a batch of `item`. */
export function batchOf<Item, Params>(
  name: string,
  item: z.ZodType<Item>,
  result: z.ZodType,
  each: (item: Item, call: BatchCall<Params>, index: number) => Promise<ItemResult>,
): Pick<Route<string, unknown, { items: unknown[] }>, 'body' | 'bodyBytes' | 'answers'> & {
  handle(call: BatchCall<Params>): Promise<unknown>;
} {
  named(name, item);
  const results = z.array(z.union([z.object({ status: whole, result }), z.object({ status: whole, problem })]));
  return {
    body: strict({ items: listOf(name, limits.batchItems) }),
    bodyBytes: limits.listBodyBytes,
    answers: { 200: ['For each item, in order: its own status, and a result or a problem.', z.object({ results })] },
    async handle(call) {
      async function settle(given: unknown, index: number): Promise<ItemResult | { status: number; problem: Problem }> {
        try {
          return await each(parse(item, given, `body.items[${index}]`), call, index);
        } catch (error) {
          // What is not found is in the path, so it is the whole request's fault.
          if (error instanceof DaybitError && error.code === 'not_found') throw error;
          const problem = call.services.problems.describe(error, call.request);
          return { status: problem.status, problem };
        }
      }
      return { results: await Promise.all(call.body.items.map(settle)) };
    },
  };
}
