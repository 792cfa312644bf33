// Programs and their rules.

import { z } from 'zod';
import { dropUnreachedWallet, reaches } from '../access/permissions.js';
import { getProgram, listPrograms, previewRules, programVersions } from '../check-ins/program-reads.js';
import { previewDayShape, programShape, programVersionShape, rulesShape } from '../check-ins/results.js';
import { saveProgram } from '../check-ins/save-program.js';
import { flagField, nameField, wholeNumber } from '../input/fields.js';
import { deleteNamed } from '../maintenance/deleting.js';
import { limits } from '../plumbing/limits.js';
import { type ProgramRules, toStoredRules } from '../rules/program/written.js';
import { actor, confirm, PROGRAM_PATH, pageLimit } from './fields.js';
import { operation } from './operation.js';

const LAST_VERSION = 2 ** 31 - 1;
const byId = { path: PROGRAM_PATH, params: { program: 'id' } };

export const programs = {
  /**
   * Creates a program, or changes its rules from now on. The same rules again make no new version. With `ifVersion`
   * (0 for a new program), any other present version is the error `version_conflict`. `dryRun` checks all that
   * saving would, lists what can never pay and what would start again, and stores nothing.
   */
  put: operation({
    input: {
      id: nameField,
      rules: rulesShape,
      ifVersion: wholeNumber(0, LAST_VERSION).optional(),
      dryRun: flagField.optional(),
      actor,
    },
    positional: (id: string, rules: ProgramRules) => ({ id, rules }),
    // Its route, with the conditions on ETags, is in http/routes/programs.ts.
    run: ({ store, sweeps }, input) => saveProgram(store, sweeps, { ...input, rules: toStoredRules(input.rules) }),
  }),

  get: operation({
    input: { id: nameField },
    positional: (id: string) => ({ id }),
    run: ({ store }, { id }) => getProgram(store, id),
    result: programShape,
    http: {
      ...byId,
      id: 'getProgram',
      method: 'GET',
      summary: "A program's rules",
      answers: { 200: 'The program. `ETag` holds its version.' },
      access: { role: 'read', can: ['read'] },
    },
  }),

  list: operation({
    run: ({ store }) => listPrograms(store),
    result: z.array(programShape),
    http: {
      id: 'listPrograms',
      method: 'GET',
      path: '/v1/programs',
      summary: 'Every program',
      answers: { 200: 'By id.' },
      access: { role: 'read', checksPrograms: true },
      shown: (caller, all) => all.filter(({ id }) => reaches(caller, id)),
    },
  }),

  /** Newest first. `limit` is 100 by default. */
  versions: operation({
    input: {
      id: nameField,
      limit: pageLimit(100),
      before: wholeNumber(1, LAST_VERSION).optional().describe('Only the versions before this one.'),
    },
    positional: (id: string) => ({ id }),
    run: ({ store }, { id, limit, before = LAST_VERSION }) => programVersions(store, id, limit, before),
    result: z.array(programVersionShape),
    http: {
      ...byId,
      id: 'programVersions',
      method: 'GET',
      path: `${PROGRAM_PATH}/versions`,
      summary: "Each version of a program's rules, and who saved it",
      answers: { 200: 'Newest first.' },
      access: { role: 'read' },
      share: 'query',
    },
  }),

  /** Removes a program with its days, balances, ledger, boards and books, for good. One whose wallet is in use stays. */
  delete: operation({
    input: { program: nameField, confirm, actor },
    positional: (program: string) => ({ program }),
    run: ({ store, sweeps }, { program, ...options }) => deleteNamed(store, sweeps, 'program', program, options),
    http: {
      id: 'deleteProgram',
      method: 'DELETE',
      path: PROGRAM_PATH,
      summary: 'Remove a program with its days, balances and ledger, for good',
      answers: { 204: 'Its name is free, and its rows go in the background.' },
      access: { role: 'admin' },
    },
  }),

  /** What each day of an unbroken streak would pay under these rules. It stores nothing. `days` is 30 by default. */
  preview: operation({
    input: { rules: rulesShape, days: wholeNumber(1, limits.previewDays).default(30) },
    positional: (rules: ProgramRules) => ({ rules }),
    run: async ({ store }, { rules, days }) => previewRules(store, toStoredRules(rules), days),
    result: z.array(previewDayShape),
    http: {
      id: 'previewProgram',
      method: 'POST',
      path: '/v1/program-previews',
      summary: 'What each day of an unbroken streak would pay under some rules',
      answers: { 200: 'Nothing is stored.' },
      access: { role: 'read', checksPrograms: true },
      authorize: (caller, { rules }) => dropUnreachedWallet(caller, rules),
      bodyBytes: limits.documentBodyBytes,
      share: 'query',
    },
  }),
};
