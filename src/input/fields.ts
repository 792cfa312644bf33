// The values that callers send, each defined once: its type, its check, its message and its OpenAPI entry.
import { z } from 'zod';
import { invalid, printable, quote } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { DAY_MS, type EpochDay, type EpochMonth, LAST_DAY, readDay, readMonth } from '../time/days.js';
import { readPeriod } from '../time/periods.js';
import { readZone } from '../time/zones.js';

/** A user's id. A safe integer or a bigint means its decimal string. */
export type UserId = string | number | bigint;
/** Positive whole amounts by asset name, such as `{ points: 10 }`. */
export type Amounts = Record<string, number>;

export interface ActorOptions {
  /** Who is doing this, such as a member of staff. It is kept with the change. */
  actor?: string;
}

export interface DeleteOptions extends ActorOptions {
  /** The name again. */
  confirm: string;
}

/** One message for every way in which a value can be wrong. */
export function expecting(what: string): { error: (issue: { input?: unknown }) => string } {
  return {
    error: ({ input }) => (input === undefined ? `is missing. Give ${what}.` : `must be ${what}, not ${quote(input)}.`),
  };
}

function textThat(isValid: (text: string) => boolean, what: string): z.ZodString {
  return z.string(expecting(what)).refine(isValid, { ...expecting(what), abort: true });
}

/** A character is a code point, so an emoji counts once although `length` counts it twice. */
export function hasAtMost(characters: number, text: string): boolean {
  return text.length <= characters || (text.length <= 2 * characters && [...text].length <= characters);
}

export function wholeNumber(min: number, max: number): z.ZodNumber {
  const message = { ...expecting(`a whole number from ${min} to ${max}`), abort: true };
  return z.number(message).int(message).min(min, message).max(max, message);
}

export function oneOf<const Values extends readonly [string, ...string[]]>(
  values: Values,
): z.ZodEnum<{ [V in Values[number]]: V }> {
  return z.enum(values, expecting(`one of ${values.join(', ')}`));
}

export function listOf<Item extends z.ZodType>(item: Item, min: number, max: number): z.ZodArray<Item> {
  const message = expecting(`a list of ${min} to ${max} items`);
  return z.array(item, message).min(min, message).max(max, message);
}

/** An object in which a misspelt key is an error that lists the right ones. */
export function strict<Shape extends z.ZodRawShape>(
  shape: Shape,
): z.ZodObject<z.core.util.Writeable<Shape>, z.core.$strict> {
  const keys = Object.keys(shape).join(', ');
  return z.strictObject(shape, {
    error(issue) {
      if (issue.code === 'unrecognized_keys')
        return `has no key ${quote(issue.keys[0])}. ${keys ? `The keys are ${keys}.` : 'It takes none.'}`;
      // Text in the place of options is often an address, with its password.
      if (typeof issue.input === 'string') return `must be an object with the keys ${keys}, not text.`;
      return expecting(`an object with the keys ${keys}`).error(issue);
    },
  });
}

/** What is wrong with a user's id, or null. */
export function userProblem(id: unknown): string | null {
  if (typeof id === 'number') {
    if (Number.isSafeInteger(id)) return null;
    return `${id} is not a safe integer, so it may have lost digits. Send the id as a string.`;
  }
  if (typeof id === 'bigint') return userProblem(String(id));
  if (typeof id !== 'string' || id === '') return expecting('a user id: text or a whole number').error({ input: id });
  if (id.length * 3 > limits.userBytes && Buffer.byteLength(id) > limits.userBytes) {
    return `is longer than ${limits.userBytes} bytes. Use a shorter id, such as a hash of this one.`;
  }
  if (/[\p{Cc}\p{Cs}]/u.test(id)) return `${quote(id)} holds a control character or a lone surrogate. Remove it.`;
  return id === '.' || id === '..' ? `cannot be ${quote(id)}, which no URL can carry. Use another id.` : null;
}

export function parseUser(id: unknown, field = 'user'): string {
  const problem = userProblem(id);
  if (problem) throw invalid(`${field} ${problem}`);
  return String(id);
}

export function parseUsers(users: unknown, most: number, field = 'users'): string[] {
  if (!Array.isArray(users) || users.length > most)
    throw invalid(`${field} must be a list of at most ${most} user ids.`);
  return Array.from(users, (user, index) => parseUser(user, `${field}[${index}]`));
}

export const userField = z
  .union([z.string(), z.number()], expecting('a user id: text or a whole number'))
  .refine((id) => userProblem(id) === null, { error: ({ input }) => userProblem(input) ?? undefined });

// Marks (\p{M}) are part of letters in scripts such as Devanagari and Thai.
const NAME = new RegExp(`^[\\p{L}\\p{M}\\p{Nd}_.:-]{1,${limits.nameCharacters}}$`, 'u');

