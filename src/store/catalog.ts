// The catalog is the settings, programs, names, subscribers and keys. It is small and seldom changes, so every process
// keeps it in memory. Each change raises the `config` counter, which tells the other processes to load it again.

import { randomBytes } from 'node:crypto';
import { nameField, parse } from '../input/fields.js';
import { getOrAdd, groupBy } from '../plumbing/collections.js';
import { invalid, quote, unknownAmong } from '../plumbing/errors.js';
import { limits } from '../plumbing/limits.js';
import { compileRules, type Rules } from '../rules/program/compiled.js';
import type { Source } from '../rules/program/source.js';
import { dailyRules } from '../rules/program/written.js';
import { NO_HISTORY } from '../rules/streaks/schedule.js';
import { readLastErasureMs } from '../sql/audit.js';
import { readClockChanges } from '../sql/clock-changes.js';
import { createCounters, lockCounter, partlyRestored, raiseConfig, readCounters } from '../sql/counters.js';
import type { Database, Queries, Transaction } from '../sql/database.js';
import { type KeyRow, readKeys } from '../sql/keys.js';
import { insertName, insertRules, type NameKind, type RulesRow, readNames, readRules } from '../sql/names.js';
import { readSettings, type Settings, writeSettings } from '../sql/settings.js';
import { readSubscribers, type SubscriberRow } from '../sql/subscribers.js';
import { startSweep } from '../sql/sweeps.js';
import { outlastRecentCounters } from './recent-counters.js';

/**
 * How often the rows are read again although the `config` counter has not changed. A restore goes table by table, so the
 * counter can be back long before the rows are, and nothing announces their arrival.
 */
const REREAD_MS = 5000;

export interface Catalog {
  /** The counter's value that this catalog belongs to. */
  config: number;
  /** What it was made from, as JSON, to compare with a later reading. */
  json: string;
  settings: Settings;
  /** By name, in that order. */
  sources: ReadonlyMap<string, Source>;
  sourcesById: ReadonlyMap<number, Source>;
  /** Each program's rules as they were written, by its id. */
  written: ReadonlyMap<number, RulesRow>;
  /** The ids of tags, by name. */
  tags: ReadonlyMap<string, number>;
  /** Programs, events and tags that were deleted, each as a source without a name or rules. */
  deleted: ReadonlyMap<number, Source>;
  /** By name, when the latest program of that name was deleted. */
  deletedMs: ReadonlyMap<string, number>;
  subscribers: readonly SubscriberRow[];
  /** The API keys that have not been revoked, by their hashes. */
  keys: ReadonlyMap<string, KeyRow>;
}

/** Gives `known` back if nothing differs from it. */
async function load(queries: Queries, config: number, known?: Catalog): Promise<Catalog> {
  const [stored, names, rules, subscribers, keys, clockChanges] = await Promise.all([
    readSettings(queries),
    readNames(queries),
    readRules(queries),
    readSubscribers(queries),
    readKeys(queries, 'valid'),
    readClockChanges(queries),
  ]);
  const json = JSON.stringify([config, stored, names, rules, subscribers, keys, [...clockChanges]]);
  if (json === known?.json) return known;
  if (!stored.installation) throw partlyRestored();
  const settings = stored as Settings;
  const written = new Map(rules.map((row) => [row.source, row]));
  const ids = new Map(names.flatMap(({ id, name, kind }) => (kind === 'program' ? [[name, id] as const] : [])));
  const compiled = new Map<number, Rules>();
  const walletOf = (id: number): number => ids.get(written.get(id)?.rules.wallet ?? '') ?? id;
  const withLevels = groupBy(
    rules.filter((row) => row.rules.levels),
    ({ source }) => walletOf(source),
  );
  const rulesOf = (id: number): Rules =>
    getOrAdd(compiled, id, () =>
      compileRules(written.get(id)?.rules ?? {}, settings.timeZone, {
        clockChanges: clockChanges.get(id),
        history: written.get(id)?.history,
        levelAssets: withLevels.get(walletOf(id))?.flatMap((row) => row.rules.levels?.asset ?? []),
        owner: walletOf(id) === id ? undefined : rulesOf(walletOf(id)),
      }),
    );
  const sources = names.flatMap(({ id, name, kind }): Source[] =>
    kind === 'tag' || kind === 'deleted'
      ? []
      : [{ id, name, kind, rules: rulesOf(id), version: written.get(id)?.version ?? 0, wallet: walletOf(id) }],
  );
  const deletions = names.flatMap(({ deletion }) => deletion ?? []).sort((a, b) => a.atMs - b.atMs);
  const noRules = compileRules({}, settings.timeZone);
  return {
    config,
    json,
    settings,
    sources: new Map(sources.map((source) => [source.name, source])),
    sourcesById: new Map(sources.map((source) => [source.id, source])),
    written,
    tags: new Map(names.filter(({ kind }) => kind === 'tag').map(({ name, id }) => [name, id])),
    deleted: new Map(
      names.flatMap(({ id, name, kind, wallet }): [number, Source][] =>
        kind === 'deleted' ? [[id, { id, name, kind: 'event', rules: noRules, version: 0, wallet: wallet ?? id }]] : [],
      ),
    ),
    deletedMs: new Map(deletions.map(({ name, atMs }) => [name, atMs])),
    subscribers,
    keys: new Map(keys.map((row) => [row.hash, row])),
  };
}

