// The writes that move a user's balances directly.

import { submit } from '../check-ins/writes.js';
import { type Amounts, amountsField, flagField, someAmountsField, type UserId } from '../input/fields.js';
import { day, USER_PATH, user } from './fields.js';
import { operation } from './operation.js';
import { aWrite, writeOptions, writeRoute } from './write-parts.js';

export const OPENING_NOTE = 'Opening balance';

const gift = {
  user,
  amounts: someAmountsField.meta({ example: { points: 50 } }),
  lastDay: day.optional().describe('The last day on which it can be used. Default: as the rules say.'),
  ...writeOptions,
};

export const balances = {
  /** `lastDay` is the last day on which it can be used, whatever the rules say of its assets. */
  grant: operation({
    ...aWrite,
    input: gift,
    positional: (user: UserId, amounts: Amounts) => ({ user, amounts }),
    run: (engine, input) => submit(engine, input, { kind: 'grant', amounts: input.amounts, lastDay: input.lastDay }),
    http: {
      ...writeRoute,
      method: 'POST',
      path: `${USER_PATH}/grants`,
      summary: 'Add to balances',
      needsIdempotencyKey: true,
      access: { role: 'write' },
    },
  }),

  /** With `give` it is a purchase, all or nothing. */
  spend: operation({
    ...aWrite,
    input: {
      user,
      cost: someAmountsField.meta({ example: { points: 10 } }),
      give: amountsField
        .optional()
        .meta({ description: 'What the cost buys, all or nothing.', example: { freezes: 1 } }),
      /** For staff who take from a balance by hand. */
      evenIfBlocked: flagField
        .optional()
        .describe('Also from a blocked user: for staff who take from a balance by hand.'),
      ...writeOptions,
    },
    positional: (user: UserId, cost: Amounts) => ({ user, cost }),
    run(engine, input) {
      const { cost, give = {}, evenIfBlocked } = input;
      return submit(engine, input, { kind: 'spend', cost, give, ...(evenIfBlocked && { evenIfBlocked }) });
    },
    http: {
      ...writeRoute,
      method: 'POST',
      path: `${USER_PATH}/spends`,
      summary: 'Take from balances, or buy',
      needsIdempotencyKey: true,
      access: { role: 'write' },
    },
  }),

  /**
   * Adds what a user held in an older system, as an `import` entry: each asset once, however often it is called. It is
   * refused with `erased` for a user who was ever erased.
   */
  openBalances: operation({
    ...aWrite,
    input: gift,
    positional: (user: UserId, amounts: Amounts) => ({ user, amounts }),
    run: (engine, { amounts, lastDay, note = OPENING_NOTE, ...input }) =>
      submit(engine, { ...input, note }, { kind: 'opening', amounts, lastDay }),
  }),
};
