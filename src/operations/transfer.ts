// Bringing data in and taking it out. Most of the code is loaded on first use, so that opening Daybit loads no parser.

import { z } from 'zod';
import { submit } from '../check-ins/writes.js';
import { dayField, nameField, oneOf, parse, strict, userField, wholeNumber } from '../input/fields.js';
import { named, text, whole } from '../input/shapes.js';
import { invalidField, quote } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { MARKS } from '../rules/streaks/marks.js';
import { poolsOfWallet } from '../store/wallet-pools.js';
import type { DayRows, FileInput } from '../transfer/api.js';
import { type Balance, type OpenBalance, openPage } from '../transfer/balances/open-balances.js';
import {
  balanceOptions,
  exportOptions,
  fileOptions,
  progressOptions,
  redisOptions,
  sqlOptions,
} from '../transfer/options.js';
import { eventTarget, importRows, programTarget, runImport } from '../transfer/run-import.js';
import { OPENING_NOTE } from './balances.js';
import type { Engine } from './engine.js';
import { actor, inProgram, PROGRAM_PATH, uncheckedListOf } from './fields.js';
import { operation } from './operation.js';

const input = z.custom<FileInput>((given) => typeof given === 'string' || Symbol.asyncIterator in Object(given), {
  error: 'must be a path, or a stream of bytes.',
});
const rows = z.custom<DayRows>(
  (given) => typeof given === 'object' && (Symbol.iterator in Object(given) || Symbol.asyncIterator in Object(given)),
  { error: 'must be a list or an async iterable of { user, day }.' },
);
// The message leaves the address out, because it may hold a password.
const database = z.custom<string>((given) => typeof given === 'string' && given !== '' && given !== ':memory:', {
  error: 'must be the database to copy into: a SQLite path, a mysql:// URL or a postgres:// URL.',
});

function opener(engine: Engine, program: string, actor?: string): OpenBalance {
  return ({ user, asset, parts }) =>
    submit(engine, { program, user, actor, note: OPENING_NOTE }, { kind: 'opening_in_parts', asset, parts });
}

export const transfer = {
  /** CSV, TSV, space-aligned text, JSON Lines, a JSON array or an .xlsx workbook. */
  importFile: operation({
    input: { input, ...fileOptions },
    positional: (input: FileInput) => ({ input }),
    async run(engine, { input, ...options }) {
      const { readFile } = await import('../transfer/files/read-file.js');
      return runImport(engine, options, (days) => readFile(days, input, options));
    },
  }),

  /** Only reads the old Redis. */
  importRedis: operation({
    input: redisOptions,
    async run(engine, options) {
      const { readRedis } = await import('../transfer/legacy/read-redis.js');
      return runImport(engine, options, (days) => readRedis(days, options));
    },
  }),

  /** Only reads the old database. */
  importSql: operation({
    input: sqlOptions,
    async run(engine, options) {
      const { readSql } = await import('../transfer/legacy/read-sql.js');
      return runImport(engine, options, (days) => readSql(days, options));
    },
  }),

  /** Opens each user's balance of an asset once, however often it is run. The summary tells where the file differs. */
  importBalances: operation({
    input: { input, ...balanceOptions },
    positional: (input: FileInput) => ({ input }),
    async run(engine, { input, program = 'daily', ...options }) {
      const { importBalances } = await import('../transfer/balances/import-balances.js');
      return importBalances(engine.store, program, opener(engine, program), input, options);
    },
  }),

  export: operation({
    input: { what: oneOf(['days', 'ledger', 'users']), ...exportOptions },
    positional: (what: 'days' | 'ledger' | 'users') => ({ what }),
    async *run(engine, { what, ...options }) {
      yield* (await import('../transfer/export.js')).exportFile(engine, what, options);
    },
  }),

  /** Copies the whole database, as of one moment, into an empty one. */
  copyTo: operation({
    input: { database, ...progressOptions },
    positional: (database: string) => ({ database }),
    run: async ({ store }, { database, onProgress }) =>
      (await import('../transfer/copy.js')).copyTo(store, database, onProgress),
  }),
};

