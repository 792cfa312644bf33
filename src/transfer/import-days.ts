import { functionField, oneOf, parse, parseDay, parseUser, strict, userProblem } from '../input/fields.js';
import type { Writer } from '../members/writer.js';
import { sum } from '../plumbing/collections.js';
import { invalid, invalidField, partlyWritten } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import type { OnProgress } from '../plumbing/progress.js';
import type { Command } from '../rules/commands.js';
import { todayOf } from '../rules/member/member.js';
import type { Rules } from '../rules/program/compiled.js';
import type { Source } from '../rules/program/source.js';
import { MARKS, type Mark } from '../rules/streaks/marks.js';
import { readErasures } from '../sql/erasures.js';
import { register } from '../store/registration.js';
import type { Store } from '../store/store.js';
import { type EpochDay, earlier, formatDay, later, NO_END, NO_START, plus, readDay } from '../time/days.js';
import type { DayRow, DayRows, ImportOptions, ImportResult } from './api.js';
import { Spool } from './spool.js';

/** What is handed to the write path at once. It is small enough to leave room for live check-ins. */
const SHARE_USERS = 500;
const SHARE_DAYS = 25_000;

const importOptions = strict({ onProgress: functionField<OnProgress>().optional() });
const markField = { program: oneOf(MARKS), event: oneOf(['checked']) };

/** Where rows go. An event is created only once its rows have passed their checks. */
export interface ImportTarget {
  kind: Source['kind'];
  rules: Rules;
  source(): Promise<Source>;
}

interface Member {
  user: string;
  values: number[];
  unlessErasedSinceMs?: number;
}

function usersOf(share: readonly Member[]): string[] {
  return share.map(({ user }) => user);
}

function dayOf(value: number): EpochDay {
  return Math.floor(value / MARKS.length) as EpochDay;
}

function commandFor(values: number[]): Command {
  const days = values.map(dayOf);
  const allChecked = values.every((value) => value % MARKS.length === 0);
  return {
    kind: 'import',
    days,
    marks: allChecked ? undefined : values.map((value) => MARKS[value % MARKS.length] as Mark),
  };
}

async function* sharesOf(members: AsyncIterable<Member>): AsyncGenerator<Member[]> {
  let [share, days]: [Member[], number] = [[], 0];
  for await (const member of members) {
    share.push(member);
    days += member.values.length;
    if (share.length < SHARE_USERS && days < SHARE_DAYS) continue;
    yield share;
    [share, days] = [[], 0];
  }
  if (share.length > 0) yield share;
}

/** Days that are gathered first and written afterwards, so that bad input leaves nothing behind. */
export class DayImport {
  readonly target: ImportTarget;
  readonly tomorrow: EpochDay;
  rows = 0;
  /** The rows that were left out for an erasure, once all are written or rehearsed. */
  erased = 0;
  first: EpochDay = NO_END;
  last: EpochDay = NO_START;
  readonly #store: Store;
  readonly #writer: Writer;
  readonly #spool = new Spool();

  constructor(store: Store, writer: Writer, target: ImportTarget) {
    this.target = target;
    this.tomorrow = plus(todayOf({ timeZone: null }, target.rules, store.nowMs()).day, 1);
    this.#store = store;
    this.#writer = writer;
  }

  get users(): number {
    return this.#spool.users;
  }

  /** Only an excuse can lie in the future, as far as one that a user east of the program was given today. */
  isTooLate(day: EpochDay, mark: Mark = 'checked'): boolean {
    return day > this.tomorrow + (mark === 'excused' ? limits.excuseDays : 0);
  }

  /** The row must have been checked. Await the result if there is one. */
  add(user: string, day: EpochDay, mark: Mark = 'checked'): Promise<void> | undefined {
    this.rows++;
    this.first = earlier(this.first, day);
    this.last = later(this.last, day);
    return this.#spool.add(user, day * MARKS.length + MARKS.indexOf(mark));
  }

