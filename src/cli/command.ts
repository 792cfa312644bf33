// What most commands do: open Daybit, make one call, and print its result.

import { Command, type OptionValues } from 'commander';
import type { Daybit, DaybitOptions } from '../api.js';
import type { DeleteOptions } from '../input/fields.js';
import { printable } from '../plumbing/errors.js';
import { blamingArguments, withDaybit } from './context.js';
import { UsageError } from './exit.js';
import { actorOption, jsonOption, nameArgument, programOption, userArgument } from './flags.js';
import { print, printJson } from './output.js';

/**
 * A command's arguments and flags together, by name, without `--json`. A flag is named after the library's option, so
 * most commands take out their arguments and pass on the rest.
 */
export type Input = OptionValues;

function escaped(input: Input): Input {
  const entries = Object.entries(input);
  return Object.fromEntries(
    entries.map(([name, value]) => [name, typeof value === 'string' ? printable(value) : value]),
  );
}

export class DaybitCommand extends Command {
  get input(): Input {
    const { json, ...flags } = this.opts();
    const args = this.registeredArguments.map((argument, index) => [argument.name(), this.processedArgs[index]]);
    return { ...flags, ...Object.fromEntries(args) };
  }

  get wantsJson(): boolean {
    return this.opts().json === true;
  }

  /** Refuses arguments that do not go together, before the database is opened. */
  refuseIf(isWrong: (input: Input) => boolean, message: string): this {
    return this.hook('preAction', () => {
      if (isWrong(this.input)) throw new UsageError(message);
    });
  }

  /** Prints a result: as the library gave it under `--json`, and otherwise as `describe` words it. */
  show<Result>(result: Result, describe: (result: Result) => string): void {
    if (this.wantsJson) printJson(result);
    else print(describe(result));
  }

  /** Opens Daybit for the length of `work`, and reports what the library finds invalid as wrong usage. */
  open(work: (daybit: Daybit) => Promise<void>, options?: DaybitOptions): Promise<void> {
    return withDaybit(this, (daybit) => blamingArguments(this, () => work(daybit)), options);
  }

  /** Sets an action that has Daybit open and prints for itself. `optionsOf` overrides the global flags. */
  run(
    work: (daybit: Daybit, input: Input, command: this) => Promise<void>,
    optionsOf?: (input: Input) => DaybitOptions,
  ): this {
    return this.action(() => this.open((daybit) => work(daybit, this.input, this), optionsOf?.(this.input)));
  }

  /** Sets an action that makes one call and shows its result. In the input of `describe`, text is safe to print. */
  answer<Result>(
    call: (daybit: Daybit, input: Input) => Promise<Result>,
    describe: (result: Result, input: Input) => string,
    optionsOf?: (input: Input) => DaybitOptions,
  ): this {
    return this.run(async (daybit, input) => {
      this.show(await call(daybit, input), (result) => describe(result, escaped(input)));
    }, optionsOf);
  }
}

/** A command that takes `--json`. */
export function question(parent: Command, name: string, description: string): DaybitCommand {
  const command = new DaybitCommand(name).copyInheritedSettings(parent);
  parent.addCommand(command);
  return command.description(description).addOption(jsonOption());
}

/** A command about one user in one program. */
export function userQuestion(parent: Command, name: string, description: string): DaybitCommand {
  return question(parent, name, description).addArgument(userArgument()).addOption(programOption());
}

/** A command that changes something, and notes who did. */
export function change(parent: Command, name: string, description: string): DaybitCommand {
  return question(parent, name, description).addOption(actorOption());
}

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
    .answer(
      (daybit, { name, confirm, actor }) => remove(daybit, name, { confirm, actor }).then(() => daybit.flush()),
      (_, { name }) => `Deleted ${name}.`,
    );
}
