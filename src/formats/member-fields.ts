// The bytes of the single fields of a stored member. member-codec.ts puts them together.

import { limits } from '../plumbing/limits.js';
import { SENT_WIDTH } from '../rules/boards/sent-progress.js';
import type { HeldScore, Lot } from '../rules/member/member.js';
import type { EntryPosition, TaskCount } from '../rules/tasks/task-count.js';
import { type EpochDay, type EpochMonth, FIRST_DAY, LAST_DAY, plus } from '../time/days.js';
import type { ByteReader, ByteWriter } from './bytes.js';

/** Names that take one byte. This list is part of the stored format: add to its end only. */
const COMMON_ASSETS = ['points', 'freezes', 'coins', 'gems', 'makeUpCards', 'xp', '积分', '金币', '补签卡'];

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
export function writeLots(out: ByteWriter, lots: readonly Lot[]): void {
  out.unsigned(lots.length);
  let previous = { asset: '', lastDay: FIRST_DAY };
  for (const lot of lots) {
    out.unsigned(2 * (lot.lastDay - previous.lastDay) + Number(lot.asset !== previous.asset));
    if (lot.asset !== previous.asset) writeAsset(out, lot.asset);
    out.unsigned(lot.amount);
    previous = lot;
  }
}

export function readLots(from: ByteReader): Lot[] {
  let previous = { asset: '', amount: 0, lastDay: FIRST_DAY };
  return from.list(() => {
    const step = from.below(2 * LAST_DAY + 2);
    const asset = step & 1 ? readAsset(from) : previous.asset;
    previous = { asset, amount: from.unsigned(), lastDay: plus(previous.lastDay, step >> 1) };
    return previous;
  });
}

export function writeAmounts(out: ByteWriter, amounts: ReadonlyMap<string, number>): void {
  out.unsigned(amounts.size);
  amounts.forEach((amount, name) => {
    writeAsset(out, name);
    out.signed(amount);
  });
}

export function readAmounts(from: ByteReader): Map<string, number> {
  const amounts = new Map<string, number>();
  for (let left = from.unsigned(); left > 0; left--) amounts.set(readAsset(from), from.signed());
  return amounts;
}

export function writeDated(out: ByteWriter, counts: ReadonlyMap<EpochDay | EpochMonth, number>): void {
  out.unsigned(counts.size);
  for (const [date, count] of counts) {
    out.signed(date);
    out.unsigned(count);
  }
}

export function readDated<Unit extends EpochDay | EpochMonth>(from: ByteReader): Map<Unit, number> {
  return new Map(from.list(() => [from.signed() as Unit, from.unsigned()] as const));
}

/** Writes a day as its distance before `origin`. 0 stands for null, so the distances from 0 down are moved by −1. */
export function writeDay(out: ByteWriter, day: EpochDay | null, origin: EpochDay): void {
  if (day === null) out.unsigned(0);
  else out.signed(day < origin ? origin - day : origin - day - 1);
}

export function readDay(from: ByteReader, origin: EpochDay): EpochDay | null {
  const distance = from.signed();
  if (distance === 0) return null;
  return plus(origin, distance > 0 ? -distance : -distance - 1);
}

export function writeTaskCounts(out: ByteWriter, tasks: ReadonlyMap<string, TaskCount>): void {
  out.unsigned(tasks.size);
  for (const [id, { round, until, done, paid, every, limit, lastPaid = [] }] of tasks) {
    out.text(id);
    writeDay(out, until, FIRST_DAY);
    for (const number of [round, done, paid, every, limit ?? 0]) out.unsigned(number);
    out.signedList(lastPaid);
  }
}

export function readTaskCounts(from: ByteReader): Map<string, TaskCount> {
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

export function writeScores(out: ByteWriter, scores: readonly HeldScore[]): void {
  out.unsigned(scores.length);
  for (const { board, period, score } of scores) {
    out.unsigned(board);
    out.signed(period);
    out.unsigned(score);
  }
}

export function readScores(from: ByteReader): HeldScore[] {
  return from.list(() => ({ board: from.unsigned(), period: from.signed() as EpochDay, score: from.unsigned() }));
}

/** Each begins with two days, which are written as how long they are before `asOf`. */
export function writeSentProgress(out: ByteWriter, sent: readonly number[], asOf: EpochDay): void {
  out.unsigned(sent.length / SENT_WIDTH);
  for (let at = 0; at < sent.length; at += SENT_WIDTH) {
    out.signed(asOf - (sent[at] as number));
    out.signed(asOf - (sent[at + 1] as number));
    out.unsigned(sent[at + 2] as number);
    out.unsigned(sent[at + 3] as number);
  }
}

export function readSentProgress(from: ByteReader, asOf: EpochDay): number[] {
  const sent = new Array<number>(from.below(limits.sentProgressRecords + 1) * SENT_WIDTH);
  for (let at = 0; at < sent.length; at += SENT_WIDTH) {
    sent[at] = asOf - from.signed();
    sent[at + 1] = asOf - from.signed();
    sent[at + 2] = from.unsigned();
    sent[at + 3] = from.unsigned();
  }
  return sent;
}
