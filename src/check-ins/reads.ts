import { z } from 'zod';
import {
  dayField,
  expecting,
  flagField,
  oneOf,
  parse,
  parseMonth,
  parseRange,
  parseUser,
  parseUsers,
  strict,
  wholeNumber,
} from '../input/fields.js';
import { readLedger } from '../members/ledger.js';
import type { Reader } from '../members/reader.js';
import { AnswerSize, answerTooLarge, jsonBytes } from '../plumbing/answer-size.js';
import { limits } from '../plumbing/limits.js';
import { newMember } from '../rules/member/member.js';
import type { Source } from '../rules/program/source.js';
import type { Status } from '../rules/results.js';
import { calendarOf, historyOf } from '../rules/views/calendar.js';
import { STREAK_UNITS } from '../rules/views/risk.js';
import { statusOf } from '../rules/views/status.js';
import type { Store } from '../store/store.js';
import { HOUR_MS } from '../time/days.js';
import type { ReadOptions } from './api.js';
import { membersAtRisk } from './at-risk.js';
import type { CheckIns } from './calls.js';

const consistent = flagField.optional();
const readOptions = strict({ consistent });
const historyOptions = strict({ consistent, from: dayField.optional(), to: dayField.optional() });
const ledgerOptions = strict({
  consistent,
  limit: wholeNumber(1, limits.pageSize).optional(),
  cursor: z.string(expecting("a page's nextCursor")).nullish(),
});
const someHours = expecting(`a number of hours above 0, up to ${limits.atRiskHours}`);
export const withinHoursField = z.number(someHours).gt(0, someHours).max(limits.atRiskHours, someHours);
export const minStreakField = wholeNumber(1, limits.counter);
export const streakUnitField = oneOf(STREAK_UNITS);
const atRiskOptions = strict({
  of: streakUnitField.optional(),
  minStreak: minStreakField.optional(),
  withinHours: withinHoursField,
  after: z.unknown().optional(),
});

export type Reads = 'status' | 'statuses' | 'calendar' | 'history' | 'ledger' | 'atRisk' | 'firstResultBytes';

function isConsistent(options: unknown): boolean {
  return options !== undefined && parse(readOptions, options, 'options').consistent === true;
}

export function createReads(store: Store, reader: Reader, program: string): Pick<CheckIns, Reads> {
  const source = (): Source | Promise<Source> => store.catalogs.source(program, 'program');

  return {
    async status(id, options) {
      const user = parseUser(id);
      return reader.read(await source(), user, isConsistent(options), (member, rules) =>
        statusOf(user, member, rules, store.nowMs()),
      );
    },

    async statuses(ids, options) {
      const users = parseUsers(ids, limits.usersPerRead);
      const nowMs = store.nowMs();
      const size = new AnswerSize();
      const statuses = await reader.readMany(
        await source(),
        users,
        isConsistent(options),
        (user) => (member, rules) => {
          if (size.isOver) return null;
          const status = statusOf(user, member, rules, nowMs);
          return size.fits(status) ? status : null;
        },
      );
      if (size.isOver) throw answerTooLarge('Ask for fewer users at a time.');
      return statuses as Status[];
    },

    async firstResultBytes() {
      const status = statusOf('', newMember, (await source()).rules, store.nowMs());
      // What a check-in pays stands in its rewards and in its entry too.
      return jsonBytes(status) + 2 * jsonBytes(status.nextRewards);
    },

    async calendar(id: unknown, monthOrOptions?: string | ReadOptions, options?: ReadOptions) {
      const [text, given] =
        typeof monthOrOptions === 'object' ? [undefined, monthOrOptions ?? options] : [monthOrOptions, options];
      const user = parseUser(id);
      const month = text === undefined ? undefined : parseMonth(text, 'month');
      return reader.read(await source(), user, isConsistent(given), (member, rules) =>
        calendarOf(member, rules, store.nowMs(), month),
      );
    },

    async history(id, options = {}) {
      const { consistent = false, from = '1970-01-01', to = '2199-12-31' } = parse(historyOptions, options, 'options');
      const user = parseUser(id);
      const range = parseRange({ from, to });
      return reader.read(await source(), user, consistent, (member, rules) =>
        historyOf(member, rules, store.nowMs(), range),
      );
    },

    async ledger(id, options = {}) {
      const user = parseUser(id);
      const { limit = 50, cursor } = parse(ledgerOptions, options, 'options');
      return readLedger(store, (await source()).id, user, limit, cursor ?? undefined);
    },

    async *atRisk(options) {
      const { withinHours, minStreak = 1, of, after } = parse(atRiskOptions, options, 'options');
      const start = after === undefined ? undefined : parseUser(after, 'options.after');
      yield* membersAtRisk(store, reader, await source(), { withinMs: withinHours * HOUR_MS, minStreak, of }, start);
    },
  };
}
