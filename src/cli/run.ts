#!/usr/bin/env node
import { createRequire } from 'node:module';
import { Command, Help } from 'commander';
import { registerEvents } from './activity/events.js';
import { registerPresence } from './activity/presence.js';
import { registerReports } from './activity/reports.js';
import { registerTags } from './activity/tags.js';
import { registerAccess, registerAudit } from './admin/access.js';
import { registerDoctor } from './admin/doctor.js';
import { registerMaintenance } from './admin/maintenance.js';
import { registerQueue } from './admin/queue.js';
import { registerServe } from './admin/serve.js';
import { registerWebhooks } from './admin/webhooks.js';
import { registerBooks } from './books/commands.js';
import { registerBoards } from './check-ins/boards.js';
import { registerPoints } from './check-ins/points.js';
import { registerPrograms } from './check-ins/programs.js';
import { registerReads } from './check-ins/reads.js';
import { registerStatement } from './check-ins/statement.js';
import { registerUsers } from './check-ins/users.js';
import { registerWrites } from './check-ins/writes.js';
import { addGlobalFlags } from './context.js';
import { exitCodeOf, tellUsageError } from './exit.js';
import { registerTransfer } from './transfer/commands.js';

// Compose files and CI set a variable to nothing when they mean to leave it out.
for (const [name, value] of Object.entries(process.env)) {
  if (name.startsWith('DAYBIT_') && value === '') delete process.env[name];
}

// EPIPE only means that a reader such as `head` has seen all that it wants.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  process.exit(error.code === 'EPIPE' ? undefined : exitCodeOf(error));
});

const { version } = createRequire(import.meta.url)('../../package.json');
const program = new Command('daybit')
  .description('Check-ins, streaks, rewards, leaderboards and retention, from one bit per user and day.')
  .version(version)
  .configureHelp({
    showGlobalOptions: true,
    subcommandTerm: (command) => new Help().subcommandTerm(command).replace(' [options]', ''),
  })
  .configureOutput({ outputError: tellUsageError })
  .exitOverride();
addGlobalFlags(program);

program.commandsGroup('Serving:');
registerServe(program);
registerAccess(program);

program.commandsGroup('One user:');
registerReads(program);
registerStatement(program);
registerWrites(program);
registerPoints(program);
registerUsers(program);

program.commandsGroup('Programs:');
registerPrograms(program);
registerBoards(program);
registerBooks(program);

program.commandsGroup('Activity:');
registerReports(program);
registerEvents(program);
registerTags(program);
registerPresence(program);

program.commandsGroup('Moving data:');
registerTransfer(program);

program.commandsGroup('Operations:');
registerMaintenance(program);
registerDoctor(program);
registerWebhooks(program);
registerQueue(program);
registerAudit(program);

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = exitCodeOf(error);
}
