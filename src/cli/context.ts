// The flags that every command takes, and the Daybit that they name.

import { existsSync } from 'node:fs';
import { type Command, Option } from 'commander';
import type { Daybit, DaybitOptions } from '../api.js';
import { nameField, zoneField } from '../input/fields.js';
import { DaybitError, messageOf, renamingFields } from '../plumbing/errors.js';
import type { IssuePath } from '../plumbing/issues.js';
import { limits } from '../plumbing/limits.js';
import { UsageError } from './exit.js';
import { checked, integer } from './flags.js';
import { print, printJson, tell } from './output.js';

/** A migration stops the processes of the older format, so no command makes one in passing. */
const UPGRADING_COMMANDS = ['migrate', 'serve', 'worker'];

interface GlobalFlags {
  database: string;
  redis?: string;
  redisPrefix?: string;
  timeZone?: string;
  idempotencyHours?: number;
}

export function addGlobalFlags(program: Command): void {
  program
    .addOption(
      new Option('--database <address>', 'a SQLite path, or a mysql:// or postgres:// URL')
        .env('DAYBIT_DATABASE')
        .default('./daybit.db'),
    )
    .addOption(new Option('--redis <url>', 'a redis:// URL; several, with commas, for a Cluster').env('DAYBIT_REDIS'))
    .addOption(
      new Option('--redis-prefix <name>', 'lets installations share a Redis (default: "daybit")')
        .env('DAYBIT_REDIS_PREFIX')
        .argParser(checked(nameField)),
    )
    .addOption(
      new Option('--time-zone <zone>', 'the zone of a database that has no day yet (default: "UTC")')
        .env('DAYBIT_TIME_ZONE')
        .argParser(checked(zoneField)),
    )
    .addOption(
      new Option(
        '--idempotency-hours <n>',
        'how long an idempotency key is remembered, unless it is for money (default: 25)',
      )
        .env('DAYBIT_IDEMPOTENCY_HOURS')
        .argParser(integer(1, limits.idempotencyHours)),
    );
}

/** One URL is a server. A comma makes it a Cluster, also after a single URL. */
export function redisAddress(text: string): string | string[] {
  return text.includes(',') ? text.split(',').flatMap((url) => url.trim() || []) : text;
}

/** The options of `openDaybit` that the global flags give. */
export function connectionOf(command: Command): DaybitOptions & { database: string } {
  const { database, redis, redisPrefix, timeZone, idempotencyHours } = command.optsWithGlobals<GlobalFlags>();
  return { database, redis: redis ? redisAddress(redis) : undefined, redisPrefix, timeZone, idempotencyHours };
}

/** Makes a command fail without Redis, saying `why` it needs one. */
export function needingRedis(command: Command, why: string): Command {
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
  if (subject !== 'options' || typeof name !== 'string') return path;
  const flag = command.options.find((option) => [name, name.replace(/s$/, '')].includes(option.attributeName()));
  return flag?.long ? [flag.long, ...rest.slice(typeof rest[0] === 'number' ? 1 : 0)] : path;
}

/** For work whose only input is the command's arguments, so that `invalid_input` is wrong usage. */
export async function blamingArguments<Result>(command: Command, work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof DaybitError && error.code === 'invalid_input')) throw error;
    throw new UsageError(messageOf(renamingFields(error, (path) => inTermsOfFlags(command, path))));
  }
}

/** Makes one call of the library and prints its result: as it is under `--json`, and otherwise as `describe` puts it. */
export function answer<Result>(
  command: Command,
  call: (daybit: Daybit) => Promise<Result>,
  describe: (result: Result) => string,
  options?: DaybitOptions,
): Promise<Result> {
  const work = async (daybit: Daybit): Promise<Result> => {
    const result = await blamingArguments(command, () => call(daybit));
    if (command.opts().json) printJson(result);
    else print(describe(result));
    return result;
  };
  return withDaybit(command, work, options);
}
