// Who is online.

import { z } from 'zod';
import { demandKeyFor } from '../access/permissions.js';
import { dayField, expecting, nameField, strict, type UserId, userField, wholeNumber } from '../input/fields.js';
import { flag, whole } from '../input/shapes.js';
import { limits } from '../plumbing/limits.js';
import { minuteShape, type PresenceMinute, roomCountShape } from '../presence/presence.js';
import { instant, user } from './fields.js';
import { type Given, operation } from './operation.js';

const PATH = '/v1/presence/{room}';

const roomOptions = {
  /** How long a heartbeat keeps a user online. Default 90; a silent user may linger a third longer. */
  timeoutSeconds: wholeNumber(1, limits.presenceTimeoutSeconds)
    .optional()
    .describe('How long it keeps the user online. Default 90. A user token cannot give it.'),
};
export interface RoomOptions extends Given<typeof roomOptions> {}

/** The scope of `daybit.presence(room, options)`. */
const inRoom = { room: nameField, options: strict(roomOptions).optional() };

const device = (userField.transform(String) as z.ZodType<string, string>)
  .optional()
  .describe("Tells a user's devices apart.");

const dayOrInstant = z
  .custom<Date | string>(
    (value) => dayField.safeParse(value).success || instant.safeParse(value).success,
    expecting('a day or an instant from 1970 to 2199, as 2026-03-04 or 2026-03-04T08:00:00Z'),
  )
  .meta({ type: 'string', description: "An instant with an offset, or a day in the database's zone." });
const range = { from: dayOrInstant, to: dayOrInstant };

export const rooms = {
  /** The rooms that anyone is in, fullest first. */
  rooms: operation({
    run: ({ presence }) => presence.occupied(),
    result: z.array(roomCountShape),
    http: {
      id: 'listRooms',
      method: 'GET',
      path: '/v1/presence',
      summary: 'The rooms that anyone is in',
      answers: { 200: 'Fullest first.' },
      access: { role: 'read' },
      share: 'query',
    },
  }),
};

export const room = {
  count: operation({
    scope: inRoom,
    run: ({ store, presence }, { room }) => presence.rooms.count(room, store.nowMs()),
    result: whole,
    http: {
      id: 'countRoom',
      method: 'GET',
      path: PATH,
      summary: 'How many users are in a room',
      answers: { 200: 'The count now.' },
      wrap: 'count',
      access: { role: 'read', can: ['heartbeat'] },
    },
  }),

  /** The minutes in which anyone was online, oldest first. Each end of the range is a day or an instant. */
  history: operation({
    scope: inRoom,
    input: range,
    run: ({ presence }, { room, ...range }) => presence.history(room, range),
    result: z.array(minuteShape),
    http: {
      id: 'roomHistory',
      method: 'GET',
      path: `${PATH}/history`,
      summary: "A room's count by the minute",
      answers: { 200: 'The minutes in which anyone was online, oldest first.' },
      access: { role: 'read' },
      share: 'query',
    },
  }),

  /** The first minute with the highest count, or null if nobody was online. */
  peak: operation({
    scope: inRoom,
    input: range,
    async run({ presence }, { room, ...range }) {
      let peak: PresenceMinute | null = null;
      for (const minute of await presence.history(room, range)) if (!peak || minute.users > peak.users) peak = minute;
      return peak;
    },
    result: minuteShape.nullable(),
    http: {
      id: 'roomPeak',
      method: 'GET',
      path: `${PATH}/peak`,
      summary: "A room's fullest minute",
      answers: { 200: 'Null if nobody was online.' },
      access: { role: 'read' },
      share: 'query',
    },
  }),

  isOnline: operation({
    scope: inRoom,
    input: { user },
    positional: (user: UserId) => ({ user }),
    run: ({ presence }, { room, user }) => presence.isOnline(room, user),
    result: flag,
    http: {
      method: 'GET',
      path: `${PATH}/users/{user}`,
      summary: 'Whether a user is in a room',
      answers: { 200: 'True if any of their devices is.' },
      wrap: 'online',
      access: { role: 'read', can: ['read', 'heartbeat'] },
    },
  }),

  heartbeat: operation({
    scope: inRoom,
    input: { user, device },
    positional: (user: UserId) => ({ user }),
    run: ({ presence }, { room, user, device, options }) =>
      presence.heartbeat(room, user, device, options?.timeoutSeconds),
  }),

  /** Without a device, all of the user's devices leave. */
  leave: operation({
    scope: inRoom,
    input: { user, device },
    positional: (user: UserId) => ({ user }),
    run: ({ presence }, { room, user, device }) => presence.leave(room, user, device),
    http: {
      method: 'DELETE',
      path: `${PATH}/users/{user}`,
      summary: 'Leave a room',
      description: "Without `device`, all of the user's devices leave.",
      answers: { 204: 'The user or the device has left.' },
      access: { role: 'write', can: ['heartbeat'] },
    },
  }),
};

export const serverRoom = {
  /** In the library the timeout belongs to the room's handle. A request has no handle, so it gives its own. */
  heartbeat: operation({
    input: { room: nameField, user, device, ...roomOptions },
    run: ({ presence }, { room, user, device, timeoutSeconds }) =>
      presence.heartbeat(room, user, device, timeoutSeconds),
    http: {
      method: 'PUT',
      path: `${PATH}/users/{user}`,
      summary: 'Send a heartbeat',
      answers: { 204: 'The user is online.' },
      access: { role: 'write', can: ['heartbeat'] },
      authorize: (caller, { timeoutSeconds }) => demandKeyFor('timeoutSeconds', timeoutSeconds, caller),
    },
  }),
};
