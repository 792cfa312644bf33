import { encodeMember } from '../formats/member-codec.js';
import { newStoredMemberWith } from '../formats/stored-member.js';
import { type Batcher, batched } from '../plumbing/batcher.js';
import { groupBy } from '../plumbing/collections.js';
import type { DaybitError } from '../plumbing/errors.js';
import type { Member } from '../rules/member/member.js';
import type { Rules } from '../rules/program/compiled.js';
import type { Source } from '../rules/program/source.js';
import { fromRecentMonths } from '../rules/streaks/timeline.js';
import { withTags, withWallet } from '../rules/wallets/shared.js';
import { LIST_SIZE } from '../sql/database.js';
import { flagsAfter, readErasures } from '../sql/erasures.js';
import { readMembers } from '../sql/members.js';
import { forUser, linesByUser } from '../sql/partitions.js';
import { readUserRows } from '../sql/users.js';
import { type LoadedMember, loaded, loadHistories } from '../store/members.js';
import type { Store } from '../store/store.js';
import { readBoostTags } from './tags.js';

type Answerable = NonNullable<unknown> | null;
type Question<Answer> = (member: Member, rules: Rules) => Answer;

/** A member whose row a read needs. */
interface Wanted {
  source: number;
  user: string;
  withHistory: boolean;
}

const READS_IN_FLIGHT = 3;

function needsExternalState({ id, wallet, rules }: Source): boolean {
  return wallet !== id || rules.boostTags.length > 0;
}

/** Answers questions about one member from the cheapest place that can: Redis, the member's row, or all their months. */
export class Reader {
  readonly #store: Store;
  readonly #fromSql: Batcher<Wanted, Member>;

  readonly #tags: Batcher<{ source: Source; user: string }, Set<string> | undefined>;

  constructor(store: Store) {
    this.#store = store;
    const lines = linesByUser(store.db, ({ user }: { user: string }) => user);
    this.#tags = batched(LIST_SIZE, READS_IN_FLIGHT, (asked) => this.#readTags(asked), lines);
    this.#fromSql = batched(LIST_SIZE, READS_IN_FLIGHT, (wanted) => this.#readBatch(wanted), lines);
  }

