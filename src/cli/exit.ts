// Exit codes: 0 done, 1 failed, 2 wrong usage, 130 interrupted.
import { CommanderError } from 'commander';
import { messageOf } from '../plumbing/errors.js';
import { withoutSecrets } from '../plumbing/secrets.js';
import { tell } from './output.js';

/** Wrong flags or arguments. Any other error that a command throws is a failure. */
export class UsageError extends Error {}

/** Ctrl-C at a prompt, where it is a key and not a signal. */
export class Interrupted extends Error {}

/** Prints in one line what went wrong, and gives the exit code for it. */
export function exitCodeOf(error: unknown): number {
  // Commander has printed its own message, or the help.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  tell(`error: ${messageOf(error).replace(/\s*\n\s*/g, ' ')}`);
  if (error instanceof Interrupted) return 130;
  return error instanceof UsageError ? 2 : 1;
}

/** Commander's messages repeat what was typed, and that may be an address with a password. */
export function tellUsageError(message: string): void {
  const addresses = process.argv.flatMap((argument) => /[a-z][a-z\d+.-]*:\/\/.*/is.exec(argument) ?? []);
  const safe = addresses
    .reduce((text, address) => text.split(address).join(withoutSecrets(address)), message)
    // An address that the message cut short, or that came from a variable, is not among the arguments.
    .replace(/(?<=['"])[a-z][a-z\d+.-]*:\/\/[^'"]*/gi, withoutSecrets);
  for (const line of safe.trimEnd().split('\n')) tell(line);
}
