import { encodeAccount } from '../formats/account-codec.js';
import type { Source } from '../formats/difference.js';
import { type Batcher, batched } from '../plumbing/batcher.js';
import { groupBy } from '../plumbing/collections.js';
import type { DaybitError } from '../plumbing/errors.js';
import { type Member, newMember } from '../rules/member/member.js';
import type { Rules } from '../rules/program/compiled.js';
import { fromRecentMonths } from '../rules/streaks/timeline.js';
import { readCounters } from '../sql/counters.js';
import { LIST_SIZE } from '../sql/database.js';
import { readMembers } from '../sql/members.js';
import { type LoadedAccount, loaded, loadHistories } from '../store/accounts.js';
import type { Store } from '../store/store.js';

type Answerable = NonNullable<unknown> | null;
type Question<Answer> = (member: Member, rules: Rules) => Answer;

/** A member whose row a read needs. */
interface Wanted {
  source: number;
  user: string;
  withHistory: boolean;
}

const READS_IN_FLIGHT = 3;

/** Answers questions about one member from the cheapest place that can: Redis, the member's row, or all their months. */
export class Reader {
  readonly #store: Store;
  readonly #fromSql: Batcher<Wanted, Member>;

  constructor(store: Store) {
    this.#store = store;
    this.#fromSql = batched(LIST_SIZE, READS_IN_FLIGHT, (wanted) => this.#readBatch(wanted));
  }

  async read<Answer extends Answerable>(
    source: Source,
    user: string,
    consistent: boolean,
    answer: Question<Answer>,
  ): Promise<Answer> {
    const cached = !consistent && (await this.#store.hot?.member({ source: source.id, user }));
    const member = cached || (await this.#fromSql.submit({ source: source.id, user, withHistory: false }));
    return this.answerFor(source, user, member, answer);
  }

  /** For a member who has been read already. Their older months are loaded if the answer needs them. */
  async answerFor<Answer extends Answerable>(
    source: Source,
    user: string,
    member: Member,
    answer: Question<Answer>,
  ): Promise<Answer> {
    const answered = fromRecentMonths(() => answer(member, this.#rulesOf(source)));
    if (answered !== undefined) return answered;
    const whole = await this.#fromSql.submit({ source: source.id, user, withHistory: true });
    return answer(whole, this.#rulesOf(source));
  }

  /** Undefined unless Redis alone is enough for the answer. */
  async fromCache<Answer extends Answerable>(
    source: Source,
    user: string,
    answer: Question<Answer>,
  ): Promise<Answer | undefined> {
    const member = await this.#store.hot?.member({ source: source.id, user });
    return member ? fromRecentMonths(() => answer(member, source.rules)) : undefined;
  }

  /** Reading SQL also brings the rules up to date, so they can be newer than the source's. */
  #rulesOf(source: Source): Rules {
    return (this.#store.catalogs.current.sourcesById.get(source.id) ?? source).rules;
  }

  async #readBatch(wanted: Wanted[]): Promise<(Member | DaybitError)[]> {
    const { db, hot, catalogs } = this.#store;
    const found = new Map<Wanted, LoadedAccount>();
    const damaged = new Map<Wanted, DaybitError>();
    const counters = await db.snapshot(async (tx) => {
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
        readCounters(tx),
        ...[...groupBy(wanted, ({ source }) => source)].map(readSource),
      ]);
      await loadHistories(
        tx,
        [...found].filter(([one]) => one.withHistory).map(([, row]) => row),
      );
      return counters;
    });

    await catalogs.at(counters.config, db);
    if (hot) {
      const rows = [...found].filter(([one]) => !one.withHistory).map(([, row]) => row);
      await hot.remember(
        counters,
        rows.map(({ source, user, account }) => ({ source, user, bytes: encodeAccount(account).head })),
      );
    }
    return wanted.map((one) => damaged.get(one) ?? found.get(one)?.account.member ?? newMember);
  }
}
