// What a program shows of single users.

import { z } from 'zod';
import { type Caller, reaches } from '../access/permissions.js';
import { type StatementLine, statementOf, statementShape, withoutProgram } from '../books/statement.js';
import { membersAtRisk } from '../check-ins/at-risk.js';
import { firstResultBytes, statusesOf } from '../check-ins/statuses.js';
import {
  dayField,
  expecting,
  nameField,
  oneOf,
  parseRange,
  parseUser,
  type UserId,
  wholeNumber,
} from '../input/fields.js';
import { nextCursor } from '../input/shapes.js';
import { readLedger } from '../members/ledger.js';
import { AnswerSize } from '../plumbing/answer-size.js';
import { limits } from '../plumbing/limits.js';
import type { Member } from '../rules/member/member.js';
import type { Rules } from '../rules/program/compiled.js';
import {
  calendarShape,
  historyShape,
  ledgerPageShape,
  ownEntryOf,
  type Status,
  statusShape,
} from '../rules/results.js';
import { calendarOf, historyOf } from '../rules/views/calendar.js';
import { STREAK_UNITS } from '../rules/views/risk.js';
import { statusOf } from '../rules/views/status.js';
import { taskOfferShape, taskOffersOf } from '../rules/views/tasks.js';
import type { Engine } from './engine.js';
import { consistent, cursor, inProgram, month, PROGRAM_PATH, pageLimit, USER_PATH, user, users } from './fields.js';
import { type Given, operation } from './operation.js';

export interface ReadOptions extends Given<{ consistent: typeof consistent }> {}

/** What a view makes of one user's member, which comes from Redis if Redis has it. */
async function read<View extends object>(
  { store, reader }: Engine,
  { program, user, consistent = false }: { program: string; user: string; consistent?: boolean },
  view: (member: Member, rules: Rules, nowMs: number) => View,
): Promise<View> {
  const source = await store.catalogs.source(program, 'program');
  return reader.read(source, user, consistent, (member, rules) => view(member, rules, store.nowMs()));
}

function lineFor(caller: Caller, line: StatementLine, asset: string): StatementLine {
  if (!reaches(caller, line.program as string)) return withoutProgram(line, asset);
  return caller.kind === 'token' ? { ...line, entry: ownEntryOf(line.entry) } : line;
}

const someHours = expecting(`a number of hours above 0, up to ${limits.atRiskHours}`);
const risk = {
  withinHours: z.number(someHours).gt(0, someHours).max(limits.atRiskHours, someHours),
  minStreak: wholeNumber(1, limits.counter).default(1).describe('In the unit of `of`.'),
  of: oneOf(STREAK_UNITS).optional().describe('Which streak. Default: `week` with a `weekGoal`, and otherwise `day`.'),
};