  async read<Answer extends Answerable>(
    source: Source,
    user: string,
    consistent: boolean,
    answer: Question<Answer>,
  ): Promise<Answer> {
    return this.answerFor(source, user, await this.#member(source.id, user, consistent), answer, consistent);
  }

  /** The answers for many users, in their order. Redis is asked about all of them at once, and so is SQL about the rest. */
  async readMany<Answer extends Answerable>(
    source: Source,
    users: readonly string[],
    consistent: boolean,
    questionFor: (user: string) => Question<Answer>,
  ): Promise<Answer[]> {
    const names = users.map((user) => ({ source: source.id, user }));
    const cached = consistent ? undefined : await this.#store.redis?.members(names);
    const isEnough = !needsExternalState(source);
    return Promise.all(
      users.map((user, index) => {
        const [member, answer] = [cached?.[index], questionFor(user)];
        const answered = member && isEnough ? fromRecentMonths(() => answer(member, source.rules)) : undefined;
        if (answered !== undefined) return answered;
        const reading = member ? Promise.resolve(member) : this.#member(source.id, user, true);
        return reading.then((read) => this.answerFor(source, user, read, answer, consistent));
      }),
    );
  }

  /** For a member who has been read already. Their wallet, tags and older months are loaded as the answer needs them. */
  async answerFor<Answer extends Answerable>(
    source: Source,
    user: string,
    member: Member,
    answer: Question<Answer>,
    consistent = false,
  ): Promise<Answer> {
    // Reading SQL also brings the rules up to date, so they can be newer than the caller's.
    const latest = this.#store.catalogs.current.sourcesById.get(source.id) ?? source;
    const withExternalState = needsExternalState(latest)
      ? await this.#externalState(latest, user, consistent)
      : undefined;
    const ask = (own: Member): Answer => answer(withExternalState?.(own) ?? own, latest.rules);
    const answered = fromRecentMonths(() => ask(member));
    return answered !== undefined
      ? answered
      : ask(await this.#fromSql.submit({ source: source.id, user, withHistory: true }));
  }

  /**
   * Undefined if Redis does not hold enough of the member. It first asks without their wallet and tags, and reads those only
   * if that answer is not null. So it suits a question that is mostly answered with null, such as "is this tap a repeat?".
   */
  async fromCache<Answer extends Answerable>(
    source: Source,
    user: string,
    answer: Question<Answer>,
  ): Promise<Answer | undefined> {
    const member = await this.#store.redis?.member({ source: source.id, user });
    if (!member) return undefined;
    const answered = fromRecentMonths(() => answer(member, source.rules));
    return answered && needsExternalState(source) ? this.answerFor(source, user, member, answer) : answered;
  }

  async #member(source: number, user: string, consistent: boolean): Promise<Member> {
    const cached = !consistent && (await this.#store.redis?.member({ source, user }));
    return cached || this.#fromSql.submit({ source, user, withHistory: false });
  }

  /** Gives the function that adds the user's wallet and tags to their member. */
  async #externalState(source: Source, user: string, consistent: boolean): Promise<(own: Member) => Member> {
    const [owner, tags] = await Promise.all([
      source.wallet === source.id ? undefined : this.#member(source.wallet, user, consistent),
      source.rules.boostTags.length > 0 ? this.#tags.submit({ source, user }) : undefined,
    ]);
    return (own) => withTags(owner ? withWallet(own, owner) : own, tags);
  }

  async #readTags(asked: { source: Source; user: string }[]): Promise<(Set<string> | undefined)[]> {
    const { db, catalogs } = this.#store;
    const [sources, users] = [new Set(asked.map(({ source }) => source)), asked.map(({ user }) => user)];
    // A tag that another process has only just made is not in this one's catalog yet.
    const isKnown = [...sources].every(({ rules }) => rules.boostTags.every((tag) => catalogs.current.tags.has(tag)));
    const tags = await readBoostTags(db, isKnown ? catalogs.current : await catalogs.latest(), sources, users);
    return users.map((user) => tags.get(user));
  }

  async #readBatch(wanted: Wanted[]): Promise<(Member | DaybitError)[]> {
    const { redis, catalogs } = this.#store;
    const db = forUser(this.#store.db, (wanted[0] as Wanted).user);
    const found = new Map<Wanted, LoadedMember>();
    const damaged = new Map<Wanted, DaybitError>();
    const countersIn = await this.#store.recentCounters.readerFor(db);
    const [counters, userRows, erasures] = await db.snapshot(async (tx) => {
      found.clear();
      const readSource = async ([source, asked]: [number, Wanted[]]): Promise<void> => {
        const users = asked.map(({ user }) => user);
        const rows = new Map((await readMembers(tx, source, users)).map((row) => [row.user, row]));
        for (const one of asked) {
          const row = rows.get(one.user);
          try {
            if (row) found.set(one, loaded(row));
          } catch (damage) {
            damaged.set(one, damage as DaybitError);
          }
        }
      };
      const [counters] = await Promise.all([
        countersIn(tx),
        ...[...groupBy(wanted, ({ source }) => source)].map(readSource),
      ]);
      // A user can be hidden or blocked in a program that they have not joined, and blocked after their erasure.
      const absent = wanted.filter((one) => !found.has(one)).map(({ user }) => user);
      const [userRows, erasures] = await Promise.all([
        readUserRows(tx, absent),
        readErasures(tx, catalogs.current.settings, absent),
        loadHistories(
          tx,
          [...found].filter(([one]) => one.withHistory).map(([, row]) => row),
        ),
      ]);
      return [counters, userRows, erasures] as const;
    });

    await catalogs.at(counters.config, db);
    if (redis) {
      const rows = [...found].filter(([one]) => !one.withHistory).map(([, row]) => row);
      await redis.remember(
        counters,
        rows.map(({ source, user, stored }) => ({ source, user, bytes: encodeMember(stored).cachedPart })),
      );
    }
    return wanted.map(
      (one) =>
        damaged.get(one) ??
        (
          found.get(one)?.stored ??
          newStoredMemberWith(userRows.get(one.user)?.flags ?? flagsAfter(erasures.get(one.user)))
        ).member,
    );
  }
}
