// Starts a server or a worker, and stops it on a signal. The log is JSON lines on standard error, and never holds a key.
import type { Command } from 'commander';
import { destination, type Logger, pino, stdTimeFunctions } from 'pino';
import type { Daybit, DaybitOptions } from '../../api.js';
import { isExposed } from '../../http/exposure.js';
import { parseServerOptions, type ServerOptions } from '../../http/options.js';
import { messageOf } from '../../plumbing/errors.js';
import { blamingArguments, withDaybit } from '../context.js';
import { print } from '../output.js';

function createLogger(level: string): Logger {
  const formatters = { level: (label: string) => ({ level: label }) };
  return pino({ level, formatters, timestamp: stdTimeFunctions.isoTime }, destination({ fd: 2, sync: true }));
}

/** The listeners stay, so that a second signal cuts nothing short: under npm, one Ctrl-C arrives twice. */
function firstSignal(): Promise<string> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, resolve);
  });
}

/** Opens Daybit, with its warnings in the log. `work` starts the service, awaits `untilSignal`, and stops it. */
async function runService(
  command: Command,
  logger: Logger,
  options: DaybitOptions,
  work: (daybit: Daybit, untilSignal: () => Promise<void>) => Promise<void>,
): Promise<void> {
  const onError = (error: unknown): void => logger.warn(messageOf(error));
  await withDaybit(
    command,
    (daybit) => {
      const signal = firstSignal();
      return work(daybit, async () => logger.info({ signal: await signal }, 'finishing what was accepted'));
    },
    { ...options, onError },
    (database) => logger.info({ database }, 'created a database'),
  );
  logger.info('stopped');
}

async function startWorker(command: Command, daybit: Daybit): Promise<void> {
  const { archiveDay, ledgerDays, presenceDays, webhookTimeoutMs, webhookRetryDelaysMs } = command.opts();
  await blamingArguments(command, async () =>
    daybit.startWorker({ archiveDay, ledgerDays, presenceDays, webhookTimeoutMs, webhookRetryDelaysMs }),
  );
}

async function storageOf(daybit: Daybit): Promise<object> {
  const { sql, redis, timeZone } = await daybit.health();
  return { database: sql.address, redis: redis?.address, timeZone };
}

function greeting(listening: string, hasAdminKey: boolean, newKey: string | undefined): string {
  const url = listening.replace(/\/\/(0\.0\.0\.0|\[::\]):/, '//localhost:');
  const existing = hasAdminKey ? 'the value of DAYBIT_API_KEY' : '`daybit keys create` makes one';
  return [
    `Daybit is listening on ${listening}`,
    '',
    `  Dashboard  ${url}/`,
    `  API docs   ${url}/docs`,
    `  API key    ${newKey ? `${newKey}  (shown only this once)` : existing}`,
    '',
    'Check someone in:',
    '',
    `  curl -X POST -H "Authorization: Bearer ${newKey ?? '$DAYBIT_API_KEY'}" ${url}/v1/programs/daily/users/mei/check-ins`,
    '',
  ].join('\n');
}

export async function runServer(command: Command): Promise<void> {
  const flags = command.opts();
  const { host, port, corsOrigins, trustProxy, reportCacheMib } = flags;
  const logger = createLogger(flags.logLevel);
  const adminKey = process.env.DAYBIT_API_KEY;
  const options: ServerOptions = {
    host,
    port,
    adminKey,
    corsOrigins,
    trustProxy: trustProxy?.includes('*') || trustProxy,
    rateLimits: { tokenPerMinute: flags.tokenRate, failuresPerMinute: flags.failureRate },
    logger,
  };
  await blamingArguments(command, async () => parseServerOptions(options));
  const { startServer } = await import('../../http/server.js');
  const reportCacheBytes = reportCacheMib === undefined ? undefined : reportCacheMib * 2 ** 20;

  await runService(command, logger, { reportCacheBytes }, async (daybit, untilSignal) => {
    const server = await startServer(daybit, options);
    try {
      if (flags.worker) await startWorker(command, daybit);
      logger.info({ url: server.url, worker: flags.worker, ...(await storageOf(daybit)) }, 'listening');
      // The first key is shown only once, so it is made last, when the start can no longer fail.
      const first = adminKey || isExposed({ host, trustProxy }) ? null : await daybit.keys.createFirst();
      print(greeting(server.url, Boolean(adminKey), first?.key));
      await untilSignal();
    } finally {
      await server.close();
    }
  });
}

export function runWorker(command: Command): Promise<void> {
  const logger = createLogger(command.opts().logLevel);
  return runService(command, logger, {}, async (daybit, untilSignal) => {
    await startWorker(command, daybit);
    logger.info(await storageOf(daybit), 'working');
    await untilSignal();
  });
}
