// An item as people write it, and in the form that the rules use.
import type { z } from 'zod';
import { type Amounts, amountsField, dayField, nameField, strict } from '../../input/fields.js';
import type { DayRange } from '../../time/days.js';
import { type StockRule, stockRuleField } from '../pools/pool-rule.js';
import { checkDateRange, compileDateRange } from '../rewards/window.js';

export const itemRuleField = strict({
  /** Rules, boosts, tasks and items share one set of ids. */
  id: nameField,
  /** The price of one. `{}` is free. */
  cost: amountsField,
  /** Absent for an item that you hand over yourself, when you get the webhook. */
  give: amountsField.optional(),
  stock: stockRuleField.optional(),
  /** The first and last day on which it is sold. */
  from: dayField.optional(),
  to: dayField.optional(),
}).superRefine(checkDateRange);

/** Something that users can `buy`. */
export interface ItemRule extends z.infer<typeof itemRuleField> {}

export interface Item extends DayRange {
  id: string;
  cost: Amounts;
  give: Amounts;
  stock: StockRule;
}

/** The sales of an item are counted as the wins of a prize are. They stand under this name, which no pool can have. */
export const ITEMS = '';

export function compileItem(item: ItemRule): Item {
  const { id, cost, give = {}, stock = {} } = item;
  return { id, cost, give, stock, ...compileDateRange(item) };
}
