// The values that callers send, each defined once: its type, its check, its message and its OpenAPI entry.
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { invalid, invalidField, invalidWith, quote, shortened } from '../plumbing/errors.js';
import { type Field, type GivenValue, type Issue, type IssueData, issueAt, pathOf } from '../plumbing/issues.js';
import { limits } from '../plumbing/limits.js';
import { DAY_MS, type EpochDay, LAST_DAY, readDay, readMonth, WEEK_STARTS } from '../time/days.js';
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

/** What is wrong with a value: a message that goes on from the field's name, and the issue's code and values. */
export type Fault = [message: string, data?: IssueData];

/** The option of a zod check that says how it fails. */
interface ErrorOption {
  error(issue: z.core.$ZodRawIssue): string;
}

export function failingWith(faultOf: (issue: z.core.$ZodRawIssue) => Fault): ErrorOption {
  return {
    error(issue) {
      const [message, params] = faultOf(issue);
      // zod takes only a message from this function, but keeps what is put on the issue, where `parse` finds it.
      Object.assign(issue, { params });
      return message;
    },
  };
}

/** For `context.addIssue`. */
export function zodIssue([message, params]: Fault, path: PropertyKey[] = []): z.core.$ZodSuperRefineIssue {
  return { code: 'custom', path, message, params };
}

/** As much of a value as `quote` shows, in a form that JSON can hold. */
function given(value: unknown): GivenValue {
  if (typeof value === 'string') return { value: shortened(value) };
  const isPlain = value === null || typeof value === 'boolean' || Number.isFinite(value);
  return isPlain ? { value: value as GivenValue['value'] } : {};
}

export function unexpected(value: unknown, what: string, data: IssueData = { code: 'invalid' }): Fault {
  if (value === undefined) return [`is missing. Give ${what}.`, { code: 'missing' }];
  return [`must be ${what}, not ${quote(value)}.`, { ...data, ...given(value) }];
}

/** One message for every way in which a value can be wrong. It shows the value, so it is not for secrets. */
export function expecting(what: string, data?: IssueData): ErrorOption {
  return failingWith(({ input }) => unexpected(input, what, data));
}

function textThat(isValid: (text: string) => boolean, what: string, data?: IssueData): z.ZodString {
  const message = expecting(what, data);
  return z.string(message).refine(isValid, { ...message, abort: true });
}

/** A character is a code point, so an emoji counts once although `length` counts it twice. */
export function hasAtMost(characters: number, text: string): boolean {
  return text.length <= characters || (text.length <= 2 * characters && [...text].length <= characters);
}

export function wholeNumber(min: number, max: number): z.ZodNumber {
  const message = {
    ...expecting(`a whole number from ${min} to ${max}`, { code: 'whole_number', min, max }),
    abort: true,
  };
  return z.number(message).int(message).min(min, message).max(max, message);
}

export function oneOf<const Values extends readonly [string, ...string[]]>(
  values: Values,
): z.ZodEnum<{ [V in Values[number]]: V }> {
  return z.enum(values, expecting(`one of ${values.join(', ')}`, { code: 'one_of', choices: [...values] }));
}

export function listOf<Item extends z.ZodType>(item: Item, min: number, max: number): z.ZodArray<Item> {
  const what = `a list of ${min} to ${max} items`;
  return z
    .array(item, expecting(what))
    .min(min, expecting(what, { code: 'too_few', min }))
    .max(max, expecting(what, { code: 'too_many', max }));
}

/** An object in which a misspelt key is an error that lists the right ones. */
export function strict<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const keys = Object.keys(shape).join(', ');
  const message = failingWith((issue) => {
    if (issue.code === 'unrecognized_keys') {
      const unknown = issue.keys.slice(0, limits.issues).map(shortened);
      return [
        `has no key ${quote(issue.keys[0])}. ${keys ? `The keys are ${keys}.` : 'It takes none.'}`,
        { code: 'unknown_keys', keys: unknown, known: Object.keys(shape) },
      ];
    }
    // Text in the place of options is often an address, with its password.
    if (typeof issue.input === 'string') return [`must be an object with the keys ${keys}, not text.`];
    return unexpected(issue.input, `an object with the keys ${keys}`);
  });
  // zod's own return type maps the shape, which would drop the keys' doc comments from the built declarations.
  return z.strictObject(shape, message) as z.ZodObject<Shape, z.core.$strict>;
}

const A_USER = 'a user id: text or a whole number';
const NOT_IN_USER = /[\p{Cc}\p{Cs}]/u;

export function userFault(id: unknown): Fault | null {
  if (typeof id === 'number') {
    if (Number.isSafeInteger(id)) return null;
    return [`${id} is not a safe integer, so it may have lost digits. Send the id as a string.`];
  }
  if (typeof id === 'bigint') return userFault(String(id));
  if (typeof id !== 'string' || id === '') return unexpected(id, A_USER);
  if (id.length * 3 > limits.userBytes && Buffer.byteLength(id) > limits.userBytes) {
    return [
      `is longer than ${limits.userBytes} bytes. Use a shorter id, such as a hash of this one.`,
      { code: 'user_id_too_long', maxBytes: limits.userBytes },
    ];
  }
  if (NOT_IN_USER.test(id)) {
    const message = `${quote(id)} holds a control character or a lone surrogate. Remove it.`;
    return [message, { code: 'control_character', ...given(id) }];
  }
  return id === '.' || id === '..' ? [`cannot be ${quote(id)}, which no URL can carry. Use another id.`] : null;
}

