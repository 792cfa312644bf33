// Events, and the segments that select users by them.

import { type Command, Option } from 'commander';
import type { SourceInfo } from '../../index.js';
import { instantTextField, userField } from '../../input/fields.js';
import { batchesOf } from '../../plumbing/collections.js';
import { printable } from '../../plumbing/errors.js';
import { deleteCommand, question } from '../command.js';
import { checked, nameArgument, readSegment, userArgument } from '../flags.js';
import { counted, printJsonList, table, write } from '../output.js';
import { beginListing, whileReading } from './segment-progress.js';

const LINES_AT_ONCE = 1000;

function describeSources(sources: SourceInfo[]): string {
  const rows = sources.map(({ name, kind, timeZone, today }) => [name, kind, timeZone, today]);
  return table(['Source', 'Kind', 'Time zone', 'Today'], rows);
}

/** Ids are not escaped, so that another command can read them. They hold no control characters. */
async function printIds(users: AsyncIterable<string>): Promise<void> {
  for await (const batch of batchesOf(users, LINES_AT_ONCE)) await write(`${batch.join('\n')}\n`);
}

export function registerEvents(root: Command): void {
  question(root, 'track', 'record that a user did something')
    .addArgument(nameArgument('<event>', 'created on its first use'))
    .addArgument(userArgument())
    .option('--at <instant>', 'when it happened, as 2026-03-04T08:00:00+08:00', checked(instantTextField))
    .answer(
      (daybit, { event, user, at }) => daybit.track(event, user, { at }),
      ({ first }, { event, user }) =>
        first ? `Tracked ${event} for ${user}.` : `${user} already has ${event} on that day.`,
    );

  deleteCommand(root, 'delete-event', 'remove an event with all its days, for good', (daybit, event, options) =>
    daybit.deleteEvent(event, options),
  );

  question(root, 'sources', 'list the programs and events that reports can read').answer(
    (daybit) => daybit.sources(),
    describeSources,
  );

  question(root, 'segment', 'count or list the users of a segment')
    .argument('<json>', `as '{"and":[{"tag":"vip"},{"active":"daily","on":"2026-03"}]}'`, readSegment)
    .option('--list', 'print the ids, one on each line')
    .addOption(
      new Option('--has <user>', 'say whether this user is in it').argParser(checked(userField)).conflicts('list'),
    )
    .run(async ({ analytics }, { json: segment, list, has }, command) => {
      if (list) {
        const users = await whileReading(segment, (options) => beginListing(analytics, segment, options));
        return (command.wantsJson ? printJsonList : printIds)(users);
      }
      if (has === undefined) {
        const count = await whileReading(segment, (options) => analytics.count(segment, options));
        return command.show(count, () => counted(count, 'user'));
      }
      command.show(
        await analytics.has(segment, has),
        (isIn) => `${printable(has)} is ${isIn ? '' : 'not '}in the segment.`,
      );
    });
}
