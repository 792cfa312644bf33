// The bytes of a stored member, as docs/storage-format.md describes them. They begin with the cached part, which holds
// what reads need and is all that Redis keeps. The uncached part follows, with what only writes need.

import { sum } from '../plumbing/collections.js';
import { limits } from '../plumbing/limits.js';
import { SENT_WIDTH } from '../rules/boards/sent-progress.js';
import { bitsOf, FLAG_BITS, flagsIn, NO_FLAGS } from '../rules/member/flags.js';
import { type HeldScore, type Lot, type Member, type MemberCopy, NONE, newMember } from '../rules/member/member.js';
import type { MonthMarks } from '../rules/streaks/marks.js';
import { type Past, Timeline } from '../rules/streaks/timeline.js';
import type { EntryPosition, TaskCount } from '../rules/tasks/task-count.js';
import { type EpochDay, type EpochMonth, FIRST_DAY, firstDayOf, LAST_DAY, monthOf, plus } from '../time/days.js';
import { ByteReader, ByteWriter, damagedRecord } from './bytes.js';
import type { Slot } from './slots.js';
import { newStoredMember, type Receipt, type StoredMember } from './stored-member.js';

/** Names that take one byte. This list is part of the stored format: add to its end only. */
const COMMON_ASSETS = ['points', 'freezes', 'coins', 'gems', 'makeUpCards', 'xp', '积分', '金币', '补签卡'];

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
const RECEIPT = { recorded: 1, sinceFormat4: 2, guest: 4 } as const;

/** A month has at most 31 days. */
const MASK_BOUND = 2 ** 31;
/** An excuse or a zone can reach a little past either end of the calendar. */
const MONTHS = { first: -1, last: monthOf(LAST_DAY) + 13 };

/** A field that is not known here would be dropped by the next write, so a mask with an unknown bit counts as damage. */
const CACHED_BOUND = sum(Object.values(CACHED)) + 1;
const UNCACHED_BOUND = sum(Object.values(UNCACHED)) + 1;

function writeAsset(out: ByteWriter, name: string): void {
  const common = COMMON_ASSETS.indexOf(name) + 1;
  out.unsigned(common);
  if (!common) out.text(name);
}

function readAsset(from: ByteReader): string {
  return COMMON_ASSETS[from.unsigned() - 1] ?? from.text();
}

/**
 * A lot begins with the days from the previous lot's last day to its own, times two. If its asset differs from the previous
 * lot's, 1 is added to that and the asset follows. Then comes the amount.
 */
function writeLots(out: ByteWriter, lots: readonly Lot[]): void {
  out.unsigned(lots.length);
  let previous = { asset: '', lastDay: FIRST_DAY };
  for (const lot of lots) {
    out.unsigned(2 * (lot.lastDay - previous.lastDay) + Number(lot.asset !== previous.asset));
    if (lot.asset !== previous.asset) writeAsset(out, lot.asset);
    out.unsigned(lot.amount);
    previous = lot;
  }
}

function readLots(from: ByteReader): Lot[] {
  let previous = { asset: '', amount: 0, lastDay: FIRST_DAY };
  return from.list(() => {
    const step = from.below(2 * LAST_DAY + 2);
    const asset = step & 1 ? readAsset(from) : previous.asset;
    previous = { asset, amount: from.unsigned(), lastDay: plus(previous.lastDay, step >> 1) };
    return previous;
  });
}

function writeAmounts(out: ByteWriter, amounts: ReadonlyMap<string, number>): void {
  out.unsigned(amounts.size);
  amounts.forEach((amount, name) => {
    writeAsset(out, name);
    out.signed(amount);
  });
}

function readAmounts(from: ByteReader): Map<string, number> {
  const amounts = new Map<string, number>();
  for (let left = from.unsigned(); left > 0; left--) amounts.set(readAsset(from), from.signed());
  return amounts;
}

function writeDated(out: ByteWriter, counts: ReadonlyMap<EpochDay | EpochMonth, number>): void {
  out.unsigned(counts.size);
  for (const [date, count] of counts) {
    out.signed(date);
    out.unsigned(count);
  }
}

function readDated<Unit extends EpochDay | EpochMonth>(from: ByteReader): Map<Unit, number> {
  return new Map(from.list(() => [from.signed() as Unit, from.unsigned()] as const));
}

/** Writes a day as its distance before `origin`. 0 stands for null, so the distances from 0 down are moved by −1. */
function writeDay(out: ByteWriter, day: EpochDay | null, origin: EpochDay): void {
  if (day === null) out.unsigned(0);
  else out.signed(day < origin ? origin - day : origin - day - 1);
}