/** What is wrong with a user's id, or null. */
export function userProblem(id: unknown): string | null {
  return userFault(id)?.[0] ?? null;
}

export function parseUser(id: unknown, field = 'user'): string {
  const fault = userFault(id);
  if (fault) throw invalidField(field, ...fault);
  return String(id);
}

export const userField = z.union([z.string(), z.number()], expecting(A_USER)).refine(
  (id) => userFault(id) === null,
  failingWith(({ input }) => userFault(input) as Fault),
);

// Marks (\p{M}) are part of letters in scripts such as Devanagari and Thai.
const NAME = new RegExp(`^[\\p{L}\\p{M}\\p{Nd}_.:-]{1,${limits.nameCharacters}}$`, 'u');

export const nameField = textThat(
  (text) => NAME.test(text) && text !== '.' && text !== '..',
  `a name of 1 to ${limits.nameCharacters} letters, digits, _, -, . or :`,
  { code: 'name', max: limits.nameCharacters },
);
const A_DAY = 'a real date from 1970 to 2199, as 2026-03-04';
export const dayField = textThat((text) => readDay(text) !== null, A_DAY, { code: 'date' }).meta({
  example: '2026-03-04',
});
export const monthField = textThat((text) => readMonth(text) !== null, 'a month from 1970 to 2199, as 2026-03').meta({
  example: '2026-03',
});
export const periodField = textThat(
  (text) => readPeriod(text) !== null,
  'a day, week or month, as 2026-03-04, 2026-W10 or 2026-03',
);
export const zoneField = textThat((text) => readZone(text) !== null, 'an IANA time zone such as Asia/Shanghai', {
  code: 'time_zone',
}).meta({
  example: 'Asia/Shanghai',
});
export const weekStartField = oneOf(WEEK_STARTS);
export const flagField = z.boolean(expecting('true or false'));
export const functionField = <Signature>(): z.ZodType<Signature, Signature> =>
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
  const message = failingWith((issue) => {
    if (issue.code !== 'invalid_key') return unexpected(issue.input, `an object such as ${example}`);
    const [fault, data] = faultIn(issue.issues[0] as z.core.$ZodIssue);
    return [`is a key that ${fault}`, data];
  });
  const table = z.record(key, value, message);
  const checkKeys = (input: unknown, context: z.RefinementCtx): unknown => {
    const keys = typeof input === 'object' && input !== null ? Object.keys(input) : [];
    if (keys.length > max)
      context.addIssue(zodIssue([`has more than ${max} entries. Use fewer.`, { code: 'too_many', max }]));
    // zod would drop this key without an error.
    if (keys.includes('__proto__')) context.addIssue('cannot have the key "__proto__". Use another name.');
    return input;
  };
  return z.preprocess(checkKeys, table) as z.ZodType<Record<string, z.output<Value>>, Record<string, z.input<Value>>>;
}

function amountsUpTo(most: number): z.ZodType<Record<string, number>, Record<string, number>> {
  return tableOf(nameField, wholeNumber(1, most), limits.assetsPerAmounts, '{ "points": 10 }');
}

export const amountsField = amountsUpTo(limits.amount);
/** The price of many items or days together can be more than any one amount. */
export const priceField = amountsUpTo(limits.balance);
export const someAmountsField = amountsField.refine((amounts) => Object.keys(amounts).length > 0, {
  error: 'is empty. Give at least one asset, as { "points": 10 }.',
});

function faultIn(issue: z.core.$ZodIssue): Fault {
  return [issue.message, (issue as { params?: IssueData }).params];
}

function issuesOf({ issues }: z.ZodError, subject: Field): Issue[] {
  // A misspelt key also leaves the right one missing. The misspelling is the cause, so it goes first.
  const isMisspelling = ({ code }: z.core.$ZodIssue): number => Number(code === 'unrecognized_keys');
  const found = issues
    .toSorted((one, other) => isMisspelling(other) - isMisspelling(one))
    .slice(0, limits.issues)
    .map((issue) => {
      const path = issue.path.map((step) => (typeof step === 'number' ? step : String(step).slice(0, 64)));
      return issueAt([...pathOf(subject), ...path], ...faultIn(issue));
    });
  // Several checks of one field can fail with the same message.
  return found.filter((issue, index) => !isDeepStrictEqual(issue, found[index - 1]));
}

/** Throws `invalid_input` with the value's issues. `subject` names the value as a whole, and begins each path. */
export function parse<Schema extends z.ZodType>(schema: Schema, value: unknown, subject: Field): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw invalidWith(issuesOf(result.error, subject));
}

export function parseDay(value: unknown, field: string): EpochDay {
  return (typeof value === 'string' ? readDay(value) : null) ?? (readDay(parse(dayField, value, field)) as EpochDay);
}

export function parseZone(value: unknown, field: string): string {
  return readZone(parse(zoneField, value, field)) as string;
}

export function parseRange(range: { from?: unknown; to?: unknown }): { from: EpochDay; to: EpochDay } {
  const from = parseDay(range.from, 'from');
  const to = parseDay(range.to, 'to');
  if (from <= to) return { from, to };
  const days = { from: String(range.from), to: String(range.to) };
  throw invalid(`from (${days.from}) is after to (${days.to}). Swap them.`, { code: 'range_reversed', ...days });
}
