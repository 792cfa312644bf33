// The running parts of one Daybit, which operations work with.

import { ApiKeys } from '../access/keys.js';
import { Revocations } from '../access/revocations.js';
import { UserTokens } from '../access/tokens.js';
import { AccountReadings } from '../analytics/accounts/readings.js';
import { BitmapCache } from '../analytics/bitmap-cache.js';
import { recount } from '../boards/recount.js';
import { Sections } from '../boards/sections.js';
import { Trees } from '../boards/trees.js';
import { Taps } from '../check-ins/taps.js';
import { Probes } from '../maintenance/probes.js';
import { copyCarried } from '../maintenance/trim-ledger.js';
import { DueExpiries } from '../members/expire.js';
import { CheckInQueue } from '../members/queue.js';
import { Reader } from '../members/reader.js';
import { Writer } from '../members/writer.js';
import { isDamage } from '../plumbing/errors.js';
import { Gate } from '../plumbing/gate.js';
import { Presence } from '../presence/presence.js';
import { Directory } from '../store/directory.js';
import { fillBooks } from '../store/fill-books.js';
import { noteOldEntries } from '../store/note-old-entries.js';
import { purge } from '../store/purge.js';
import type { Store } from '../store/store.js';
import { Sweeps } from '../store/sweeps.js';
import { fileStreaks } from '../webhooks/lost-streaks.js';
import type { Handlers } from '../webhooks/subscribers.js';

export class Engine {
  readonly store: Store;
  readonly gate: Gate;
  readonly writer: Writer;
  readonly dueExpiries: DueExpiries;
  readonly reader: Reader;
  readonly taps: Taps;
  readonly queue: CheckInQueue;
  readonly directory: Directory;
  readonly sweeps: Sweeps;
  readonly sections: Sections;
  readonly trees: Trees;
  readonly presence: Presence;
  readonly bitmaps: BitmapCache;
  readonly accounts: AccountReadings;
  readonly revocations: Revocations;
  readonly keys: ApiKeys;
  readonly tokens: UserTokens;
  readonly probes: Probes;
  readonly handlers: Handlers = new Map();

  constructor(store: Store, reportCacheBytes: number) {
    this.store = store;
    this.gate = new Gate((error) => isDamage(error) && store.noteDamage());
    this.writer = new Writer(store);
    this.dueExpiries = new DueExpiries(store, this.writer);
    this.reader = new Reader(store);
    this.taps = new Taps(store, this.reader, this.writer);
    this.queue = new CheckInQueue(store, this.writer);
    this.directory = new Directory(store);
    this.sweeps = new Sweeps(store, {
      recount,
      copy_carried: copyCarried,
      fill_books: fillBooks,
      note_old_entries: noteOldEntries,
      file_streaks: fileStreaks,
      purge,
    });
    this.sections = new Sections(store);
    this.trees = new Trees(store);
    this.presence = new Presence(store, this.directory);
    this.bitmaps = new BitmapCache(reportCacheBytes);
    store.restores.watch(() => this.bitmaps.clear());
    this.accounts = new AccountReadings(store);
    this.revocations = new Revocations(store);
    this.keys = new ApiKeys(store);
    this.tokens = new UserTokens(store, this.keys, this.revocations);
    this.probes = new Probes(store);
  }
}
