// A sweep is work over all of a program's users, such as a recount. It goes in steps, short transactions that each store how
// far it has got. So it holds no lock for long, survives a kill, and any process can go on with it.
import { setTimeout as sleep } from 'node:timers/promises';
import { type Slot, slotAfter } from '../formats/slots.js';
import { LockTimeout } from '../plumbing/errors.js';
import { type Repeating, repeat } from '../plumbing/waiting.js';
import type { Source } from '../rules/program/source.js';
import { lockCounterIfFree, readCounters } from '../sql/counters.js';
import type { Transaction } from '../sql/database.js';
import { requireEveryServer } from '../sql/partitions.js';
import { lockSweepIfFree, readSweeps, type SweepKind, type SweepRow, writeSweep } from '../sql/sweeps.js';
import { readUsersFrom } from '../sql/users.js';
import { foldPage } from './fold.js';
import type { Store } from './store.js';

const USERS_PER_STEP = 1000;
/** A call that starts a sweep takes this many steps before it answers. In a small database that finishes the sweep. */
export const FIRST_STEPS = 10;
const PAUSE_MS = 1000;
const BUSY_PAUSE_MS = 25;
/** Longer than a frozen process can hold a lock. */
const PATIENCE_MS = 15_000;

type SteppedKind = Exclude<SweepKind, 'fill_weeks'>;
type SteppedSweep = SweepRow & { kind: SteppedKind };

export interface Step {
  source: Source;
  users: string[];
  /** The first and the last of their slots. */
  slots: [Slot, Slot];
  isFirst: boolean;
  isLast: boolean;
}

export interface SweepType {
  /** Set if each step must lock the tick and fold the outbox first, so that the boards agree with the users' rows. */
  needsFold?: boolean;
  /** Set if its steps lock the users' rows and must see the latest commits. Otherwise a step runs in a snapshot. */
  locksRows?: boolean;
  usersPerStep?: number;
  step(store: Store, tx: Transaction, step: Step): Promise<void>;
  /** Does a part of what belongs to no user, after the last of them. It is called until it says that nothing is left. */
  finalStep?(tx: Transaction, source: Source): Promise<{ hasMore: boolean }>;
}

export class Sweeps {
  readonly #store: Store;
  readonly #types: Record<SteppedKind, SweepType>;
  #repeating: Repeating | undefined;

  constructor(store: Store, types: Record<SteppedKind, SweepType>) {
    this.#store = store;
    this.#types = types;
  }

  start(): void {
    const { onError } = this.#store;
    this.#repeating = repeat(() => this.#workInBackground(), { pauseMs: PAUSE_MS, onError, keepAlive: false });
  }

  async stop(): Promise<void> {
    await this.#repeating?.stop();
  }

  /** Takes the first steps of the sweeps that were just started. It never rejects: the rest follows in the background. */
  async begin(...kinds: SweepKind[]): Promise<void> {
    if (this.#store.clock.isWrong) return;
    for (const kind of kinds) await this.#work(kind, FIRST_STEPS, PAUSE_MS).catch(this.#store.onError);
  }

  /** Resolves once no sweep of the kind is left. */
  finish(kind: SweepKind, betweenSteps?: () => void): Promise<void> {
    return this.#work(kind, Infinity, PATIENCE_MS, betweenSteps);
  }

  async #unfinished(): Promise<SteppedSweep[]> {
    const sweeps = await readSweeps(this.#store.db);
    return sweeps.filter((sweep): sweep is SteppedSweep => sweep.nextSlot !== null && sweep.kind in this.#types);
  }

  /** Throws if another process holds the sweep for `patienceMs` without moving it on. */
  async #work(kind: SweepKind, mostSteps: number, patienceMs: number, betweenSteps?: () => void): Promise<void> {
    let moved = { to: '', atMs: performance.now() };
    for (let steps = 0; steps < mostSteps; ) {
      const sweep = (await this.#unfinished()).find((one) => one.kind === kind);
      if (!sweep) return;
      betweenSteps?.();
      const position = `${sweep.source} ${sweep.nextSlot}`;
      if (position !== moved.to) moved = { to: position, atMs: performance.now() };
      if (await this.#step(sweep)) steps++;
      else if (performance.now() - moved.atMs > patienceMs) throw new LockTimeout('the boards and reports');
      else await sleep(BUSY_PAUSE_MS);
    }
  }

  /** Says whether there is more to do. */
  async #workInBackground(): Promise<boolean> {
    const { clock, redis, sync } = this.#store;
    if (sync.sqlProgress.sweeps === 0 || clock.isWrong) return false;
    // A fold by a process that cannot reach Redis empties the cache for everyone, so it leaves such steps to the others.
    const mayFold = (redis && !redis.failure) || sync.sqlProgress.generation === 0;
    const sweep = (await this.#unfinished()).find(({ kind }) => mayFold || !this.#types[kind].needsFold);
    const startMs = performance.now();
    if (!sweep || !(await this.#step(sweep))) return false;
    // Resting as long as the step took leaves half of the time to callers.
    await sleep(Math.min(PAUSE_MS, performance.now() - startMs));
    return true;
  }

  /** False if another process holds what it needs. */
  async #step(found: SteppedSweep): Promise<boolean> {
    const store = this.#store;
    const { needsFold, locksRows, usersPerStep = USERS_PER_STEP, step, finalStep } = this.#types[found.kind];
    // A backlog is folded in transactions of its own, which keeps the step short.
    if (needsFold) await store.sync.tryFlush();
    const take = async (tx: Transaction): Promise<boolean> => {
      if (needsFold && (await lockCounterIfFree(tx, 'tick')) === null) return false;
      if (!(await lockSweepIfFree(tx, found))) return false;
      if (needsFold) while ((await foldPage(tx, store)) !== Infinity);
      // Read again, since the fold may have started the sweep over.
      const sweep = (await lockSweepIfFree(tx, found)) as SweepRow;
      if (sweep.nextSlot === null) return true;

      const { sourcesById, deleted } = await store.catalogs.at((await readCounters(tx)).config, tx);
      const users = await readUsersFrom(tx, sweep.nextSlot, usersPerStep);
      const source = (sweep.kind === 'purge' ? deleted : sourcesById).get(sweep.source);
      const isLast = !source || users.size < usersPerStep;
      const slots: Step['slots'] = [sweep.nextSlot, [...users.keys()].at(-1) ?? sweep.nextSlot];
      if (source) await step(store, tx, { source, users: [...users.values()], slots, isFirst: slots[0] === 0, isLast });
      const isDone = isLast && !(source && (await finalStep?.(tx, source))?.hasMore);
      writeSweep(tx, { ...sweep, nextSlot: isDone ? null : slotAfter(slots[1]) });
      return true;
    };
    if (!locksRows) return store.db.snapshot(take, { writes: true });
    await requireEveryServer(store.db);
    return store.db.transaction(take);
  }
}
