// Reads a statement: the balances, and the lines of one asset as far as the user has asked for them.
import type { ProgramRules, Statement, Status } from '../../../src/index.js';
import { assetsNamedIn } from '../../shared/assets.js';
import type { Client } from '../state/client.js';
import { Reader } from '../state/reader.js';
import type { ReadState, Store } from '../state/store.js';

const LINES_PER_PAGE = 20;

export interface Snapshot extends Statement {
  status: Status;
  /** Those that the user can choose from. */
  assets: string[];
  /** The one that the lines are of. */
  asset: string;
}

export interface State extends ReadState {
  snapshot?: Snapshot;
  /** Set from a tap on "Show more" until its lines arrive. */
  wantsMore?: boolean;
}

/** A status leaves out balances of zero, but a user who has spent everything still has a statement. */
function assetsOf({ balances, overpaid }: Status, rules: ProgramRules, firstAsset: string | null): string[] {
  // An asset that is only a prize is listed once it has been won.
  const all = [
    ...assetsNamedIn({ ...rules, pools: {} }),
    ...Object.keys(balances),
    ...overpaid.map(({ asset }) => asset),
  ];
  const assets = all.filter((asset) => !Object.hasOwn(rules.pools ?? {}, asset)).sort();
  const first = [...(firstAsset ? [firstAsset] : []), ...assets.filter((asset) => asset === 'points')];
  return [...new Set([...first, ...assets])];
}

/** Keeps the older pages that the user has opened, if they join on to the newest. Later writes never change a line. */
function joined(newest: Statement, earlier: Statement | undefined): Statement {
  const lastId = newest.lines.at(-1)?.entry.id;
  const joint = earlier?.lines.findIndex(({ entry }) => entry.id === lastId) ?? -1;
  if (!earlier || joint < 0 || newest.nextCursor === null) return newest;
  return { lines: [...newest.lines, ...earlier.lines.slice(joint + 1)], nextCursor: earlier.nextCursor };
}

export class StatementReader extends Reader<State> {
  readonly #firstAsset: string | null;
  #chosenAsset: string | undefined;

  constructor(client: Client, store: Store<State>, firstAsset: string | null) {
    super(client, store);
    this.#firstAsset = firstAsset;
  }

  choose(asset: string): void {
    this.#chosenAsset = asset;
    this.store.set({ wantsMore: false });
    void this.read();
  }

  readMore(): Promise<void> {
    this.store.set({ wantsMore: true });
    return this.read();
  }

  protected async load(): Promise<Snapshot> {
    const { snapshot: earlier, wantsMore } = this.store.state;
    const [status, { rules }] = await Promise.all([this.client.status(), this.client.program()]);
    const listed = assetsOf(status, rules, this.#firstAsset);
    const asset = this.#chosenAsset ?? earlier?.asset ?? listed[0] ?? 'points';
    const assets = listed.includes(asset) ? listed : [...listed, asset];
    const known = joined(await this.#page(asset), earlier?.asset === asset ? earlier : undefined);
    if (!wantsMore || known.nextCursor === null) return { status, assets, asset, ...known };
    const { lines, nextCursor } = await this.#page(asset, known.nextCursor);
    return { status, assets, asset, lines: [...known.lines, ...lines], nextCursor };
  }

  protected override show(snapshot: Snapshot, inBackground: boolean): void {
    super.show(snapshot, inBackground, { wantsMore: false });
  }

  /** Skips the pages that are empty because their entries moved only other assets. */
  async #page(asset: string, cursor?: string): Promise<Statement> {
    const page = await this.client.statement({ asset, cursor, limit: LINES_PER_PAGE });
    return page.lines.length === 0 && page.nextCursor !== null ? this.#page(asset, page.nextCursor) : page;
  }
}
