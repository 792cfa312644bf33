// One pass over a snapshot, a shard at a time. It checks every member, and from the members works out what each bitmap,
// each board and the books should hold.

import { setImmediate } from 'node:timers/promises';
import { ByteReader } from '../../formats/bytes.js';
import { addDifference } from '../../formats/difference.js';
import { Effects, ERASED, type SetName, setKey, UNDATED } from '../../formats/effects.js';
import { SHARD_SLOTS, type Slot, shardsFor, slotAfter, slotInShard } from '../../formats/slots.js';
import { newStoredMember } from '../../formats/stored-member.js';
import { addAmounts, getOrAdd } from '../../plumbing/collections.js';
import type { OnProgress } from '../../plumbing/progress.js';
import type { Lot } from '../../rules/member/member.js';
import type { Source } from '../../rules/program/source.js';
import { listShards, readShards, type ShardBytes, type ShardName } from '../../sql/bitmaps.js';
import type { FullMemberRow } from '../../sql/members.js';
import { countMemos } from '../../sql/memos.js';
import { isRunningFor } from '../../sql/sweeps.js';
import { readTags } from '../../sql/tags.js';
import { readUsersBetween } from '../../sql/users.js';
import { applyChanges, Bitmap, bitmapOf } from '../../store/bitmap.js';
import { byShard } from '../../store/fold-bitmaps.js';
import { firstKeptWeekEnd } from '../../store/fold-boards.js';
import type { Store } from '../../store/store.js';
import { formatDay } from '../../time/days.js';
import { expiredEarly } from '../early-expiries.js';
import { addMoves, boardFaults, type Rankings } from './boards.js';
import { bookErrorsOf } from './books.js';
import { type Correction, Findings } from './findings.js';
import { type Ledgers, sumWallets } from './ledger.js';
import { gatherEvidence, show, verifyMember } from './members.js';
import { type MemoHolder, memoFaults } from './memos.js';
import { addPlaces, counterProblem, type HeldPlaces, lowCountersOf } from './places.js';
import { readSnapshot, type Snapshot } from './snapshot.js';
import { stockErrorOf, stockProblem } from './stock.js';
import { TreeCheck } from './trees.js';
import { unionFaults } from './unions.js';

/** The ledgers of this many slots are summed at once. */
const RANGE_SLOTS = 2 ** 16;
/** The members of this many slots are read at once. */
const PAGE_SLOTS = 2 ** 10;
/** At most this many records wait in `doubtfulRecords`. Any more count as wrong at once. */
const MOST_DOUBTFUL_RECORDS = 100_000;

interface PassOptions {
  /** Lists the members that are wrong. Otherwise they are only counted, which needs no memory. */
  listsMembers?: boolean;
  /** Reads the users of this shard alone, leaves out the boards and the books, and keeps the `corrections`. */
  onlyShard?: number;
  onProgress?: OnProgress;
}

export function verifySnapshot(store: Store, options: PassOptions = {}): Promise<Findings> {
  return store.db.longSnapshot(async (tx) => new Verifier(store, await readSnapshot(store, tx), options).run());
}

class Verifier {
  readonly #store: Store;
  readonly #snapshot: Snapshot;
  readonly #options: PassOptions;
  readonly #findings = new Findings();
  /** What the bitmaps of the present shard should be, by `setKey`. */
  readonly #bitmaps = new Map<number, { set: SetName; bitmap: Bitmap }>();
  /** What each program's boards should be. */
  readonly #boards = new Map<number, Rankings>();
  readonly #trees = new Map<number, TreeCheck>();
  /** The sum of the balances of each program's members. */
  readonly #held = new Map<number, Map<string, number>>();
  /** The programs for which that sum cannot be trusted. */
  readonly #heldInDoubt = new Set<number>();
  /** What each program's members have won and bought, without those who are in doubt. */
  readonly #won = new Map<number, Map<string, number>>();
  readonly #places = new Map<number, HeldPlaces>();

  constructor(store: Store, snapshot: Snapshot, options: PassOptions) {
    this.#store = store;
    this.#snapshot = snapshot;
    this.#options = options;
  }

