// The commands for tasks, the shop and reversals.

import type { Command } from 'commander';
import { idempotencyKeyField } from '../../input/fields.js';
import { limits } from '../../plumbing/limits.js';
import type { ItemOffer } from '../../rules/results.js';
import { userQuestion } from '../command.js';
import { checked, integer, nameArgument } from '../flags.js';
import { counted, figure, listing } from '../output.js';
import { maxCostOption, readAmount, writeCommand, writing } from './write-command.js';
import { describeAmounts } from './write-results.js';

function describeItems(items: ItemOffer[]): string {
  if (items.length === 0) return 'No item is on sale.';
  return listing(items, {
    Item: ({ id }) => id,
    Costs: ({ cost }) => describeAmounts(cost),
    Gives: ({ give }) => (Object.keys(give).length > 0 ? describeAmounts(give) : null),
    Left: ({ left }) => left ?? 'no limit',
    'Can buy': ({ refusal }) => (refusal ? `no (${refusal})` : 'yes'),
  });
}

export function registerPoints(root: Command): void {
  writeCommand(root, 'complete-task', 'count a task as done, and pay what it earns')
    .addArgument(nameArgument('<task>', 'its id in the rules'))
    .option('--times <n>', 'how often it was done (default: 1)', integer(1, limits.amount))
    .run(
      writing(
        (program, { user, task, ...options }) => program.completeTask(user, task, options),
        ({ user, task, times = 1 }) => ({
          recorded: `Counted ${task} ${counted(times, 'time')} for ${user}`,
          would: `count ${task} ${counted(times, 'time')} for ${user}`,
          refusals: { not_running: "today is outside the task's from and to, or the program's starts and ends" },
          task,
        }),
      ),
    );

  userQuestion(root, 'items', 'list the items on sale, and whether a user can buy them').answer(
    (daybit, { program, user }) => daybit.program(program).items(user),
    describeItems,
  );

  writeCommand(root, 'buy', "buy an item with a user's balances")
    .addArgument(nameArgument('<item>', 'its id in the rules'))
    .option('--quantity <n>', 'how many, all or none (default: 1)', integer(1, limits.quantity))
    .addOption(maxCostOption())
    .run(
      writing(
        (program, { user, item, ...options }) => program.buy(user, item, options),
        ({ user, item, quantity = 1 }) => ({
          recorded: `Bought ${item} × ${figure(quantity)} for ${user}`,
          would: `buy ${item} × ${figure(quantity)} for ${user}`,
          refusals: {
            not_running: "today is outside the item's from and to",
            sold_out: "the item's stock does not cover that many, or its pool has nothing left that this user can win",
          },
        }),
      ),
    );

  writeCommand(root, 'reverse', 'undo a grant, a spend, a task or a purchase')
    .option('--entry <id>', 'the id of its entry, as the ledger shows it')
    .option('--key <key>', 'or the idempotency key that it was given', checked(idempotencyKeyField))
    .option('--amount <amount>', 'only so much of a grant or a cost, as points=30; can be repeated', readAmount)
    .option('--times <n>', "only so many of a task's times", integer(1, limits.amount))
    .refuseIf(({ entry, key }) => (entry === undefined) === (key === undefined), 'Give either --entry or --key.')
    .run(
      writing(
        (program, { user, entry, key, amount: amounts, ...options }) =>
          program.reverse(user, { entry, key }, { ...options, amounts }),
        ({ user, entry, key, amount, times }) => {
          const what = `${amount || times ? 'a part of ' : ''}${entry ?? key} for ${user}`;
          return {
            recorded: `Reversed ${what}`,
            would: `reverse ${what}`,
            duplicate: `${entry ?? key} is already reversed`,
            refusals: {
              insufficient_balance: 'the user no longer holds what it gave; --amount refunds the cost all the same',
            },
          };
        },
      ),
    );
}
