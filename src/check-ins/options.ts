// The options of writes, checked.
import type { Command } from '../core/commands.js';
import {
  amountsField,
  flagField,
  idempotencyKeyField,
  instantField,
  noteField,
  parse,
  strict,
  zoneField,
} from '../core/fields.js';
import { readZone } from '../core/zones.js';
import type { WriteOptions } from './api.js';

const common = { idempotencyKey: idempotencyKeyField.optional(), note: noteField.optional() };

export const writeOptions = strict(common);
export const makeUpOptions = strict({ ...common, dryRun: flagField.optional() });
export const spendOptions = strict({ ...common, give: amountsField.optional() });
const checkInOptions = strict({ ...common, at: instantField.optional(), timeZone: zoneField.optional() });

export interface CheckIn extends WriteOptions {
  command: Extract<Command, { kind: 'check_in' }>;
}

const PLAIN_TAP: CheckIn = { command: { kind: 'check_in' } };

export function parseCheckIn(options: unknown): CheckIn {
  if (options === undefined) return PLAIN_TAP;
  const { at, timeZone, idempotencyKey, note } = parse(checkInOptions, options, 'options');
  return {
    command: { kind: 'check_in', atMs: at, timeZone: timeZone && (readZone(timeZone) as string) },
    idempotencyKey,
    note,
  };
}
