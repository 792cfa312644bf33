import type { Command } from 'commander';
import { answer } from './context.js';
import { jsonOption, programOption, userArgument } from './flags.js';

export function registerWrites(program: Command): void {
  program
    .command('check-in')
    .description('check a user in')
    .addArgument(userArgument())
    .addOption(programOption())
    .addOption(jsonOption())
    .action(async (user: string, flags: { program: string }, command: Command) => {
      const { outcome } = await answer(
        command,
        (daybit) => daybit.program(flags.program).checkIn(user),
        ({ outcome, day, status }) => `${outcome}: ${day}, streak ${status.streak}`,
      );
      if (outcome === 'refused') process.exitCode = 1;
    });
}
