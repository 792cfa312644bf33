// One pass over a snapshot of the record, a shard at a time, which works out every bitmap and board again.

import { setImmediate as nextTurn } from 'node:timers/promises';
import { ByteReader } from '../../formats/bytes.js';
import { addDifference } from '../../formats/difference.js';
import { Effects, ERASED, type SetName, setKey, UNDATED } from '../../formats/effects.js';
import { SHARD_SLOTS, type Slot, shardsFor, slotAfter, slotInShard } from '../../formats/slots.js';
import { newStoredMember } from '../../formats/stored-member.js';
import { addAmounts, getOrAdd } from '../../plumbing/collections.js';
import type { OnProgress } from '../../plumbing/progress.js';
import type { Lot } from '../../rules/member/member.js';
import type { Source } from '../../rules/program/source.js';
import { listShards, readShards, type ShardName } from '../../sql/bitmaps.js';
import { type Counters, readCounters } from '../../sql/counters.js';
import type { Queries } from '../../sql/database.js';
import type { FullMemberRow } from '../../sql/members.js';
import { scanOutbox } from '../../sql/outbox.js';
import { readTags } from '../../sql/tags.js';
import { isRunningFor, readTasks, type TaskRow } from '../../sql/tasks.js';
import { readUsersBetween } from '../../sql/users.js';
import { applyChanges, Bitmap, bitmapOf } from '../../store/bitmap.js';
import type { Catalog } from '../../store/catalog.js';
import { dropDeleted, isReadable } from '../../store/fold.js';
import { byShard } from '../../store/fold-bitmaps.js';
import type { Store } from '../../store/store.js';
import { formatDay } from '../../time/days.js';
import type { Problem } from '../api.js';
import { expiredEarly } from '../early-expiries.js';
import { addMoves, boardFaults, type Rankings } from './boards.js';
import { type BookError, bookErrorsOf } from './books.js';
import { type LedgerSum, sumLedgers } from './ledger.js';
import { gatherEvidence, payersInto, verifyMember } from './members.js';
import { unionFaults } from './unions.js';

/** Slots whose ledgers are summed at once, and whose members are read at once. */
const RANGE_SLOTS = 2 ** 16;
const PAGE_SLOTS = 2 ** 10;

/** The users whom a stored shard lacks, and those whom it should not have. `extra` is null if it cannot be read. */
export interface Correction {
  name: ShardName;
  missing: Bitmap;
  extra: Bitmap | null;
}

export interface SuspectRecord {
  source: string;
  user: string;
  slot: Slot;
}

export interface Findings {
  problem(problem: Problem): void;
  /** A member whose own rows are wrong. */
  member?(source: Source, user: string): void;
  /** A member of a wallet's owner who lost something to a wrong clock. */
  earlyExpiry?(source: Source, user: string): void;
  /** A record in Redis that does not fit the snapshot. It is wrong only if the user still has that slot. */
  record?(suspect: SuspectRecord): void;
  /** A stored shard that is wrong. The bitmaps are the caller's to keep. */
  bitmap?(correction: Correction): void;
  onProgress?: OnProgress;
}

export class Verifier {
  /** What each program's boards should be. */
  readonly #boards = new Map<number, Rankings>();
  users = 0;
  readonly bookErrors: BookError[] = [];
  /** By program, the sum of its members' balances. Null where a member's are in doubt. */
  readonly #held = new Map<number, Map<string, number> | null>();
  readonly #store: Store;
  readonly #queries: Queries;
  readonly #findings: Findings;
  readonly #counters: Counters;
  readonly #catalog: Catalog;
  readonly #nowMs: number;
  #tasks: TaskRow[] = [];
  /** What the snapshot's outbox has yet to carry into the stored bitmaps and boards. */
  readonly #pending = new Effects();
  readonly #expected = new Map<number, { set: SetName; bitmap: Bitmap }>();

  private constructor(store: Store, queries: Queries, findings: Findings, counters: Counters, catalog: Catalog) {
    this.#store = store;
    this.#queries = queries;
    this.#findings = findings;
    this.#counters = counters;
    this.#catalog = catalog;
    this.#nowMs = store.nowMs();
  }

  /** `queries` must be a snapshot. With `onlyShard`, it reads the users of that shard alone, and leaves the boards out. */
  static async run(store: Store, queries: Queries, findings: Findings, onlyShard?: number): Promise<Verifier> {
    const counters = await readCounters(queries);
    const auditor = new Verifier(store, queries, findings, counters, await store.catalogs.at(counters.config, queries));
    await auditor.#run(onlyShard);
    return auditor;
  }

