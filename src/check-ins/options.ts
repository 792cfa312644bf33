// The options of writes, checked.

import {
  actorField,
  amountsField,
  dayField,
  flagField,
  idempotencyKeyField,
  instantField,
  noteField,
  parse,
  strict,
  zoneField,
} from '../input/fields.js';
import type { CheckIn } from '../members/write.js';
import { invalidField } from '../plumbing/errors.js';
import { readZone } from '../time/zones.js';

const common = {
  idempotencyKey: idempotencyKeyField.optional(),
  note: noteField.optional(),
  privateNote: noteField.optional(),
  actor: actorField.optional(),
};

export const writeOptions = strict(common);
export const revokeOptions = strict({ ...common, dryRun: flagField.optional() });
export const makeUpOptions = strict({ ...common, dryRun: flagField.optional(), maxCost: amountsField.optional() });
export const grantOptions = strict({ ...common, lastDay: dayField.optional() });
export const spendOptions = strict({ ...common, give: amountsField.optional() });
const checkInOptions = strict({
  ...common,
  at: instantField.optional(),
  timeZone: zoneField.optional(),
  keepTimeZone: flagField.optional(),
});

const PLAIN_TAP: CheckIn = { command: { kind: 'check_in' } };

export function parseCheckIn(options: unknown): CheckIn {
  if (options === undefined) return PLAIN_TAP;
  const { at, timeZone, keepTimeZone, ...rest } = parse(checkInOptions, options, 'options');
  if (keepTimeZone && !timeZone) throw invalidField('options.keepTimeZone', 'needs timeZone. Give the zone to keep.');
  return {
    command: { kind: 'check_in', atMs: at, timeZone: timeZone && (readZone(timeZone) as string), keepTimeZone },
    ...rest,
  };
}
