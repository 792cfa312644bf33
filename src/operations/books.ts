// What a program has paid to all its users together, and what other rules would have paid. No user token reaches these.

import { z } from 'zod';
import { demandProgram, demandTags, demandWalletProgram, dropUnreachedWallet } from '../access/permissions.js';
import {
  allEntriesIn,
  ENTRY_CURSOR,
  entriesPage,
  entryPageShape,
  openListing,
  type UserEntry,
} from '../books/entries.js';
import { rewardsQuery, rewardsReport, rewardsRowShape } from '../books/rewards-report.js';
import { itemSalesShape, prizeStockShape, salesOf, stockOf } from '../books/stock.js';
import { estimate, estimateOptions, estimateShape } from '../check-ins/estimate.js';
import { rulesShape } from '../check-ins/results.js';
import { onPartialField, ownField, rangeFields } from '../input/report-range.js';
import { limits } from '../plumbing/limits.js';
import { type ProgramRules, toStoredRules } from '../rules/program/written.js';
import { cursorLike, inProgram, PROGRAM_PATH, pageLimit } from './fields.js';
import { operation } from './operation.js';

export const books = {
  /** How often each prize of the present rules has been won. */
  stock: operation({
    scope: inProgram,
    run: ({ store }, { program }) => stockOf(store, program),
    result: z.array(prizeStockShape),
    http: {
      method: 'GET',
      path: `${PROGRAM_PATH}/stock`,
      summary: 'How often each prize has been won, and how many are left',
      answers: { 200: 'The prizes of the present rules.' },
      access: { role: 'read' },
      share: 'query',
    },
  }),

  /** How many of each item of the present rules have been sold, also of those that are not on sale today. */
  sales: operation({
    scope: inProgram,
    run: ({ store }, { program }) => salesOf(store, program),
    result: z.array(itemSalesShape),
    http: {
      method: 'GET',
      path: `${PROGRAM_PATH}/sales`,
      summary: 'How many of each item have been sold, and how many are left',
      answers: { 200: 'The items of the present rules.' },
      access: { role: 'read' },
      share: 'query',
    },
  }),

  /** Every user's ledger entries that the rewards report has on some days: by day, program and user, oldest first. */
  entries: operation({
    scope: inProgram,
    input: { ...rangeFields, ...ownField, ...onPartialField },
    async *run(engine, { onPartial, ...query }): AsyncIterable<UserEntry> {
      yield* allEntriesIn(engine.store, await openListing(engine, query), onPartial);
    },
  }),

  /** The same entries, a page at a time. `limit` is 100 by default. */
  entriesPage: operation({
    scope: inProgram,
    input: { ...rangeFields, ...ownField, limit: pageLimit(100), cursor: cursorLike(ENTRY_CURSOR).nullish() },
    run: (engine, { limit, ...query }) => entriesPage(engine, query, limit),
    result: entryPageShape,
    http: {
      id: 'entries',
      method: 'GET',
      path: `${PROGRAM_PATH}/entries`,
      summary: "Every user's ledger entries that the rewards report has on some days",
      description: "A wallet's owner lists all the programs of the wallet, which a limited key must all reach.",
      answers: { 200: 'A page: by day, program and user, oldest first.' },
      access: { role: 'read' },
      inputFrom: (caller) => ({ requireReach: (program: string) => demandWalletProgram(caller, program) }),
      fields: { cursor: cursorLike(ENTRY_CURSOR).optional() },
      share: 'query',
    },
  }),
};

export const bookReports = {
  /** The books: what was issued, refunded, spent, expired, taken back and erased, for each period and asset. */
  rewards: operation({
    input: rewardsQuery.shape,
    run: (engine, query) => rewardsReport(engine, query),
    result: z.array(rewardsRowShape),
    http: {
      id: 'rewardsReport',
      method: 'GET',
      path: '/v1/reports/rewards',
      summary: 'What was issued, refunded, spent, expired, taken back and erased',
      answers: { 200: 'By period, then by asset.' },
      access: { role: 'read', checksPrograms: true },
      authorize: (caller, { program }) => demandProgram(caller, program),
      share: 'query',
    },
  }),
};

export const estimates = {
  /** What these rules would have paid for a source's real check-ins. It stores nothing. */
  estimate: operation({
    input: { rules: rulesShape, ...estimateOptions.shape },
    positional: (rules: ProgramRules) => ({ rules }),
    run: ({ store }, { rules, ...options }) => estimate(store, toStoredRules(rules), options),
    result: estimateShape,
    http: {
      id: 'estimateProgram',
      method: 'POST',
      path: '/v1/program-estimates',
      summary: 'What some rules would have paid for real check-ins',
      description: 'It takes time in proportion to the users played. Give `sample` for a large source.',
      answers: { 200: 'Prizes are at their expected value, up to their stock. Nothing is stored.' },
      access: { role: 'read', checksPrograms: true },
      authorize(caller, { source, rules }) {
        demandProgram(caller, source);
        demandTags(caller, rules.boosts);
        dropUnreachedWallet(caller, rules);
      },
      fields: { onProgress: null },
      bodyBytes: limits.documentBodyBytes,
      share: 'query',
    },
  }),
};
