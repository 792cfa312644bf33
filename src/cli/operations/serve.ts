// The commands that run until a signal: `serve` and `worker`.
import { type Command, Option } from 'commander';
import { z } from 'zod';
import { expecting } from '../../input/fields.js';
import { checked, commaList, integer } from '../flags.js';
import { addArchiveFlags } from './maintenance.js';

const MIB = 2 ** 20;

/** A flag that its `DAYBIT_` variable can stand for. */
function setting(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.env(`DAYBIT_${option.name().toUpperCase().replaceAll('-', '_')}`);
}

const proxyField = z.union(
  [z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6(), z.literal('*')],
  expecting('an IP address, a range such as 10.0.0.0/8, or *'),
);

function readProxies(text: string, earlier?: string[]): string[] {
  return commaList(text, earlier).map((proxy) => checked(proxyField)(proxy));
}

function addWorkerFlags(command: Command): Command {
  const delay = integer(0, 30 * 86_400_000);
  return addArchiveFlags(command)
    .addOption(
      setting('--webhook-timeout-ms <n>', 'how long a subscriber may take (default: 15000)').argParser(
        integer(1, 600_000),
      ),
    )
    .addOption(
      setting('--webhook-retry-delays-ms <list>', 'the pause after each failure (default: 3 days in all)').argParser(
        (text) => commaList(text).map((item) => delay(item)),
      ),
    )
    .addOption(
      setting('--log-level <level>', 'debug logs each request')
        .choices(['debug', 'info', 'warn', 'error', 'silent'])
        .default('info'),
    );
}

export function registerServe(root: Command): void {
  const rate = integer(1, 1e9);
  const serve = root
    .command('serve')
    .description('serve the HTTP API, the dashboard and the widget')
    .addOption(setting('--host <address>', 'the address to listen on').default('127.0.0.1'))
    .addOption(setting('--port <number>', 'the port; 0 picks a free one').default(8080).argParser(integer(0, 65_535)))
    .option('--no-worker', 'leave webhooks, the queue and archiving to `daybit worker`')
    .addOption(setting('--cors-origins <list>', 'the origins whose pages may call the API, or *').argParser(commaList))
    .addOption(setting('--trust-proxy <list>', 'the addresses or ranges of your proxies, or *').argParser(readProxies))
    .addOption(setting('--token-rate <n>', 'requests a minute with one user token (default: 300)').argParser(rate))
    .addOption(
      setting('--failure-rate <n>', 'failed authentications a minute from one address (default: 60)').argParser(rate),
    )
    .addOption(
      setting('--report-cache-mib <n>', 'memory for the bitmaps that reports read (default: 512)').argParser(
        integer(0, MIB),
      ),
    )
    .addHelpText(
      'after',
      '\nDAYBIT_API_KEY is an admin key. `daybit keys create` makes others, and so does the first start on loopback.',
    );
  addWorkerFlags(serve).action(async (flags, command: Command) => {
    const { runServer } = await import('./service.js');
    await runServer(command, flags);
  });

  const worker = root.command('worker').description('deliver webhooks, work off the queue and archive, without HTTP');
  addWorkerFlags(worker).action(async (flags, command: Command) => {
    const { runWorker } = await import('./service.js');
    await runWorker(command, flags);
  });
}
