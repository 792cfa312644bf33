-- Format 1. docs/storage-format.md says what each table holds.

CREATE TABLE IF NOT EXISTS daybit_migrations (
  version INTEGER NOT NULL,
  PRIMARY KEY (version)
) STRICT, WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS daybit_settings (
  name TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (name)
) STRICT, WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS daybit_counters (
  name TEXT NOT NULL,
  value INTEGER NOT NULL,
  PRIMARY KEY (name)
) STRICT, WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS daybit_names (
  id INTEGER NOT NULL,
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  PRIMARY KEY (id)
) STRICT, WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS daybit_programs (
  source INTEGER NOT NULL,
  version INTEGER NOT NULL,
  rules TEXT NOT NULL,
  created_ms INTEGER NOT NULL,
  PRIMARY KEY (source, version)
) STRICT;

CREATE TABLE IF NOT EXISTS daybit_users (
  user_id TEXT NOT NULL,
  slot INTEGER NOT NULL,
  PRIMARY KEY (user_id)
) STRICT, WITHOUT ROWID;
CREATE UNIQUE INDEX IF NOT EXISTS daybit_users_slot ON daybit_users (slot);

CREATE TABLE IF NOT EXISTS daybit_members (
  source INTEGER NOT NULL,
  user_id TEXT NOT NULL,
  slot INTEGER NOT NULL,
  month INTEGER NOT NULL,
  bit_log INTEGER NOT NULL,
  made_up INTEGER NOT NULL,
  frozen INTEGER NOT NULL,
  excused INTEGER NOT NULL,
  state BLOB NOT NULL,
  PRIMARY KEY (source, user_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS daybit_months (
  source INTEGER NOT NULL,
  slot INTEGER NOT NULL,
  month INTEGER NOT NULL,
  bit_log INTEGER NOT NULL,
  made_up INTEGER NOT NULL,
  frozen INTEGER NOT NULL,
  excused INTEGER NOT NULL,
  PRIMARY KEY (source, slot, month)
) STRICT, WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS daybit_ledger (
  source INTEGER NOT NULL,
  filed_day INTEGER NOT NULL,
  slot INTEGER NOT NULL,
  version INTEGER NOT NULL,
  previous_day INTEGER,
  at_ms INTEGER NOT NULL,
  kind TEXT NOT NULL,
  day INTEGER,
  changes TEXT NOT NULL,
  note TEXT,
  PRIMARY KEY (source, filed_day, slot, version)
) STRICT, WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS daybit_receipts (
  slot INTEGER NOT NULL,
  source INTEGER NOT NULL,
  key_hash TEXT NOT NULL,
  expires_ms INTEGER NOT NULL,
  receipt BLOB NOT NULL,
  PRIMARY KEY (slot, source, key_hash)
) STRICT, WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS daybit_receipts_expires_ms ON daybit_receipts (expires_ms);

CREATE TABLE IF NOT EXISTS daybit_outbox (
  id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
  bytes INTEGER NOT NULL,
  effects BLOB NOT NULL
) STRICT;

CREATE TABLE IF NOT EXISTS daybit_bitmaps (
  source INTEGER NOT NULL,
  kind TEXT NOT NULL,
  day INTEGER NOT NULL,
  shard INTEGER NOT NULL,
  version INTEGER NOT NULL,
  recent BLOB,
  bits BLOB,
  PRIMARY KEY (source, kind, day, shard)
) STRICT;

CREATE TABLE IF NOT EXISTS daybit_boards (
  source INTEGER NOT NULL,
  board TEXT NOT NULL,
  valid_until INTEGER NOT NULL,
  valid_from INTEGER NOT NULL,
  zone TEXT NOT NULL,
  counts BLOB NOT NULL,
  leaders BLOB,
  PRIMARY KEY (source, board, valid_until, valid_from, zone)
) STRICT;

CREATE TABLE IF NOT EXISTS daybit_tags (
  slot INTEGER NOT NULL,
  tag INTEGER NOT NULL,
  PRIMARY KEY (slot, tag)
) STRICT, WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS daybit_presence (
  room TEXT NOT NULL,
  minute INTEGER NOT NULL,
  users INTEGER NOT NULL,
  PRIMARY KEY (room, minute)
) STRICT, WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS daybit_subscribers (
  name TEXT NOT NULL,
  url TEXT,
  secret TEXT,
  types TEXT,
  PRIMARY KEY (name)
) STRICT, WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS daybit_deliveries (
  subscriber TEXT NOT NULL,
  entry_id TEXT NOT NULL,
  slot INTEGER NOT NULL,
  due_ms INTEGER NOT NULL,
  attempts INTEGER NOT NULL,
  last_error TEXT,
  body TEXT NOT NULL,
  PRIMARY KEY (subscriber, entry_id)
) STRICT;
CREATE INDEX IF NOT EXISTS daybit_deliveries_subscriber_due_ms ON daybit_deliveries (subscriber, due_ms);
CREATE INDEX IF NOT EXISTS daybit_deliveries_slot ON daybit_deliveries (slot);

CREATE TABLE IF NOT EXISTS daybit_keys (
  id TEXT NOT NULL,
  hash TEXT NOT NULL,
  role TEXT NOT NULL,
  label TEXT NOT NULL,
  created_ms INTEGER NOT NULL,
  revoked_ms INTEGER,
  PRIMARY KEY (id)
) STRICT, WITHOUT ROWID;

CREATE VIEW IF NOT EXISTS daybit_calendar AS
SELECT n.name AS source, u.user_id, m.month, m.bit_log, m.made_up, m.frozen, m.excused
FROM daybit_months m JOIN daybit_users u ON u.slot = m.slot JOIN daybit_names n ON n.id = m.source
UNION ALL
SELECT n.name, m.user_id, m.month, m.bit_log, m.made_up, m.frozen, m.excused
FROM daybit_members m JOIN daybit_names n ON n.id = m.source WHERE m.month > 0;
