// The shapes in which Daybit answers about one user. Each gives the library's type and the entry in OpenAPI.

import { z } from 'zod';
import { amounts, dayText, flag, instantText, named, nextCursor, object, text, whole } from '../input/shapes.js';
import { appended } from '../plumbing/collections.js';
import { ENTRY_KINDS, type EntryKind } from './entry-kinds.js';
import { COUNTS, type Count } from './rewards/counts.js';
import { MARKS } from './streaks/marks.js';

export type { EntryKind };

/** What a subscriber can ask for: a kind of ledger entry, or the end of a streak. `erase` comes once for a user, without an entry. */
export type EventType = EntryKind | 'streak_lost';

const refusalShape = z.enum([
  'too_late',
  'in_future',
  'not_running',
  'make_up_off',
  'not_past',
  'too_old',
  'before_first_day',
  'monthly_limit',
  'price_changed',
  'insufficient_balance',
  'not_marked',
  'too_often',
  'at_limit',
  'sold_out',
  'goal_not_met',
  'erased',
  'blocked',
  'limit_reached',
  'no_such_entry',
  'not_reversible',
  'exceeds_entry',
]);
export type Refusal = z.infer<typeof refusalShape>;

const ofPrize = {
  pool: text.optional(),
  /** `otherwise` where the prize that was drawn was out of stock. */
  prize: text.optional(),
};

export const rewardShape = named(
  'Reward',
  object({
    /** The id of a rule, a boost or a task. */
    rule: text,
    asset: text,
    amount: whole,
    ...ofPrize,
  }),
);
export interface Reward extends z.infer<typeof rewardShape> {}

export const changeShape = object({ asset: text, amount: whole, rule: text.optional(), ...ofPrize });
/** A signed change to a balance: a reward, a cost or a freeze. */
export interface Change extends z.infer<typeof changeShape> {}

const debtShape = named(
  'Debt',
  object({
    rule: text.nullable().describe('With null, any credit of the asset repays it.'),
    asset: text,
    amount: whole,
  }),
);
/** What a user was paid too much. Its rule or boost withholds it from the next payments of the asset. */
export interface Debt extends z.infer<typeof debtShape> {}

export const entryShape = named(
  'LedgerEntry',
  object({
    /** The same in the reply, the ledger and the webhook. */
    id: text,
    at: instantText,
    day: dayText.optional(),
    /** Of a `check_in` that got one of its day's places. */
    place: whole.optional(),
    /** The days of an `excuse`, and those that an `end_excuse` cleared. */
    from: dayText.optional(),
    to: dayText.optional(),
    /** Of `set_goal`: the user's own goal, or null for the program's. */
    goal: whole.nullable().optional(),
    /** Of a `task`, and of its reversal. */
    task: text.optional(),
    times: whole.optional(),
    /** Of a `buy`, and of the reversal that returns it to stock. */
    item: text.optional(),
    quantity: whole.optional(),
    /** Of a `reversal`: the id of the entry that it undoes. */
    reverses: text.optional(),
    note: text.optional(),
    privateNote: text.optional().describe('Not shown to a user token.'),
    key: text.optional().describe('The idempotency key, if it is kept for good. Not shown to a user token.'),
    actor: text.optional().describe('Not shown to a user token.'),
    /** `carried_forward` stands for the entries that were dropped by age, and holds their sum. */
    kind: z.enum([...ENTRY_KINDS, 'carried_forward']),
    changes: z.array(changeShape),
    draws: z
      .array(object({ pool: text, prize: text, won: amounts }))
      .optional()
      .describe('Each draw that the write made, also one that won nothing. `won` includes what was `withheld`.'),
    /** What the write would have paid, but kept for a debt. Absent if it kept nothing. */
    withheld: z.array(debtShape).optional(),
    repaid: amounts
      .optional()
      .describe('The part of the credits that repaid a debt. It is among `changes` as a debit.'),
  }),
);
export interface LedgerEntry extends z.infer<typeof entryShape> {}

export const ownEntryShape = entryShape.omit({ privateNote: true, actor: true, key: true });
/** An entry as its user may see it. */
export interface OwnEntry extends z.infer<typeof ownEntryShape> {}

export function ownEntryOf({ privateNote: _privateNote, actor: _actor, key: _key, ...own }: LedgerEntry): OwnEntry {
  return own;
}

export const ledgerPageShape = object({
  /** Newest first. */
  entries: z.array(entryShape),
  nextCursor,
});
export interface LedgerPage extends z.infer<typeof ledgerPageShape> {}

const cycleShape = object({
  rule: text,
  /** What the rule counts. A box of `week_streak` is a week, and any other is a day. */
  count: z.enum(Object.keys(COUNTS) as [Count, ...Count[]]),
  steps: z.array(amounts),
  before: whole.describe('The boxes of earlier rounds.'),
  done: whole.describe('The boxes that are behind the user. An imported day fills one too, and pays nothing.'),
  current: whole
    .nullable()
    .describe("The index of the box that today's check-in will reach, or that today or this week has reached."),
  due: amounts.nullable().describe("What today's check-in will pay for that box. Null if it reaches none."),
  reachable: whole.describe('How many boxes of this round are done if the user comes on every day that is left.'),
  /** The last day of the rule's window. */
  until: dayText.optional(),
});
/** The boxes of a rule with `steps`, as one user finds them. */
export interface Cycle extends z.infer<typeof cycleShape> {}

const guaranteeShape = object({ pool: text, prize: text, within: whole });

export const guaranteeOfferShape = guaranteeShape.extend({
  left: whole.nullable().describe("The least that the prize's limits leave this user today. Null if it has none."),
});
/** A guaranteed prize, as one user finds it. The guarantee does not hold while `left` is 0. */
export interface GuaranteeOffer extends z.infer<typeof guaranteeOfferShape> {}

