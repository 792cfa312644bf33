// The `streak` and `balance` nodes of one call's segment. They are gathered while the segment is looked up and read
// afterwards, so that a fault elsewhere in it is refused at once, and all nodes of one program share a pass.

import { groupBy } from '../../plumbing/collections.js';
import { invalid } from '../../plumbing/errors.js';
import { limits } from '../../plumbing/limits.js';
import type { OnProgress } from '../../plumbing/progress.js';
import type { Source } from '../../rules/program/source.js';
import { isShared } from '../../rules/wallets/shared.js';
import { readCounters } from '../../sql/counters.js';
import { programsOfWallet } from '../../store/catalog.js';
import type { Store } from '../../store/store.js';
import { type FigureRange, Pass, type UsersByShard } from './pass.js';
import type { AccountReadings, Moment } from './readings.js';

export interface AccountNode extends FigureRange {
  program: string;
  /** Empty until the accounts have been read. */
  users: UsersByShard;
}

/** How a call wants the accounts of its segment read. */
export interface ReadingOptions {
  /** Applies `limits.accountsOverHttp`. */
  isOverHttp?: boolean;
  onProgress?: OnProgress;
  /** Throws for a program whose users the caller may not see. A balance has the users of all its wallet's programs. */
  requireReach?(program: string): void;
}

function fill(nodes: readonly AccountNode[], found: readonly UsersByShard[]): void {
  for (const [index, node] of nodes.entries()) node.users = found[index] as UsersByShard;
}

export class AccountNodes {
  readonly #store: Store;
  readonly #readings: AccountReadings;
  readonly #moment: Moment;
  /** By the program whose members have their figures. */
  readonly #bySource: Map<Source, AccountNode[]>;
  readonly #options: ReadingOptions;

  private constructor(
    { store, accounts }: { store: Store; accounts: AccountReadings },
    moment: Moment,
    bySource: Map<Source, AccountNode[]>,
    options: ReadingOptions,
  ) {
    this.#store = store;
    this.#readings = accounts;
    this.#moment = moment;
    this.#bySource = bySource;
    this.#options = options;
  }

  static async lookUp(
    parts: { store: Store; accounts: AccountReadings },
    nodes: readonly AccountNode[],
    nowMs: number,
    options: ReadingOptions,
  ): Promise<AccountNodes> {
    const { catalogs, reads } = parts.store;
    const max = limits.segmentAccountNodes;
    if (nodes.length > max) {
      const message = `The segment has more than ${max} nodes of streak or balance. Use a tag, or fewer nodes.`;
      throw invalid(message, { code: 'too_many', max });
    }
    const counters = await readCounters(reads);
    await catalogs.at(counters.config, reads);
    const holders = new Map<AccountNode, Source>();
    for (const node of nodes) {
      const source = await catalogs.source(node.program, 'program');
      const isInWallet = node.asset !== null && isShared(node.asset);
      if (isInWallet)
        for (const { name } of programsOfWallet(catalogs.current, source.wallet)) options.requireReach?.(name);
      holders.set(node, (isInWallet && catalogs.current.sourcesById.get(source.wallet)) || source);
    }
    const bySource = groupBy(nodes, (node) => holders.get(node) as Source);
    return new AccountNodes(parts, { nowMs, counters }, bySource, options);
  }

  /** How many slots have been given out. */
  get slots(): number {
    return this.#moment.counters.slots;
  }

  async readAll(): Promise<void> {
    this.#requireWithinLimit();
    let done = 0;
    const onRead = (members: number): void => {
      done += members;
      try {
        this.#options.onProgress?.(done, null);
      } catch (error) {
        // Other calls may be waiting for the same pass.
        this.#store.onError(error);
      }
    };
    for (const [source, nodes] of this.#bySource)
      fill(nodes, await this.#readings.read(source, nodes, this.#moment, onRead));
  }

  /** Reads some users' accounts as they are now. The nodes then hold nobody else. */
  async readOnly(users: readonly string[]): Promise<void> {
    for (const [source, nodes] of this.#bySource) {
      const pass = new Pass(this.#store.reads, source, nodes, this.#moment.nowMs);
      await pass.readOnly(users);
      fill(nodes, pass.found);
    }
  }

  /** Takes the readings of a listing that began at `sinceMs`. False if this process lacks any of them. */
  async resume(sinceMs: number): Promise<boolean> {
    for (const [source, nodes] of this.#bySource) {
      for (const node of nodes) {
        const users = await this.#readings.kept(source, node, this.#moment, sinceMs);
        if (!users) return false;
        node.users = users;
      }
    }
    return true;
  }

  /** It goes by the database's users, since counting a program's members would itself take long. */
  #requireWithinLimit(): void {
    const [max, programs] = [limits.accountsOverHttp, this.#bySource.size];
    if (!this.#options.isOverHttp || this.slots * programs <= max) return;
    const reading = `the database's ${this.slots} users${programs > 1 ? ` in each of ${programs} programs` : ''}`;
    throw invalid(
      `Over HTTP, a segment by streak or balance reads at most ${max} accounts, and this one may need those of ${reading}. ` +
        'The command line and the library have no limit. Make a tag there, as by `daybit segment JSON --list | daybit tags add NAME`, and ask for { "tag": NAME }.',
      { code: 'too_many_accounts', max },
    );
  }
}
