// The commands that run until a signal. Their code is loaded only when they run, which keeps other commands quick.
import type { Command } from 'commander';
import { z } from 'zod';
import { expecting } from '../../input/fields.js';
import { DAY_MS } from '../../time/days.js';
import { connectionOf } from '../context.js';
import { checked, commaList, integer, setting } from '../flags.js';
import { addArchiveFlags } from './maintenance.js';

const proxyField = z.union(
  [z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6(), z.literal('*')],
  expecting('an IP address, a range such as 10.0.0.0/8, or *'),
);

function readProxies(text: string, earlier?: string[]): string[] {
  return commaList(text, earlier).map((proxy) => checked(proxyField)(proxy));
}

function readDelays(text: string): number[] {
  return commaList(text).map(integer(0, 30 * DAY_MS));
}

function addWorkerFlags(command: Command): Command {
  const timeout = 'how long a subscriber may take (default: 15000)';
  const delays = 'the pause after each failure (default: 3 days in all)';
  const levels = ['debug', 'info', 'warn', 'error', 'silent'];
  return addArchiveFlags(command)
    .addOption(setting('--webhook-timeout-ms <n>', timeout, integer(1, 600_000)))
    .addOption(setting('--webhook-retry-delays-ms <list>', delays, readDelays))
    .addOption(setting('--log-level <level>', 'debug logs each request').choices(levels).default('info'));
}

export function registerServe(root: Command): void {
  const port = integer(0, 65_535);
  const rate = integer(1, 1e9);
  const cache = 'memory for the bitmaps that reports read (default: 512)';
  const serve = root
    .command('serve')
    .description('serve the HTTP API, the dashboard and the widget')
    .addOption(setting('--host <address>', 'the address to listen on').default('127.0.0.1'))
    .addOption(setting('--port <number>', 'the port; 0 picks a free one', port).default(8080))
    .option('--no-worker', 'leave webhooks, the queue and archiving to `daybit worker`')
    .addOption(setting('--cors-origins <list>', 'the origins whose pages may call the API, or *', commaList))
    .addOption(setting('--trust-proxy <list>', 'the addresses or ranges of your proxies, or *', readProxies))
    .addOption(setting('--token-rate <n>', 'requests a minute with one user token (default: 300)', rate))
    .addOption(setting('--failure-rate <n>', 'failed authentications a minute from one address (default: 60)', rate))
    .addOption(setting('--report-cache-mib <n>', cache, integer(0, 2 ** 20)))
    .addHelpText(
      'after',
      '\nDAYBIT_API_KEY is an admin key. `daybit keys create` makes others, and so does the first start on loopback.',
    );
  addWorkerFlags(serve).action(async () => (await import('./service.js')).runServer(serve));

  const worker = root.command('worker').description('deliver webhooks, work off the queue and archive, without HTTP');
  addWorkerFlags(worker).action(async () => (await import('./service.js')).runWorker(worker));

  root
    .command('demo')
    .description('serve the dashboard and the widget on a temporary database of invented users')
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--port <number>', 'the port; 0 picks a free one', port, 8080)
    .action(async (flags, command: Command) => {
      const { runDemo } = await import('../demo/run.js');
      const { timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone } = connectionOf(command);
      await runDemo(flags.host, flags.port, timeZone);
    });
}
