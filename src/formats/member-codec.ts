// The bytes of a stored member, as docs/storage-format.md describes them. They begin with the cached part, which holds
// what reads need and is all that Redis keeps. The uncached part follows, with what only writes need.

import { sum } from '../plumbing/collections.js';
import { bitsOf, FLAG_BITS, flagsIn, NO_FLAGS } from '../rules/member/flags.js';
import { type Member, type MemberCopy, NONE, newMember } from '../rules/member/member.js';
import type { MonthMarks } from '../rules/streaks/marks.js';
import { type Past, Timeline } from '../rules/streaks/timeline.js';
import { type EpochDay, type EpochMonth, FIRST_DAY, firstDayOf, LAST_DAY, monthOf, plus } from '../time/days.js';
import { ByteReader, ByteWriter, damagedRecord } from './bytes.js';
import {
  readAmounts,
  readDated,
  readDay,
  readLots,
  readScores,
  readSentProgress,
  readTaskCounts,
  writeAmounts,
  writeDated,
  writeDay,
  writeLots,
  writeScores,
  writeSentProgress,
  writeTaskCounts,
} from './member-fields.js';
import { readReceipt, writeReceipt } from './receipt-codec.js';
import { newStoredMember, type StoredMember } from './stored-member.js';

/** Each part begins with a mask of these bits, which says which of its optional fields follow. */
const CACHED = {
  past: 1,
  balances: 2,
  overpaid: 4,
  timeZone: 8,
  makeUps: 16,
  clockChanges: 32,
  lots: 64,
  pastWeeks: 128,
  goal: 256,
  progress: 512,
  flags: 1024,
  debts: 2048,
  sinceWin: 4096,
  tasks: 8192,
  scores: 16384,
} as const;
const UNCACHED = {
  ledgerDay: 1,
  receipts: 2,
  receiptRows: 4,
  jumps: 8,
  opened: 16,
  carried: 32,
  wins: 64,
  sentProgress: 128,
} as const;

/** A month has at most 31 days. */
const MASK_BOUND = 2 ** 31;
/** An excuse or a zone can reach a little past either end of the calendar. */
const MONTHS = { first: -1, last: monthOf(LAST_DAY) + 13 };

/** A field that is not known here would be dropped by the next write, so a mask with an unknown bit counts as damage. */
const CACHED_BOUND = sum(Object.values(CACHED)) + 1;
const UNCACHED_BOUND = sum(Object.values(UNCACHED)) + 1;

/** Gives the first day of the first month, from which other days are counted. */
function writeTimeline(out: ByteWriter, { months, past }: Timeline): EpochDay {
  let month = past?.start ?? months[0]?.month ?? monthOf(FIRST_DAY);
  const origin = firstDayOf(month);
  out.signed(month);
  out.unsigned(months.length);
  for (const marks of months) {
    const { checked, made_up, frozen, excused } = marks;
    out.unsigned((marks.month - month) * 16 + (checked && 1) + (made_up && 2) + (frozen && 4) + (excused && 8));
    if (checked) out.unsigned(checked);
    if (made_up) out.unsigned(made_up);
    if (frozen) out.unsigned(frozen);
    if (excused) out.unsigned(excused);
    month = marks.month;
  }
  if (past) {
    out.unsigned(past.total);
    out.unsigned(past.longest);
    out.unsigned(past.run);
    writeDay(out, past.firstDay, origin);
    writeDay(out, past.firstActiveDay, past.firstDay ?? origin);
  }
  if (past?.weeks) {
    const { longest, run, counting, marked } = past.weeks;
    for (const number of [longest, run, counting, marked]) out.unsigned(number);
  }
  return origin;
}