  async #run(onlyShard: number | undefined): Promise<void> {
    this.#tasks = await readTasks(this.#queries);
    for await (const rows of scanOutbox(this.#queries))
      for (const { effects } of rows.filter(isReadable)) this.#pending.append(effects);
    dropDeleted(this.#pending, this.#catalog);
    const { slots } = this.#counters;
    for (const shard of onlyShard === undefined ? shardsFor(slots) : [onlyShard]) {
      const end = Math.min(slots, (shard + 1) * SHARD_SLOTS);
      for (let first = slotInShard(shard); first < end; first = slotAfter(first, RANGE_SLOTS))
        await this.#readRange(first, slotAfter(first, Math.min(end - first, RANGE_SLOTS) - 1));
      await this.#compareUnions(shard, await this.#compareBitmaps(shard));
    }
    if (onlyShard !== undefined) return;
    await this.#compareBoards();
    await this.#compareBooks();
  }

  async #readRange(first: Slot, last: Slot): Promise<void> {
    const ledgers = new Map<number, Map<Slot, LedgerSum>>();
    for (const wallet of this.#catalog.written.keys())
      for (const { id } of payersInto(this.#catalog, wallet, this.#tasks))
        ledgers.set(id, await sumLedgers(this.#queries, id, [first, last], this.#nowMs));

    for (let from = first; from <= last; from = slotAfter(from, PAGE_SLOTS)) {
      const to = slotAfter(from, Math.min(last - from, PAGE_SLOTS - 1));
      const users = await readUsersBetween(this.#queries, from, to);
      const effects = new Effects();
      for (let slot = from; slot <= to; slot++) if (!users.has(slot)) effects.bitsOf(ERASED).push(slot);
      for (const { slot, tag } of await readTags(this.#queries, from, to))
        if (!this.#catalog.deleted.has(tag)) effects.bitsOf({ source: tag, kind: 'tag', day: UNDATED }).push(slot);
      for (const source of this.#catalog.sourcesById.values())
        await this.#readMembers(source, [...users.values()], ledgers, effects);

      for (const { slots, ...set } of effects.bits.values()) applyChanges(this.#expect(set), slots);
      this.users += users.size;
      this.#findings.onProgress?.(to + 1, this.#counters.slots);
      await nextTurn();
    }
  }

  async #readMembers(
    source: Source,
    users: string[],
    ledgers: Map<number, Map<Slot, LedgerSum>>,
    effects: Effects,
  ): Promise<void> {
    const sound: FullMemberRow[] = [];
    const payers = source.wallet === source.id ? payersInto(this.#catalog, source.id, this.#tasks) : [];
    for (const evidence of await gatherEvidence(this.#queries, this.#catalog, source, users, ledgers, this.#tasks)) {
      const { row } = evidence;
      const { stored, problems } = verifyMember(source, evidence);
      for (const problem of problems) this.#findings.problem(problem);
      if (problems.length > 0) this.#findings.member?.(source, row.user);
      else sound.push(row);
      const ofWallet = payers.map(({ id }) => ledgers.get(id)?.get(row.slot));
      if (ofWallet.some((ledger) => ledger?.expiredAhead))
        this.#noteEarly(source, row.user, expiredEarly(source, stored.member, ofWallet, this.#nowMs));
      const held = this.#held.has(source.id) ? this.#held.get(source.id) : new Map();
      this.#held.set(
        source.id,
        held && !problems.some(({ needsDecision }) => needsDecision) ? addAmounts(held, stored.member.balances) : null,
      );
      addDifference(effects, source, row.slot, newStoredMember, stored);
    }
    if (source.kind !== 'program') return;
    addMoves(
      getOrAdd(this.#boards, source.id, () => new Map()),
      source,
      this.#nowMs,
      effects.moves.values(),
    );
    await this.#compareCache(source, sound);
  }

  #noteEarly(source: Source, user: string, lots: readonly Lot[]): void {
    if (lots.length === 0) return;
    const amounts = addAmounts(
      new Map(),
      lots.map(({ asset, amount }) => [asset, amount]),
    );
    const detail = `${JSON.stringify(Object.fromEntries(amounts))} expired too early, by a clock that was ahead. A repair gives it back.`;
    this.#findings.problem({ kind: 'balances', source: source.name, user, detail });
    this.#findings.earlyExpiry?.(source, user);
  }

  /** Redis may lack a record or be ahead of the snapshot. It may be behind only where the outbox says so. */
  async #compareCache(source: Source, rows: FullMemberRow[]): Promise<void> {
    const { redis } = this.#store;
    const cached =
      redis && this.#counters.generation !== 0
        ? await redis.attempt(() => redis.cache.readRecords(this.#counters, rows))
        : null;
    const pending = new Set(this.#pending.members.get(source.id));
    for (const [index, { user, slot, state }] of rows.entries()) {
      const head = cached?.[index];
      if (!head || pending.has(slot) || state.length === 0 || state.subarray(0, head.length).equals(head)) continue;
      if (versionOf(head) > versionOf(state)) continue;
      this.#findings.record?.({ source: source.name, user, slot });
    }
  }

  #expect(set: SetName): Bitmap {
    return getOrAdd(this.#expected, setKey(set), () => ({ set, bitmap: new Bitmap() })).bitmap;
  }

  /** Gives those that are wrong. */
  async #compareBitmaps(shard: number): Promise<ShardName[]> {
    const { sourcesById, tags } = this.#catalog;
    const names = new Map([
      [ERASED.source, 'erased and merged users'],
      ...[...tags].map(([name, id]) => [id, name] as const),
    ]);
    for (const { id, name } of sourcesById.values()) names.set(id, name);
    for (const source of names.keys())
      for (const set of await listShards(this.#queries, source, shard)) this.#expect(set);
    const pending = new Map(
      byShard(this.#pending.bits.values()).flatMap((set) => (set.shard === shard ? [[setKey(set), set.slots]] : [])),
    );

    const faulty: ShardName[] = [];
    for (const [key, { set, bitmap: expected }] of this.#expected) {
      const [row] = await readShards(this.#queries, { ...set, shard }, [set.day]);
      const correction = correctionOf({ ...set, shard }, row, pending.get(key) ?? [], expected);
      const wrong = correction.extra && correction.missing.size + correction.extra.size;
      if (wrong !== 0) {
        const which = set.day === 0 ? `The ${set.kind} bitmap` : `The ${set.kind} bitmap of ${formatDay(set.day)}`;
        const detail = `${which}, shard ${shard}, ${wrong === null ? 'cannot be read' : `is wrong for ${wrong} users`}.`;
        this.#findings.problem({ kind: 'bitmap', source: names.get(set.source) ?? '', detail });
        this.#findings.bitmap?.(correction);
        faulty.push(correction.name);
      }
      expected.clear();
    }
    this.#expected.clear();
    return faulty;
  }

  async #compareUnions(shard: number, wrongBitmaps: readonly ShardName[]): Promise<void> {
    for (const source of this.#catalog.sourcesById.values()) {
      for await (const { day, detail } of unionFaults(this.#queries, source.id, shard, wrongBitmaps)) {
        this.#findings.problem({ kind: 'bitmap', source: source.name, detail });
        this.#findings.bitmap?.({ name: day, missing: new Bitmap(), extra: new Bitmap() });
      }
    }
  }

  async #compareBooks(): Promise<void> {
    for (const source of this.#catalog.sourcesById.values()) {
      const held = this.#held.get(source.id);
      const isFilling = isRunningFor(this.#tasks, 'fill_books', source.id);
      if (source.kind !== 'program' || held === null || isFilling) continue;
      for (const error of await bookErrorsOf(this.#queries, this.#catalog, source, held, this.#pending.postings.all)) {
        const detail = `The books show ${Math.abs(error.lacking)} ${error.asset} ${error.lacking > 0 ? 'less' : 'more'} than the users hold. A repair posts the difference under today.`;
        this.#findings.problem({ kind: 'books', source: source.name, detail });
        this.bookErrors.push(error);
      }
    }
  }

  async #compareBoards(): Promise<void> {
    for (const source of this.#catalog.sourcesById.values()) {
      // Boards that wait for a recount are known to be out of date.
      if (source.kind !== 'program' || isRunningFor(this.#tasks, 'recount', source.id)) continue;
      const expected = this.#boards.get(source.id) ?? new Map();
      for (const detail of await boardFaults(
        this.#queries,
        source,
        this.#nowMs,
        expected,
        this.#pending.moves.values(),
      ))
        this.#findings.problem({ kind: 'board', source: source.name, detail });
    }
  }
}

function correctionOf(
  name: ShardName,
  row: Parameters<typeof bitmapOf>[0],
  pending: number[],
  expected: Bitmap,
): Correction {
  try {
    const stored = applyChanges(bitmapOf(row), pending);
    const missing = Bitmap.andNot(expected, stored);
    return { name, missing, extra: stored.andNotInPlace(expected) };
  } catch {
    return { name, missing: expected.clone(), extra: null };
  }
}

function versionOf(record: Buffer): number {
  return new ByteReader(record).unsigned();
}
