// When an asset expires, as people write it, and as a function from the day of a credit to its last day.
import type { z } from 'zod';
import { dayField, strict, wholeNumber } from '../../input/fields.js';
import { limits } from '../../plumbing/limits.js';
import { type EpochDay, earlier, LAST_DAY, lastDayOf, later, monthOf, plus, readDay } from '../../time/days.js';

const expiryRuleField = strict({
  /** So many days later. */
  days: wholeNumber(0, limits.expiryDays).optional(),
  /** The end of the month, or of the year, so many later. With 0, the end of the present one. */
  months: wholeNumber(0, limits.expiryMonths).optional(),
  years: wholeNumber(0, limits.expiryYears).optional(),
  /** This day, or the day of the credit if that is later. */
  on: dayField.optional(),
}).refine(
  (expires) => Object.values(expires).filter((value) => value !== undefined).length === 1,
  'must have exactly one of days, months, years and on.',
);

/** The last day of what is credited on a day. It has exactly one of these. */
export interface ExpiryRule extends z.infer<typeof expiryRuleField> {}

export const assetRuleField = strict({ expires: expiryRuleField.optional() });
export interface AssetRule extends z.infer<typeof assetRuleField> {}

export type Expiry = (creditedOn: EpochDay) => EpochDay;

export function compileExpiry({ days, months, years = 0, on }: ExpiryRule): Expiry {
  const fixed = readDay(on ?? '');
  const lastDayFor = (day: EpochDay): EpochDay => {
    if (fixed !== null) return later(fixed, day);
    if (days !== undefined) return plus(day, days);
    const month = monthOf(day);
    return lastDayOf(plus(month, months ?? 12 * years + 11 - (month % 12)));
  };
  return (day) => earlier(lastDayFor(day), LAST_DAY);
}
