// The tables, as docs/storage-format.md describes them. Days are integers (days since 1970), instants milliseconds.
import type { Table } from './database.js';

const masks = { bit_log: 'int', made_up: 'int', frozen: 'int', excused: 'int' } as const;

export const tables = {
  migrations: { name: 'daybit_migrations', columns: { version: 'int' }, key: ['version'] },
  settings: { name: 'daybit_settings', columns: { name: 'name', value: 'text' }, key: ['name'] },
  counters: { name: 'daybit_counters', columns: { name: 'name', value: 'bigint' }, key: ['name'] },
  names: { name: 'daybit_names', columns: { id: 'int', kind: 'name', name: 'name' }, key: ['id'] },
  programs: {
    name: 'daybit_programs',
    columns: { source: 'int', version: 'int', rules: 'text', created_ms: 'bigint' },
    key: ['source', 'version'],
    wide: true,
  },
  users: {
    name: 'daybit_users',
    columns: { user_id: 'name', slot: 'int' },
    key: ['user_id'],
    indexes: [{ columns: ['slot'], unique: true }],
  },
  members: {
    name: 'daybit_members',
    columns: { source: 'int', user_id: 'name', slot: 'int', month: 'int', ...masks, state: 'bytes' },
    key: ['source', 'user_id'],
  },
  months: {
    name: 'daybit_months',
    columns: { source: 'int', slot: 'int', month: 'int', ...masks },
    key: ['source', 'slot', 'month'],
  },
  ledger: {
    name: 'daybit_ledger',
    columns: {
      source: 'int',
      filed_day: 'int',
      slot: 'int',
      version: 'bigint',
      previous_day: 'int?',
      at_ms: 'bigint',
      kind: 'name',
      day: 'int?',
      changes: 'text',
      note: 'text?',
    },
    key: ['source', 'filed_day', 'slot', 'version'],
  },
  receipts: {
    name: 'daybit_receipts',
    columns: { slot: 'int', source: 'int', key_hash: 'name', expires_ms: 'bigint', receipt: 'bytes' },
    key: ['slot', 'source', 'key_hash'],
    indexes: [{ columns: ['expires_ms'] }],
  },
  outbox: { name: 'daybit_outbox', columns: { id: 'serial', bytes: 'int', effects: 'bytes' }, key: ['id'], wide: true },
  bitmaps: {
    name: 'daybit_bitmaps',
    columns: {
      source: 'int',
      kind: 'name',
      day: 'int',
      shard: 'int',
      version: 'bigint',
      recent: 'bytes?',
      bits: 'bytes?',
    },
    key: ['source', 'kind', 'day', 'shard'],
    wide: true,
  },
  boards: {
    name: 'daybit_boards',
    columns: {
      source: 'int',
      board: 'name',
      valid_until: 'int',
      valid_from: 'int',
      zone: 'name',
      counts: 'bytes',
      leaders: 'bytes?',
    },
    key: ['source', 'board', 'valid_until', 'valid_from', 'zone'],
    wide: true,
  },
  tags: { name: 'daybit_tags', columns: { slot: 'int', tag: 'int' }, key: ['slot', 'tag'] },
  presence: {
    name: 'daybit_presence',
    columns: { room: 'name', minute: 'int', users: 'int' },
    key: ['room', 'minute'],
  },
  subscribers: {
    name: 'daybit_subscribers',
    columns: { name: 'name', url: 'text?', secret: 'text?', types: 'text?' },
    key: ['name'],
  },
  deliveries: {
    name: 'daybit_deliveries',
    columns: {
      subscriber: 'name',
      entry_id: 'name',
      slot: 'int',
      due_ms: 'bigint',
      attempts: 'int',
      last_error: 'text?',
      body: 'text',
    },
    key: ['subscriber', 'entry_id'],
    indexes: [{ columns: ['subscriber', 'due_ms'] }, { columns: ['slot'] }],
    wide: true,
  },
  keys: {
    name: 'daybit_keys',
    columns: { id: 'name', hash: 'name', role: 'name', label: 'text', created_ms: 'bigint', revoked_ms: 'bigint?' },
    key: ['id'],
  },
} satisfies Record<string, Table>;
