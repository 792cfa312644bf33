// How many users went on from each source to the next, in order and in time.

import { z } from 'zod';
import { listOf, nameField, wholeNumber } from '../../input/fields.js';
import { reportPeriods } from '../../input/report-range.js';
import { object, text, whole } from '../../input/shapes.js';
import { sum } from '../../plumbing/collections.js';
import { limits } from '../../plumbing/limits.js';
import { type Source, todayIn } from '../../rules/program/source.js';
import { Bitmap } from '../../store/bitmap.js';
import { type DayRange, daysIn, type EpochDay, earlier, later, NO_END, plus } from '../../time/days.js';
import { complementOf, sizeOfComplement } from '../complement.js';
import type { ReportParts } from '../scan.js';
import { DAYS_AHEAD } from '../selections.js';
import { NOBODY, type ShardView } from '../shard-view.js';
import { USUAL_WITHIN_DAYS } from './defaults.js';
import { rangeQuery, startScan } from './report.js';

const DAYS_AT_ONCE = 32;

export const funnelQuery = object({
  /** Programs or events, in order. */
  steps: listOf(nameField, 2, limits.funnelSteps),
  ...rangeQuery.omit({ source: true }).shape,
  /** Default 7. */
  withinDays: wholeNumber(0, limits.funnelWithinDays)
    .optional()
    .describe('How many days after entering a user may take each step. Default: 7.'),
});
export interface FunnelQuery extends z.input<typeof funnelQuery> {}

const funnelStepShape = object({
  source: text,
  users: whole,
  /** Those of its users who have not reached the next step, but whose last allowed day has not ended. */
  open: whole,
});
export interface FunnelStep extends z.infer<typeof funnelStepShape> {}

export const funnelShape = object({ steps: z.array(funnelStepShape) });
export interface Funnel extends z.infer<typeof funnelShape> {}

interface Step {
  source: Source;
  today: EpochDay;
  /** No user takes it after this day. */
  lastDay: EpochDay;
  row: FunnelStep;
}

/** A step in one shard. */
interface Stage extends Step {
  done: Bitmap;
  before: Stage | undefined;
}

/** The users who entered on one day. */
interface Window {
  entered: number;
  /** It also holds some who entered earlier, which is harmless: their windows close first, and leave them done with every step. */
  users: Bitmap;
}

/**
 * Follows the users of one shard from day to day. A user enters only once, so one set for each step is enough: those who are
 * done with it. A user is done with a step once they have taken it or their last allowed day has passed, and from the start if
 * the report leaves them out. Each set lies inside the one before. A day then costs three operations in
 * place for each step, however long the window is.
 *
 * While few have entered, the sets would be sparse, and so slow (see complement.ts). Until three quarters of the slots have
 * entered, the others are therefore parked: they count as done with every step, and leave the later steps' sets as they enter.
 */
class Passage {
  readonly #view: ShardView;
  readonly #withinDays: number;
  /** With the slots that the report leaves out. */
  readonly #entered: Bitmap;
  #isParking = true;
  readonly #stages: Stage[] = [];
  /** The same, in the order in which they take a day's users. */
  readonly #turns: Stage[] = [];
  /** By their last allowed day. */
  readonly #windows = new Map<EpochDay, Window>();

  constructor(view: ShardView, steps: readonly Step[], withinDays: number, within?: Bitmap) {
    this.#view = view;
    this.#withinDays = withinDays;
    this.#entered = view.keep(within ? complementOf(within) : new Bitmap());
    for (const step of steps) {
      const before = this.#stages.at(-1);
      const stage = { ...step, before, done: view.keep(complementOf(NOBODY)) };
      this.#stages.push(stage);
      // The same source twice running needs a later day. So the repeat goes first, and sees only who was ready the day before.
      if (before?.source.id === step.source.id) this.#turns.splice(this.#turns.indexOf(before), 0, stage);
      else this.#turns.push(stage);
    }
  }

