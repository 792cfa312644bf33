// The flags that every command takes, and the Daybit that they name.
import { type Command, Option } from 'commander';
import type { Daybit, DaybitOptions } from '../api.js';
import { DaybitError, messageOf } from '../core/errors.js';
import { nameField, zoneField } from '../core/fields.js';
import { UsageError } from './exit.js';
import { checked } from './flags.js';
import { print, printJson, tell } from './output.js';

interface GlobalFlags {
  database: string;
  redis?: string;
  redisPrefix?: string;
  timeZone?: string;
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
      new Option('--time-zone <zone>', 'the zone of a new database (default: "UTC")')
        .env('DAYBIT_TIME_ZONE')
        .argParser(checked(zoneField)),
    );
}

/** One URL is a server. A comma makes it a Cluster, also after a single URL. */
export function redisAddress(text: string): string | string[] {
  return text.includes(',') ? text.split(',').flatMap((url) => url.trim() || []) : text;
}

/** The options of `openDaybit` that the global flags give. */
export function connectionOf(command: Command): DaybitOptions & { database: string } {
  const { database, redis, redisPrefix, timeZone } = command.optsWithGlobals<GlobalFlags>();
  return { database, redis: redis ? redisAddress(redis) : undefined, redisPrefix, timeZone };
}

/** Opens Daybit for the length of `work`. `options` override the global flags. */
export async function withDaybit<Result>(
  command: Command,
  work: (daybit: Daybit) => Promise<Result>,
  options: DaybitOptions = {},
): Promise<Result> {
  const { openDaybit } = await import('../daybit.js');
  const onError = (error: unknown): void => tell(`warning: ${messageOf(error)}`);
  const daybit = await blamingArguments(() => openDaybit({ ...connectionOf(command), onError, ...options }));
  try {
    return await work(daybit);
  } finally {
    await daybit.close();
  }
}

/** For work whose only input is the command's arguments, so that `invalid_input` is wrong usage. */
export async function blamingArguments<Result>(work: () => Promise<Result>): Promise<Result> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof DaybitError && error.code === 'invalid_input' ? new UsageError(error.message) : error;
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
    const result = await blamingArguments(() => call(daybit));
    if (command.opts().json) printJson(result);
    else print(describe(result));
    return result;
  };
  return withDaybit(command, work, options);
}
