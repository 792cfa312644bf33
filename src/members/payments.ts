// Reads from the ledger how days were paid, for a revoke or a merge. Those are rare, so no check-in keeps anything for them.

import { getOrAdd } from '../plumbing/collections.js';
import { type DaybitError, isDamage } from '../plumbing/errors.js';
import { compileRules, type Rules } from '../rules/program/compiled.js';
import type { Source } from '../rules/program/source.js';
import { LedgerSummary } from '../rules/revokes/ledger-summary.js';
import { type Forgiven, type Ledger, PaidDays, type RulesOf } from '../rules/revokes/paid-days.js';
import { readCarried } from '../sql/carried.js';
import type { Queries } from '../sql/database.js';
import { damageOf, type EntryRow } from '../sql/ledger.js';
import { readMembers } from '../sql/members.js';
import { readRulesVersion, readVersionTimes } from '../sql/names.js';
import { forUser } from '../sql/partitions.js';
import { type Catalog, programsOfWallet } from '../store/catalog.js';
import { type LoadedMember, loaded } from '../store/members.js';
import { endOfDayMs } from '../time/zones.js';
import { readAllEntries } from './ledger.js';
import type { Pending } from './pending.js';

/**
 * How a user's days in one program were paid. `newEntries` have been made since the ledger was read, oldest first.
 * `pending` is told if a day was paid by rules that have not been read yet.
 */
export type PaidIn = (
  source: Source,
  newEntries: readonly EntryRow[],
  pending: Pending,
  forgiven?: Forgiven,
) => PaidDays;

async function readLedger(queries: Queries, source: number, row: LoadedMember | undefined): Promise<Ledger> {
  if (!row) return { source, entries: [], dropped: String(new LedgerSummary()) };
  const entries = await readAllEntries(queries, row);
  const unreadable = entries.find(({ isDamaged }) => isDamaged);
  if (unreadable) throw damageOf(unreadable);
  const { carriedAtMs } = row.stored;
  const carried = carriedAtMs ? (await readCarried(queries, source, [row.slot])).get(row.slot) : undefined;
  return { source, entries, dropped: String(carried?.summary ?? LedgerSummary.unknownUntil(carriedAtMs)) };
}

/** One transaction's reader. It reads each version of the rules once, however many writes need it. */
export class Payments {
  readonly #queries: Queries;
  readonly #catalog: Catalog;
  readonly #savedTimes = new Map<number, ReturnType<typeof readVersionTimes>>();
  /** Both by program and version. A version that is damaged fails only the writes that need it. */
  readonly #oldRules = new Map<string, Rules | DaybitError>();
  readonly #wanted = new Map<string, [Source, version: number]>();

  constructor(queries: Queries, catalog: Catalog) {
    this.#queries = queries;
    this.#catalog = catalog;
  }

  /** Reads a user's ledgers in every program of a wallet. Their row in the wallet's owner must be locked. */
  async read({ source: wallet, user }: Pick<LoadedMember, 'source' | 'user'>): Promise<PaidIn> {
    const own = forUser(this.#queries, user);
    const reads = programsOfWallet(this.#catalog, wallet).map(async ({ id }) => {
      const [[row], savedTimes] = await Promise.all([
        readMembers(own, id, [user]).then((rows) => rows.map(loaded)),
        getOrAdd(this.#savedTimes, id, () => readVersionTimes(this.#queries, id)),
      ]);
      return { ...(await readLedger(own, id, row)), savedTimes, timeZone: row?.stored.member.timeZone };
    });
    const stored = await Promise.all(reads);

    return (source, newEntries, pending, forgiven = new Map()) => {
      const ledgers = stored.map((ledger) => {
        const newer = newEntries.filter((entry) => entry.source === ledger.source).reverse();
        return { ...ledger, entries: [...newer, ...ledger.entries] };
      });
      const asked = ledgers.find((ledger) => ledger.source === source.id) as (typeof ledgers)[number];
      const { savedTimes, timeZone } = asked;
      const rulesOf: RulesOf = (day, entry) => {
        if (entry?.rulesVersion) return this.#rules(source, entry.rulesVersion, pending);
        // Entries of format 1 name no version. A program's first version also holds for all the time before it.
        const atMs = entry?.atMs ?? endOfDayMs(day, timeZone ?? source.rules.timeZone, source.rules.dayStartMs) - 1;
        const { version } = savedTimes.findLast(({ savedMs }) => savedMs <= atMs) ?? savedTimes[0] ?? source;
        return this.#rules(source, version, pending);
      };
      const others = ledgers.filter((ledger) => ledger !== asked);
      return new PaidDays(asked, others, rulesOf, forgiven);
    };
  }

  async readWantedRules(): Promise<void> {
    const { settings, sourcesById } = this.#catalog;
    for (const [key, [{ id, wallet, rules }, version]] of this.#wanted) {
      const owner = wallet === id ? undefined : sourcesById.get(wallet)?.rules;
      try {
        const written = await readRulesVersion(this.#queries, id, version);
        this.#oldRules.set(key, compileRules(written, settings.timeZone, { owner, levelAssets: rules.levelAssets }));
      } catch (error) {
        if (!isDamage(error)) throw error;
        this.#oldRules.set(key, error);
      }
    }
    this.#wanted.clear();
  }

  /** Today's rules stand in for a version that has not been read, so that one attempt names all the versions it needs. */
  #rules(source: Source, version: number, pending: Pending): Rules {
    const key = `${source.id} ${version}`;
    const rules = version === source.version ? source.rules : this.#oldRules.get(key);
    if (rules instanceof Error) throw rules;
    if (rules) return rules;
    this.#wanted.set(key, [source, version]);
    pending.need('oldRules');
    return source.rules;
  }
}
