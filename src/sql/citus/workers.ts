// Which server holds each partition. Every node of Citus passes a statement on to the right one, so what this process
// believes decides only how fast a call is.
import { getOrAdd } from '../../plumbing/collections.js';
import { DaybitError, LockTimeout } from '../../plumbing/errors.js';
import { type Queries, sql } from '../database.js';
import { selectInPartition } from '../partitions.js';
import { ServerDatabase } from '../server.js';
import { cancelAbandoned, undoAbandoned } from './abandoned.js';
import { PARTITION_KEYS } from './schema.js';
import { citusDriver, ON_COORDINATOR } from './settings.js';
import { boundTo } from './transaction.js';

const REFRESH_MS = 2000;

export interface Placement {
  host: string;
  port: number;
  isCoordinator: boolean;
}

const PLACEMENTS = sql([
  `SELECT n.nodename AS host, n.nodeport AS port, n.groupid = 0 AS "isCoordinator"
  FROM unnest(ARRAY[${PARTITION_KEYS}]) WITH ORDINALITY AS k (key, position)
  JOIN pg_dist_shard s ON s.logicalrelid = 'daybit_partitions'::regclass
    AND hashint4(k.key) BETWEEN s.shardminvalue::int AND s.shardmaxvalue::int
  JOIN pg_dist_placement p USING (shardid) JOIN pg_dist_node n ON n.groupid = p.groupid AND n.noderole = 'primary'
  ORDER BY k.position`,
]);

/** Where each partition is, in the order of their numbers. */
export function readPlacements(coordinator: Queries): Promise<Placement[]> {
  return coordinator.all(PLACEMENTS);
}

export function addressOf({ host, port }: Pick<Placement, 'host' | 'port'>): string {
  return `${host.includes(':') ? `[${host}]` : host}:${port}`;
}

/** A worker has the coordinator's database, roles and options. */
function urlOf(placement: Placement, coordinatorUrl: string): string {
  if (placement.isCoordinator) return coordinatorUrl;
  const url = new URL(coordinatorUrl);
  url.host = addressOf(placement);
  for (const option of ['host', 'port']) url.searchParams.delete(option);
  return url.href;
}

/** Tells servers apart. Whichever node is asked, the server that holds the partition answers. */
const IDENTITY = selectInPartition('EXTRACT(EPOCH FROM pg_postmaster_start_time())::text AS started');

export class Worker {
  readonly address: string;
  /** Why calls go through the coordinator. Null while they go straight to the worker. */
  detour: unknown = 'It has not been tried yet.';
  /** Set while neither way leads to the worker. Calls then fail at once, so that nothing queues up behind their waits. */
  #outage: unknown = null;
  /** Connections to the coordinator that are kept for this worker's partitions, so that its failure takes no others. */
  readonly #relay: ServerDatabase;
  readonly #direct: ServerDatabase;
  #checking: Promise<void> | undefined;

  constructor(placement: Placement, coordinatorUrl: string) {
    const url = urlOf(placement, coordinatorUrl);
    this.address = addressOf(placement);
    this.#relay = new ServerDatabase(citusDriver(coordinatorUrl, ON_COORDINATOR), coordinatorUrl);
    this.#direct = new ServerDatabase(citusDriver(url), url);
  }

  /** After a failure, calls take the way through the coordinator until a check passes. */
  async directly<Result>(work: (db: ServerDatabase) => Promise<Result>): Promise<Result> {
    try {
      return await work(this.#direct);
    } catch (error) {
      if (error instanceof DaybitError && error.code === 'unavailable' && !(error instanceof LockTimeout))
        this.detour = error;
      throw error;
    }
  }

  async relayed<Result>(work: (db: ServerDatabase) => Promise<Result>): Promise<Result> {
    if (this.#outage) throw this.#outage;
    return work(this.#relay);
  }

  /** Finds out which ways lead to the worker: from here its name can lead nowhere, or to another server. Never rejects. */
  check(partition: number): Promise<void> {
    this.#checking ??= this.#compare(partition).finally(() => {
      this.#checking = undefined;
    });
    return this.#checking;
  }

  async close(): Promise<void> {
    await Promise.all([this.#relay.close(), this.#direct.close()]);
  }

  async #compare(partition: number): Promise<void> {
    const identify = async (db: ServerDatabase): Promise<string | undefined> =>
      (await db.all<{ started: string }>(boundTo(partition, IDENTITY)))[0]?.started;
    const [meant, reached] = await Promise.allSettled([identify(this.#relay), identify(this.#direct)]);
    this.#outage = meant.status === 'rejected' && reached.status === 'rejected' ? reached.reason : null;
    if (reached.status === 'rejected') this.detour = reached.reason;
    else if (meant.status === 'rejected') this.detour = meant.reason;
    else this.detour = meant.value && meant.value === reached.value ? null : 'Its address leads to another server.';
  }
}

export class Workers {
  readonly #url: string;
  readonly #coordinator: Queries;
  readonly #byAddress = new Map<string, Worker>();
  #byPartition: Worker[] = [];
  #refreshAtMs = Infinity;

  constructor(url: string, coordinator: Queries) {
    this.#url = url;
    this.#coordinator = coordinator;
  }

  /** The partition's worker, as of a few seconds ago. */
  of(partition: number): Worker {
    // The error can be dropped: if the coordinator is down, the calls themselves fail.
    if (performance.now() > this.#refreshAtMs) this.refresh().catch(() => {});
    return this.#byPartition[partition] as Worker;
  }

  async refresh(): Promise<void> {
    this.#refreshAtMs = performance.now() + REFRESH_MS;
    const placements = await readPlacements(this.#coordinator);
    if (this.#refreshAtMs === Infinity) return;
    if (placements.length !== PARTITION_KEYS.length)
      throw new DaybitError('misconfigured', "Citus must keep one copy of each of Daybit's shards. See docs/citus.md.");
    this.#byPartition = placements.map((placement) =>
      getOrAdd(this.#byAddress, addressOf(placement), () => new Worker(placement, this.#url)),
    );
    if (this.#byPartition.some(({ detour }) => detour instanceof Error)) this.#stopAbandoned().catch(() => {});
    for (const [partition, worker] of this.#byPartition.entries()) if (worker.detour) void worker.check(partition);
  }

  async close(): Promise<void> {
    this.#refreshAtMs = Infinity;
    await Promise.all([...this.#byAddress.values()].map((worker) => worker.close()));
  }

  async #stopAbandoned(): Promise<void> {
    const names = await cancelAbandoned(this.#coordinator);
    if (names.length === 0) return;
    const healthy = [...new Set(this.#byPartition)].filter(({ detour }) => !detour);
    await Promise.all(healthy.map((worker) => worker.directly((db) => undoAbandoned(db, names))));
  }
}