function readDay(from: ByteReader, origin: EpochDay): EpochDay | null {
  const distance = from.signed();
  if (distance === 0) return null;
  return plus(origin, distance > 0 ? -distance : -distance - 1);
}

function writeTaskCounts(out: ByteWriter, tasks: ReadonlyMap<string, TaskCount>): void {
  out.unsigned(tasks.size);
  for (const [id, { round, until, done, paid, every, limit, lastPaid = [] }] of tasks) {
    out.text(id);
    writeDay(out, until, FIRST_DAY);
    for (const number of [round, done, paid, every, limit ?? 0]) out.unsigned(number);
    out.signedList(lastPaid);
  }
}

function readTaskCounts(from: ByteReader): Map<string, TaskCount> {
  const readCount = (): TaskCount => {
    const count = {
      until: readDay(from, FIRST_DAY),
      round: from.unsigned(),
      done: from.unsigned(),
      paid: from.unsigned(),
      every: from.unsigned(),
      limit: from.unsigned() || null,
    };
    const lastPaid = from.signedList();
    return lastPaid.length > 0 ? { ...count, lastPaid: lastPaid as EntryPosition } : count;
  };
  return new Map(from.list(() => [from.text(), readCount()] as const));
}

function writeScores(out: ByteWriter, scores: readonly HeldScore[]): void {
  out.unsigned(scores.length);
  for (const { board, period, score } of scores) {
    out.unsigned(board);
    out.signed(period);
    out.unsigned(score);
  }
}

function readScores(from: ByteReader): HeldScore[] {
  return from.list(() => ({ board: from.unsigned(), period: from.signed() as EpochDay, score: from.unsigned() }));
}

/** Each begins with two days, which are written as how long they are before `asOf`. */
function writeSentProgress(out: ByteWriter, sent: readonly number[], asOf: EpochDay): void {
  out.unsigned(sent.length / SENT_WIDTH);
  for (let at = 0; at < sent.length; at += SENT_WIDTH) {
    out.signed(asOf - (sent[at] as number));
    out.signed(asOf - (sent[at + 1] as number));
    out.unsigned(sent[at + 2] as number);
    out.unsigned(sent[at + 3] as number);
  }
}

function readSentProgress(from: ByteReader, asOf: EpochDay): number[] {
  const sent = new Array<number>(from.below(limits.sentProgressRecords + 1) * SENT_WIDTH);
  for (let at = 0; at < sent.length; at += SENT_WIDTH) {
    sent[at] = asOf - from.signed();
    sent[at + 1] = asOf - from.signed();
    sent[at + 2] = from.unsigned();
    sent[at + 3] = from.unsigned();
  }
  return sent;
}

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

function writeReceipt(out: ByteWriter, receipt: Receipt): void {
  out.text(receipt.key);
  out.text(receipt.call);
  out.unsigned(receipt.expiresMs);
  const guest = receipt.entry?.guest;
  out.unsigned(
    (receipt.outcome === 'recorded' ? RECEIPT.recorded : 0) |
      (receipt.predatesFormat4 ? 0 : RECEIPT.sinceFormat4) |
      (guest === undefined ? 0 : RECEIPT.guest),
  );
  writeDay(out, receipt.day, FIRST_DAY);
  out.unsigned(receipt.entry?.version ?? 0);
  if (receipt.entry) out.unsigned(receipt.entry.day);
  if (guest !== undefined) out.unsigned(guest);
}

function readReceipt(from: ByteReader): Receipt {
  const key = from.text();
  const call = from.text();
  const expiresMs = from.unsigned();
  const present = from.unsigned();
  const outcome = present & RECEIPT.recorded ? 'recorded' : 'duplicate';
  const day = readDay(from, FIRST_DAY);
  const version = from.unsigned();
  const entry: Receipt['entry'] = version ? { version, day: from.unsigned() as EpochDay } : null;
  if (entry && present & RECEIPT.guest) entry.guest = from.unsigned() as Slot;
  return { key, call, expiresMs, outcome, day, entry, predatesFormat4: !(present & RECEIPT.sinceFormat4) };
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

/** `state` is the whole, and `cachedPart` is its beginning. */
export function encodeMember(stored: StoredMember): { state: Buffer; cachedPart: Buffer } {
  const out = new ByteWriter(64 + 2 * stored.member.sentProgress.length);
  writeCachedPart(out, stored.version, stored.member);
  const cachedBytes = out.length;
  writeUncachedPart(out, stored);
  const state = out.finish();
  return { state, cachedPart: state.subarray(0, cachedBytes) };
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

export function encodeReceipt(receipt: Receipt): Buffer {
  const out = new ByteWriter(64);
  writeReceipt(out, receipt);
  return out.finish();
}

export function decodeReceipt(bytes: Buffer): Receipt {
  return readReceipt(new ByteReader(bytes));
}