function loadAtOneMoment(db: Database, known?: Catalog): Promise<Catalog> {
  return db.snapshot(async (tx) => load(tx, (await readCounters(tx)).config, known));
}

/** The programs that use a wallet, with its owner. */
export function programsOfWallet({ sourcesById }: Catalog, wallet: number): Source[] {
  return [...sourcesById.values()].filter((source) => source.wallet === wallet);
}

/** The owner of a program's wallet, which can be the program itself. */
export function ownerOf({ sourcesById }: Catalog, program: Source): Source {
  return sourcesById.get(program.wallet) ?? program;
}

export function newIdentity(): Pick<Settings, 'installation' | 'tokenSecret'> {
  return { installation: randomBytes(4).toString('hex'), tokenSecret: randomBytes(32).toString('base64url') };
}

/** Gives a new database its settings and its first program, and a migrated one the settings of its new format. */
async function initialize(db: Database, timeZone: string, nowMs: number): Promise<void> {
  await db.transaction(async (tx) => createCounters(tx));
  await db.transaction(async (tx) => {
    const [config, settings] = await Promise.all([lockCounter(tx, 'config'), readSettings(tx)]);
    if (settings.migration5 !== undefined) return;
    const [lastErasureMs, programs] = await Promise.all([readLastErasureMs(tx), readRules(tx)]);
    writeSettings(tx, {
      format4SinceMs: settings.format4SinceMs ?? nowMs,
      migration5: { atMs: nowMs, timeZone: settings.timeZone ?? timeZone, lastErasureMs },
    });
    for (const { source } of programs) startSweep(tx, 'note_old_entries', source, config + 1);
    raiseConfig(tx, config);
    if (!settings.erasureKey) writeSettings(tx, { erasureKey: randomBytes(16).toString('base64url') });
    if (settings.installation) return;
    writeSettings(tx, { ...newIdentity(), timeZone });
    insertName(tx, { id: 1, kind: 'program', name: 'daily' });
    insertRules(tx, { source: 1, version: 1, rules: dailyRules, createdMs: nowMs, actor: null, history: NO_HISTORY });
  });
}

/** Stores a new name under the next number. Call it inside `Catalogs.change`. */
export function addName(tx: Transaction, catalog: Catalog, kind: NameKind, name: string): number {
  const inUse = catalog.sources.size + catalog.tags.size;
  const id = inUse + catalog.deleted.size + 1;
  if (id > limits.namesEver)
    throw invalid(
      `A database can be given ${limits.namesEver} programs, events and tags, with those that were deleted.`,
    );
  if (inUse >= limits.names) {
    throw invalid(
      `A database holds at most ${limits.names} programs, events and tags. Keep ids and dates out of their names.`,
    );
  }
  insertName(tx, { id, kind, name });
  return id;
}

export class Catalogs {
  readonly #db: Database;
  #current: Catalog;
  #rereadAtMs = performance.now() + REREAD_MS;
  readonly #watchers: ((catalog: Catalog) => void)[] = [];
  /** The simultaneous first uses of an event share one transaction. */
  readonly #creating = new Map<string, Promise<void>>();

  private constructor(db: Database, current: Catalog) {
    this.#db = db;
    this.#current = current;
  }

  /** `timeZone` is for a new database. */
  static async open(db: Database, timeZone: string | undefined, nowMs: number): Promise<Catalogs> {
    if ((await readSettings(db)).migration5 === undefined) await initialize(db, timeZone ?? 'UTC', nowMs);
    return new Catalogs(db, await loadAtOneMoment(db));
  }

  /** Normally at most a second old. A write needs the very latest, and uses `at`. */
  get current(): Catalog {
    return this.#current;
  }