  /** Gives the days added. A day that is there already adds nothing, so it can be killed and run again. */
  write(onProgress?: OnProgress): Promise<number> {
    return this.#write(onProgress).catch((error) => {
      throw partlyWritten(error);
    });
  }

  /** In place of `write`: only counts the rows of erased users. */
  async rehearse(): Promise<null> {
    for await (const share of sharesOf(this.#spool.groups())) await this.#sinceErasure(share);
    return null;
  }

  /** Leaves out the days up to each user's erasure, and the users who have no other. */
  async #sinceErasure(share: Member[]): Promise<Member[]> {
    const { db, catalogs } = this.#store;
    const erasures = await readErasures(db, catalogs.current.settings, usersOf(share));
    return share.flatMap((member) => {
      const erasure = erasures.get(member.user);
      if (!erasure) return member;
      const erasedOn = todayOf({ timeZone: null }, this.target.rules, erasure.atMs).day;
      const values = member.values.filter((value) => dayOf(value) > erasedOn);
      this.erased += member.values.length - values.length;
      return values.length > 0 ? { user: member.user, values, unlessErasedSinceMs: erasure.writtenMs + 1 } : [];
    });
  }

  async #write(onProgress?: OnProgress): Promise<number> {
    const { id: source, name: sourceName } = await this.target.source();
    let [added, done] = [0, 0];
    const writeMember = async ({ user, values, unlessErasedSinceMs = 0 }: Member, nowMs: number): Promise<void> => {
      const answer = await this.#writer.submitBrief({
        source,
        sourceName,
        user,
        nowMs,
        command: commandFor(values),
        unlessErasedSinceMs,
      });
      // It is refused only if the user has been erased since `#sinceErasure` looked.
      if (answer.outcome === 'refused') this.erased += values.length;
      else added += answer.added ?? 0;
    };
    const write = async (share: Member[], kept: Member[]): Promise<void> => {
      const nowMs = this.#store.nowMs();
      await Promise.all(kept.map((member) => writeMember(member, nowMs)));
      done += sum(share.map(({ values }) => values.length));
      onProgress?.(done, this.rows);
    };
    let writing: Promise<void> | undefined;
    for await (const share of sharesOf(this.#spool.groups())) {
      const [kept] = await Promise.all([
        this.#sinceErasure(share),
        // That spares each batch finding out for itself who is new.
        register(this.#store, usersOf(share), { exceptErased: true }),
        writing,
      ]);
      writing = write(share, kept);
      // Its failure is raised where it is awaited.
      writing.catch(() => {});
    }
    await writing;
    await this.#store.sync.tryFlush();
    return added;
  }

  close(): Promise<void> {
    return this.#spool.close();
  }
}

function addRow(days: DayImport, row: DayRow): Promise<void> | undefined {
  const index = days.rows;
  if (userProblem(row?.user)) parseUser(row?.user, `rows[${index}].user`);
  const day = (typeof row.day === 'string' ? readDay(row.day) : null) ?? parseDay(row.day, `rows[${index}].day`);
  const mark = row.mark === undefined ? 'checked' : parse(markField[days.target.kind], row.mark, `rows[${index}].mark`);
  if (days.isTooLate(day, mark)) {
    throw invalidField(
      ['rows', index, 'day'],
      `is ${row.day}, later than tomorrow (${formatDay(days.tomorrow)}). Nothing was imported. Correct or drop the row.`,
    );
  }
  return days.add(String(row.user), day, mark);
}

/** Reads and checks every row before it writes any. */
export async function importDays(
  store: Store,
  writer: Writer,
  target: ImportTarget,
  rows: DayRows,
  options: ImportOptions = {},
): Promise<ImportResult> {
  if (typeof rows !== 'object' || rows === null || !(Symbol.iterator in rows || Symbol.asyncIterator in rows)) {
    throw invalid('rows must be a list or an async iterable of { user, day }.');
  }
  const { onProgress } = parse(importOptions, options, 'options');
  const days = new DayImport(store, writer, target);
  try {
    for await (const row of rows) {
      const spilling = addRow(days, row);
      if (spilling) await spilling;
    }
    return { rows: days.rows, added: await days.write(onProgress), ...(days.erased > 0 && { erased: days.erased }) };
  } finally {
    await days.close();
  }
}