export const reads = {
  status: operation({
    scope: inProgram,
    input: { user, consistent },
    positional: (user: UserId) => ({ user }),
    run: (engine, input) => read(engine, input, (member, rules, nowMs) => statusOf(input.user, member, rules, nowMs)),
    result: statusShape,
    http: {
      method: 'GET',
      path: USER_PATH,
      summary: "A user's streak, balances and next rewards",
      answers: { 200: 'The status. An unknown user has an empty one.' },
      access: { role: 'read', can: ['read'] },
    },
  }),

  /** Of up to 1,000 users, in the order given. */
  statuses: operation({
    scope: inProgram,
    input: { users: users(limits.usersPerRead), consistent },
    positional: (users: readonly UserId[]) => ({ users }),
    run: ({ store, reader }, input) => statusesOf(store, reader, input),
    result: z.array(statusShape),
    http: {
      method: 'POST',
      path: `${PROGRAM_PATH}/statuses`,
      summary: `The statuses of up to ${limits.usersPerRead} users`,
      answers: { 200: 'In the order given.' },
      access: { role: 'read' },
      bodyBytes: limits.documentBodyBytes,
      share: 'query',
    },
  }),

  /** Default: the user's present month. */
  calendar: operation({
    scope: inProgram,
    input: { user, month: month.optional().describe('Default: the present month.'), consistent },
    positional: (user: UserId, month?: string) => ({ user, month }),
    run: (engine, input) =>
      read(engine, input, (member, rules, nowMs) => calendarOf(member, rules, nowMs, input.month)),
    result: calendarShape,
    http: {
      method: 'GET',
      path: `${USER_PATH}/calendar`,
      summary: "A user's month",
      answers: { 200: 'Each day with its mark.' },
      access: { role: 'read', can: ['read'] },
    },
  }),

  history: operation({
    scope: inProgram,
    input: {
      user,
      from: dayField.optional(),
      to: dayField.optional(),
      of: oneOf(STREAK_UNITS).default('day').describe('Whose runs: those of the daily streak, or of the weekly one.'),
      consistent,
    },
    positional: (user: UserId) => ({ user }),
    run(engine, { from = '1970-01-01', to = '2199-12-31', ...input }) {
      const range = parseRange({ from, to });
      return read(engine, input, (member, rules, nowMs) => historyOf(member, rules, nowMs, range, input.of));
    },
    result: historyShape,
    http: {
      method: 'GET',
      path: `${USER_PATH}/history`,
      summary: "A user's runs of days or of weeks",
      answers: { 200: 'The runs in the range, oldest first.' },
      access: { role: 'read', can: ['read'] },
    },
  }),

  /** `limit` is 50 by default. */
  ledger: operation({
    scope: inProgram,
    input: { user, limit: pageLimit(50), cursor, consistent },
    positional: (user: UserId) => ({ user }),
    run: async ({ store }, { program, user, limit, cursor }) =>
      readLedger(store, (await store.catalogs.source(program, 'program')).id, user, limit, cursor ?? undefined),
    result: ledgerPageShape,
    http: {
      method: 'GET',
      path: `${USER_PATH}/ledger`,
      summary: "A user's ledger",
      answers: { 200: 'A page of entries, newest first.' },
      access: { role: 'read', can: ['read'] },
      shown: (caller, page) => (caller.kind === 'token' ? { ...page, entries: page.entries.map(ownEntryOf) } : page),
      share: 'query',
    },
  }),

  /** The tasks that are running, in the order of the rules, with what each pays this user and how near that is. */
  tasks: operation({
    scope: inProgram,
    input: { user, consistent },
    positional: (user: UserId) => ({ user }),
    run: (engine, input) => read(engine, input, taskOffersOf),
    result: z.array(taskOfferShape),
    http: {
      method: 'GET',
      path: `${USER_PATH}/tasks`,
      summary: 'What a user can earn by tasks',
      answers: { 200: 'The tasks that are running, in the order of the rules.' },
      access: { role: 'read', can: ['read'] },
      share: 'query',
    },
  }),

  /**
   * The entries that moved one asset, in every program of the wallet, each with the balance that it left. Newest first.
   * `limit` is 50 by default.
   */
  statement: operation({
    scope: inProgram,
    input: { user, asset: nameField, limit: pageLimit(50), cursor },
    positional: (user: UserId) => ({ user }),
    run: ({ store, writer }, query) => statementOf(store, writer, query),
    result: statementShape,
    http: {
      method: 'GET',
      path: `${USER_PATH}/statement`,
      summary: "A user's statement of one asset",
      answers: { 200: 'A page of lines from every program of the wallet, newest first.' },
      access: { role: 'read', can: ['read'] },
      shown: (caller, page, { asset }) => ({ ...page, lines: page.lines.map((line) => lineFor(caller, line, asset)) }),
      share: 'query',
    },
  }),

  /**
   * Users who must come today to keep their streak, and whose day ends that soon. With a `weekGoal` that is the weekly
   * streak, and `minStreak` counts weeks, unless `of` is `day`. Nobody is blocked. In the order of their ids, from `after` on.
   */
  atRisk: operation({
    scope: inProgram,
    input: { ...risk, after: user.optional() },
    async *run({ store, reader }, input): AsyncIterable<Status> {
      yield* membersAtRisk(store, reader, input);
    },
  }),
};

/** Reads that only the server makes. */
export const serverReads = {
  atRisk: operation({
    scope: inProgram,
    input: { ...risk, limit: pageLimit(100), cursor },
    async run({ store, reader }, { limit, cursor, ...input }) {
      const after = typeof cursor === 'string' ? parseUser(cursor, 'query.cursor') : undefined;
      const [users, size]: [Status[], AnswerSize] = [[], new AnswerSize()];
      for await (const status of membersAtRisk(store, reader, { ...input, after })) {
        if (users.length === limit || !size.fits(status)) return { users, nextCursor: users.at(-1)?.user ?? null };
        users.push(status);
      }
      return { users, nextCursor: null };
    },
    result: z.object({ users: z.array(statusShape), nextCursor }),
    http: {
      method: 'GET',
      path: `${PROGRAM_PATH}/at-risk`,
      summary: 'Users whose streak ends soon unless they check in',
      answers: { 200: 'A page, in the order of ids.' },
      access: { role: 'read' },
      share: 'query',
    },
  }),

  firstResultBytes: operation({ scope: inProgram, run: ({ store }, { program }) => firstResultBytes(store, program) }),
};
