import { amountsField, dayField, flagField, someAmountsField, strict, zoneField } from '../../input/fields.js';
import { progressField } from '../../rules/goals/goal-rule.js';
import { demand } from '../access.js';
import { flagInQuery, USER } from '../requests.js';
import { route } from '../route.js';

import { answer, optionsOf, remarks, write } from './write-parts.js';

const DRY_RUN = 'Gives the same answer and stores nothing.';

export const writeRoutes = [
  route({
    ...write,
    id: 'revoke',
    method: 'DELETE',
    path: `${USER}/check-ins/{day}`,
    summary: 'Clear a day and take back what it earned',
    description: 'Only a dry run is a read. Without `dryRun`, a key needs the role `write`.',
    access: { role: 'read' },
    query: strict({ dryRun: flagInQuery.optional().describe(DRY_RUN), ...remarks }),
    handle(call) {
      if (!call.query.dryRun) demand(call.caller, { role: 'write' }, call.params);
      const { program, user, day } = call.params;
      const options = optionsOf(call, call.query);
      return answer(call, call.daybit.program(program).revoke(user, day, options));
    },
  }),
  route({
    ...write,
    id: 'makeUp',
    method: 'POST',
    path: `${USER}/make-ups`,
    summary: 'Make up a missed day',
    description: 'Only a dry run is a read. Without `dryRun`, a key needs the role `write` and a token `make_up`.',
    access: { role: 'read', can: ['make_up', 'read'] },
    body: strict({
      day: dayField,
      dryRun: flagField.optional().describe(DRY_RUN),
      maxCost: amountsField.optional().meta({
        description: 'The price that the user was shown. A higher cost is refused with `price_changed`.',
        example: { points: 5 },
      }),
      ...remarks,
    }),
    handle(call) {
      const { daybit, caller, params } = call;
      const { day, ...rest } = call.body;
      if (!rest.dryRun) demand(caller, { role: 'write', can: ['make_up'] }, params);
      const options = optionsOf(call, rest);
      return answer(call, daybit.program(params.program).makeUp(params.user, day, options));
    },
  }),
  route({
    ...write,
    id: 'excuse',
    method: 'POST',
    path: `${USER}/excuses`,
    summary: 'Keep a streak alive over days that do not count',
    access: { role: 'write' },
    body: strict({ from: dayField, to: dayField, ...remarks }),
    handle(call) {
      const { from, to, ...rest } = call.body;
      const options = optionsOf(call, rest);
      return answer(call, call.daybit.program(call.params.program).excuse(call.params.user, { from, to }, options));
    },
  }),
  route({
    ...write,
    id: 'endExcuse',
    method: 'DELETE',
    path: `${USER}/excuses`,
    summary: "Clear a user's excused days from today on",
    access: { role: 'write' },
    query: strict(remarks),
    handle: (call) =>
      answer(call, call.daybit.program(call.params.program).endExcuse(call.params.user, optionsOf(call, call.query))),
  }),
  route({
    ...write,
    id: 'setGoal',
    method: 'PUT',
    path: `${USER}/goal`,
    summary: 'Give a user their own daily goal',
    access: { role: 'write', can: ['set_goal'] },
    body: strict({ amount: progressField.nullable().describe("Null returns to the program's goal."), ...remarks }),
    handle(call) {
      const { amount, ...rest } = call.body;
      const options = optionsOf(call, rest);
      return answer(call, call.daybit.program(call.params.program).setGoal(call.params.user, amount, options));
    },
  }),
  route({
    ...write,
    id: 'grant',
    method: 'POST',
    path: `${USER}/grants`,
    summary: 'Add to balances',
    needsIdempotencyKey: true,
    access: { role: 'write' },
    body: strict({
      amounts: someAmountsField.meta({ example: { points: 50 } }),
      lastDay: dayField.optional().describe('The last day on which it can be used. Default: as the rules say.'),
      ...remarks,
    }),
    handle(call) {
      const { amounts, ...rest } = call.body;
      const options = optionsOf(call, rest);
      return answer(call, call.daybit.program(call.params.program).grant(call.params.user, amounts, options));
    },
  }),
  route({
    ...write,
    id: 'spend',
    method: 'POST',
    path: `${USER}/spends`,
    summary: 'Take from balances, or buy',
    needsIdempotencyKey: true,
    access: { role: 'write' },
    body: strict({
      cost: someAmountsField.meta({ example: { points: 10 } }),
      give: amountsField
        .optional()
        .meta({ description: 'What the cost buys, all or nothing.', example: { freezes: 1 } }),
      ...remarks,
    }),
    handle(call) {
      const { cost, ...rest } = call.body;
      const options = optionsOf(call, rest);
      return answer(call, call.daybit.program(call.params.program).spend(call.params.user, cost, options));
    },
  }),
  route({
    ...write,
    id: 'setTimeZone',
    method: 'PUT',
    path: `${USER}/time-zone`,
    summary: "Change a user's time zone",
    access: { role: 'write', can: ['time_zone'] },
    body: strict({ timeZone: zoneField, ...remarks }),
    handle(call) {
      const { timeZone, ...rest } = call.body;
      const options = optionsOf(call, rest);
      return answer(call, call.daybit.program(call.params.program).setTimeZone(call.params.user, timeZone, options));
    },
  }),
];
