// Prometheus metrics. Every label's values come from a fixed list: never a user, a program or a path.
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { Health, Stats } from '../index.js';

type Totals = [name: string, help: string, label: string, values: Record<string, keyof Stats>];

const totals: Totals[] = [
  [
    'writes',
    'Writes, without imports.',
    'outcome',
    { recorded: 'recorded', duplicate: 'duplicate', refused: 'refused' },
  ],
  [
    'cache_reads',
    'Questions that Redis answered or passed on to SQL.',
    'result',
    { hit: 'cacheHits', miss: 'cacheMisses' },
  ],
  [
    'bitmap_reads',
    'Bitmap shards that reports found in memory or read from SQL.',
    'result',
    { hit: 'bitmapHits', miss: 'bitmapMisses' },
  ],
  [
    'webhook_attempts',
    'Attempts to deliver an event.',
    'result',
    { delivered: 'delivered', failed: 'deliveryFailures' },
  ],
  ['write_batches', 'Transactions of the write path.', '', { '': 'batches' }],
  ['write_batch_calls', 'Calls in those transactions. The ratio is the batch size.', '', { '': 'batchedCalls' }],
];

/** A level that is unknown, because its store is absent or down, has no sample. */
const levels: [name: string, help: string, read: (health: Health) => number | boolean | undefined][] = [
  ['sql_up', '1 if SQL answers.', ({ sql }) => sql.ok],
  ['redis_up', '1 if Redis answers.', ({ redis }) => redis?.ok],
  ['redis_trusted', '1 if reads are answered from Redis.', ({ redis }) => redis?.trusted],
  ['users', 'Users that the database knows.', ({ users }) => users],
  ['waiting_writes', 'Calls in this process that wait for a transaction.', ({ waitingWrites }) => waitingWrites],
  ['outbox_rows', 'Transactions that boards and reports do not show yet.', ({ outbox }) => outbox?.rows],
  ['outbox_lag_seconds', 'How far boards and reports may be behind.', ({ outbox }) => outbox?.lagSeconds],
  ['queue_waiting', 'Check-ins in the intake queue.', ({ queue }) => queue?.waiting],
  ['queue_set_aside', 'Queued check-ins that could not succeed.', ({ queue }) => queue?.setAside],
  ['queue_lag_seconds', 'Age of the oldest queued check-in.', ({ queue }) => queue?.lagSeconds],
  ['webhooks_pending', 'Deliveries that wait.', ({ webhooks }) => webhooks?.pending],
  ['webhooks_given_up', 'Deliveries that were given up.', ({ webhooks }) => webhooks?.givenUp],
  ['webhooks_lag_seconds', 'How long the oldest delivery has been due.', ({ webhooks }) => webhooks?.lagSeconds],
  ['archive_lag_months', 'Closed months that wait for the archive job.', ({ archive }) => archive.lagMonths],
];

let processMetrics: Registry | undefined;

/** Their observers cannot be stopped, so all servers of a process share one set. */
function metricsOfProcess(): Registry {
  if (!processMetrics) {
    processMetrics = new Registry();
    collectDefaultMetrics({ register: processMetrics });
  }
  return processMetrics;
}

export interface Metrics {
  registry: Registry;
  requests: Histogram<'route' | 'status'>;
}

export function createMetrics(stats: () => Stats, health: () => Promise<Health>): Metrics {
  const registry = Registry.merge([metricsOfProcess()]);
  const registers = [registry];
  for (const [name, help, label, values] of totals) {
    new Counter({
      name: `daybit_${name}_total`,
      help,
      labelNames: label ? [label] : [],
      registers,
      collect() {
        this.reset();
        for (const [value, total] of Object.entries(values)) this.inc(label ? { [label]: value } : {}, stats()[total]);
      },
    });
  }
  for (const [name, help, read] of levels) {
    new Gauge({
      name: `daybit_${name}`,
      help,
      registers,
      async collect() {
        const level = read(await health());
        if (level === undefined) this.remove({});
        else this.set(Number(level));
      },
    });
  }
  const requests = new Histogram({
    name: 'daybit_http_request_duration_seconds',
    help: "From a request's headers to its answer. The count is the number of requests.",
    labelNames: ['route', 'status'],
    buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10],
    registers,
  });
  return { registry, requests };
}
