import type { Command } from 'commander';
import type { PresenceMinute, RoomCount } from '../../index.js';
import { userField } from '../../input/fields.js';
import { limits } from '../../plumbing/limits.js';
import { HOUR_MS } from '../../time/days.js';
import { type DaybitCommand, question } from '../command.js';
import { needingRedis } from '../context.js';
import { checked, integer, nameArgument, userArgument } from '../flags.js';
import { bar, counted, instant, listing, table } from '../output.js';

/** A command about who is online now. Without Redis it would see only this process's own rooms, which are empty. */
function liveCommand(group: Command, name: string, description: string): DaybitCommand {
  const why = 'Without Redis, presence belongs to the server, and only its HTTP API can tell.';
  return needingRedis(question(group, name, description), why);
}

function describeRooms(rooms: RoomCount[]): string {
  if (rooms.length === 0) return 'Nobody is online.';
  return listing(rooms, { Room: ({ room }) => room, Users: ({ users }) => users });
}

function describeMinutes(minutes: PresenceMinute[]): string {
  if (minutes.length === 0) return 'Nobody was online.';
  const peak = minutes.reduce((highest, next) => (next.users > highest.users ? next : highest));
  const minute = (at: string): string => instant(at).slice(0, -3);
  const rows = minutes.map(({ at, users }) => [minute(at), users, bar(users, peak.users)]);
  return `${table(['Minute (UTC)', 'Users', ''], rows)}\n\nPeak: ${counted(peak.users, 'user')} at ${minute(peak.at)}.`;
}

export function registerPresence(root: Command): void {
  const group = root.command('presence').description('who is online; all but history need Redis');

  liveCommand(group, 'count', 'count the users in a room')
    .addArgument(nameArgument('<room>', 'the room'))
    .answer(
      (daybit, { room }) => daybit.presence(room).count(),
      (count, { room }) => `${counted(count, 'user')} in ${room}`,
    );

  liveCommand(group, 'heartbeat', 'keep a user online')
    .addArgument(nameArgument('<room>', 'the room'))
    .addArgument(userArgument())
    .option('--device <id>', "one of the user's devices", checked(userField))
    .option('--timeout-seconds <n>', 'for how long (default: 90)', integer(1, limits.presenceTimeoutSeconds))
    .answer(
      (daybit, { room, user, device, ...options }) => daybit.presence(room, options).heartbeat(user, { device }),
      (_, { room, user }) => `${user} is online in ${room}.`,
    );

  liveCommand(group, 'leave', 'take a user out of a room')
    .addArgument(nameArgument('<room>', 'the room'))
    .addArgument(userArgument())
    .option('--device <id>', 'only this device', checked(userField))
    .answer(
      (daybit, { room, user, device }) => daybit.presence(room).leave(user, { device }),
      (_, { room, user, device }) => `${user} has left ${room}${device === undefined ? '' : ` on ${device}`}.`,
    );

  question(group, 'history', "show each minute's count")
    .addArgument(nameArgument('<room>', 'the room'))
    .option('--from <when>', 'a day, or an instant with an offset (default: an hour ago)')
    .option('--to <when>', 'a day, or an instant with an offset (default: now)')
    .answer(
      (daybit, { room, from = new Date(Date.now() - HOUR_MS), to = new Date() }) =>
        daybit.presence(room).history({ from, to }),
      describeMinutes,
    );

  liveCommand(group, 'rooms', 'list the rooms that anyone is in').answer((daybit) => daybit.rooms(), describeRooms);
}
