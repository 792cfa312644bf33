// Reads from the ledger how a day was paid, for a revoke. Revokes are rare, so no check-in keeps anything for them.

import { getOrAdd, sum } from '../plumbing/collections.js';
import { limits } from '../plumbing/limits.js';
import { compileRules, type Rules } from '../rules/program/compiled.js';
import type { Source } from '../rules/program/source.js';
import { drawsUndone, entryThatMarked, LedgerSummary, wasCleared } from '../rules/revokes/ledger-summary.js';
import type { DayPayment } from '../rules/revokes/take-back.js';
import { readCarried } from '../sql/carried.js';
import type { Queries } from '../sql/database.js';
import { damageOf, type EntryRow, walkEntries } from '../sql/ledger.js';
import { readMembers } from '../sql/members.js';
import { readRulesVersion, readVersionTimes } from '../sql/names.js';
import { forUser } from '../sql/partitions.js';
import { type LoadedAccount, loaded } from '../store/accounts.js';
import { type Catalog, programsOfWallet } from '../store/catalog.js';
import { type EpochDay, FIRST_DAY, plus } from '../time/days.js';
import { startOfDayMs } from '../time/zones.js';

/** One user's ledger in one program. */
interface Ledger {
  source: number;
  /** Newest first. */
  entries: EntryRow[];
  /** The text of the summary of the entries that were dropped. */
  dropped: string;
}

/** `newer` are the entries that the member's turn has made so far, oldest first. */
export type PaymentOf = (
  source: Source,
  day: EpochDay,
  isExcused: boolean,
  newer: readonly EntryRow[],
) => DayPayment | null;

async function readLedger(queries: Queries, { source, user, slot, account }: LoadedAccount): Promise<Ledger> {
  const own = forUser(queries, user);
  const entries: EntryRow[] = [];
  const newest = { day: account.ledgerDay ?? FIRST_DAY, version: account.version + 1 };
  for await (const entry of walkEntries(own, source, slot, newest, limits.pageSize)) entries.push(entry);
  const unreadable = entries.find(({ isDamaged }) => isDamaged);
  if (unreadable) throw damageOf(unreadable);
  const carried = account.carriedAtMs ? (await readCarried(own, source, [slot])).get(slot) : undefined;
  return { source, entries, dropped: String(carried?.summary ?? LedgerSummary.unknownUntil(account.carriedAtMs)) };
}

export async function readSummary(queries: Queries, row: LoadedAccount): Promise<LedgerSummary> {
  return summaryOf(await readLedger(queries, row));
}

function summaryOf({ entries, dropped }: Ledger): LedgerSummary {
  return entries.reduceRight((soFar, entry) => soFar.add(entry), LedgerSummary.parse(dropped));
}

/** Travel can lead back into a day whose lot has expired already. That took nothing of what is credited afterwards. */
function expiredSince(paid: EntryRow, entries: readonly EntryRow[], asset: string, lastDay: EpochDay): number {
  const isLater = ({ source, link, atMs }: EntryRow): boolean =>
    source === paid.source ? link.version > paid.link.version : atMs >= paid.atMs;
  const lots = entries.filter(isLater).flatMap(({ details }) => details?.expired ?? []);
  return sum(lots.map((lot) => (lot.asset === asset && lot.lastDay === lastDay ? lot.amount : 0)));
}

/** One transaction's reader. It reads each version of the rules once, however many revokes need it. */
export class Payments {
  readonly #queries: Queries;
  readonly #catalog: Catalog;
  readonly #times = new Map<number, ReturnType<typeof readVersionTimes>>();
  readonly #versions = new Map<string, Promise<Rules>>();

  constructor(queries: Queries, catalog: Catalog) {
    this.#queries = queries;
    this.#catalog = catalog;
  }

  /** Reads all that the revokes of one user in one wallet can need. The user's row in the wallet must be locked. */
  async read(wallet: number, user: string, revokes: readonly { source: Source; day: EpochDay }[]): Promise<PaymentOf> {
    const rows = await Promise.all(
      programsOfWallet(this.#catalog, wallet).map(({ id }) => readMembers(forUser(this.#queries, user), id, [user])),
    );
    const accounts = rows.flat().map(loaded);
    const ledgers = await Promise.all(accounts.map((row) => readLedger(this.#queries, row)));
    const entriesOf = (source: number): EntryRow[] => ledgers.find((ledger) => ledger.source === source)?.entries ?? [];

    const rulesOfEntry = new Map<EntryRow, Rules>();
    const rulesAtEnd = new Map<string, Rules>();
    for (const { source, day } of revokes) {
      for (const entry of [false, true].flatMap(
        (isExcused) => entryThatMarked(entriesOf(source.id), day, isExcused) ?? [],
      ))
        rulesOfEntry.set(
          entry,
          await this.#rules(source, entry.rulesVersion ?? (await this.#versionAt(source, entry.atMs))),
        );
      const { account } = accounts.find((row) => row.source === source.id) ?? {};
      if (!account || !(account.carriedAtMs || entriesOf(source.id).some(({ kind }) => kind === 'merge'))) continue;
      const endMs =
        startOfDayMs(plus(day, 1), account.member.timeZone ?? source.rules.timeZone) + source.rules.dayStartMs;
      rulesAtEnd.set(`${source.id} ${day}`, await this.#rules(source, await this.#versionAt(source, endMs - 1)));
    }

    return (source, day, isExcused, newer) => {
      const whole = ledgers.map((ledger) => {
        const entries = [...newer.filter((entry) => entry.source === ledger.source).reverse(), ...ledger.entries];
        return { source: ledger.source, entries, summary: summaryOf({ ...ledger, entries }) };
      });
      const own = whole.find((ledger) => ledger.source === source.id);
      const entry = own && entryThatMarked(own.entries, day, isExcused);
      const rules = entry ? (rulesOfEntry.get(entry) ?? source.rules) : rulesAtEnd.get(`${source.id} ${day}`);
      if (!own || !rules) return null;
      if (!entry && (wasCleared(own.entries, day) || !own.summary.wasPaidFor(day, isExcused))) return null;
      return {
        rules,
        entry: entry ?? null,
        paidBy: (rule, asset) => own.summary.paidBy(rule, asset),
        drawsUndone: (rule, pool) => (entry ? drawsUndone(own.entries, entry, rule, pool) : 0),
        expiredUnspent: (asset, lastDay) =>
          Math.min(
            sum(whole.map(({ summary }) => summary.expiredUnspent(asset, lastDay))),
            entry
              ? expiredSince(
                  entry,
                  whole.flatMap(({ entries }) => entries),
                  asset,
                  lastDay,
                )
              : Infinity,
          ),
      };
    };
  }

  /** A program's first version holds for all earlier time. */
  async #versionAt({ id }: Source, instantMs: number): Promise<number> {
    const times = await getOrAdd(this.#times, id, () => readVersionTimes(this.#queries, id));
    return times.findLast(({ savedMs }) => savedMs <= instantMs)?.version ?? 1;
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
