// The writes that change a user's other days, or where their days begin.

import { submit } from '../check-ins/writes.js';
import { dayField, listOf, parse, parseRange, strict, type UserId } from '../input/fields.js';
import { invalidField } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { day, USER_PATH, user, zone } from './fields.js';
import { operation } from './operation.js';
import { aWrite, maxCost, writeOptions, writeRoute } from './write-parts.js';

const range = { from: dayField, to: dayField };
const rangeField = strict(range);

export const days = {
  /** A cost above `maxCost` is refused with `price_changed`. */
  makeUp: operation({
    ...aWrite,
    input: { user, day, maxCost, ...writeOptions },
    positional: (user: UserId, day: string) => ({ user, day }),
    run: (engine, input) => submit(engine, input, { kind: 'make_up', day: input.day, maxCost: input.maxCost }),
    http: {
      ...writeRoute,
      method: 'POST',
      path: `${USER_PATH}/make-ups`,
      summary: 'Make up a missed day',
      access: { role: 'write', can: ['make_up'] },
      dryRunAccess: { role: 'read', can: ['make_up', 'read'] },
    },
  }),

  /** Makes up all of these days, oldest first, or none. The user must hold the whole `cost` beforehand. A refusal names its `day`. */
  makeUpDays: operation({
    ...aWrite,
    input: {
      user,
      days: listOf(day, 1, limits.makeUpDays).describe('In any order. Those that count already are free.'),
      maxCost,
      ...writeOptions,
    },
    positional: (user: UserId, days: readonly string[]) => ({ user, days: days as string[] }),
    run(engine, input) {
      const days = [...new Set(input.days)].sort((a, b) => a - b);
      return submit(engine, input, { kind: 'make_up_days', days, maxCost: input.maxCost });
    },
    http: {
      ...writeRoute,
      method: 'POST',
      path: `${USER_PATH}/make-up-days`,
      summary: 'Make up several missed days, all or none',
      example: { days: ['2026-03-03', '2026-03-04'] },
      needsIdempotencyKey: true,
      access: { role: 'write', can: ['make_up'] },
      dryRunAccess: { role: 'read', can: ['make_up', 'read'] },
    },
  }),

  /** Clears a day and takes back what it paid. */
  revoke: operation({
    ...aWrite,
    input: { user, day, ...writeOptions },
    positional: (user: UserId, day: string) => ({ user, day }),
    run: (engine, input) => submit(engine, input, { kind: 'revoke', day: input.day }),
    http: {
      ...writeRoute,
      method: 'DELETE',
      path: `${USER_PATH}/check-ins/{day}`,
      summary: 'Clear a day and take back what it earned',
      access: { role: 'write' },
    },
  }),

  /** Keeps a streak alive over days that do not count: a holiday, or an outage. */
  excuse: operation({
    ...aWrite,
    input: { user, ...range, ...writeOptions },
    positional: (user: UserId, range: { from: string; to: string }) => ({ user, ...parse(rangeField, range, 'range') }),
    run(engine, input) {
      const range = parseRange(input);
      if (range.to - range.from >= limits.excuseDays)
        throw invalidField('range', `has more than ${limits.excuseDays} days. Excuse it in parts.`, {
          code: 'range_too_long',
          maxDays: limits.excuseDays,
        });
      return submit(engine, input, { kind: 'excuse', range });
    },
    http: {
      ...writeRoute,
      method: 'POST',
      path: `${USER_PATH}/excuses`,
      summary: 'Keep a streak alive over days that do not count',
      access: { role: 'write' },
    },
  }),

  /** Clears the user's excused days from today on. */
  endExcuse: operation({
    ...aWrite,
    input: { user, ...writeOptions },
    positional: (user: UserId) => ({ user }),
    run: (engine, input) => submit(engine, input, { kind: 'end_excuse' }),
    http: {
      ...writeRoute,
      method: 'DELETE',
      path: `${USER_PATH}/excuses`,
      summary: "Clear a user's excused days from today on",
      access: { role: 'write' },
    },
  }),

  setTimeZone: operation({
    ...aWrite,
    input: { user, timeZone: zone, ...writeOptions },
    positional: (user: UserId, timeZone: string) => ({ user, timeZone }),
    run: (engine, input) => submit(engine, input, { kind: 'time_zone', timeZone: input.timeZone }),
    http: {
      ...writeRoute,
      method: 'PUT',
      path: `${USER_PATH}/time-zone`,
      summary: "Change a user's time zone",
      access: { role: 'write', can: ['time_zone'] },
    },
  }),
};
