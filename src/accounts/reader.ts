import { encodeAccount } from '../formats/account-codec.js';
import type { Source } from '../formats/difference.js';
import { type Batcher, batched } from '../plumbing/batcher.js';
import { groupBy } from '../plumbing/collections.js';
import type { DaybitError } from '../plumbing/errors.js';
import { type Member, newMember } from '../rules/member/member.js';
import type { Rules } from '../rules/program/compiled.js';
import { ifHeld, NEEDS_HISTORY } from '../rules/streaks/timeline.js';
import { readCounters } from '../sql/counters.js';
import { LIST_SIZE } from '../sql/database.js';
import { readMembers } from '../sql/members.js';
import { type LoadedAccount, loaded, loadHistories } from '../store/accounts.js';
import type { Store } from '../store/store.js';

interface Question {
  source: number;
  user: string;
  withHistory: boolean;
}

const READS_IN_FLIGHT = 3;

/** Answers questions about one member from the cheapest place that can: Redis, the member's row, or all their months. */
export class Reader {
  readonly #store: Store;
  readonly #fromSql: Batcher<Question, Member>;

  constructor(store: Store) {
    this.#store = store;
    this.#fromSql = batched(LIST_SIZE, READS_IN_FLIGHT, (questions) => this.#readBatch(questions));
  }

  async read<Answer>(
    source: Source,
    user: string,
    consistent: boolean,
    answer: (member: Member, rules: Rules) => Answer,
  ): Promise<Answer> {
    // Reading SQL also brings the rules up to date.
    const answerFor = (member: Member): Answer =>
      answer(member, (this.#store.catalogs.current.sourcesById.get(source.id) ?? source).rules);
    const cached = !consistent && (await this.#store.hot?.member({ source: source.id, user }));
    const member = cached || (await this.#fromSql.submit({ source: source.id, user, withHistory: false }));
    const answered = ifHeld(() => answerFor(member));
    if (answered !== NEEDS_HISTORY) return answered;
    return answerFor(await this.#fromSql.submit({ source: source.id, user, withHistory: true }));
  }

  async #readBatch(questions: Question[]): Promise<(Member | DaybitError)[]> {
    const { db, hot, catalogs } = this.#store;
    const found = new Map<Question, LoadedAccount>();
    const damaged = new Map<Question, DaybitError>();
    const counters = await db.snapshot(async (tx) => {
      found.clear();
      const readSource = async ([source, asked]: [number, Question[]]): Promise<void> => {
        const users = asked.map(({ user }) => user);
        const rows = new Map((await readMembers(tx, source, users)).map((row) => [row.user, row]));
        for (const question of asked) {
          const row = rows.get(question.user);
          try {
            if (row) found.set(question, loaded(row));
          } catch (damage) {
            damaged.set(question, damage as DaybitError);
          }
        }
      };
      const [counters] = await Promise.all([
        readCounters(tx),
        ...[...groupBy(questions, ({ source }) => source)].map(readSource),
      ]);
      await loadHistories(
        tx,
        [...found].filter(([question]) => question.withHistory).map(([, row]) => row),
      );
      return counters;
    });

    await catalogs.at(counters.config, db);
    if (hot) {
      const rows = [...found].filter(([question]) => !question.withHistory).map(([, row]) => row);
      await hot.remember(
        counters,
        rows.map(({ source, user, account }) => ({ source, user, bytes: encodeAccount(account).head })),
      );
    }
    return questions.map((question) => damaged.get(question) ?? found.get(question)?.account.member ?? newMember);
  }
}
