// Exact counts from the bitmaps: the reports, and the users of a segment.

import { z } from 'zod';
import { type Caller, demandProgram, reaches } from '../access/permissions.js';
import { activeQuery, activeReport, activeRowShape } from '../analytics/reports/active.js';
import { dropOffQuery, dropOffReport, dropOffRowShape } from '../analytics/reports/drop-off.js';
import { frequencyReport, frequencyRowShape } from '../analytics/reports/frequency.js';
import { funnelQuery, funnelReport, funnelShape } from '../analytics/reports/funnel.js';
import { lifecycleReport, lifecycleRowShape } from '../analytics/reports/lifecycle.js';
import { periodQuery, rangeQuery } from '../analytics/reports/report.js';
import { retentionQuery, retentionReport, retentionShape } from '../analytics/reports/retention.js';
import { type Segment, segmentField as segment } from '../analytics/segment.js';
import { allUsers, countUsers, hasUser, pageOfUsers, SEGMENT_CURSOR } from '../analytics/segment-users.js';
import type { CheckedSegment } from '../analytics/selections.js';
import { functionField, type UserId } from '../input/fields.js';
import { normalizeJson } from '../input/lenient-json.js';
import { flag, nextCursor, object, text, whole } from '../input/shapes.js';
import { limits } from '../plumbing/limits.js';
import type { OnProgress } from '../plumbing/progress.js';
import type { Engine } from './engine.js';
import { cursorLike, pageLimit, user } from './fields.js';
import { type Fields, type Http, type Operation, operation } from './operation.js';

const segmentOverHttp = segment.transform((checked): CheckedSegment => ({ ...checked, isOverHttp: true }));

/** Told how many accounts have been read for a segment by streak or balance. */
const onProgress = functionField<OnProgress>().optional();

const segmentAsJson = z
  .string({ error: 'must be one segment as JSON.' })
  .transform((json, context) => {
    try {
      return normalizeJson(segment, JSON.parse(json)) as Segment;
    } catch {
      context.addIssue('is not valid JSON. Give a segment, as {"tag":"vip"}.');
      return z.NEVER;
    }
  })
  .pipe(segmentOverHttp)
  .describe('Counts only these users: a segment as JSON.');

const stepsWithCommas = z
  .string({ error: 'must be one list with commas, as signup,purchase.' })
  .transform((steps) => steps.split(','))
  .pipe(funnelQuery.shape.steps)
  .describe('Programs or events in order, with commas between them.');

const heavyRead = { access: { role: 'read', checksPrograms: true }, share: 'query' } as const;

interface ReportDeclaration<Query extends z.ZodObject, Result> {
  name: string;
  /** The end of its routes' path. Default: `name`. */
  path?: string;
  summary: string;
  query: Query;
  /** The programs and events that it reads, apart from those of `within`. A limited key must reach each. */
  sources(query: z.output<Query>): string[];
  /** Fields that a URL gives in another form. */
  inUrl?: Fields;
  run(engine: Engine, query: z.output<Query>): Promise<Result>;
  result: z.ZodType<NoInfer<Result>>;
}

/** A report has two routes: a GET, and a POST for a segment that is too long for a URL. */
function report<Query extends z.ZodObject, Result>(
  declaration: ReportDeclaration<Query, Result>,
): Operation<(query: z.input<Query> & { onProgress?: OnProgress }) => Promise<Result>> {
  const {
    name,
    path = name,
    summary,
    query,
    sources,
    inUrl,
    run,
    result,
  } = declaration as ReportDeclaration<z.ZodObject, unknown>;
  const route = {
    ...heavyRead,
    path: `/v1/reports/${path}`,
    summary,
    answers: { 200: 'Exact counts, which follow a write within 5 seconds.' },
    authorize(caller: Caller, input: { within?: CheckedSegment }): void {
      for (const source of [...sources(input), ...(input.within?.sources ?? [])]) demandProgram(caller, source);
    },
  };
  const fieldsWith = (within: z.ZodType): Http['fields'] => ({ within: within.optional(), onProgress: null });
  const http: Http<object>[] = [
    { ...route, id: `${name}Report`, method: 'GET', fields: { ...inUrl, ...fieldsWith(segmentAsJson) } },
    {
      ...route,
      id: `${name}ReportFromBody`,
      method: 'POST',
      bodyBytes: limits.documentBodyBytes,
      fields: fieldsWith(segmentOverHttp),
    },
  ];
  return operation({
    input: { ...query.shape, onProgress },
    run: (engine, { onProgress, ...asked }: { within?: CheckedSegment; onProgress?: OnProgress }) =>
      run(engine, { ...asked, within: asked.within && { ...asked.within, onProgress } }),
    result,
    http,
  }) as Operation<never>;
}

