// Tasks, the shop and reversals.

import { z } from 'zod';
import { readOffers } from '../books/offers.js';
import { submit } from '../check-ins/writes.js';
import {
  expecting,
  idempotencyKeyField,
  listOf,
  nameField,
  parse,
  someAmountsField,
  strict,
  type UserId,
  wholeNumber,
} from '../input/fields.js';
import { readRemainders } from '../members/remainders.js';
import { DaybitError, invalid, invalidField, quote } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { guaranteeOfferShape, itemOfferShape } from '../rules/results.js';
import { remainderShape } from '../rules/reversals/remainder.js';
import { guaranteeOffersOf, offersOf } from '../rules/views/points.js';
import { consistent, inProgram, USER_PATH, user } from './fields.js';
import { operation } from './operation.js';
import { aWrite, maxCost, writeOptions, writeRoute } from './write-parts.js';

const anId = expecting("an entry's id");
const entryId = z.string(anId).min(1, anId).max(limits.entryIdCharacters, anId);
const targetFields = {
  entry: entryId.optional().describe('The id of the entry. Give this or `key`.'),
  key: idempotencyKeyField.optional().describe('The idempotency key of the write that made it.'),
};
const targetField = strict(targetFields);

/** The write that a reversal undoes: by the id of its ledger entry, or by the idempotency key that it was given. */
export type ReversalTarget = { entry: string; key?: undefined } | { key: string; entry?: undefined };

export const points = {
  /** Counts a deed, and pays what the counts have earned. A call past the task's limit is recorded, and pays nothing. */
  completeTask: operation({
    ...aWrite,
    input: {
      user,
      task: nameField,
      /** How often it was done, such as 129 for ¥129. Default 1. */
      times: wholeNumber(1, limits.amount).default(1).describe('How often it was done, such as 129 for ¥129.'),
      ...writeOptions,
    },
    positional: (user: UserId, task: string) => ({ user, task }),
    run: (engine, input) => submit(engine, input, { kind: 'task', task: input.task, times: input.times }),
    http: {
      ...writeRoute,
      method: 'POST',
      path: `${USER_PATH}/tasks/{task}`,
      summary: 'Count a task as done, and pay for it',
      description: "A call past the task's limit is recorded, and pays nothing.",
      example: { times: 129 },
      needsIdempotencyKey: true,
      access: { role: 'write' },
    },
  }),

  /** Buys an item, all or nothing. The result's `cost` is the whole price. */
  buy: operation({
    ...aWrite,
    input: {
      user,
      item: nameField.describe("Its id in the program's rules."),
      /** Default 1. */
      quantity: wholeNumber(1, limits.quantity).default(1),
      /** The price of the whole quantity, as the user was shown it. A higher one is refused with `price_changed`. */
      maxCost,
      ...writeOptions,
    },
    positional: (user: UserId, item: string) => ({ user, item }),
    run: (engine, input) =>
      submit(engine, input, { kind: 'buy', item: input.item, quantity: input.quantity, maxCost: input.maxCost }),
    http: {
      ...writeRoute,
      method: 'POST',
      path: `${USER_PATH}/purchases`,
      summary: 'Buy an item',
      description: 'A user token must send `maxCost`, except in a dry run.',
      example: { item: 'mug', quantity: 1, maxCost: { points: 100 } },
      needsIdempotencyKey: true,
      access: { role: 'write', can: ['buy'] },
      dryRunAccess: { role: 'read', can: ['buy', 'read'] },
      authorize(caller, { maxCost, dryRun }) {
        if (caller.kind === 'token' && !maxCost && !dryRun)
          throw invalidField('body.maxCost', 'is missing. Send the whole price that the user was shown.', {
            code: 'missing',
          });
      },
    },
  }),

  /** The items that are on sale, in the order of the rules, as this user would find them. */
  items: operation({
    scope: inProgram,
    input: { user, consistent },
    positional: (user: UserId) => ({ user }),
    run: ({ store, reader }, { program, user }) => readOffers(store, reader, program, user, offersOf),
    result: z.array(itemOfferShape),
    http: {
      method: 'GET',
      path: `${USER_PATH}/items`,
      summary: 'What a user can buy',
      answers: { 200: 'The items that are on sale, in the order of the rules.' },
      access: { role: 'read', can: ['read', 'buy'] },
      share: 'query',
    },
  }),

  /** The status's `guarantees`, each with what its prize's stock leaves this user. */
  guarantees: operation({
    scope: inProgram,
    input: { user, consistent },
    positional: (user: UserId) => ({ user }),
    run: ({ store, reader }, { program, user }) => readOffers(store, reader, program, user, guaranteeOffersOf),
    result: z.array(guaranteeOfferShape),
    http: {
      method: 'GET',
      path: `${USER_PATH}/guarantees`,
      summary: 'How near each guaranteed prize is, and whether the user can still win it',
      answers: { 200: 'One for each pool that has a guaranteed prize.' },
      access: { role: 'read', can: ['read'] },
      share: 'query',
    },
  }),

  /** Undoes a grant, a spend, a task or a purchase. With `amounts` or `times`, it undoes a part. */
  reverse: operation({
    ...aWrite,
    input: {
      user,
      ...targetFields,
      /** Only so much of a grant, or of the cost of a spend or a purchase. */
      amounts: someAmountsField
        .optional()
        .describe('Only so much of a grant, or of the cost of a spend or a purchase.'),
      /** Only so many of a task's `times`. */
      times: wholeNumber(1, limits.amount).optional().describe("Only so many of a task's `times`."),
      ...writeOptions,
    },
    positional(user: UserId, target: ReversalTarget) {
      const { entry, key } = parse(targetField, target, 'target');
      return { user, entry, key };
    },
    run(engine, input) {
      const { entry, key, amounts, times } = input;
      if ((entry === undefined) === (key === undefined))
        throw invalid('Give exactly one of entry and key, to name the write that is to be reversed.');
      if (key !== undefined && key === input.idempotencyKey)
        throw new DaybitError(
          'idempotency_conflict',
          `The key of the write to reverse is also this call's idempotency key. Give the reversal its own, such as ${quote(`refund:${key}`)}.`,
        );
      return submit(engine, input, { kind: 'reverse', entry, key, amounts, times });
    },
    http: {
      ...writeRoute,
      method: 'POST',
      path: `${USER_PATH}/reversals`,
      summary: 'Undo a grant, a spend, a task or a purchase',
      description:
        'Without `amounts` or `times`, it undoes all that is left. The `Idempotency-Key` is that of the reversal itself.',
      example: { key: 'order-1042', times: 29 },
      needsIdempotencyKey: true,
      access: { role: 'write' },
    },
  }),

  /** What is left to reverse of some entries, by their ids. Those that this user cannot reverse are left out. */
  remainders: operation({
    scope: inProgram,
    input: { user, entries: listOf(entryId, 1, limits.remaindersPerRead).describe('Their ids.') },
    positional: (user: UserId, entries: readonly string[]) => ({ user, entries: entries as string[] }),
    run: ({ store }, input) => readRemainders(store, input),
    result: z.array(remainderShape),
    http: {
      method: 'POST',
      path: `${USER_PATH}/remainders`,
      summary: 'What is left to reverse of some entries',
      example: { entries: ['d9ba64f6_1_1_1'] },
      answers: { 200: 'In the order given, without those that this user cannot reverse.' },
      access: { role: 'read' },
      share: 'query',
    },
  }),
};
