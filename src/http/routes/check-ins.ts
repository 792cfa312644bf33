// Over HTTP a check-in can also be queued, with `Prefer: respond-async`, and be one of a batch.

import { hash } from 'node:crypto';
import { z } from 'zod';
import { strict } from '../../input/fields.js';
import { type Queued, queuedShape } from '../../members/queue-results.js';
import { checkInOptions, checkIns } from '../../operations/check-ins.js';
import { PROGRAM_PATH, user } from '../../operations/fields.js';
import { serverReads } from '../../operations/reads.js';
import { writeRoute } from '../../operations/write-parts.js';
import { answerTooLarge } from '../../plumbing/answer-size.js';
import { DaybitError } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { type WriteResult, writeResultShape } from '../../rules/results.js';
import { actor, asActor } from '../actors.js';
import { batchOf } from '../batches.js';
import { idempotencyKeyOf, routesOf } from '../operation-route.js';
import { type Call, type Route, route } from '../route.js';

/** Queues it if that is preferred and possible. */
function checkIn({ daybit, services, request }: Call, input: Record<string, unknown>): Promise<WriteResult | Queued> {
  const record = (): Promise<WriteResult> => daybit.perform(checkIns.checkIn, input);
  if (!services.hasRedis || input.dryRun || !/(^|,)\s*respond-async\s*($|[,;])/i.test(String(request.headers.prefer)))
    return record();
  return daybit.perform(checkIns.enqueueCheckIn, input).catch((error: unknown) => {
    // Redis is down. Should the item have been queued after all, it is a duplicate by the time it is taken.
    if (error instanceof DaybitError && ['unavailable', 'outcome_unknown'].includes(error.code)) return record();
    throw error;
  });
}

function statusOf(result: WriteResult | Queued): number {
  return 'outcome' in result ? writeRoute.statusOf(result) : 202;
}

export const checkInRoutes: Route[] = [
  ...routesOf(checkIns, {
    checkIn: {
      headers: ['Prefer'],
      answers: { 202: ['Queued. A worker records it as of `acceptedAt`.', queuedShape] },
      async respond(call, input) {
        const result = await checkIn(call, input);
        call.reply.code(statusOf(result));
        if ('outcome' in result) return writeRoute.shown(call.caller, result);
        call.reply.header('preference-applied', 'respond-async');
        return result;
      },
    },
  }),
  route({
    id: 'checkInBatch',
    method: 'POST',
    path: `${PROGRAM_PATH}/check-ins`,
    summary: `Check in up to ${limits.batchItems} users`,
    description: 'An item without an `idempotencyKey` gets one from the header, if there is one, and its position.',
    access: { role: 'write' },
    headers: ['Idempotency-Key', 'Prefer'],
    ...batchOf(
      'CheckInItem',
      strict({ user, ...checkInOptions, actor }),
      z.union([writeResultShape, queuedShape]),
      async (item, call: Call<{ program: string }>, index) => {
        const shared = idempotencyKeyOf(call);
        item.idempotencyKey ??= shared && hash('sha256', `item ${index} ${shared}`, 'base64url');
        const result = await checkIn(call, { ...asActor(call.caller, item), ...call.params });
        return { status: statusOf(result), result };
      },
      async ({ daybit, params, body }) => {
        if (body.items.length * (await daybit.perform(serverReads.firstResultBytes, params)) > limits.answerBytes)
          throw answerTooLarge('Nothing was written. Send fewer items at a time.');
      },
    ),
  }),
];
