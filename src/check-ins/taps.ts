// Users tap the button again. Redis can answer such a repeat for a fraction of what SQL costs, but for a day's first tap,
// asking it is a wasted round trip. So a process asks Redis first only while repeats are common in the program.

import type { Reader } from '../members/reader.js';
import type { Writer } from '../members/writer.js';
import { added } from '../plumbing/collections.js';
import { type CheckInCommand, zoneToKeep } from '../rules/check-in.js';
import { decide } from '../rules/commands.js';
import { type Member, todayOf } from '../rules/member/member.js';
import type { Rules } from '../rules/program/compiled.js';
import type { Source } from '../rules/program/source.js';
import type { WriteResult } from '../rules/results.js';
import { counts } from '../rules/streaks/marks.js';
import { statusOf } from '../rules/views/status.js';
import type { Store } from '../store/store.js';
import { formatDay } from '../time/days.js';
import { submitTo, type WriteInput, withProgram } from './writes.js';

/** What one repeat saves pays for asking Redis about so many taps. */
const TAPS_PER_REPEAT = 8;
const MOST_TAPS_TO_ASK = 1000;

/** The answer to a tap that changes nothing, or null if SQL must decide. */
function repeatedTap(
  user: string,
  member: Member,
  rules: Rules,
  command: CheckInCommand,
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

/** How common repeats are in one program. */
class Repeats {
  /** About how many more taps it is worth asking Redis. */
  tapsToAsk = MOST_TAPS_TO_ASK;

  readonly note = (result: WriteResult): WriteResult => {
    if (result.outcome === 'duplicate') this.tapsToAsk = Math.min(MOST_TAPS_TO_ASK, this.tapsToAsk + TAPS_PER_REPEAT);
    return result;
  };
}

export class Taps {
  readonly #store: Store;
  readonly #reader: Reader;
  readonly #writer: Writer;
  readonly #repeatsBySource = new Map<number, Repeats>();

  constructor(store: Store, reader: Reader, writer: Writer) {
    this.#store = store;
    this.#reader = reader;
    this.#writer = writer;
  }

  checkIn(input: WriteInput, command: CheckInCommand): Promise<WriteResult> {
    const nowMs = this.#store.nowMs();
    return withProgram(this.#store, input.program, (source) => this.#tap(source, input, command, nowMs));
  }

  #tap(source: Source, input: WriteInput, command: CheckInCommand, nowMs: number): Promise<WriteResult> {
    const repeats = this.#repeatsBySource.get(source.id) ?? added(this.#repeatsBySource, source.id, new Repeats());
    const mayAsk = input.idempotencyKey === undefined && !input.dryRun && this.#store.redis?.trusted;
    if (mayAsk && repeats.tapsToAsk > 0) {
      repeats.tapsToAsk--;
      return this.#fromRedis(source, input.user, command, nowMs)
        .then((repeat) => repeat ?? submitTo(this.#writer, source, input, command, nowMs))
        .then(repeats.note);
    }
    const fromSql = submitTo(this.#writer, source, input, command, nowMs);
    if (!mayAsk) return fromSql.then(repeats.note);
    return fromSql.then(repeats.note, async (error) => {
      // A repeat needs no SQL, so it does not fail with it.
      const repeat = await this.#fromRedis(source, input.user, command, nowMs);
      if (repeat) return repeats.note(repeat);
      throw error;
    });
  }

  async #fromRedis(source: Source, user: string, command: CheckInCommand, nowMs: number): Promise<WriteResult | null> {
    const repeat = await this.#reader.fromCache(source, user, (member, rules) =>
      repeatedTap(user, member, rules, command, nowMs),
    );
    if (repeat) this.#store.stats.duplicate++;
    return repeat ?? null;
  }
}
