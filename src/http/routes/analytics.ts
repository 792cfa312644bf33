import { z } from 'zod';
import { demandProgram } from '../../access/permissions.js';
import type { Segment } from '../../analytics/api.js';
import { rangeQuery, reportQuery } from '../../analytics/report.js';
import { expecting, nameField, oneOf, strict, userField, wholeNumber } from '../../input/fields.js';
import { limits } from '../../plumbing/limits.js';
import { dropNulls } from '../nulls.js';
import { cursor, numberInQuery } from '../requests.js';
import { type Call, type Route, route } from '../route.js';
import { demandSegment, demandSourcesOf } from '../segment-scope.js';
import { nextCursor, text, whole } from '../shapes.js';

/** The library checks the rest, with a bound on depth. */
const segment = z
  .custom<Segment>((value) => typeof value === 'object' && value !== null, expecting('a segment, as {"tag":"vip"}'))
  .meta({ $ref: '#/components/schemas/Segment' });

const segmentInQuery = z
  .string(expecting('one segment as JSON'))
  .transform((json, context): unknown => {
    try {
      return dropNulls(segment, JSON.parse(json));
    } catch {
      context.addIssue('is not valid JSON. Give a segment, as {"tag":"vip"}.');
      return z.NEVER;
    }
  })
  .describe('Counts only these users: a segment as JSON.');

type NumberField = (field: z.ZodNumber) => z.ZodType<number>;

/** A report takes its query as a query string, or as a body for a segment that is too long for a URL. */
function report(
  name: 'active' | 'lifecycle' | 'frequency' | 'retention',
  summary: string,
  fields: (number: NumberField) => z.ZodRawShape,
  shape: z.ZodType,
): Route[] {
  const shared = {
    path: `/v1/reports/${name}`,
    summary,
    access: { role: 'read', checksPrograms: true },
    share: 'query',
    answers: { 200: ['Exact counts, which follow a write within 5 seconds.', shape] },
  } satisfies Partial<Route>;
  const run = ({ daybit, caller }: Call, query: Record<string, unknown>): Promise<unknown> => {
    for (const source of [query.source, query.returnSource ?? query.source]) demandProgram(caller, String(source));
    demandSourcesOf(caller, query.within);
    return daybit.analytics[name](query as never);
  };
  return [
    route({
      ...shared,
      id: `${name}Report`,
      method: 'GET',
      query: strict({ ...fields(numberInQuery), within: segmentInQuery.optional() }),
      handle: (call) => run(call, call.query),
    }),
    route({
      ...shared,
      id: `${name}ReportFromBody`,
      method: 'POST',
      body: strict({ ...fields((field) => field), within: segment.optional() }),
      bodyBytes: limits.documentBodyBytes,
      handle: (call) => run(call, call.body),
    }),
  ];
}

function segmentOf({ caller, body }: Call<unknown, unknown, { segment: Segment }>): Segment {
  demandSegment(caller, body.segment);
  return body.segment;
}

const complete = z.boolean().describe("True once the period's last day is over.");
const segmentRoute = {
  method: 'POST',
  access: { role: 'read', checksPrograms: true },
  share: 'query',
  bodyBytes: limits.documentBodyBytes,
} as const;

export const analyticsRoutes = [
  ...report(
    'active',
    'Active users by day, week or month',
    (number) => ({
      ...reportQuery,
      rolling: number(wholeNumber(1, limits.rollingDays)).optional().describe('Counts this many days up to each day.'),
    }),
    z.array(z.object({ period: text, users: whole, complete })),
  ),
  ...report(
    'retention',
    'How many of each cohort came back',
    (number) => ({
      ...reportQuery,
      periods: number(wholeNumber(0, limits.retentionPeriods)).describe('How long each cohort is followed.'),
      returnSource: nameField.optional().describe('What counts as coming back. Default: `source`.'),
      cohort: oneOf(['first', 'any']).optional(),
      mode: oneOf(['on', 'on_or_after']).optional(),
    }),
    z.object({
      cohorts: z.array(
        z.object({ period: text, size: whole, returned: z.array(whole.nullable()), completePeriods: whole }),
      ),
      mean: z.array(z.number().nullable()),
    }),
  ),
  ...report(
    'lifecycle',
    'New, returning, resurrected and dormant users',
    () => reportQuery,
    z.array(z.object({ period: text, new: whole, returning: whole, resurrected: whole, dormant: whole, complete })),
  ),
  ...report(
    'frequency',
    'How many users were active on 1, 2, 3 … days',
    () => rangeQuery,
    z.array(z.object({ days: whole, users: whole })),
  ),
  route({
    ...segmentRoute,
    id: 'countSegment',
    path: '/v1/segments/count',
    summary: 'How many users a segment has',
    body: strict({ segment }),
    answers: { 200: ['The exact count.', z.object({ count: whole })] },
    handle: async (call) => ({ count: await call.daybit.analytics.count(segmentOf(call)) }),
  }),
  route({
    ...segmentRoute,
    id: 'segmentHas',
    path: '/v1/segments/has',
    summary: 'Whether a user is in a segment',
    body: strict({ segment, user: userField }),
    answers: { 200: ['False for an unknown user.', z.object({ has: z.boolean() })] },
    handle: async (call) => ({ has: await call.daybit.analytics.has(segmentOf(call), call.body.user) }),
  }),
  route({
    ...segmentRoute,
    id: 'segmentUsers',
    path: '/v1/segments/users',
    summary: "A segment's users",
    body: strict({
      segment,
      limit: wholeNumber(1, limits.pageSize).optional().describe('Default 100.'),
      cursor,
    }),
    answers: {
      200: ['A page, in the order in which they were first seen.', z.object({ users: z.array(text), nextCursor })],
    },
    handle: (call) =>
      call.daybit.analytics.usersPage(segmentOf(call), { limit: call.body.limit, cursor: call.body.cursor }),
  }),
];
