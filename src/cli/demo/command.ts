import type { Command } from 'commander';
import { connectionOf } from '../context.js';
import { integer } from '../flags.js';

export function registerDemo(program: Command): void {
  program
    .command('demo')
    .description('serve the dashboard and the widget on a temporary database of invented users')
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .option('--port <number>', 'the port; 0 picks a free one', integer(0, 65_535), 8080)
    .action(async (flags: { host: string; port: number }, command: Command) => {
      const { runDemo } = await import('./run.js');
      const { timeZone = Intl.DateTimeFormat().resolvedOptions().timeZone } = connectionOf(command);
      await runDemo({ ...flags, timeZone });
    });
}
