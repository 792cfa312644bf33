import type { Command } from 'commander';
import type { Daybit } from '../api.js';
import type { DeleteOptions } from '../input/fields.js';
import { answer } from './context.js';
import { change, nameArgument } from './flags.js';

/** A command that removes something for good. It waits until the rows are gone. */
export function deleteCommand(
  parent: Command,
  name: string,
  description: string,
  remove: (daybit: Daybit, name: string, options: DeleteOptions) => Promise<void>,
): void {
  change(parent, name, description)
    .addArgument(nameArgument('<name>', 'its name'))
    .requiredOption('--confirm <name>', 'the name again')
    .action(async (named: string, { confirm, actor }, command: Command) => {
      await answer(
        command,
        (daybit) => remove(daybit, named, { confirm, actor }).then(() => daybit.flush()),
        () => `Deleted ${named}.`,
      );
    });
}
