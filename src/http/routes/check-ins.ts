import { hash } from 'node:crypto';
import { z } from 'zod';
import type { CheckInOptions } from '../../check-ins/api.js';
import {
  flagField,
  idempotencyKeyField,
  instantTextField,
  strict,
  type UserId,
  userField,
  zoneField,
} from '../../input/fields.js';
import type { Queued } from '../../members/queue-api.js';
import { answerTooLarge } from '../../plumbing/answer-size.js';
import { DaybitError } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { progressField } from '../../rules/goals/goal-rule.js';
import type { WriteResult } from '../../rules/results.js';
import { demand, demandKeyFor } from '../access.js';
import { asActor } from '../actors.js';
import { batchOf } from '../batches.js';
import { USER } from '../requests.js';
import { type Call, route } from '../route.js';
import { queued, writeResult } from '../shapes.js';

import { answer, idempotencyKeyOf, optionsOf, remarks, statusOf, write } from './write-parts.js';

const checkInFields = {
  at: instantTextField.optional().describe('When it happened. A user token cannot give it.'),
  timeZone: zoneField.optional().describe("The user's zone from now on. A user token needs `time_zone` to give it."),
  ...remarks,
  keepTimeZone: flagField.optional().describe("Makes `timeZone` the user's zone although `at` is given."),
};

/** A user token dates nothing, and changes its zone only with that ability. */
function datedOptionsOf(call: Call, fields: CheckInOptions): CheckInOptions {
  demandKeyFor('at', fields.at, call.caller);
  if (fields.timeZone !== undefined) demand(call.caller, { role: 'write', can: ['time_zone'] }, call.params);
  return optionsOf(call, fields);
}

/** Queues it if that is preferred and possible. */
function checkIn(
  { daybit, services, params, request }: Call<{ program: string }>,
  user: UserId,
  options: CheckInOptions,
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

export const checkInRoutes = [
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
      return answer(call, checkIn(call, call.params.user, datedOptionsOf(call, call.body)));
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
        const result = await checkIn(call, user, asActor(call.caller, options));
        return { status: statusOf(result), result };
      },
      async ({ daybit, params, body }) => {
        if (body.items.length * (await daybit.program(params.program).firstResultBytes()) > limits.answerBytes)
          throw answerTooLarge('Nothing was written. Send fewer items at a time.');
      },
    ),
  }),
  route({
    ...write,
    id: 'progress',
    method: 'POST',
    path: `${USER}/progress`,
    summary: "Add to a user's progress towards the day's goal",
    description: 'The call that reaches the goal checks the user in.',
    needsIdempotencyKey: true,
    access: { role: 'write', can: ['progress'] },
    body: strict({ amount: progressField.meta({ example: 5 }), ...checkInFields }),
    handle(call) {
      const { amount, ...fields } = call.body;
      return answer(
        call,
        call.daybit.program(call.params.program).progress(call.params.user, amount, datedOptionsOf(call, fields)),
      );
    },
  }),
];