  async run(): Promise<Findings> {
    const { counters, catalog } = this.#snapshot;
    const { onlyShard } = this.#options;
    for (const shard of onlyShard === undefined ? shardsFor(counters.slots) : [onlyShard]) {
      const end = Math.min(counters.slots, (shard + 1) * SHARD_SLOTS);
      for (let first = slotInShard(shard); first < end; first = slotAfter(first, RANGE_SLOTS))
        await this.#readRange(first, slotAfter(first, Math.min(end - first, RANGE_SLOTS) - 1));
      await this.#compareUnions(shard, await this.#compareBitmaps(shard));
    }
    if (onlyShard === undefined) {
      const programs = [...catalog.sourcesById.values()].filter(({ kind }) => kind === 'program');
      for (const program of programs) await this.#compareBoards(program);
      for (const program of programs) await this.#compareBooks(program);
      for (const program of programs) await this.#compareStock(program);
      for (const [id, highest] of this.#places)
        await this.#comparePlaces(catalog.sourcesById.get(id) as Source, highest);
    }
    return this.#findings;
  }

  async #readRange(first: Slot, last: Slot): Promise<void> {
    const { queries, catalog, counters } = this.#snapshot;
    const ledgers = await sumWallets(this.#snapshot, catalog.written.keys(), [first, last]);
    for (let from = first; from <= last; from = slotAfter(from, PAGE_SLOTS)) {
      const to = slotAfter(from, Math.min(last - from, PAGE_SLOTS - 1));
      const users = await readUsersBetween(queries, from, to);
      const effects = new Effects();
      for (let slot = from; slot <= to; slot++) if (!users.has(slot)) effects.bitsOf(ERASED).push(slot);
      for (const { slot, tag } of await readTags(queries, from, to))
        if (!catalog.deleted.has(tag)) effects.bitsOf({ source: tag, kind: 'tag', day: UNDATED }).push(slot);
      const memoCounts = await countMemos(queries, from, to);
      for (const source of catalog.sourcesById.values())
        await this.#readMembers(source, [...users.values()], ledgers, memoCounts.get(source.id), effects);

      for (const { slots, ...set } of effects.bits.values()) applyChanges(this.#expectedBitmap(set), slots);
      this.#findings.users += users.size;
      this.#options.onProgress?.(to + 1, counters.slots);
      await setImmediate();
    }
  }

  /** Adds to `effects` what it would take to build these members' bitmaps and boards from nothing. */
  async #readMembers(
    source: Source,
    users: string[],
    ledgers: Ledgers,
    memoCounts: ReadonlyMap<Slot, number> | undefined,
    effects: Effects,
  ): Promise<void> {
    const { nowMs } = this.#snapshot;
    const sound: FullMemberRow[] = [];
    const held = getOrAdd(this.#held, source.id, () => new Map());
    const won = getOrAdd(this.#won, source.id, () => new Map());
    const places = getOrAdd(this.#places, source.id, () => new Map());
    const holders: MemoHolder[] = [];
    for (const evidence of await gatherEvidence(this.#snapshot, source, users, ledgers)) {
      const { row, ledger, walletLedgers } = evidence;
      const { stored, problems, isInDoubt } = verifyMember(source, evidence);
      for (const problem of problems) this.#findings.add(problem);
      if (problems.length === 0) sound.push(row);
      else if (this.#options.listsMembers) this.#findings.members.push([source, row.user]);
      if (walletLedgers.some((ledger) => ledger?.expiredAhead))
        this.#noteEarlyExpiry(source, row.user, expiredEarly(source, stored.member, walletLedgers, nowMs));
      if (isInDoubt) this.#heldInDoubt.add(source.id);
      else addAmounts(won, stored.member.wins);
      if (!isInDoubt) addPlaces(places, stored.member);
      const memoCount = memoCounts?.get(row.slot) ?? 0;
      if (memoCount > 0 || ledger?.memosTold)
        holders.push({ user: row.user, slot: row.slot, stored, ledger, isInDoubt, memoCount });
      addAmounts(held, stored.member.balances);
      addDifference(effects, source, row.slot, newStoredMember, stored, firstKeptWeekEnd(source, nowMs));
    }
    if (source.kind !== 'program') return;
    const boards = getOrAdd(this.#boards, source.id, () => new Map());
    addMoves(boards, source, nowMs, effects.moves.values());
    this.#treesOf(source).add(effects.treeMoves.values());
    await this.#compareCache(source, sound);
    if (this.#options.onlyShard === undefined) await this.#compareMemos(source, holders);
  }

  async #compareMemos(source: Source, holders: readonly MemoHolder[]): Promise<void> {
    const users = new Set<string>();
    for await (const { problem } of memoFaults(this.#snapshot.queries, source, holders)) {
      this.#findings.add(problem);
      users.add(problem.user as string);
    }
    if (this.#options.listsMembers) for (const user of users) this.#findings.members.push([source, user]);
  }

  #noteEarlyExpiry(source: Source, user: string, lots: readonly Lot[]): void {
    if (lots.length === 0) return;
    const amounts = lots.map(({ asset, amount }) => [asset, amount] as const);
    const detail = `${show(addAmounts(new Map(), amounts))} expired too early, by a clock that was ahead. A repair gives it back.`;
    this.#findings.add({ kind: 'balances', source: source.name, user, detail });
    if (this.#options.listsMembers) this.#findings.earlyExpiries.push([source, user]);
  }

  /** Redis may lack a record, or have a newer one than the snapshot. It may have an older one only until a fold. */
  async #compareCache(source: Source, rows: FullMemberRow[]): Promise<void> {
    const { redis } = this.#store;
    const { counters, pending } = this.#snapshot;
    if (!redis || counters.generation === 0) return;
    const records = await redis.attempt(() => redis.cache.readRecords(counters, rows));
    const unfolded = new Set(pending.members.get(source.id));
    const { doubtfulRecords } = this.#findings;
    for (const [index, { user, slot, state }] of rows.entries()) {
      const record = records?.[index];
      if (!record || unfolded.has(slot) || state.length === 0) continue;
      if (state.subarray(0, record.length).equals(record) || versionOf(record) > versionOf(state)) continue;
      if (doubtfulRecords.length < MOST_DOUBTFUL_RECORDS) doubtfulRecords.push({ source: source.name, user, slot });
      else this.#findings.addWrongRecord(source.name, user);
    }
  }

  #expectedBitmap(set: SetName): Bitmap {
    return getOrAdd(this.#bitmaps, setKey(set), () => ({ set, bitmap: new Bitmap() })).bitmap;
  }

  #noteWrongShard(source: string, detail: string, correction: Correction): void {
    this.#findings.add({ kind: 'bitmap', source, detail });
    this.#findings.shards.add(correction.name.shard);
    if (this.#options.onlyShard !== undefined) this.#findings.corrections.push(correction);
  }

  /** Gives the names of those that are wrong. */
  async #compareBitmaps(shard: number): Promise<ShardName[]> {
    const { queries, catalog, pending } = this.#snapshot;
    const names = new Map([[ERASED.source, 'erased and merged users']]);
    for (const [name, id] of catalog.tags) names.set(id, name);
    for (const { id, name } of catalog.sourcesById.values()) names.set(id, name);
    // A stored bitmap in which no member belongs is compared with an empty one.
    for (const source of names.keys())
      for (const set of await listShards(queries, source, shard)) this.#expectedBitmap(set);
    const unfolded = new Map(
      byShard(pending.bits.values()).flatMap((set) => (set.shard === shard ? [[setKey(set), set.slots]] : [])),
    );

    const faulty: ShardName[] = [];
    for (const [key, { set, bitmap: expected }] of this.#bitmaps) {
      const name = { ...set, shard };
      const [row] = await readShards(queries, name, [set.day]);
      const correction = correctionOf(name, row, unfolded.get(key) ?? [], expected);
      const wrong = correction.extra && correction.missing.size + correction.extra.size;
      if (wrong !== 0) {
        const which = set.day === 0 ? `The ${set.kind} bitmap` : `The ${set.kind} bitmap of ${formatDay(set.day)}`;
        const detail = `${which}, shard ${shard}, ${wrong === null ? 'cannot be read' : `is wrong for ${wrong} users`}.`;
        this.#noteWrongShard(names.get(set.source) ?? '', detail, correction);
        faulty.push(name);
      }
      expected.clear();
    }
    this.#bitmaps.clear();
    return faulty;
  }

  async #compareUnions(shard: number, wrongBitmaps: readonly ShardName[]): Promise<void> {
    const { queries, catalog } = this.#snapshot;
    for (const source of catalog.sourcesById.values()) {
      for await (const { day, detail } of unionFaults(queries, source.id, shard, wrongBitmaps))
        this.#noteWrongShard(source.name, detail, { name: day, missing: new Bitmap(), extra: new Bitmap() });
    }
  }

  async #compareBoards(program: Source): Promise<void> {
    // Boards that wait for a recount are known to be out of date.
    if (isRunningFor(this.#snapshot.sweeps, 'recount', program.id)) return;
    const ofSections = await boardFaults(this.#snapshot, program, this.#boards.get(program.id) ?? new Map());
    for (const detail of [...ofSections, ...(await this.#treesOf(program).faults(this.#snapshot))])
      this.#findings.add({ kind: 'board', source: program.name, detail });
  }

  #treesOf(program: Source): TreeCheck {
    return getOrAdd(this.#trees, program.id, () => new TreeCheck(program));
  }

  async #compareBooks(program: Source): Promise<void> {
    if (this.#heldInDoubt.has(program.id) || isRunningFor(this.#snapshot.sweeps, 'fill_books', program.id)) return;
    for (const error of await bookErrorsOf(this.#snapshot, program, this.#held.get(program.id))) {
      const detail = `The books show ${Math.abs(error.lacking)} ${error.asset} ${error.lacking > 0 ? 'less' : 'more'} than the users hold. A repair posts the difference under today.`;
      this.#findings.add({ kind: 'books', source: program.name, detail });
      this.#findings.bookErrors.push(error);
    }
  }

  async #compareStock(program: Source): Promise<void> {
    const error = await stockErrorOf(this.#snapshot.queries, program.id, this.#won.get(program.id) ?? new Map());
    if (!error) return;
    for (const count of error.lacking) this.#findings.add(stockProblem(program, count));
    this.#findings.stockErrors.push(error);
  }

  async #comparePlaces(program: Source, highest: HeldPlaces): Promise<void> {
    for (const counter of await lowCountersOf(this.#snapshot.queries, program.id, highest)) {
      this.#findings.add(counterProblem(program, counter));
      this.#findings.lowCounters.push(counter);
    }
  }
}

function correctionOf(name: ShardName, row: ShardBytes | undefined, unfolded: number[], expected: Bitmap): Correction {
  try {
    const stored = applyChanges(bitmapOf(row), unfolded);
    const missing = Bitmap.andNot(expected, stored);
    return { name, missing, extra: stored.andNotInPlace(expected) };
  } catch {
    return { name, missing: expected.clone(), extra: null };
  }
}

function versionOf(record: Buffer): number {
  return new ByteReader(record).unsigned();
}