export const reports = {
  active: report({
    name: 'active',
    summary: 'Active users by day, week or month',
    query: activeQuery,
    sources: ({ source }) => [source],
    run: activeReport,
    result: z.array(activeRowShape),
  }),

  retention: report({
    name: 'retention',
    summary: 'How many of each cohort came back',
    query: retentionQuery,
    sources: ({ source, returnSource = source }) => [source, returnSource],
    run: retentionReport,
    result: retentionShape,
  }),

  lifecycle: report({
    name: 'lifecycle',
    summary: 'New, returning, resurrected and dormant users',
    query: periodQuery,
    sources: ({ source }) => [source],
    run: lifecycleReport,
    result: z.array(lifecycleRowShape),
  }),

  /** How many users were active on exactly 1, 2, 3 … days. Ascending, without zeros. */
  frequency: report({
    name: 'frequency',
    summary: 'How many users were active on 1, 2, 3 … days',
    query: rangeQuery,
    sources: ({ source }) => [source],
    run: frequencyReport,
    result: z.array(frequencyRowShape),
  }),

  /** How many users took each step, in order and within `withinDays` of their first day in the range with the first step. */
  funnel: report({
    name: 'funnel',
    summary: 'How many users went on from each step to the next',
    query: funnelQuery,
    sources: ({ steps }) => steps,
    inUrl: { steps: stepsWithCommas },
    run: funnelReport,
    result: funnelShape,
  }),

  /** How many of the runs of active days that began in the range reached their 1st, 2nd, 3rd … day. */
  dropOff: report({
    name: 'dropOff',
    path: 'drop-off',
    summary: 'How many runs of active days reached day 1, 2, 3 …',
    query: dropOffQuery,
    sources: ({ source }) => [source],
    run: dropOffReport,
    result: z.array(dropOffRowShape),
  }),
};

const segmentRoute = {
  ...heavyRead,
  method: 'POST',
  bodyBytes: limits.documentBodyBytes,
  fields: { segment: segmentOverHttp, onProgress: null },
  authorize(caller: Caller, { segment }: { segment: CheckedSegment }): void {
    for (const source of segment.sources) demandProgram(caller, source);
    // `not` on its own would show a limited key the users of every program.
    if (segment.reachesOthers) demandProgram(caller, undefined);
  },
} as const;

const userPageShape = object({ users: z.array(text), nextCursor });
export interface UserPage extends z.infer<typeof userPageShape> {}

export const segments = {
  count: operation({
    input: { segment, onProgress },
    positional: (segment: Segment) => ({ segment }),
    run: (engine, { segment, onProgress }) => countUsers(engine, { ...segment, onProgress }),
    result: whole,
    http: {
      ...segmentRoute,
      id: 'countSegment',
      path: '/v1/segments/count',
      summary: 'How many users a segment has',
      answers: { 200: 'The exact count.' },
      wrap: 'count',
    },
  }),

  has: operation({
    input: { segment, user },
    positional: (segment: Segment, user: UserId) => ({ segment, user }),
    run: (engine, { segment, user }) => hasUser(engine, segment, user),
    result: flag,
    http: {
      ...segmentRoute,
      id: 'segmentHas',
      path: '/v1/segments/has',
      summary: 'Whether a user is in a segment',
      answers: { 200: 'False for an unknown user.' },
      wrap: 'has',
    },
  }),

  /** In the order in which the users were first seen. */
  users: operation({
    input: { segment, onProgress },
    positional: (segment: Segment) => ({ segment }),
    async *run(engine, { segment, onProgress }): AsyncIterable<string> {
      yield* allUsers(engine, { ...segment, onProgress });
    },
  }),

  /** The same users, a page at a time. `limit` is 100 by default. */
  usersPage: operation({
    input: { segment, limit: pageLimit(100), cursor: cursorLike(SEGMENT_CURSOR).optional(), onProgress },
    positional: (segment: Segment) => ({ segment }),
    run: (engine, { segment, limit, cursor, ...reading }): Promise<UserPage> =>
      pageOfUsers(engine, { ...segment, ...reading }, limit, cursor),
    result: userPageShape,
    http: {
      ...segmentRoute,
      id: 'segmentUsers',
      path: '/v1/segments/users',
      summary: "A segment's users",
      answers: { 200: 'A page, in the order in which they were first seen.' },
      inputFrom: (caller) => ({
        requireReach: (program: string) => reaches(caller, program) || demandProgram(caller, undefined),
      }),
    },
  }),
};