export const programImports = {
  /** Marks days `checked`. It pays nothing, and stores nothing unless every row is good. */
  importDays: operation({
    scope: inProgram,
    input: { rows, ...progressOptions },
    positional: (rows: DayRows) => ({ rows }),
    run: async (engine, { program, rows, onProgress }) =>
      importRows(await programTarget(engine, program), rows, 'rows', onProgress),
  }),
};

export const eventImports = {
  /** Records past days of an event. It stores nothing unless every row is good. */
  importEvents: operation({
    input: { event: nameField, rows, ...progressOptions },
    positional: (event: string, rows: DayRows) => ({ event, rows }),
    run: (engine, { event, rows, onProgress }) => importRows(eventTarget(engine, event), rows, 'rows', onProgress),
  }),
};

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

const erased = whole
  .optional()
  .describe('The items that were left out because their user was erased. Absent if none were.');
const daysAdded = z.object({ rows: whole, added: whole, erased });
const pageRoute = {
  method: 'POST',
  answers: { 200: '`added` counts the days that did not count before.' },
  access: { role: 'admin' },
  share: 'batch',
  bodyBytes: limits.listBodyBytes,
} as const;

function checkedItems<Item>(shape: z.ZodType<Item>, items: unknown[]): Item[] {
  return items.map((item, index) => parse(shape, item, ['body', 'items', index]));
}

/** Imports over HTTP, in pages. A page is checked whole before any of it is stored, and can be sent again. */
export const serverImports = {
  importDays: operation({
    scope: inProgram,
    input: { items: uncheckedListOf('ImportedDay', limits.importPageDays) },
    run: async (engine, { program, items }) =>
      importRows(await programTarget(engine, program), checkedItems(programDay, items), 'body.items'),
    result: daysAdded,
    http: {
      ...pageRoute,
      path: `${PROGRAM_PATH}/imports/days`,
      summary: `Import up to ${limits.importPageDays} past days`,
      description: 'Imported days pay nothing. One bad item refuses the page.',
    },
  }),

  importEventDays: operation({
    input: { event: nameField, items: uncheckedListOf('ImportedEventDay', limits.importPageDays) },
    run: (engine, { event, items }) =>
      importRows(eventTarget(engine, event), checkedItems(eventDay, items), 'body.items'),
    result: daysAdded,
    http: {
      ...pageRoute,
      path: '/v1/events/{event}/imports/days',
      summary: `Import up to ${limits.importPageDays} past days of an event`,
      description: "An event's first use creates it. One bad item refuses the page.",
    },
  }),

  importBalances: operation({
    scope: inProgram,
    input: { items: uncheckedListOf('OpeningBalance', limits.batchItems), actor },
    async run(engine, { program, items, actor }) {
      const page = checkedItems(balance, items).map(
        ({ user, asset = 'points', amount }): Balance => ({
          user: String(user),
          asset,
          parts: amount > 0 ? [[amount, null]] : [],
        }),
      );
      const { catalogs } = engine.store;
      const pools = poolsOfWallet(await catalogs.latest(), (await catalogs.source(program, 'program')).wallet);
      const seen = new Set<string>();
      for (const [index, { user, asset }] of page.entries()) {
        const item = `body.items[${index}]`;
        if (pools.has(asset)) {
          const message = `${quote(asset)} is a pool, which cannot be a balance. Name an asset.`;
          throw invalidField(`${item}.asset`, message, { code: 'name_is_pool', name: asset });
        }
        if (seen.has(`${asset} ${user}`))
          throw invalidField(item, `is a second balance of ${asset} for user ${quote(user)}. Send one.`);
        seen.add(`${asset} ${user}`);
      }
      const { added, erased, refused } = await openPage(opener(engine, program, actor), page);
      return { rows: page.length, added, ...(erased > 0 && { erased }), refused };
    },
    result: z.object({
      rows: whole,
      added: whole.describe('The balances that had not been opened before.'),
      erased,
      refused: z.array(z.object({ index: whole, reason: text })).describe("Items that would pass a user's limits."),
    }),
    http: {
      ...pageRoute,
      path: `${PROGRAM_PATH}/imports/balances`,
      summary: `Open up to ${limits.batchItems} balances that users had in an older system`,
      description:
        "A user's balance of an asset is opened once, whatever is sent later. One bad item refuses the page.",
      answers: { 200: 'What was opened.' },
    },
  }),
};
