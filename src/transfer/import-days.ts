import type { Writer } from '../check-ins/writer.js';
import { sum } from '../core/collections.js';
import type { Command } from '../core/commands.js';
import { type EpochDay, formatDay, readDay } from '../core/days.js';
import type { Source } from '../core/difference.js';
import { invalid } from '../core/errors.js';
import { oneOf, parse, parseDay, parseUser, userProblem } from '../core/fields.js';
import { MARKS, type Mark } from '../core/marks.js';
import { todayOf } from '../core/member.js';
import type { Rules } from '../core/rules.js';
import type { Store } from '../store/store.js';
import type { DayRow, DayRows, ImportOptions, ImportResult } from './api.js';
import { Spool } from './spool.js';

/** What is handed to the write path at once. It is small enough to leave room for live check-ins. */
const SHARE_USERS = 500;
const SHARE_DAYS = 25_000;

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

/** A row's day and mark as one number that sorts by day. */
function packRow(row: DayRow, index: number, kind: Source['kind'], tomorrow: EpochDay): number {
  if (userProblem(row?.user)) parseUser(row?.user, `rows[${index}].user`);
  const day = (typeof row.day === 'string' ? readDay(row.day) : null) ?? parseDay(row.day, `rows[${index}].day`);
  const mark = row.mark === undefined ? 'checked' : parse(markField[kind], row.mark, `rows[${index}].mark`);
  if (day > tomorrow && mark !== 'excused') {
    throw invalid(
      `rows[${index}].day is ${row.day}, later than tomorrow (${formatDay(tomorrow)}). Nothing was imported. Correct or drop the row.`,
    );
  }
  return day * MARKS.length + MARKS.indexOf(mark);
}

function commandFor(values: number[]): Command {
  const days = values.map((value) => Math.floor(value / MARKS.length));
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

/** Reads and checks every row before it writes any. Each user is one atomic write, so it can be killed and run again. */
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
  const tomorrow = todayOf({ timeZone: null }, target.rules, store.nowMs()).day + 1;
  const result = { rows: 0, added: 0 };
  const spool = new Spool();
  try {
    for await (const row of rows) {
      const value = packRow(row, result.rows++, target.kind, tomorrow);
      const spilling = spool.add(String(row.user), value);
      if (spilling) await spilling;
    }

    const source = (await target.source()).id;
    let written = 0;
    const write = async (share: Member[]): Promise<void> => {
      const nowMs = store.nowMs();
      const added = await Promise.all(
        share.map(({ user, values }) => writer.submit({ source, user, nowMs, command: commandFor(values) })),
      );
      result.added += sum(added as number[]);
      written += sum(share.map(({ values }) => values.length));
      options.onProgress?.(written, result.rows);
    };
    let writing: Promise<void> | undefined;
    for await (const share of sharesOf(spool.groups())) {
      await Promise.all([writer.register(share.map(({ user }) => ({ source, user }))), writing]);
      writing = write(share);
      // Its failure is raised where it is awaited.
      writing.catch(() => {});
    }
    await writing;
  } finally {
    await spool.close();
  }
  await store.upkeep.flush();
  return result;
}
