import {
  dayField,
  parse,
  parseDay,
  parseRange,
  parseUser,
  parseZone,
  someAmountsField,
  strict,
} from '../input/fields.js';
import type { CheckInQueue } from '../members/queue.js';
import type { Reader } from '../members/reader.js';
import { type CheckIn, idempotencyOf } from '../members/write.js';
import type { Writer } from '../members/writer.js';
import { invalidField } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { zoneToKeep } from '../rules/check-in.js';
import { type Command, decide } from '../rules/commands.js';
import { progressField } from '../rules/goals/goal-rule.js';
import { type Member, todayOf } from '../rules/member/member.js';
import type { Rules } from '../rules/program/compiled.js';
import type { Source } from '../rules/program/source.js';
import type { WriteResult } from '../rules/results.js';
import { counts } from '../rules/streaks/marks.js';
import { statusOf } from '../rules/views/status.js';
import type { Store } from '../store/store.js';
import { formatDay } from '../time/days.js';
import type { WriteOptions } from './api.js';
import type { CheckIns } from './calls.js';
import { grantOptions, makeUpOptions, parseCheckIn, revokeOptions, spendOptions, writeOptions } from './options.js';
import type { Reads } from './reads.js';
import { Repeats } from './repeats.js';

export interface WriteParts {
  store: Store;
  reader: Reader;
  writer: Writer;
  queue: CheckInQueue;
}

const rangeField = strict({ from: dayField, to: dayField });

/** The answer to a tap that changes nothing, or null if SQL must decide. */
function repeatedTap(
  user: string,
  member: Member,
  rules: Rules,
  { command }: CheckIn,
  nowMs: number,
): WriteResult | null {
  const zone = zoneToKeep(command);
  if (zone && zone !== (member.timeZone ?? rules.timeZone)) return null;
  // Most taps are the day's first, and this spares deciding them twice.
  if (command.atMs === undefined && !counts(member.timeline.markOn(todayOf(member, rules, nowMs).day))) return null;
  const { outcome, day } = decide(member, command, rules, nowMs, { chance: null });
  if (outcome !== 'duplicate' || day === undefined) return null;
  return {
    outcome,
    replayed: false,
    rewards: [],
    entry: null,
    status: statusOf(user, member, rules, nowMs),
    day: formatDay(day),
  };
}

