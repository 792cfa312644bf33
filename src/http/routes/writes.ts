import { hash } from 'node:crypto';
import { z } from 'zod';
import type { Queued } from '../../accounts/intake-api.js';
import type { CheckInOptions } from '../../check-ins/api.js';
import {
  amountsField,
  dayField,
  flagField,
  idempotencyKeyField,
  instantTextField,
  noteField,
  parse,
  someAmountsField,
  strict,
  type UserId,
  userField,
  zoneField,
} from '../../input/fields.js';
import { DaybitError } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import type { WriteResult } from '../../rules/results.js';
import { demand, demandKeyFor } from '../access.js';
import { batchOf } from '../batches.js';
import { flagInQuery } from '../requests.js';
import { type Call, type Route, route } from '../route.js';
import { queued, writeResult } from '../shapes.js';

const USER = '/v1/programs/{program}/users/{user}';
const STATUS = { recorded: 201, duplicate: 200, refused: 409 } as const;
const DRY_RUN = 'Gives the same answer and stores nothing.';

const note = noteField.optional().describe('Kept in the ledger entry.');
const checkInFields = {
  at: instantTextField.optional().describe('When it happened. A user token cannot give it.'),
  timeZone: zoneField.optional().describe("The user's zone from now on. A user token needs `time_zone` to give it."),
  note,
  keepTimeZone: flagField.optional().describe("Makes `timeZone` the user's zone although `at` is given."),
};

const write: Pick<Route, 'headers' | 'answers'> = {
  headers: ['Idempotency-Key'],
  answers: {
    200: ['It was done before, and nothing changed.', writeResult],
    201: ['Recorded.', writeResult],
    409: ['Refused by the rules; `reason` says why.', writeResult],
  },
};

/** The header's standard writes its value as a structured string: in quotes, with \" and \\ for those two characters. */
function unquoted(header: string): string {
  return /^"((?:[^"\\]|\\["\\])+)"$/.exec(header)?.[1]?.replace(/\\(.)/g, '$1') ?? header;
}

function idempotencyKeyOf({ request, caller }: Call): string | undefined {
  const header = request.headers['idempotency-key'];
  if (header === undefined) return undefined;
  const key = parse(idempotencyKeyField, unquoted(String(header)), 'The Idempotency-Key header');
  // A user who chose the key of their server's next spend or revoke would otherwise make it fail.
  return caller.kind === 'token' ? hash('sha256', `token ${key}`, 'base64url') : key;
}

function statusOf(result: WriteResult | Queued): number {
  return 'outcome' in result ? STATUS[result.outcome] : 202;
}

async function answer({ reply }: Call, writing: Promise<WriteResult | Queued>): Promise<WriteResult | Queued> {
  const result = await writing;
  if (reply.code(statusOf(result)).statusCode === 202) reply.header('preference-applied', 'respond-async');
  return result;
}

/** Queues it if that is preferred and possible. */
function checkIn(
  { daybit, services, params, request }: Call<{ program: string }>,
  user: UserId,
  options: CheckInOptions | undefined,
): Promise<WriteResult | Queued> {
  const program = daybit.program(params.program);
  if (!services.hasRedis || !/(^|,)\s*respond-async\s*($|[,;])/i.test(String(request.headers.prefer)))
    return program.checkIn(user, options);
  return program.enqueueCheckIn(user, options).catch((error: unknown) => {
    // Redis is down. Should the item have been queued after all, it is a duplicate by the time it is taken.
    if (error instanceof DaybitError && ['unavailable', 'outcome_unknown'].includes(error.code))
      return program.checkIn(user, options);
    throw error;
  });
}

