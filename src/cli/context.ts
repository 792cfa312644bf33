// The flags that every command takes, and the Daybit that they open.

import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import type { Daybit, DaybitOptions } from '../api.js';
import { nameField, zoneField } from '../input/fields.js';
import { DaybitError, messageOf, renamingFields } from '../plumbing/errors.js';
import type { IssuePath } from '../plumbing/issues.js';
import { limits } from '../plumbing/limits.js';
import { UsageError } from './exit.js';
import { checked, commaList, integer, setting } from './flags.js';
import { tell } from './output.js';

/** A migration stops every process that runs an older Daybit, so only these commands may start one. */
const UPGRADING_COMMANDS = ['migrate', 'serve', 'worker'];

export function addGlobalFlags(program: Command): void {
  const database = 'a SQLite path, or a mysql:// or postgres:// URL';
  const prefix = 'lets installations share a Redis (default: "daybit")';
  const zone = 'the zone of a database that has no day yet (default: "UTC")';
  const hours = 'how long an idempotency key is remembered, unless it is for money (default: 25)';
  program
    .addOption(setting('--database <address>', database).default('./daybit.db'))
    .addOption(setting('--redis <url>', 'a redis:// URL; several, with commas, for a Cluster'))
    .addOption(setting('--redis-prefix <name>', prefix, checked(nameField)))
    .addOption(setting('--time-zone <zone>', zone, checked(zoneField)))
    .addOption(setting('--idempotency-hours <n>', hours, integer(1, limits.idempotencyHours)));
}

/** One URL names a single server. A comma makes it a Cluster, even if only one URL comes before it. */
export function redisAddress(text: string): string | string[] {
  return text.includes(',') ? commaList(text) : text;
}

/** The options of `openDaybit` that the global flags give. */
export function connectionOf(command: Command): DaybitOptions & { database: string } {
  const { database, redis, redisPrefix, timeZone, idempotencyHours } = command.optsWithGlobals();
  return { database, redis: redis ? redisAddress(redis) : undefined, redisPrefix, timeZone, idempotencyHours };
}

/** Makes a command fail without Redis, saying `why` it needs one. */
export function needingRedis<Given extends Command>(command: Given, why: string): Given {
  return command.hook('preAction', () => {
    if (!connectionOf(command).redis) throw new Error(`${why} Give --redis, or set DAYBIT_REDIS.`);
  });
}

/** Opens Daybit for the length of `work`. `options` override the global flags. */
export async function withDaybit<Result>(
  command: Command,
  work: (daybit: Daybit) => Promise<Result>,
  options: DaybitOptions = {},
  onNewFile = (path: string): void => tell(`note: ${path} did not exist, so this is a new database.`),
): Promise<Result> {
  const { open } = await import('../daybit.js');
  const onError = (error: unknown): void => tell(`warning: ${messageOf(error)}`);
  const { database, ...settings } = { ...connectionOf(command), onError, ...options };
  const existed = existsSync(database);
  const mayUpgrade = UPGRADING_COMMANDS.includes(command.name());
  const daybit = await blamingArguments(command, () => open({ database, ...settings }, { mayUpgrade }));
  // In the wrong folder, or with a misspelt path, every answer would be about an empty database.
  if (!existed && existsSync(database)) onNewFile(database);
  try {
    return await work(daybit);
  } finally {
    await daybit.close();
  }
}

/** The library calls a value `options.corsOrigins[0]`, which the user knows as `--cors-origins`. */
function inTermsOfFlags(command: Command, path: IssuePath): IssuePath {
  const [subject, name, ...rest] = path;
  if ((subject !== 'options' && subject !== 'target') || typeof name !== 'string') return path;
  const flag = command.options.find((option) => [name, name.replace(/s$/, '')].includes(option.attributeName()));
  return flag?.long ? [flag.long, ...rest.slice(typeof rest[0] === 'number' ? 1 : 0)] : path;
}

/** Reports an `invalid_input` as wrong usage. That is right for work whose only input is the command's arguments. */
export async function blamingArguments<Result>(command: Command, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof DaybitError && error.code === 'invalid_input')) throw error;
    throw new UsageError(messageOf(renamingFields(error, (path) => inTermsOfFlags(command, path))));
  }
}
