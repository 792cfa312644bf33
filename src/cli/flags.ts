// Flags and arguments that several commands share. A wrong value is refused before any database is opened.

import { Argument, InvalidArgumentError, Option } from 'commander';
import type { z } from 'zod';
import type { Segment } from '../index.js';
import {
  actorField,
  dayField,
  idempotencyKeyField,
  nameField,
  parse,
  userField,
  wholeNumber,
} from '../input/fields.js';
import { messageOf } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';

/** Node replaces the bytes of an argument that are not UTF-8 with U+FFFD, so different ids or keys would become the same. */
const IDENTIFYING = new Set<z.ZodType>([userField, idempotencyKeyField]);
const NOT_UTF8 =
  'It holds U+FFFD, which stands for bytes that are not UTF-8. Set the terminal or script to UTF-8, or convert it with iconv.';

/** A parser that checks a value with one of the library's fields, and returns it as it was typed. */
export function checked(field: z.ZodType): <Value>(value: Value) => Value {
  return (value) => {
    if (IDENTIFYING.has(field) && String(value).includes('\uFFFD')) throw new InvalidArgumentError(NOT_UTF8);
    try {
      parse(field, value, 'It');
    } catch (error) {
      throw new InvalidArgumentError(messageOf(error));
    }
    return value;
  };
}

export function integer(min: number, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  const check = checked(wholeNumber(min, max));
  return (text) => check(/^\d+$/.test(text) ? Number(text) : text) as number;
}

/** A flag that its `DAYBIT_` variable can stand for, as DAYBIT_TIME_ZONE does for `--time-zone`. */
export function setting<Value>(
  flags: string,
  description: string,
  parser?: (text: string, earlier: Value) => Value,
): Option {
  const option = new Option(flags, description);
  option.env(`DAYBIT_${option.name().toUpperCase().replaceAll('-', '_')}`);
  return parser ? option.argParser(parser) : option;
}

export function choice(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices);
}

export function userArgument(): Argument {
  return new Argument('<user>', "the user's id").argParser(checked(userField));
}

export function programOption(): Option {
  return new Option('--program <id>', 'the program').default('daily').argParser(checked(nameField));
}

export function actorOption(): Option {
  return setting('--actor <name>', 'who is doing this; it is kept with the change', checked(actorField));
}

export function jsonOption(): Option {
  return new Option('--json', 'print what the library returns');
}

export function limitOption(byDefault: number): Option {
  return new Option('--limit <n>', 'how many to list').default(byDefault).argParser(integer(1, limits.pageSize));
}

export function cursorOption(): Option {
  return new Option('--cursor <cursor>', 'go on where an earlier page ended');
}

export function dayOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser(checked(dayField));
}

export function nameArgument(name: string, description: string): Argument {
  return new Argument(name, description).argParser(checked(nameField));
}

/** Reads `a,b`, and adds to what earlier uses of the flag gave. */
export function commaList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').flatMap((item) => item.trim() || [])];
}

/** Adds a user's id to those before it. */
export function userList(user: string, earlier: string[] = []): string[] {
  earlier.push(checked(userField)(user));
  return earlier;
}

/** Reads the JSON. The library checks that it is a segment. */
export function readSegment(text: string): Segment {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new InvalidArgumentError(`It must be JSON in single quotes, as '{"tag":"vip"}': ${messageOf(error)}.`);
  }
}