export const writeRoutes = [
  route({
    id: 'checkIn',
    method: 'POST',
    path: `${USER}/check-ins`,
    summary: 'Check a user in',
    access: { role: 'write', can: ['check_in'] },
    headers: ['Idempotency-Key', 'Prefer'],
    body: strict(checkInFields).meta({ example: {} }),
    answers: { ...write.answers, 202: ['Queued. A worker records it as of `acceptedAt`.', queued] },
    handle(call) {
      const { caller, params, body } = call;
      const { at, timeZone, keepTimeZone, note } = body;
      demandKeyFor('at', at, caller);
      if (timeZone !== undefined) demand(caller, { role: 'write', can: ['time_zone'] }, params);
      const idempotencyKey = idempotencyKeyOf(call);
      const isPlain = (at ?? timeZone ?? keepTimeZone ?? note ?? idempotencyKey) === undefined;
      return answer(call, checkIn(call, params.user, isPlain ? undefined : { ...body, idempotencyKey }));
    },
  }),
  route({
    id: 'checkInBatch',
    method: 'POST',
    path: '/v1/programs/{program}/check-ins',
    summary: `Check in up to ${limits.batchItems} users`,
    description: 'An item without an `idempotencyKey` gets one from the header, if there is one, and its position.',
    access: { role: 'write' },
    headers: ['Idempotency-Key', 'Prefer'],
    ...batchOf(
      'CheckInItem',
      strict({ user: userField, ...checkInFields, idempotencyKey: idempotencyKeyField.optional() }),
      z.union([writeResult, queued]),
      async ({ user, ...options }, call: Call<{ program: string }>, index) => {
        const shared = idempotencyKeyOf(call);
        options.idempotencyKey ??= shared && hash('sha256', `item ${index} ${shared}`, 'base64url');
        const result = await checkIn(call, user, options);
        return { status: statusOf(result), result };
      },
    ),
  }),
  route({
    ...write,
    id: 'revoke',
    method: 'DELETE',
    path: `${USER}/check-ins/{day}`,
    summary: 'Clear a day and take back what it earned',
    description: 'Only a dry run is a read. Without `dryRun`, a key needs the role `write`.',
    access: { role: 'read' },
    query: strict({ dryRun: flagInQuery.optional().describe(DRY_RUN), note }),
    handle(call) {
      if (!call.query.dryRun) demand(call.caller, { role: 'write' }, call.params);
      const { program, user, day } = call.params;
      const options = { ...call.query, idempotencyKey: idempotencyKeyOf(call) };
      return answer(call, call.daybit.program(program).revoke(user, day, options));
    },
  }),
  route({
    ...write,
    id: 'makeUp',
    method: 'POST',
    path: `${USER}/make-ups`,
    summary: 'Make up a missed day',
    description: 'Only a dry run is a read. Without `dryRun`, a key needs the role `write` and a token `make_up`.',
    access: { role: 'read', can: ['make_up', 'read'] },
    body: strict({
      day: dayField,
      dryRun: flagField.optional().describe(DRY_RUN),
      maxCost: amountsField.optional().meta({
        description: 'The price that the user was shown. A higher cost is refused with `price_changed`.',
        example: { points: 5 },
      }),
      note,
    }),
    handle(call) {
      const { daybit, caller, params } = call;
      const { day, ...rest } = call.body;
      if (!rest.dryRun) demand(caller, { role: 'write', can: ['make_up'] }, params);
      const options = { ...rest, idempotencyKey: idempotencyKeyOf(call) };
      return answer(call, daybit.program(params.program).makeUp(params.user, day, options));
    },
  }),
  route({
    ...write,
    id: 'excuse',
    method: 'POST',
    path: `${USER}/excuses`,
    summary: 'Keep a streak alive over days that do not count',
    access: { role: 'write' },
    body: strict({ from: dayField, to: dayField, note }),
    handle(call) {
      const { note, ...range } = call.body;
      const options = { note, idempotencyKey: idempotencyKeyOf(call) };
      return answer(call, call.daybit.program(call.params.program).excuse(call.params.user, range, options));
    },
  }),
  route({
    ...write,
    id: 'grant',
    method: 'POST',
    path: `${USER}/grants`,
    summary: 'Add to balances',
    access: { role: 'write' },
    body: strict({
      amounts: someAmountsField.meta({ example: { points: 50 } }),
      lastDay: dayField.optional().describe('The last day on which it can be used. Default: as the rules say.'),
      note,
    }),
    handle(call) {
      const { amounts, ...rest } = call.body;
      const options = { ...rest, idempotencyKey: idempotencyKeyOf(call) };
      return answer(call, call.daybit.program(call.params.program).grant(call.params.user, amounts, options));
    },
  }),
  route({
    ...write,
    id: 'spend',
    method: 'POST',
    path: `${USER}/spends`,
    summary: 'Take from balances, or buy',
    access: { role: 'write' },
    body: strict({
      cost: someAmountsField.meta({ example: { points: 10 } }),
      give: amountsField
        .optional()
        .meta({ description: 'What the cost buys, all or nothing.', example: { freezes: 1 } }),
      note,
    }),
    handle(call) {
      const { cost, ...rest } = call.body;
      const options = { ...rest, idempotencyKey: idempotencyKeyOf(call) };
      return answer(call, call.daybit.program(call.params.program).spend(call.params.user, cost, options));
    },
  }),
  route({
    ...write,
    id: 'setTimeZone',
    method: 'PUT',
    path: `${USER}/time-zone`,
    summary: "Change a user's time zone",
    access: { role: 'write', can: ['time_zone'] },
    body: strict({ timeZone: zoneField, note }),
    handle(call) {
      const { timeZone, note } = call.body;
      const options = { note, idempotencyKey: idempotencyKeyOf(call) };
      return answer(call, call.daybit.program(call.params.program).setTimeZone(call.params.user, timeZone, options));
    },
  }),
];