  /** Goes through the next days. It reads those of a step only once somebody is waiting for it. */
  async follow({ from, to }: DayRange): Promise<void> {
    const view = this.#view;
    const read = new Map<Stage, Bitmap[]>();
    for (const day of daysIn({ from, to })) {
      for (const stage of this.#turns) {
        const { source, lastDay, done, before } = stage;
        if (day > lastDay || before?.done.size === done.size) continue;
        if (!read.has(stage))
          read.set(stage, await view.days({ source: source.id, kind: 'active' }, { from, to: earlier(to, lastDay) }));
        const users = read.get(stage)?.[day - from] ?? NOBODY;
        if (users.isEmpty) continue;
        if (before) done.orInPlace(users);
        else this.#enter(stage, users, day);
        if (before && sizeOfComplement(before.done) > 0) done.andInPlace(before.done);
      }
      this.#closeWindow(day);
      await view.pause();
    }
  }

  #enter(first: Stage, users: Bitmap, day: EpochDay): void {
    if (this.#isParking) {
      const newcomers = Bitmap.andNot(users, this.#entered);
      for (const { done } of this.#stages.slice(1)) done.andNotInPlace(newcomers);
      newcomers.clear();
    }
    const entered = addTo(this.#entered, users);
    first.row.users += entered;
    if (entered > 0) this.#windows.set(plus(day, this.#withinDays), { entered, users: this.#view.hold(users) });
    if (this.#isParking && this.#entered.size > 3 * sizeOfComplement(this.#entered)) {
      this.#isParking = false;
      first.done = this.#entered;
      for (const { done } of this.#stages.slice(1)) done.andInPlace(this.#entered);
    }
  }

  #closeWindow(day: EpochDay): void {
    const window = this.#windows.get(day);
    if (!window) return;
    this.#count(window, day);
    this.#windows.delete(day);
    this.#view.release(window.users);
  }

  /** Call it after the last day that can have a step. The windows that reach past it are all open, and are counted as one. */
  end(): void {
    const entered = sum([...this.#windows.values()].map((window) => window.entered));
    if (entered > 0) this.#count({ entered, users: this.#entered }, NO_END);
  }

  /** Whoever is not done with a step at the end of their last allowed day has not reached it. */
  #count({ entered, users }: Window, lastAllowed: EpochDay): void {
    let reachedBefore = entered;
    for (const { done, before, today, row } of this.#stages) {
      if (!before) continue;
      const reached = entered - addTo(done, users);
      row.users += reached;
      if (lastAllowed >= today) before.row.open += reachedBefore - reached;
      reachedBefore = reached;
    }
  }
}

/** Gives how many of the users were not in the set yet. */
function addTo(set: Bitmap, users: Bitmap): number {
  const sizeBefore = set.size;
  return set.orInPlace(users).size - sizeBefore;
}

export async function funnelReport(parts: ReportParts, query: z.output<typeof funnelQuery>): Promise<Funnel> {
  const { withinDays = USUAL_WITHIN_DAYS } = query;
  const nowMs = parts.store.nowMs();
  const sources: Source[] = [];
  for (const name of query.steps) sources.push(await parts.store.catalogs.source(name));
  const firstToday = todayIn(sources[0] as Source, nowMs);
  const { range } = reportPeriods(query, firstToday);
  const lastEntry = earlier(range.to, plus(firstToday, DAYS_AHEAD));
  const steps = sources.map((source, index): Step => {
    const today = todayIn(source, nowMs);
    const lastDay = index === 0 ? lastEntry : plus(today, DAYS_AHEAD);
    return { source, today, lastDay, row: { source: source.name, users: 0, open: 0 } };
  });
  const end = earlier(plus(lastEntry, withinDays), steps.map(({ lastDay }) => lastDay).reduce(later));

  const { scan, within } = await startScan(parts, query);
  await scan.eachShard(async (view) => {
    const users = await within?.(view);
    if (users?.isEmpty) return;
    const passage = new Passage(view, steps, withinDays, users);
    for (let from = range.from; from <= end; from = plus(from, DAYS_AT_ONCE))
      await view.scoped(() => passage.follow({ from, to: earlier(plus(from, DAYS_AT_ONCE - 1), end) }));
    passage.end();
  });
  return { steps: steps.map(({ row }) => row) };
}
