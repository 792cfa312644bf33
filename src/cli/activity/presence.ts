import type { Command } from 'commander';
import { userField } from '../../input/fields.js';
import { printable } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import type { PresenceMinute, RoomCount } from '../../presence/api.js';
import { HOUR_MS } from '../../time/days.js';
import { answer, needingRedis } from '../context.js';
import { checked, integer, nameArgument, question, userArgument } from '../flags.js';
import { bar, counted, instant, table } from '../output.js';

/** This process's own rooms are empty, so without Redis any answer about the present would mislead. */
function liveCommand(group: Command, name: string, description: string): Command {
  const why = 'Without Redis, presence belongs to the server, and only its HTTP API can tell.';
  return needingRedis(question(group, name, description), why);
}

function describeRooms(rooms: RoomCount[]): string {
  if (rooms.length === 0) return 'Nobody is online.';
  return table(
    ['Room', 'Users'],
    rooms.map(({ room, users }) => [room, users]),
  );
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
    .action(async (room: string, _flags, command: Command) => {
      await answer(
        command,
        (daybit) => daybit.presence(room).count(),
        (count) => `${counted(count, 'user')} in ${room}`,
      );
    });

  liveCommand(group, 'heartbeat', 'keep a user online')
    .addArgument(nameArgument('<room>', 'the room'))
    .addArgument(userArgument())
    .option('--device <id>', "one of the user's devices", checked(userField))
    .option('--timeout-seconds <n>', 'for how long (default: 90)', integer(1, limits.presenceTimeoutSeconds))
    .action(async (room: string, user: string, { device, timeoutSeconds }, command: Command) => {
      await answer(
        command,
        (daybit) => daybit.presence(room, { timeoutSeconds }).heartbeat(user, { device }),
        () => `${printable(user)} is online in ${room}.`,
      );
    });

  liveCommand(group, 'leave', 'take a user out of a room')
    .addArgument(nameArgument('<room>', 'the room'))
    .addArgument(userArgument())
    .option('--device <id>', 'only this device', checked(userField))
    .action(async (room: string, user: string, { device }, command: Command) => {
      await answer(
        command,
        (daybit) => daybit.presence(room).leave(user, { device }),
        () => printable(`${user} has left ${room}${device === undefined ? '' : ` on ${device}`}.`),
      );
    });

  question(group, 'history', "show each minute's count")
    .addArgument(nameArgument('<room>', 'the room'))
    .option('--from <when>', 'a day, or an instant with an offset (default: an hour ago)')
    .option('--to <when>', 'a day, or an instant with an offset (default: now)')
    .action(async (room: string, { from = new Date(Date.now() - HOUR_MS), to = new Date() }, command: Command) => {
      await answer(command, (daybit) => daybit.presence(room).history({ from, to }), describeMinutes);
    });

  liveCommand(group, 'rooms', 'list the rooms that anyone is in').action(async (_flags, command: Command) => {
    await answer(command, (daybit) => daybit.rooms(), describeRooms);
  });
}