function readTimeline(from: ByteReader, start: EpochMonth, present: number): Timeline {
  let month = start;
  const months = from.list((): MonthMarks => {
    const header = from.unsigned();
    month = plus(month, header >> 4);
    if (month < MONTHS.first || month > MONTHS.last) throw damagedRecord();
    return {
      month,
      checked: header & 1 ? from.below(MASK_BOUND) : 0,
      made_up: header & 2 ? from.below(MASK_BOUND) : 0,
      frozen: header & 4 ? from.below(MASK_BOUND) : 0,
      excused: header & 8 ? from.below(MASK_BOUND) : 0,
    };
  });
  if (!(present & CACHED.past)) return new Timeline(months, null);
  const total = from.unsigned();
  const longest = from.unsigned();
  const run = from.unsigned();
  const firstDay = readDay(from, firstDayOf(start));
  const past: Past = {
    start,
    total,
    longest,
    run,
    firstDay,
    firstActiveDay: readDay(from, firstDay ?? firstDayOf(start)),
    weeks:
      present & CACHED.pastWeeks
        ? { longest: from.unsigned(), run: from.unsigned(), counting: from.below(7), marked: from.below(7) }
        : null,
  };
  return new Timeline(months, past);
}

function writeCachedPart(out: ByteWriter, version: number, member: Member): void {
  const { timeline, balances, overpaid, timeZone, makeUps, clockChanges, lots, goal, progress, flags, debts } = member;
  const { sinceWin, tasks, scores } = member;
  out.unsigned(version);
  out.unsigned(
    (timeline.past ? CACHED.past : 0) |
      (balances.size ? CACHED.balances : 0) |
      (overpaid.size ? CACHED.overpaid : 0) |
      (timeZone ? CACHED.timeZone : 0) |
      (makeUps.size ? CACHED.makeUps : 0) |
      (clockChanges ? CACHED.clockChanges : 0) |
      (lots.length ? CACHED.lots : 0) |
      (timeline.past?.weeks ? CACHED.pastWeeks : 0) |
      (goal ? CACHED.goal : 0) |
      (progress.size ? CACHED.progress : 0) |
      (flags === NO_FLAGS ? 0 : CACHED.flags) |
      (debts.size ? CACHED.debts : 0) |
      (sinceWin.size ? CACHED.sinceWin : 0) |
      (tasks.size ? CACHED.tasks : 0) |
      (scores.length ? CACHED.scores : 0),
  );
  const origin = writeTimeline(out, timeline);
  writeDay(out, member.settled < 0 ? null : member.settled, origin);
  if (balances.size) writeAmounts(out, balances);
  if (overpaid.size) writeAmounts(out, overpaid);
  if (timeZone) out.text(timeZone);
  if (makeUps.size) writeDated(out, makeUps);
  if (clockChanges) out.unsigned(clockChanges);
  if (lots.length) writeLots(out, lots);
  if (goal) out.unsigned(goal);
  if (progress.size) writeDated(out, progress);
  if (flags !== NO_FLAGS) out.unsigned(bitsOf(flags));
  if (debts.size) writeAmounts(out, debts);
  if (sinceWin.size) writeAmounts(out, sinceWin);
  if (tasks.size) writeTaskCounts(out, tasks);
  if (scores.length) writeScores(out, scores);
}

function readCachedPart(from: ByteReader): MemberCopy {
  const present = from.below(CACHED_BOUND);
  const start = from.signed() as EpochMonth;
  return {
    timeline: readTimeline(from, start, present),
    settled: readDay(from, firstDayOf(start)) ?? newMember.settled,
    balances: present & CACHED.balances ? readAmounts(from) : NONE,
    overpaid: present & CACHED.overpaid ? readAmounts(from) : NONE,
    timeZone: present & CACHED.timeZone ? from.text() : null,
    makeUps: present & CACHED.makeUps ? readDated<EpochMonth>(from) : NONE,
    clockChanges: present & CACHED.clockChanges ? from.unsigned() : 0,
    lots: present & CACHED.lots ? readLots(from) : newMember.lots,
    goal: present & CACHED.goal ? from.unsigned() : null,
    progress: present & CACHED.progress ? readDated<EpochDay>(from) : NONE,
    flags: present & CACHED.flags ? flagsIn(from.below(FLAG_BITS + 1)) : NO_FLAGS,
    debts: present & CACHED.debts ? readAmounts(from) : NONE,
    sinceWin: present & CACHED.sinceWin ? readAmounts(from) : NONE,
    tasks: present & CACHED.tasks ? readTaskCounts(from) : NONE,
    scores: present & CACHED.scores ? readScores(from) : newMember.scores,
    sentProgress: newMember.sentProgress,
    wins: NONE,
    external: newMember.external,
    jumpsMs: newMember.jumpsMs,
    opened: newMember.opened,
  };
}

