// Events, and what they share with programs as sources of activity.

import { z } from 'zod';
import { demandProgram, reaches } from '../access/permissions.js';
import { countToday } from '../analytics/today.js';
import { track } from '../analytics/track.js';
import { nameField, type UserId } from '../input/fields.js';
import { dayText, flag, object, text, whole } from '../input/shapes.js';
import { deleteNamed } from '../maintenance/deleting.js';
import { bookedDayAt, todayIn } from '../rules/program/source.js';
import { formatDay } from '../time/days.js';
import { actor, confirm, instant, user } from './fields.js';
import { operation } from './operation.js';

export const trackFields = { user, at: instant.optional().describe('When it happened. Default: now.') };
export const trackedShape = object({ first: flag.describe('True for one call per event, user and day.') });

const sourceShape = object({
  name: text,
  kind: z.enum(['program', 'event']),
  timeZone: text,
  /** In that zone. */
  today: dayText,
  walletToday: dayText
    .optional()
    .describe("For a program in another's wallet: the owner's today, by which its books go."),
});
/** A program or an event. */
export interface SourceInfo extends z.infer<typeof sourceShape> {}

export const events = {
  /** Records that a user did something on a day. `first` is true for one call per event, user and day. */
  track: operation({
    input: { event: nameField, ...trackFields },
    positional: (event: string, user: UserId) => ({ event, user }),
    run: track,
    result: trackedShape,
    http: {
      method: 'POST',
      path: '/v1/events/{event}/users/{user}',
      summary: 'Record that a user did something',
      description: "An event's first use creates it.",
      answers: { 200: 'The user had done it that day.', 201: "The day's first." },
      statusOf: ({ first }) => (first ? 201 : 200),
      access: { role: 'write' },
    },
  }),

  /** Removes an event with all its days, for good. */
  deleteEvent: operation({
    input: { event: nameField, confirm, actor },
    positional: (event: string) => ({ event }),
    run: ({ store, sweeps }, { event, ...options }) => deleteNamed(store, sweeps, 'event', event, options),
    http: {
      method: 'DELETE',
      path: '/v1/events/{event}',
      summary: 'Remove an event with all its days, for good',
      answers: { 204: 'Its next use creates it anew.' },
      access: { role: 'admin' },
    },
  }),

  /** Every program and event, by name. */
  sources: operation({
    run: async ({ store }): Promise<SourceInfo[]> =>
      [...(await store.catalogs.latest()).sources.values()].map((source) => ({
        name: source.name,
        kind: source.kind,
        timeZone: source.rules.timeZone,
        today: formatDay(todayIn(source, store.nowMs())),
        ...(source.wallet !== source.id && { walletToday: formatDay(bookedDayAt(source, store.nowMs())) }),
      })),
    result: z.array(sourceShape),
    http: {
      id: 'listSources',
      method: 'GET',
      path: '/v1/sources',
      summary: 'Every program and event',
      answers: { 200: 'By name.' },
      access: { role: 'read', checksPrograms: true },
      shown: (caller, all) => all.filter(({ name }) => reaches(caller, name)),
    },
  }),
};

export const liveCounts = {
  /** The users who are active today in the source's zone. With Redis it has no lag. */
  today: operation({
    input: { source: nameField },
    positional: (source: string) => ({ source }),
    run: (engine, { source }) => countToday(engine, source),
    result: object({ day: dayText, users: whole }),
    http: {
      method: 'GET',
      path: '/v1/sources/{source}/today',
      summary: 'How many users are active today',
      answers: { 200: "Today in the source's zone." },
      access: { role: 'read', checksPrograms: true },
      authorize: (caller, { source }) => demandProgram(caller, source),
    },
  }),
};
