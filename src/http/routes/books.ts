import { z } from 'zod';
import { demandProgram, demandTags } from '../../access/permissions.js';
import type { EntryPage, PrizeStock, RewardsRow } from '../../books/api.js';
import { rewardsFields } from '../../books/rewards-report.js';
import type { Estimate } from '../../check-ins/api.js';
import { estimateFields } from '../../check-ins/estimate.js';
import { dayField, strict } from '../../input/fields.js';
import { invalid } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { cursor, pageLimit } from '../requests.js';
import { route } from '../route.js';
import { entry, nextCursor, rules, text, whole } from '../shapes.js';

const prizeStock = z.object({
  pool: text,
  prize: text,
  won: whole,
  wonToday: whole,
  left: whole.nullable().describe('Null for a prize without `stock.total`.'),
}) satisfies z.ZodType<PrizeStock>;

const entryPage = z.object({
  entries: z.array(z.object({ user: text, entry })),
  nextCursor,
}) satisfies z.ZodType<EntryPage>;

const rewardsRow = z.object({
  period: text,
  asset: text,
  issued: whole,
  spent: whole,
  expired: whole,
  takenBack: whole,
  erased: whole,
  outstanding: whole.nullable().describe("Null for an asset that is in another program's wallet."),
  byRule: z.record(text, whole).describe('The part of `issued` that each rule or boost paid.'),
}) satisfies z.ZodType<RewardsRow>;

const estimate = z.object({
  users: whole,
  checkIns: whole,
  totals: z.array(z.object({ rule: text, asset: text, amount: z.number() })),
  newProgram: z.boolean().describe('True if everybody started at zero, and false if their earlier days counted.'),
  sample: whole.optional().describe('How many users were played, if a sample was asked for.'),
}) satisfies z.ZodType<Estimate>;

/** Each shows all users together, so no user token reaches it. */
const keysOnly = { access: { role: 'read' }, share: 'query' } as const;

export const bookRoutes = [
  route({
    ...keysOnly,
    id: 'stock',
    method: 'GET',
    path: '/v1/programs/{program}/stock',
    summary: 'How often each prize has been won, and how many are left',
    answers: { 200: ['The prizes of the present rules.', z.array(prizeStock)] },
    handle: ({ daybit, params }) => daybit.program(params.program).stock(),
  }),
  route({
    ...keysOnly,
    id: 'entries',
    method: 'GET',
    path: '/v1/programs/{program}/entries',
    summary: "Every user's ledger entries of some UTC days",
    query: strict({ from: dayField, to: dayField, limit: pageLimit.describe('Default 100.'), cursor }),
    answers: { 200: ['A page: by day, then by user, oldest first.', entryPage] },
    handle: ({ daybit, params, query }) => daybit.program(params.program).entriesPage(query),
  }),
  route({
    ...keysOnly,
    access: { role: 'read', checksPrograms: true },
    id: 'rewardsReport',
    method: 'GET',
    path: '/v1/reports/rewards',
    summary: 'What was issued, spent, expired, taken back and erased',
    query: strict(rewardsFields),
    answers: { 200: ['By period, then by asset.', z.array(rewardsRow)] },
    handle({ daybit, caller, query }) {
      demandProgram(caller, query.program);
      return daybit.analytics.rewards(query);
    },
  }),
  route({
    ...keysOnly,
    access: { role: 'read', checksPrograms: true },
    id: 'estimateProgram',
    method: 'POST',
    path: '/v1/program-estimates',
    summary: 'What some rules would have paid for real check-ins',
    description: 'It takes time in proportion to the users played. Give `sample` for a large source.',
    body: strict({ rules, ...estimateFields }),
    bodyBytes: limits.documentBodyBytes,
    answers: { 200: ['Prizes are at their expected value, up to their stock. Nothing is stored.', estimate] },
    handle({ daybit, caller, request, body: { rules, ...options } }) {
      demandProgram(caller, options.source);
      demandTags(caller, rules.boosts);
      // It can take minutes, so it ends with the next page of users once nobody waits for it.
      const onProgress = (): void => {
        if (request.socket.destroyed) throw invalid('The client has left.');
      };
      return daybit.programs.estimate(rules, { ...options, onProgress });
    },
  }),
];