function writeUncachedPart(out: ByteWriter, stored: StoredMember): void {
  const { ledgerDay, receipts, hasReceiptRows, carried, carriedAtMs } = stored;
  const { jumpsMs, opened, wins, sentProgress } = stored.member;
  out.unsigned(
    (ledgerDay === null ? 0 : UNCACHED.ledgerDay) |
      (receipts.length ? UNCACHED.receipts : 0) |
      (hasReceiptRows ? UNCACHED.receiptRows : 0) |
      (jumpsMs.length ? UNCACHED.jumps : 0) |
      (opened.length ? UNCACHED.opened : 0) |
      (carriedAtMs ? UNCACHED.carried : 0) |
      (wins.size ? UNCACHED.wins : 0) |
      (sentProgress.length ? UNCACHED.sentProgress : 0),
  );
  out.signed(stored.asOf);
  if (ledgerDay !== null) out.signed(ledgerDay - stored.asOf);
  if (receipts.length) out.unsigned(receipts.length);
  for (const receipt of receipts) writeReceipt(out, receipt);
  // Formats 1 to 3 wrote an instant here, so a reader takes any number above 0 as true.
  if (hasReceiptRows) out.unsigned(1);
  if (jumpsMs.length) out.unsigned(jumpsMs.length);
  for (const jumpMs of jumpsMs) out.unsigned(jumpMs);
  if (opened.length) out.unsigned(opened.length);
  for (const asset of opened) out.text(asset);
  if (carriedAtMs) {
    out.unsigned(carriedAtMs);
    writeAmounts(out, carried);
  }
  if (wins.size) writeAmounts(out, wins);
  if (sentProgress.length) writeSentProgress(out, sentProgress, stored.asOf);
}

/** Members are written one after another into a buffer of this size, since making a buffer costs as much as filling it. */
const SHARED_BYTES = 8192;
let shared = new ByteWriter(SHARED_BYTES);

/** `state` is the whole, and `cachedPart` is its beginning. */
export function encodeMember(stored: StoredMember): { state: Buffer; cachedPart: Buffer } {
  if (shared.length > 0.9 * SHARED_BYTES) shared = new ByteWriter(SHARED_BYTES);
  const start = shared.length;
  writeCachedPart(shared, stored.version, stored.member);
  const cachedPart = shared.finish(start);
  writeUncachedPart(shared, stored);
  return { state: shared.finish(start), cachedPart };
}

/** A member who has just been registered is stored as no bytes at all. */
export function decodeMember(state: Buffer): StoredMember {
  if (state.length === 0) return newStoredMember;
  const from = new ByteReader(state);
  const version = from.unsigned();
  const member = readCachedPart(from);
  const present = from.below(UNCACHED_BOUND);
  const asOf = from.signed() as EpochDay;
  const ledgerDay = present & UNCACHED.ledgerDay ? plus(asOf, from.signed()) : null;
  const receipts = present & UNCACHED.receipts ? from.list(() => readReceipt(from)) : newStoredMember.receipts;
  const hasReceiptRows = (present & UNCACHED.receiptRows) !== 0 && from.unsigned() > 0;
  if (present & UNCACHED.jumps) member.jumpsMs = from.list(() => from.unsigned());
  if (present & UNCACHED.opened) member.opened = from.list(() => from.text());
  const carriedAtMs = present & UNCACHED.carried ? from.unsigned() : 0;
  const carried = present & UNCACHED.carried ? readAmounts(from) : NONE;
  if (present & UNCACHED.wins) member.wins = readAmounts(from);
  if (present & UNCACHED.sentProgress) member.sentProgress = readSentProgress(from, asOf);
  if (!from.done) throw damagedRecord();
  return { version, member, asOf, ledgerDay, receipts, hasReceiptRows, carried, carriedAtMs };
}

/** The member that this gives is complete enough for any read, but must not be used for a write. */
export function decodeCachedPart(cachedPart: Buffer): Member {
  const from = new ByteReader(cachedPart);
  from.unsigned();
  return readCachedPart(from);
}
