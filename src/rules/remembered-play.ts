// Plays many users' days, and asks the rules about each situation only once. No two users need have the same history, but
// a day comes down to three questions, each of which depends on little:
//
// - Which missed days do freezes cover? That depends on the day of the check-in before, and on the freezes held.
// - What does a reward rule earn? That depends on those days, and on what its counters carry: see `Counting.carried`.
// - What is paid? That depends on what the rules have earned, on which boosts apply, and on the freezes that are left.
//
// The answers come from the functions that a real check-in calls. Whatever else a payment comes to depend on must become
// a part of these keys. test/properties/remembered-play.test.ts compares the outcome with playing each day.

import { sum } from '../plumbing/collections.js';
import { KeyTree } from '../plumbing/key-tree.js';
import { limits } from '../plumbing/limits.js';
import { type EpochDay, plus } from '../time/days.js';
import { FREEZES } from './assets.js';
import { levelBalanceOf } from './levels.js';
import { Draft } from './member/draft.js';
import { balanceOf, type Member, newMember } from './member/member.js';
import type { Rules } from './program/compiled.js';
import { expiryMsOf, type Play, type PlayedDay, playDay, playEachDay } from './replay.js';
import type { Change } from './results.js';
import { applies } from './rewards/boosts.js';
import type { CompiledReward } from './rewards/compiled-reward.js';
import { differencesOf } from './rewards/differences.js';
import { rangeOf } from './rewards/window.js';
import { settledFor } from './streaks/freezes.js';
import { daysOfMask } from './streaks/marks.js';
import { Timeline } from './streaks/timeline.js';
import { walletDayOf } from './wallets/lots.js';

/** The room of each tree. Together they then take some tens of megabytes. What does not fit is worked out each time. */
const ROOM = 150_000;

/** The way from one check-in to the next, which is on `day`. */
interface Gap {
  day: EpochDay;
  frozen: readonly EpochDay[];
  /** The same for gaps that make the same marks. */
  key: string;
  /** Only where levels expire: the day by which they do, and the last day of what is credited. */
  expiry: { today: EpochDay; lastDay: EpochDay } | null;
}

/** What a check-in does to one reward rule. */
interface Earning {
  /** What it earns, as a key. */
  earned: string;
  /** By gap, what the next check-in does. Users whose counters carry the same share this. */
  next: KeyTree<Earning>;
}

interface Payment {
  changes: readonly Change[];
  /** What it adds to the freezes, to the balance of the levels, and to all assets together. */
  freezes: number;
  levelBalance: number;
  total: number;
}

function carriedBy({ counting, window }: CompiledReward, timeline: Timeline, day: EpochDay): string {
  if (!window) return counting.carried(timeline, day).join();
  const { firstDay } = timeline;
  if (firstDay === null) return 'new';
  const range = rangeOf(window, firstDay);
  return range.to <= day ? 'closed' : [range.from, range.to, ...counting.carried(timeline.within(range), day)].join();
}

/** One user on their way through their days. Their marks are made only when a question is new. */
class Walker {
  readonly tags: ReadonlySet<string>;
  /** For each reward rule, what the next check-in does, by gap. */
  readonly next: KeyTree<Earning>[];
  /** The latest day that is played. */
  day: EpochDay;
  freezes = 0;
  levelBalance = 0;
  /** The parts of `levelBalance` that expire, soonest first. */
  readonly #lots: { amount: number; lastDay: EpochDay }[] = [];
  readonly #unmarked: Gap[] = [];
  #marks: { before: Timeline; after: Timeline };

  constructor({ timeline, settled, external }: Member, next: KeyTree<Earning>[]) {
    this.tags = external.tags;
    this.next = next;
    this.day = settled;
    this.#marks = { before: timeline, after: timeline };
  }

