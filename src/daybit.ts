// Wires the parts together.

import { z } from 'zod';
import type { Daybit, DaybitOptions, Program, Transfer } from './api.js';
import {
  flagField,
  functionField,
  nameField,
  parse,
  parseZone,
  strict,
  type UserId,
  wholeNumber,
} from './input/fields.js';
import { watchUnattended } from './maintenance/unattended.js';
import { auditList } from './operations/audit.js';
import { balances } from './operations/balances.js';
import { boards } from './operations/boards.js';
import { bookReports, books, estimates } from './operations/books.js';
import { checkIns } from './operations/check-ins.js';
import { days } from './operations/days.js';
import { Engine } from './operations/engine.js';
import { events, liveCounts } from './operations/events.js';
import { keys } from './operations/keys.js';
import { maintenance } from './operations/maintenance.js';
import { methodsOf } from './operations/methods.js';
import { points } from './operations/points.js';
import { room, rooms } from './operations/presence.js';
import { programs } from './operations/programs.js';
import { queue as queueOperations } from './operations/queue.js';
import { type ReadOptions, reads } from './operations/reads.js';
import { reports, segments } from './operations/reports.js';
import { tags } from './operations/tags.js';
import { tokens } from './operations/tokens.js';
import { eventImports, programImports, transfer } from './operations/transfer.js';
import { users } from './operations/users.js';
import { type Webhooks, webhooks } from './operations/webhooks.js';
import { invalidField } from './plumbing/errors.js';
import { limits } from './plumbing/limits.js';
import { Store, type StoreOptions } from './store/store.js';
import type { Worker } from './worker/api.js';
import { startWorker } from './worker/worker.js';

// The messages for addresses leave the value out, because it may hold a password.
const address = z.string({ error: 'must be text.' }).min(1, { error: 'is empty. Give an address, or leave it out.' });
const client = z.custom<Exclude<DaybitOptions['redis'], undefined>>(
  (value) => typeof (value as { callBuffer?: unknown })?.callBuffer === 'function',
);
const daybitOptions = strict({
  database: address.default('./daybit.db'),
  redis: z
    .union([address, z.array(address).min(1), client], {
      error: 'must be a URL, a list of URLs, or an ioredis client.',
    })
    .optional(),
  redisPrefix: nameField.default('daybit'),
  takeOverRedis: flagField.optional(),
  timeZone: z.unknown().optional(),
  idempotencyHours: wholeNumber(1, limits.idempotencyHours).optional(),
  now: functionField<() => Date>().optional(),
  reportCacheBytes: wholeNumber(0, Number.MAX_SAFE_INTEGER).default(512 * 2 ** 20),
  onError: functionField<(error: unknown) => void>().optional(),
});

function clockOf(now: (() => Date) | undefined): StoreOptions['nowMs'] {
  if (!now) return () => Date.now();
  return () => {
    const nowMs = Number(now());
    if (!Number.isInteger(nowMs) || nowMs < 0)
      throw invalidField('options.now', 'must give a valid Date from 1970 on.');
    return nowMs;
  };
}

/** Opens the database, creating or migrating its tables as needed. */
export function openDaybit(options: DaybitOptions = {}): Promise<Daybit> {
  return open(options, { mayUpgrade: true });
}

/** The same with internal options: most commands may not migrate an older format, and tests repeat their prize draws. */
export async function open(
  options: DaybitOptions,
  internal: Pick<StoreOptions, 'mayUpgrade' | 'randomInt'>,
): Promise<Daybit> {
  const { now, timeZone, reportCacheBytes, onError: report, ...connections } = parse(daybitOptions, options, 'options');
  // What the callback gives back must not pass for the result of the work that failed.
  const onError = (error: unknown): void => void report?.(error);
  const zone = timeZone === undefined ? undefined : parseZone(timeZone, 'options.timeZone');
  const store = await Store.open({
    ...connections,
    timeZone: zone,
    ...internal,
    nowMs: clockOf(now),
    checksClock: !now,
    onError,
  });
  const { catalogs } = store;

  const engine = new Engine(store, reportCacheBytes);
  const { gate, writer, queue, sweeps, presence, bitmaps, accounts, handlers } = engine;
  if (store.sync.sqlProgress.sweeps > 0) await sweeps.begin('copy_carried', 'recount');
  sweeps.start();
  const watch = watchUnattended(store, queue);
  const handles = new Map<string, Program>();
  const workers = new Set<Worker>();

  function createProgram(id: string): Program {
    const operations = {
      ...checkIns,
      ...days,
      ...balances,
      ...points,
      ...reads,
      ...boards,
      ...books,
      ...programImports,
    };
    const declared = methodsOf(operations, engine, { program: id });
    return {
      ...declared,
      calendar: (user: UserId, month?: string | ReadOptions, options?: ReadOptions) =>
        typeof month === 'object'
          ? declared.calendar(user, undefined, month ?? options)
          : declared.calendar(user, month, options),
    };
  }

  return {
    program(id) {
      const program = handles.get(id) ?? createProgram(id);
      if (catalogs.current.sources.has(id)) handles.set(id, program);
      return program;
    },
    presence: (name, options) => methodsOf(room, engine, { room: name, options }),
    programs: methodsOf({ ...programs, ...estimates }, engine),
    tags: methodsOf(tags, engine),
    analytics: methodsOf({ ...reports, ...segments, ...liveCounts, ...bookReports }, engine),
    ...methodsOf({ ...events, ...rooms }, engine),
    users: methodsOf(users, engine),
    transfer: methodsOf(transfer, engine) as Transfer,
    ...methodsOf(eventImports, engine),
    webhooks: methodsOf(webhooks, engine) as Webhooks,
    queue: methodsOf(queueOperations, engine),
    keys: { ...methodsOf(keys, engine), known: (keyHash) => engine.keys.known(keyHash) },
    tokens: methodsOf(tokens, engine),
    ...methodsOf(auditList, engine),
    ...methodsOf(maintenance, engine),
    flush: () =>
      gate.run(async () => {
        await store.sync.flush();
        if (store.sync.sqlProgress.sweeps > 0) {
          for (const kind of ['recount', 'fill_books', 'note_old_entries', 'file_streaks', 'purge'] as const)
            await sweeps.finish(kind);
          await store.sync.flush();
        }
        await accounts.noteFlush();
      }),

    startWorker(options) {
      gate.check();
      const worker = startWorker({ store, writer, sweeps }, queue, handlers, options);
      workers.add(worker);
      return { stop: () => worker.stop().finally(() => workers.delete(worker)) };
    },
    perform: (operation, input) => gate.run(() => operation.declaration.run(engine, input as never)) as never,
    stats: () => ({ ...store.stats }),

    async close() {
      // Workers stop first, because a handler may still be calling the library.
      if (workers.size > 0) await Promise.all([...workers].map((worker) => worker.stop()));
      await gate.close(async () => {
        await writer.drain();
        await Promise.all([presence.stop(), sweeps.stop(), watch.stop()]);
        bitmaps.clear();
        accounts.clear();
        await store.close();
      });
    },
  };
}
