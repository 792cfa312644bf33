// The writes that say that a user showed up: at once, through the queue, or by progress towards a goal.

import { type Caller, demand, demandKeyFor } from '../access/permissions.js';
import { submit } from '../check-ins/writes.js';
import { flagField, type UserId } from '../input/fields.js';
import type { Queued } from '../members/queue-results.js';
import { invalidField } from '../plumbing/errors.js';
import type { CheckInCommand } from '../rules/check-in.js';
import { progressField } from '../rules/goals/goal-rule.js';
import { inProgram, instant, USER_PATH, user, zone } from './fields.js';
import { type Given, operation, type Parsed } from './operation.js';
import { aWrite, writeOptions, writeRoute } from './write-parts.js';

export const checkInOptions = {
  at: instant.optional().describe('When it happened. A user token cannot give it.'),
  timeZone: zone
    .optional()
    .describe("The user's zone from now on; with `at`, for this once. A user token needs `time_zone` to give it."),
  ...writeOptions,
  keepTimeZone: flagField.optional().describe("Makes `timeZone` the user's zone although `at` is given."),
};
export interface CheckInOptions extends Given<typeof checkInOptions> {}

const { dryRun: _, ...queuedOptions } = checkInOptions;

function commandOf({ at, timeZone, keepTimeZone }: Parsed<typeof checkInOptions>): CheckInCommand {
  if (keepTimeZone && !timeZone) throw invalidField('options.keepTimeZone', 'needs timeZone. Give the zone to keep.');
  return { kind: 'check_in', atMs: at, timeZone, keepTimeZone };
}

/** A user token dates nothing, and changes its zone only with that ability. */
function authorize(caller: Caller, input: Parsed<typeof checkInOptions>): void {
  demandKeyFor('at', input.at, caller);
  if (input.timeZone !== undefined) demand(caller, { role: 'read', can: ['time_zone'] }, input);
}

export const checkIns = {
  checkIn: operation({
    ...aWrite,
    input: { user, ...checkInOptions },
    positional: (user: UserId) => ({ user }),
    run: ({ taps }, input) => taps.checkIn(input, commandOf(input)),
    http: {
      ...writeRoute,
      method: 'POST',
      path: `${USER_PATH}/check-ins`,
      summary: 'Check a user in',
      access: { role: 'write', can: ['check_in'] },
      authorize,
    },
  }),

  /** With Redis: resolves once queued, also while SQL is down. A worker records it. */
  enqueueCheckIn: operation({
    scope: inProgram,
    input: { user, ...queuedOptions },
    positional: (user: UserId) => ({ user }),
    async run({ store, queue }, input): Promise<Queued> {
      const { program, user, idempotencyKey, note, privateNote, actor } = input;
      const [command, nowMs] = [commandOf(input), store.nowMs()];
      await store.catalogs.source(program, 'program');
      return queue.enqueue(program, user, { command, idempotencyKey, note, privateNote, actor }, nowMs);
    },
  }),

  /** Adds to the user's day in a program with a `goal`. The call that reaches the goal checks them in. */
  progress: operation({
    ...aWrite,
    input: { user, amount: progressField.meta({ example: 5 }), ...checkInOptions },
    positional: (user: UserId, amount: number) => ({ user, amount }),
    run: (engine, input) => submit(engine, input, { ...commandOf(input), kind: 'progress', amount: input.amount }),
    http: {
      ...writeRoute,
      method: 'POST',
      path: `${USER_PATH}/progress`,
      summary: "Add to a user's progress towards the day's goal",
      description: 'The call that reaches the goal checks the user in.',
      needsIdempotencyKey: true,
      access: { role: 'write', can: ['progress'] },
      authorize,
    },
  }),

  /** Gives a user their own goal, or with null the program's. It checks them in if today's progress meets it. */
  setGoal: operation({
    ...aWrite,
    input: { user, amount: progressField.nullable().describe("Null returns to the program's goal."), ...writeOptions },
    positional: (user: UserId, amount: number | null) => ({ user, amount }),
    run: (engine, input) => submit(engine, input, { kind: 'set_goal', amount: input.amount }),
    http: {
      ...writeRoute,
      method: 'PUT',
      path: `${USER_PATH}/goal`,
      summary: 'Give a user their own daily goal',
      access: { role: 'write', can: ['set_goal'] },
    },
  }),
};
