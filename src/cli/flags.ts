// Flags and arguments that several commands share. A wrong value is refused before any database is opened.
import { Argument, InvalidArgumentError, Option } from 'commander';
import type { z } from 'zod';
import { describeIssue, nameField, userField, wholeNumber } from '../core/fields.js';

/** A parser that holds a value to one of the library's fields, and leaves it as it was typed. */
export function checked(field: z.ZodType): <Value>(value: Value) => Value {
  return (value) => {
    const issue = field.safeParse(value).error?.issues[0];
    if (issue) throw new InvalidArgumentError(describeIssue('It', issue.path, issue.message));
    return value;
  };
}

export function integer(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  const check = checked(wholeNumber(min, max));
  return (text) => check(/^\d+$/.test(text) ? Number(text) : text) as number;
}

export function userArgument(): Argument {
  return new Argument('<user>', "the user's id").argParser(checked(userField));
}

export function programOption(): Option {
  return new Option('--program <id>', 'the program').default('daily').argParser(checked(nameField));
}

export function jsonOption(): Option {
  return new Option('--json', 'print what the library returns');
}
