#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command } from 'commander';
import { addGlobalFlags } from './context.js';
import { registerDemo } from './demo/command.js';
import { exitCodeOf } from './exit.js';
import { registerTransfer } from './transfer/commands.js';
import { registerWrites } from './writes.js';

// Compose files and CI set a variable to nothing when they mean to leave it out.
for (const [name, value] of Object.entries(process.env)) {
  if (name.startsWith('DAYBIT_') && value === '') delete process.env[name];
}

// A reader such as `head` has seen all that it wants.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  process.exit(error.code === 'EPIPE' ? undefined : exitCodeOf(error));
});

const { version } = createRequire(import.meta.url)('../../package.json');
const program = new Command('daybit')
  .description('Check-ins, streaks, rewards, leaderboards and retention, from one bit per user and day.')
  .version(version)
  .configureHelp({ showGlobalOptions: true })
  .exitOverride();
addGlobalFlags(program);

registerDemo(program);

program.commandsGroup('Users:');
registerWrites(program);

program.commandsGroup('Moving data:');
registerTransfer(program);

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = exitCodeOf(error);
}
