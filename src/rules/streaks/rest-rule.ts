// Rest days as people write them.
import type { z } from 'zod';
import { dayField, failingWith, listOf, oneOf, strict } from '../../input/fields.js';
import { limits } from '../../plumbing/limits.js';
import { WEEKDAYS } from '../../time/days.js';

const dates = listOf(dayField, 0, limits.restDates).optional();

export const restRuleField = strict({
  weekdays: listOf(oneOf(WEEKDAYS), 0, WEEKDAYS.length)
    .refine(
      (weekdays) => new Set(weekdays).size < WEEKDAYS.length,
      failingWith(() => [
        'has all seven days, so no streak could ever end. Leave at least one out.',
        { code: 'rests_every_day' },
      ]),
    )
    .optional(),
  dates,
  except: dates,
});

/** A rest day is one of the `weekdays` or `dates`, and not in `except`. Left unmarked, it holds a streak. */
export interface RestRule extends z.infer<typeof restRuleField> {}