export const nameField = textThat(
  (text) => NAME.test(text) && text !== '.' && text !== '..',
  `a name of 1 to ${limits.nameCharacters} letters, digits, _, -, . or :`,
);
export const dayField = textThat((text) => readDay(text) !== null, 'a real date from 1970 to 2199, as 2026-03-04').meta(
  {
    example: '2026-03-04',
  },
);
export const monthField = textThat((text) => readMonth(text) !== null, 'a month from 1970 to 2199, as 2026-03').meta({
  example: '2026-03',
});
export const periodField = textThat(
  (text) => readPeriod(text) !== null,
  'a day, week or month, as 2026-03-04, 2026-W10 or 2026-03',
);
export const zoneField = textThat((text) => readZone(text) !== null, 'an IANA time zone such as Asia/Shanghai').meta({
  example: 'Asia/Shanghai',
});
export const weekStartField = oneOf(['monday', 'sunday']);
export const flagField = z.boolean(expecting('true or false'));
export const functionField = <Signature>(): z.ZodType<Signature> =>
  z.custom<Signature>((value) => typeof value === 'function', expecting('a function'));
export const noteField = textThat(
  (text) => hasAtMost(limits.noteCharacters, text) && !/[\0\p{Cs}]/u.test(text),
  `text of at most ${limits.noteCharacters} characters`,
);
/** Text that stands in a list or a log, such as a label. */
export function lineField(characters: number): z.ZodString {
  return textThat(
    (text) => text !== '' && hasAtMost(characters, text) && !/[\p{Cc}\p{Cs}]/u.test(text),
    `one line of 1 to ${characters} characters`,
  );
}
export const actorField = lineField(limits.actorCharacters);
export const actorOptions = strict({ actor: actorField.optional() });
export const idempotencyKeyField = textThat(
  (text) => text !== '' && hasAtMost(limits.idempotencyKeyCharacters, text),
  `text of 1 to ${limits.idempotencyKeyCharacters} characters`,
).refine((text) => !/\p{Cs}/u.test(text), {
  // UTF-8 has the same bytes for every lone surrogate, so keys that differ in one would be the same key.
  error: 'holds a lone surrogate, which is half of a character. Remove it, or cut the text between characters.',
});

const INSTANT = /^(\d{4}-\d\d-\d\d)T([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)$/i;
const AN_INSTANT = 'an instant from 1970 to 2199 with an offset, as 2026-03-04T08:00:00+08:00';

function isInRange(instantMs: number): boolean {
  return instantMs >= 0 && instantMs < (LAST_DAY + 1) * DAY_MS;
}

export const instantTextField = textThat(
  (text) => readDay(INSTANT.exec(text)?.[1] ?? '') !== null && isInRange(Date.parse(text)),
  AN_INSTANT,
).meta({ example: '2026-03-04T08:00:00+08:00' });

/** A Date or ISO text, as milliseconds since 1970. */
export const instantField = z.preprocess(
  (value) => (value instanceof Date ? (value.toJSON() ?? 'Invalid Date') : value),
  instantTextField.transform((text) => Date.parse(text)),
);

/** An object whose keys are the caller's own, with at most `max` of them. */
export function tableOf<Value extends z.ZodType>(
  key: z.ZodString,
  value: Value,
  max: number,
  example: string,
): z.ZodType<Record<string, z.output<Value>>, Record<string, z.input<Value>>> {
  const table = z.record(key, value, {
    error: (issue) =>
      issue.code === 'invalid_key'
        ? `is a key that ${issue.issues[0]?.message}`
        : expecting(`an object such as ${example}`).error(issue),
  });
  const checkKeys = (input: unknown, context: z.RefinementCtx): unknown => {
    const keys = typeof input === 'object' && input !== null ? Object.keys(input) : [];
    if (keys.length > max) context.addIssue(`has more than ${max} entries. Use fewer.`);
    // zod would drop this key in silence.
    if (keys.includes('__proto__')) context.addIssue('cannot have the key "__proto__". Use another name.');
    return input;
  };
  return z.preprocess(checkKeys, table) as z.ZodType<Record<string, z.output<Value>>, Record<string, z.input<Value>>>;
}

export const amountsField = tableOf(
  nameField,
  wholeNumber(1, limits.amount),
  limits.assetsPerAmounts,
  '{ "points": 10 }',
);
export const someAmountsField = amountsField.refine((amounts) => Object.keys(amounts).length > 0, {
  error: 'is empty. Give at least one asset, as { "points": 10 }.',
});

/** A sentence that names the field at fault. `subject` names the value as a whole. */
export function describeIssue(subject: string, path: readonly PropertyKey[], message: string): string {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step).slice(0, 64)}`));
  return `${subject}${printable(steps.join(''))} ${message}`;
}

export function parse<Schema extends z.ZodType>(schema: Schema, value: unknown, subject: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { issues } = result.error;
  // A misspelt key also leaves the right one missing; the misspelling is the cause.
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  throw invalid(describeIssue(subject, issue?.path ?? [], issue?.message ?? 'is not valid.'));
}

export function parseDay(value: unknown, field: string): EpochDay {
  return (typeof value === 'string' ? readDay(value) : null) ?? (readDay(parse(dayField, value, field)) as EpochDay);
}

export function parseMonth(value: unknown, field: string): EpochMonth {
  return readMonth(parse(monthField, value, field)) as EpochMonth;
}

export function parseZone(value: unknown, field: string): string {
  return readZone(parse(zoneField, value, field)) as string;
}

export function parseRange(range: { from?: unknown; to?: unknown }): { from: EpochDay; to: EpochDay } {
  const from = parseDay(range.from, 'from');
  const to = parseDay(range.to, 'to');
  if (from > to) throw invalid(`from (${range.from}) is after to (${range.to}). Swap them.`);
  return { from, to };
}