export const statusShape = named(
  'Status',
  object({
    user: text,
    today: dayText,
    timeZone: text,
    /** When the user's next day begins. */
    nextDayAt: instantText,
    checkedInToday: flag,
    place: whole.nullable().describe("The user's place among today's check-ins. Null if they have none."),
    streak: whole,
    longestStreak: whole,
    totalDays: whole,
    monthDays: whole,
    /** The latest day that counts. */
    lastDay: dayText.nullable(),
    /** Assets at zero are left out. */
    balances: amounts,
    /** The parts of the balances that have a last day: soonest first, then by asset. */
    expiring: z.array(object({ asset: text, amount: whole, lastDay: dayText })),
    /** Those without a rule first. By rule, then by asset. */
    overpaid: z.array(debtShape),
    /** What the next check-in pays: today's if today does not count yet, else tomorrow's. */
    nextRewards: z.array(rewardShape),
    /** One for each rule with `steps`. One with a window is listed only within it. */
    cycles: z.array(cycleShape),
    /** Null if the program has no make-ups. `left` is for this month, and null without a limit. */
    makeUp: object({ cost: amounts, left: whole.nullable() }).nullable(),
    /** Null without a `goal`. `done` is today's progress, which goes on past the goal. */
    goal: object({ amount: whole, unit: text.nullable(), done: whole }).nullable(),
    /** Null without a `weekGoal`. `done` is this week's days that count, and the streaks are in weeks. */
    week: object({ goal: whole, done: whole, streak: whole, longest: whole }).nullable(),
    /** Those that are running, in the order of the rules. `left` is null without a limit, and `until` is the last day of these counts. */
    tasks: z.array(object({ id: text, done: whole, paid: whole, left: whole.nullable(), until: dayText.nullable() })),
    /** Null without `levels`. `id` is null below the first level, and `next` at the top. */
    level: object({ id: text.nullable(), next: object({ id: text, missing: whole }).nullable() }).nullable(),
    /** Each guaranteed prize, and the most draws that it can still take while it is in stock. */
    guarantees: z.array(guaranteeShape),
    /** A blocked user is hidden too. */
    hidden: flag,
    blocked: flag,
  }),
);
export interface Status extends z.infer<typeof statusShape> {}

export const writeResultShape = named(
  'WriteResult',
  object({
    outcome: z.enum(['recorded', 'duplicate', 'refused']),
    /** Why it was refused. */
    reason: refusalShape.optional(),
    /** True if this is the first answer to the same idempotency key, given again. */
    replayed: flag,
    /** The day of a check-in, progress, make-up or revoke; and of a new goal that checked the user in. */
    day: dayText.optional(),
    place: whole
      .optional()
      .describe('The place that this call got, in a program with `places`. A duplicate has only `status.place`.'),
    /** What this call paid: in the order of the rules and then of the boosts, each by asset name. */
    rewards: z.array(rewardShape),
    /** The whole price of a purchase or, in a program that has them, of make-ups. */
    cost: amounts.optional(),
    /** Null if the call added none. */
    entry: entryShape.nullable(),
    /** Of `makeUpDays`: one for each day that it made up, oldest first. `entry` is the last of them. */
    entries: z.array(entryShape).optional(),
    /** After the call. */
    status: statusShape,
  }),
);
export interface WriteResult extends z.infer<typeof writeResultShape> {}

export const itemOfferShape = object({
  id: text,
  /** Of one. */
  cost: amounts,
  give: amounts,
  left: whole.nullable().describe('The least that its limits leave this user. Null if it has none.'),
  refusal: refusalShape.nullable().describe('What buying one would be refused with now.'),
});
/** An item that is on sale, as one user finds it. */
export interface ItemOffer extends z.infer<typeof itemOfferShape> {}

const calendarDayShape = object({
  day: dayText,
  mark: z.enum([...MARKS, 'rest', 'off', 'missed', 'open', 'future']),
  /** True if a make-up of this day would be recorded now, cost included. */
  canMakeUp: flag,
});
export interface CalendarDay extends z.infer<typeof calendarDayShape> {}

export const calendarShape = object({
  month: text.meta({ example: '2026-03' }),
  /** The days that count. */
  count: whole,
  days: z.array(calendarDayShape),
  gaps: z
    .array(object({ days: z.array(dayText), cost: amounts }))
    .describe('Each stretch of missed days that touches the month, and that `makeUpDays` would mend whole for `cost`.'),
});
export interface Calendar extends z.infer<typeof calendarShape> {}

export const historyShape = object({
  /** The days in the range that count, and the first and last of them. */
  count: whole,
  firstDay: dayText.nullable(),
  lastDay: dayText.nullable(),
  /** Runs above 0, oldest first. Runs of days are cut to the range, and runs of weeks that reach into it are whole. */
  runs: z.array(
    object({
      from: dayText,
      to: dayText,
      length: whole,
      brokenBy: object({ from: dayText, to: dayText, marked: whole, goal: whole.nullable() })
        .optional()
        .describe('Of a run of weeks that has ended: the week after it, with its marked days and its goal.'),
    }),
  ),
  excusedThrough: dayText.optional().describe("The user's last excused day, if that is today or later."),
});
export interface History extends z.infer<typeof historyShape> {}

export function rewardsIn(changes: readonly Change[]): Reward[] {
  let rewards: Reward[] = [];
  for (const change of changes) {
    if (!isReward(change)) continue;
    const { rule, asset, amount, pool, prize } = change;
    rewards = appended(rewards, pool === undefined ? { rule, asset, amount } : { rule, asset, amount, pool, prize });
  }
  return rewards;
}

function isReward(change: Change): change is Reward {
  return change.rule !== undefined && change.amount > 0;
}
