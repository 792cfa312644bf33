// Reads from the ledger how days were paid, for a revoke or a merge. Those are rare, so no check-in keeps anything for them.

import { getOrAdd, groupBy } from '../plumbing/collections.js';
import { limits } from '../plumbing/limits.js';
import { compileRules, type Rules } from '../rules/program/compiled.js';
import type { Source } from '../rules/program/source.js';
import { LedgerSummary } from '../rules/revokes/ledger-summary.js';
import { type FiledEntry, type Ledger, type LetOff, PaidDays, type RulesOf } from '../rules/revokes/paid-days.js';
import { readCarried } from '../sql/carried.js';
import type { Queries } from '../sql/database.js';
import { damageOf, type EntryRow, walkEntries } from '../sql/ledger.js';
import { readMembers } from '../sql/members.js';
import { readRulesVersion, readVersionTimes } from '../sql/names.js';
import { forUser } from '../sql/partitions.js';
import { type Catalog, programsOfWallet } from '../store/catalog.js';
import { type LoadedMember, loaded } from '../store/members.js';
import { type EpochDay, FIRST_DAY } from '../time/days.js';
import { endOfDayMs } from '../time/zones.js';

/** `newer` are the entries that have been made since the ledger was read, oldest first. */
export type PaidIn = (source: Source, newer: readonly EntryRow[], letOff?: LetOff) => PaidDays;

/** The days of a program whose payments will be asked for. */
export interface Asked {
  source: Source;
  days: readonly EpochDay[];
}

type VersionOf = (day: EpochDay, entry: FiledEntry | null) => number;

async function readLedger(queries: Queries, { source, slot, stored }: LoadedMember): Promise<Ledger> {
  const entries: EntryRow[] = [];
  const newest = { day: stored.ledgerDay ?? FIRST_DAY, version: stored.version + 1 };
  for await (const entry of walkEntries(queries, source, slot, newest, limits.pageSize)) entries.push(entry);
  const unreadable = entries.find(({ isDamaged }) => isDamaged);
  if (unreadable) throw damageOf(unreadable);
  const carried = stored.carriedAtMs ? (await readCarried(queries, source, [slot])).get(slot) : undefined;
  return { source, entries, dropped: String(carried?.summary ?? LedgerSummary.unknownUntil(stored.carriedAtMs)) };
}

function paidDaysOf(
  ledgers: readonly Ledger[],
  { id }: Source,
  rulesOf: RulesOf,
  letOff: LetOff = new Map(),
): PaidDays {
  const own = ledgers.find(({ source }) => source === id) ?? {
    source: id,
    entries: [],
    dropped: String(new LedgerSummary()),
  };
  return new PaidDays(
    own,
    ledgers.filter((ledger) => ledger !== own),
    rulesOf,
    letOff,
  );
}

/** One transaction's reader. It reads each version of the rules once, however many writes need it. */
export class Payments {
  readonly #queries: Queries;
  readonly #catalog: Catalog;
  readonly #times = new Map<number, ReturnType<typeof readVersionTimes>>();
  readonly #versions = new Map<string, Promise<Rules>>();

  constructor(queries: Queries, catalog: Catalog) {
    this.#queries = queries;
    this.#catalog = catalog;
  }

  /** Reads one user's ledgers in one wallet, and the rules that paid some days. The user's row in the wallet must be locked. */
  async read(wallet: number, user: string, asked: readonly Asked[]): Promise<PaidIn> {
    const own = forUser(this.#queries, user);
    const rows = await Promise.all(
      programsOfWallet(this.#catalog, wallet).map(({ id }) => readMembers(own, id, [user])),
    );
    const accounts = rows.flat().map(loaded);
    const ledgers = await Promise.all(accounts.map((row) => readLedger(own, row)));

    const versionsOf = new Map<number, VersionOf>();
    const rules = new Map<string, Rules>();
    for (const [source, ofSource] of groupBy(asked, (one) => one.source)) {
      const days = ofSource.flatMap((one) => one.days);
      const zone = accounts.find((row) => row.source === source.id)?.stored.member.timeZone;
      const versionOf = await this.#versionFinder(source, zone ?? source.rules.timeZone);
      versionsOf.set(source.id, versionOf);
      // The rules cannot wait for a query, so this asks first, just to learn which versions they will need.
      const needed = new Set<number>();
      const trial = paidDaysOf(ledgers, source, (day, entry) => {
        needed.add(versionOf(day, entry));
        return source.rules;
      });
      for (const day of days) for (const isExcused of [false, true]) trial.paymentOf(day, isExcused);
      for (const version of needed) rules.set(`${source.id} ${version}`, await this.#rules(source, version));
    }

    return (source, newer, letOff) => {
      const sources = new Set([...ledgers, ...newer].map((one) => one.source));
      const whole = [...sources].map((id) => {
        const { entries = [], dropped = String(new LedgerSummary()) } = ledgers.find((one) => one.source === id) ?? {};
        return { source: id, dropped, entries: [...newer.filter((one) => one.source === id).reverse(), ...entries] };
      });
      const versionOf = versionsOf.get(source.id);
      return paidDaysOf(
        whole,
        source,
        (day, entry) => rules.get(`${source.id} ${versionOf?.(day, entry)}`) ?? source.rules,
        letOff,
      );
    };
  }

  /** An entry names its version, unless it is of format 1. A program's first version holds for all earlier time. */
  async #versionFinder({ id, rules, version }: Source, zone: string): Promise<VersionOf> {
    const times = await getOrAdd(this.#times, id, () => readVersionTimes(this.#queries, id));
    return (day, entry) => {
      if (entry?.rulesVersion) return entry.rulesVersion;
      const instantMs = entry?.atMs ?? endOfDayMs(day, zone, rules.dayStartMs) - 1;
      return (times.findLast(({ savedMs }) => savedMs <= instantMs) ?? times[0])?.version ?? version;
    };
  }

  async #rules(source: Source, version: number): Promise<Rules> {
    if (version === source.version) return source.rules;
    const { settings, sourcesById } = this.#catalog;
    const owner = source.wallet === source.id ? undefined : sourcesById.get(source.wallet)?.rules;
    return getOrAdd(this.#versions, `${source.id} ${version}`, async () =>
      compileRules(await readRulesVersion(this.#queries, source.id, version), settings.timeZone, { owner }),
    );
  }
}