  /** The history before and after the check-in of `day`. */
  get marks(): { before: Timeline; after: Timeline } {
    for (const { day, frozen } of this.#unmarked.splice(0)) {
      const before = frozen.reduce((timeline, missed) => timeline.with(missed, 'frozen'), this.#marks.after);
      this.#marks = { before, after: before.with(day, 'checked') };
    }
    return this.#marks;
  }

  cross(gap: Gap): void {
    this.#unmarked.push(gap);
    this.day = gap.day;
    this.freezes -= gap.frozen.length;
    while (gap.expiry && this.#lots[0] && this.#lots[0].lastDay < gap.expiry.today)
      this.levelBalance -= this.#lots.shift()?.amount ?? 0;
  }

  receive({ freezes, levelBalance }: Payment, { expiry }: Gap): void {
    this.freezes += freezes;
    this.levelBalance += levelBalance;
    if (expiry) this.#lots.push({ amount: levelBalance, lastDay: expiry.lastDay });
  }

  /** The user as the rules see them, with this history and no missed day up to `settled` left to settle. */
  asMember(rules: Rules, timeline: Timeline, settled: EpochDay): Member {
    const member = new Draft(newMember, rules.maxFreezes);
    member.timeline = timeline;
    member.settled = settled;
    member.external = { ...member.external, tags: this.tags };
    member.credit(FREEZES, this.freezes);
    if (rules.levels) member.credit(rules.levels.asset, this.levelBalance);
    return member;
  }
}

class Answers {
  readonly #rules: Rules;
  /** For each reward rule, the rules with no other. */
  readonly #alone: Rules[];
  readonly #gaps: KeyTree<Gap>;
  readonly #earnings: KeyTree<Earning>;
  readonly #payments: KeyTree<Payment>;
  readonly #keys: KeyTree<string>;

  constructor(rules: Rules, room: number) {
    this.#rules = rules;
    this.#alone = rules.rewards.map((reward) => ({ ...rules, rewards: [reward] }));
    this.#gaps = KeyTree.withRoom(room);
    this.#earnings = KeyTree.withRoom(room);
    this.#payments = KeyTree.withRoom(room);
    this.#keys = KeyTree.withRoom(room);
  }

  /** Null for a user who is paid so much that a balance may be full, which no key tells. */
  play(first: Member, days: readonly EpochDay[]): PlayedDay[] | null {
    const next = this.#rules.rewards.map((_, index) => this.#earningsAfter(index, first.timeline, first.settled));
    const user = new Walker(first, next);
    const played: PlayedDay[] = [];
    let total = 0;
    for (const day of days) {
      const gap = this.#gapTo(day, user);
      user.cross(gap);
      const known = this.#earn(user, gap).at(this.#boostsFor(user)).at(user.freezes);
      const payment = known.value ?? this.#pay(user);
      total += payment.total;
      if (total >= limits.balance) return null;
      if (!known.value) known.keep(payment, payment.changes.length);
      user.receive(payment, gap);
      played.push({ day, changes: payment.changes });
    }
    return played;
  }

  #gapTo(day: EpochDay, user: Walker): Gap {
    const known = this.#gaps.at(user.day).at(day).at(user.freezes);
    if (known.value) return known.value;
    const rules = this.#rules;
    // Only a played day pays freezes, so whoever holds one has checked in on their latest day.
    const member = user.asMember(rules, Timeline.empty.with(user.day, 'checked'), user.day);
    const frozen = settledFor(member, rules, day).timeline.months.flatMap((marks) =>
      daysOfMask(marks.month, marks.frozen),
    );
    const key = this.#shared(`${user.day} ${day} ${frozen.length}`);
    return known.keep({ day, frozen, key, expiry: this.#expiryOn(day) }, frozen.length);
  }

  #expiryOn(day: EpochDay): Gap['expiry'] {
    const rules = this.#rules;
    const [atMs, lastDayOf] = [expiryMsOf(rules, day), rules.levels && rules.expiry.get(rules.levels.asset)];
    if (atMs === null || !lastDayOf) return null;
    const today = walletDayOf(newMember, rules, atMs);
    return { today, lastDay: lastDayOf(today) };
  }

  /** Moves the user's counters on, and gives the payments that are known for what the rules have earned. */
  #earn(user: Walker, { key }: Gap): KeyTree<Payment> {
    let payments = this.#payments;
    for (let index = 0; index < user.next.length; index++) {
      const known = (user.next[index] as KeyTree<Earning>).at(key);
      const { earned, next } = known.value ?? known.keep(this.#earningOf(index, user));
      user.next[index] = next;
      payments = payments.at(earned);
    }
    return payments;
  }

  #earningOf(index: number, { marks: { before, after }, day }: Walker): Earning {
    const differences = differencesOf(this.#alone[index] as Rules, { before, after, day });
    return {
      earned: this.#shared(differences.map(({ asset, amount }) => `${asset} ${amount}`).join()),
      next: this.#earningsAfter(index, after, day),
    };
  }

  #earningsAfter(index: number, timeline: Timeline, day: EpochDay): KeyTree<Earning> {
    return this.#earnings.at(index).at(carriedBy(this.#rules.rewards[index] as CompiledReward, timeline, day));
  }

  /** One copy of each key, since a map finds the very same string much faster than an equal one. */
  #shared(key: string): string {
    const known = this.#keys.at(key);
    return known.value ?? known.keep(key);
  }

  /** A bit for each boost, which is set if it applies. */
  #boostsFor(user: Walker): number {
    let bits = 0;
    for (const boost of this.#rules.boosts) bits = bits * 2 + (applies(boost, user.day, user) ? 1 : 0);
    return bits;
  }

  #pay(user: Walker): Payment {
    const rules = this.#rules;
    const paid = playDay(user.asMember(rules, user.marks.before, plus(user.day, -1)), rules, user.day);
    return {
      changes: paid.changes,
      freezes: balanceOf(paid, FREEZES) - user.freezes,
      levelBalance: levelBalanceOf(paid, rules) - user.levelBalance,
      total: sum(paid.changes.map(({ amount }) => amount)),
    };
  }
}

/** Gives the changes of `playEachDay` that a rule or a boost made, for members who begin with nothing but marks and tags. */
export function playRemembering(rules: Rules, room = ROOM): Play {
  const [answers, playPlainly] = [new Answers(rules, room), playEachDay(rules)];
  return (first, days) => answers.play(first, days) ?? playPlainly(first, days);
}