  /**
   * The catalog for a transaction that has read `config` from the counter, loaded if need be. In a snapshot, and just after
   * a restore, it can be older than `current`.
   */
  async at(config: number, queries: Queries): Promise<Catalog> {
    // A lower value mostly means that the counter was read just before a change, so it is read again.
    const present = config < this.#current.config ? (await readCounters(queries)).config : config;
    if (present === this.#current.config) return this.#current;
    const loaded = await load(queries, present);
    if (present > this.#current.config) this.#adopt(loaded);
    return present === this.#current.config ? this.#current : loaded;
  }

  /** Calls `watcher` with the present catalog, and with each later one. */
  watch(watcher: (catalog: Catalog) => void): void {
    this.#watchers.push(watcher);
    watcher(this.#current);
  }

  /** Asks SQL whether the catalog has changed. */
  latest(): Promise<Catalog> {
    return this.#renew(async () => this.at((await readCounters(this.#db)).config, this.#db));
  }

  /** Call it once a second with the counter's value, to keep `current` up to date. */
  async follow(config: number): Promise<void> {
    if (config !== this.#current.config) await this.latest();
    if (performance.now() < this.#rereadAtMs) return;
    await this.#renew(() => loadAtOneMoment(this.#db, this.#current));
    this.#rereadAtMs = performance.now() + REREAD_MS;
  }

  /** Changes the catalog, one process at a time. */
  async change<Result>(work: (tx: Transaction, catalog: Catalog) => Result | Promise<Result>): Promise<Result> {
    const result = await this.#db.transaction(async (tx) => {
      const [, { config }] = await Promise.all([lockCounter(tx, 'config'), readCounters(tx)]);
      const catalog = await this.at(config, tx);
      raiseConfig(tx, config);
      return work(tx, catalog);
    });
    // The change is committed, so a failure to load it must not fail the call. `follow` then loads it within a second.
    await Promise.all([this.latest().catch(() => {}), outlastRecentCounters(this.#db)]);
    return result;
  }

  /**
   * A program or an event; with `kind`, only that kind. A known one is given without a promise, which spares check-ins
   * a wait.
   */
  source(name: string, kind?: Source['kind']): Source | Promise<Source> {
    const source = this.#current.sources.get(name);
    return source && (!kind || source.kind === kind) ? source : this.#lookUp(name, kind);
  }

  async #lookUp(name: string, kind?: Source['kind']): Promise<Source> {
    const fits = (source: Source): boolean => !kind || source.kind === kind;
    const source = await this.#find(name, kind ?? 'source');
    if (source && fits(source)) return source;
    const known = [...this.#current.sources.values()].filter(fits).map((other) => other.name);
    throw unknownAmong(kind ?? 'program or event', name, known);
  }

  /** An event, which its first use creates. */
  async event(name: string): Promise<Source> {
    if (!this.#current.sources.has(name)) {
      await getOrAdd(this.#creating, name, () => this.#createEvent(name).finally(() => this.#creating.delete(name)));
    }
    const source = await this.source(name);
    if (source.kind === 'event') return source;
    throw invalid(`event ${quote(name)} is the name of a program. Check in to it, or give the event another name.`);
  }

  async tag(name: string, { create }: { create: boolean }): Promise<number> {
    parse(nameField, name, 'tag');
    const id = this.#current.tags.get(name) ?? (await this.latest()).tags.get(name);
    if (id !== undefined) return id;
    if (!create) throw unknownAmong('tag', name, this.#current.tags.keys());
    return this.change((tx, catalog) => catalog.tags.get(name) ?? addName(tx, catalog, 'tag', name));
  }

  /** Adopts what `read` gives even if its counter is lower, which means a restore, unless `current` was replaced meanwhile. */
  async #renew(read: () => Promise<Catalog>): Promise<Catalog> {
    const known = this.#current;
    const loaded = await read();
    if (this.#current === known && loaded !== known) this.#adopt(loaded);
    return loaded;
  }

  #adopt(catalog: Catalog): void {
    this.#current = catalog;
    for (const watcher of this.#watchers) watcher(catalog);
  }

  async #createEvent(name: string): Promise<void> {
    if (await this.#find(name, 'event')) return;
    await this.change((tx, catalog) => catalog.sources.has(name) || addName(tx, catalog, 'event', name));
  }

  async #find(name: string, field: string): Promise<Source | undefined> {
    const known = this.#current.sources.get(name);
    if (known) return known;
    parse(nameField, name, field);
    return (await this.latest()).sources.get(name);
  }
}
