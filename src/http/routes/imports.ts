// Imports in pages. A page is checked whole before any of it is stored, and can be sent again.
import { z } from 'zod';
import type { Daybit } from '../../api.js';
import {
  type ActorOptions,
  dayField,
  nameField,
  oneOf,
  parse,
  strict,
  userField,
  wholeNumber,
} from '../../input/fields.js';
import { invalidField, partlyWritten, quote, renamingFields } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import { MARKS } from '../../rules/streaks/marks.js';
import type { ImportResult } from '../../transfer/api.js';
import { actor, asActor } from '../actors.js';
import { uncheckedListOf } from '../requests.js';
import { type Answer, route } from '../route.js';
import { named, text, whole } from '../shapes.js';

const eventDay = named('ImportedEventDay', strict({ user: userField, day: dayField }));
const programDay = named(
  'ImportedDay',
  strict({ ...eventDay.shape, mark: oneOf(MARKS).optional().describe('Default: checked.') }),
);
const balance = named(
  'OpeningBalance',
  strict({
    user: userField,
    asset: nameField
      .refine((name) => name !== '__proto__', { error: 'cannot be "__proto__". Use another name.' })
      .optional()
      .describe('Default: points.'),
    amount: wholeNumber(0, limits.amount),
  }),
);

const page = { method: 'POST', access: { role: 'admin' }, share: 'batch', bodyBytes: limits.listBodyBytes } as const;
const erased = whole
  .optional()
  .describe('The items that were left out because their user was erased. Absent if none were.');
const daysAdded: Answer = [
  '`added` counts the days that did not count before.',
  z.object({ rows: whole, added: whole, erased }) satisfies z.ZodType<ImportResult>,
];
const balancesAdded = z.object({
  rows: whole,
  added: whole.describe('The balances that had not been opened before.'),
  erased,
  refused: z.array(z.object({ index: whole, reason: text })).describe("Items that would pass a user's limits."),
});

function checkedItems<Item>(shape: z.ZodType<Item>, items: unknown[]): Item[] {
  return items.map((item, index) => parse(shape, item, `body.items[${index}]`));
}

/** The library calls the items `rows`. */
function inTermsOfBody(error: unknown): never {
  throw renamingFields(error, (path) => (path[0] === 'rows' ? ['body', 'items', ...path.slice(1)] : path));
}

async function openBalances(
  daybit: Daybit,
  id: string,
  given: unknown[],
  options: ActorOptions,
): Promise<z.infer<typeof balancesAdded>> {
  const items = checkedItems(balance, given).map(({ asset = 'points', ...item }) => ({ ...item, asset }));
  const { wallet = id } = (await daybit.programs.get(id)).rules;
  const ofWallet = (await daybit.programs.list()).filter((other) => (other.rules.wallet ?? other.id) === wallet);
  const pools = new Set(ofWallet.flatMap(({ rules }) => Object.keys(rules.pools ?? {})));
  const seen = new Set<string>();
  for (const [index, { user, asset }] of items.entries()) {
    if (pools.has(asset))
      throw invalidField(
        `body.items[${index}].asset`,
        `${quote(asset)} is a pool, which cannot be a balance. Name an asset.`,
        { code: 'name_is_pool', name: asset },
      );
    if (seen.has(`${asset} ${user}`))
      throw invalidField(`body.items[${index}]`, `is a second balance of ${asset} for user ${quote(user)}. Send one.`);
    seen.add(`${asset} ${user}`);
  }
  const program = daybit.program(id);
  const results = await Promise.all(
    items.map(({ user, asset, amount }) =>
      amount > 0 ? program.openBalances(user, { [asset]: amount }, options) : null,
    ),
  ).catch((error) => Promise.reject(partlyWritten(error)));
  const ofErased = results.filter((result) => result?.reason === 'erased').length;
  return {
    rows: items.length,
    added: results.filter((result) => result?.outcome === 'recorded').length,
    ...(ofErased > 0 && { erased: ofErased }),
    refused: results.flatMap((result, index) =>
      result?.outcome === 'refused' && result.reason !== 'erased' ? { index, reason: String(result.reason) } : [],
    ),
  };
}

export const importRoutes = [
  route({
    ...page,
    id: 'importDays',
    path: '/v1/programs/{program}/imports/days',
    summary: `Import up to ${limits.importPageDays} past days`,
    description: 'Imported days pay nothing. One bad item refuses the page.',
    body: strict({ items: uncheckedListOf('ImportedDay', limits.importPageDays) }),
    answers: { 200: daysAdded },
    handle: ({ daybit, params, body }) =>
      daybit.program(params.program).importDays(checkedItems(programDay, body.items)).catch(inTermsOfBody),
  }),
  route({
    ...page,
    id: 'importEventDays',
    path: '/v1/events/{event}/imports/days',
    summary: `Import up to ${limits.importPageDays} past days of an event`,
    description: "An event's first use creates it. One bad item refuses the page.",
    body: strict({ items: uncheckedListOf('ImportedEventDay', limits.importPageDays) }),
    answers: { 200: daysAdded },
    handle: ({ daybit, params, body }) =>
      daybit.importEvents(params.event, checkedItems(eventDay, body.items)).catch(inTermsOfBody),
  }),
  route({
    ...page,
    id: 'importBalances',
    path: '/v1/programs/{program}/imports/balances',
    summary: `Open up to ${limits.batchItems} balances that users had in an older system`,
    description: "A user's balance of an asset is opened once, whatever is sent later. One bad item refuses the page.",
    body: strict({ items: uncheckedListOf('OpeningBalance', limits.batchItems), actor }),
    answers: { 200: ['What was opened.', balancesAdded] },
    handle: ({ daybit, caller, params, body: { items, ...options } }) =>
      openBalances(daybit, params.program, items, asActor(caller, options)),
  }),
];
