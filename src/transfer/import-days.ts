import type { Writer } from '../accounts/writer.js';
import { functionField, oneOf, parse, parseDay, parseUser, strict, userProblem } from '../input/fields.js';
import { sum } from '../plumbing/collections.js';
import { invalid, partlyWritten } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import type { OnProgress } from '../plumbing/progress.js';
import type { Command } from '../rules/commands.js';
import { todayOf } from '../rules/member/member.js';
import type { Rules } from '../rules/program/compiled.js';
import type { Source } from '../rules/program/source.js';
import { MARKS, type Mark } from '../rules/streaks/marks.js';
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
}

function commandFor(values: number[]): Command {
  const days = values.map((value) => Math.floor(value / MARKS.length) as EpochDay);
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

  async #write(onProgress?: OnProgress): Promise<number> {
    const source = (await this.target.source()).id;
    let [added, written] = [0, 0];
    const write = async (share: Member[]): Promise<void> => {
      const nowMs = this.#store.nowMs();
      const results = await Promise.all(
        share.map(({ user, values }) => this.#writer.submit({ source, user, nowMs, command: commandFor(values) })),
      );
      added += sum(results as number[]);
      written += sum(share.map(({ values }) => values.length));
      onProgress?.(written, this.rows);
    };
    let writing: Promise<void> | undefined;
    for await (const share of sharesOf(this.#spool.groups())) {
      // That spares each batch finding out for itself who is new.
      await Promise.all([
        register(
          this.#store,
          share.map(({ user }) => user),
        ),
        writing,
      ]);
      writing = write(share);
      // Its failure is raised where it is awaited.
      writing.catch(() => {});
    }
    await writing;
    await this.#store.upkeep.tryFlush();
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
    throw invalid(
      `rows[${index}].day is ${row.day}, later than tomorrow (${formatDay(days.tomorrow)}). Nothing was imported. Correct or drop the row.`,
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
    return { rows: days.rows, added: await days.write(onProgress) };
  } finally {
    await days.close();
  }
}