export function createWrites({ store, reader, writer, queue }: WriteParts, program: string): Omit<CheckIns, Reads> {
  const { catalogs, stats } = store;
  const repeats = new Repeats();

  function submit(
    source: Source,
    user: string,
    command: Command,
    options: WriteOptions & { dryRun?: boolean },
    nowMs: number,
  ): Promise<WriteResult> {
    const { idempotencyKey, note, privateNote, actor, dryRun } = options;
    const idempotency = idempotencyOf(idempotencyKey, command, options);
    return writer.submit({
      source: source.id,
      sourceName: source.name,
      user,
      command,
      nowMs,
      note,
      privateNote,
      actor,
      dryRun,
      idempotency,
      // An opening balance has no day, so any erasure is taken to have come after it.
      unlessErasedSinceMs: command.kind === 'opening' ? 0 : undefined,
    }) as Promise<WriteResult>;
  }

  /** At once if the program is known. To await it would cost each waiting call a frame and two promises. */
  function withSource(use: (source: Source) => Promise<WriteResult>): Promise<WriteResult> {
    const source = catalogs.source(program, 'program');
    return source instanceof Promise ? source.then(use) : use(source);
  }

  function write(id: unknown, command: Command, options: WriteOptions): Promise<WriteResult> {
    const user = parseUser(id);
    const nowMs = store.nowMs();
    return withSource((source) => submit(source, user, command, options, nowMs));
  }

  const common = (options: unknown = {}): WriteOptions => parse(writeOptions, options, 'options');

  function give(
    kind: 'grant' | 'opening',
    user: unknown,
    given: unknown,
    options: unknown,
    note?: string,
  ): Promise<WriteResult> {
    const [amounts, { lastDay, ...rest }] = [
      parse(someAmountsField, given, 'amounts'),
      parse(grantOptions, options, 'options'),
    ];
    return write(
      user,
      { kind, amounts, lastDay: lastDay === undefined ? undefined : parseDay(lastDay, 'lastDay') },
      { ...rest, note: rest.note ?? note },
    );
  }

  async function repeatFromCache(
    source: Source,
    user: string,
    checkIn: CheckIn,
    nowMs: number,
  ): Promise<WriteResult | null> {
    const repeat = await reader.fromCache(source, user, (member, rules) =>
      repeatedTap(user, member, rules, checkIn, nowMs),
    );
    if (repeat) stats.duplicate++;
    return repeat ?? null;
  }

  function noteRepeat(result: WriteResult): WriteResult {
    if (result.outcome === 'duplicate') repeats.noteOne();
    return result;
  }

  function tap(source: Source, user: string, checkIn: CheckIn, nowMs: number): Promise<WriteResult> {
    const fromSql = () => submit(source, user, checkIn.command, checkIn, nowMs);
    if (checkIn.idempotencyKey !== undefined || !store.redis?.trusted) return fromSql().then(noteRepeat);
    if (repeats.areLikely())
      return repeatFromCache(source, user, checkIn, nowMs)
        .then((repeat) => repeat ?? fromSql())
        .then(noteRepeat);
    return fromSql().then(noteRepeat, async (error) => {
      // A repeat needs no SQL, so it does not fail with it.
      const repeat = await repeatFromCache(source, user, checkIn, nowMs);
      if (repeat) return noteRepeat(repeat);
      throw error;
    });
  }

  return {
    checkIn(id, options) {
      const user = parseUser(id);
      const checkIn = parseCheckIn(options);
      const nowMs = store.nowMs();
      return withSource((source) => tap(source, user, checkIn, nowMs));
    },

    async enqueueCheckIn(id, options) {
      const user = parseUser(id);
      const checkIn = parseCheckIn(options);
      const nowMs = store.nowMs();
      await catalogs.source(program, 'program');
      return queue.enqueue(program, user, checkIn, nowMs);
    },

    progress(user, amount, options) {
      const { command, ...rest } = parseCheckIn(options);
      return write(user, { ...command, kind: 'progress', amount: parse(progressField, amount, 'amount') }, rest);
    },
    setGoal: (user, amount, options) =>
      write(
        user,
        { kind: 'set_goal', amount: amount === null ? null : parse(progressField, amount, 'amount') },
        common(options),
      ),

    makeUp(user, text, options = {}) {
      const [day, { maxCost, ...rest }] = [parseDay(text, 'day'), parse(makeUpOptions, options, 'options')];
      return write(user, { kind: 'make_up', day, maxCost }, rest);
    },
    revoke: (user, day, options = {}) =>
      write(user, { kind: 'revoke', day: parseDay(day, 'day') }, parse(revokeOptions, options, 'options')),

    excuse(user, days, options) {
      const range = parseRange(parse(rangeField, days, 'range'));
      if (range.to - range.from >= limits.excuseDays)
        throw invalidField('range', `has more than ${limits.excuseDays} days. Excuse it in parts.`, {
          code: 'range_too_long',
          maxDays: limits.excuseDays,
        });
      return write(user, { kind: 'excuse', range }, common(options));
    },

    endExcuse: (user, options) => write(user, { kind: 'end_excuse' }, common(options)),
    setTimeZone: (user, zone, options) =>
      write(user, { kind: 'time_zone', timeZone: parseZone(zone, 'timeZone') }, common(options)),
    grant: (user, amounts, options = {}) => give('grant', user, amounts, options),
    openBalances: (user, amounts, options = {}) => give('opening', user, amounts, options, 'Opening balance'),

    spend(user, cost, options = {}) {
      const { give = {}, ...rest } = parse(spendOptions, options, 'options');
      return write(user, { kind: 'spend', cost: parse(someAmountsField, cost, 'cost'), give }, rest);
    },
  };
}
