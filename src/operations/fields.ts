// The fields that many operations share. Each gives its value in the form that the code below works with.

import { z } from 'zod';
import {
  actorField,
  dayField,
  expecting,
  type Fault,
  failingWith,
  flagField,
  instantField,
  monthField,
  parse,
  parseUser,
  type UserId,
  unexpected,
  userFault,
  wholeNumber,
  zodIssue,
  zoneField,
} from '../input/fields.js';
import { limits } from '../plumbing/limits.js';
import { type EpochDay, type EpochMonth, readDay, readMonth } from '../time/days.js';
import { readZone } from '../time/zones.js';

export const PROGRAM_PATH = '/v1/programs/{program}';
export const USER_PATH = `${PROGRAM_PATH}/users/{user}`;

/** The scope of `daybit.program(id)`. The catalog checks the name when it looks it up. */
export const inProgram = { program: z.custom<string>() };

export const user = z
  .custom<UserId>(
    (id) => userFault(id) === null,
    failingWith(({ input }) => userFault(input) as Fault),
  )
  .transform(String)
  .meta({ $ref: '#/components/schemas/UserId' });

/** A list can have 100,000 ids, so it is checked in one loop, which stops at the first fault. */
export function users(max: number): z.ZodType<string[], readonly UserId[]> {
  const tooMany: Fault = [`must be a list of at most ${max} user ids. Send them in parts.`, { code: 'too_many', max }];
  return z
    .custom<readonly UserId[]>(Array.isArray, expecting(`a list of at most ${max} user ids`))
    .transform((list, context) => {
      const index = list.length > max ? -1 : list.findIndex((id) => userFault(id) !== null);
      if (list.length > max) context.addIssue(zodIssue(tooMany));
      else if (index >= 0) context.addIssue(zodIssue(userFault(list[index]) as Fault, [index]));
      else return list.map(String);
      return z.NEVER;
    })
    .meta({ type: 'array', maxItems: max, items: { $ref: '#/components/schemas/UserId' } });
}

export const day = dayField.transform((text) => readDay(text) as EpochDay);
export const month = monthField.transform((text) => readMonth(text) as EpochMonth);
export const zone = zoneField.transform((text) => readZone(text) as string);
/** A Date, or ISO text with an offset. It gives milliseconds since 1970. */
export const instant = instantField as z.ZodType<number, Date | string>;

export const actor = actorField.optional();
export const confirm = z.string(expecting('the name again, to show that it is meant')).describe('The name again.');
export const consistent = flagField.optional().describe('Asks SQL rather than Redis.');
export const cursor = z.string(expecting("a page's nextCursor")).nullish().describe("The last page's nextCursor.");

/** A cursor that the call takes apart, so it must have this form. */
export function cursorLike(form: RegExp): z.ZodString {
  const message = expecting("a page's nextCursor");
  return z
    .string(message)
    .refine((text) => form.test(text), message)
    .describe("The last page's nextCursor.");
}

export function pageLimit(byDefault: number): z.ZodDefault<z.ZodNumber> {
  return wholeNumber(1, limits.pageSize).default(byDefault);
}

/** A list whose items are checked later, one by one. `itemShape` names their entry in the OpenAPI document. */
export function uncheckedListOf<Item = unknown>(itemShape: string, max: number): z.ZodType<Item[]> {
  return z
    .custom<Item[]>(
      (list) => Array.isArray(list) && list.length <= max,
      failingWith(({ input }) =>
        Array.isArray(input)
          ? [`has more than ${max} items. Send them in parts.`, { code: 'too_many', max }]
          : unexpected(input, `a list of at most ${max} items`),
      ),
    )
    .meta({ type: 'array', maxItems: max, items: { $ref: `#/components/schemas/${itemShape}` } });
}

/** Nearly every call has a program and a user, and checking those with zod would cost a status a tenth of its speed. */
export function parseField(field: z.ZodType | undefined, value: unknown, name: string): unknown {
  if (field === inProgram.program) return value;
  return field === user ? parseUser(value, name) : parse(field as z.ZodType, value, name);
}
