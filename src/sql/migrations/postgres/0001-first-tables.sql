-- Format 1. docs/storage-format.md says what each table holds.

CREATE TABLE IF NOT EXISTS daybit_migrations (
  version INTEGER NOT NULL,
  PRIMARY KEY (version)
);

CREATE TABLE IF NOT EXISTS daybit_settings (
  name TEXT COLLATE "C" NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (name)
);

CREATE TABLE IF NOT EXISTS daybit_counters (
  name TEXT COLLATE "C" NOT NULL,
  value BIGINT NOT NULL,
  PRIMARY KEY (name)
);

CREATE TABLE IF NOT EXISTS daybit_names (
  id INTEGER NOT NULL,
  kind TEXT COLLATE "C" NOT NULL,
  name TEXT COLLATE "C" NOT NULL,
  PRIMARY KEY (id)
);

CREATE TABLE IF NOT EXISTS daybit_programs (
  source INTEGER NOT NULL,
  version INTEGER NOT NULL,
  rules TEXT NOT NULL,
  created_ms BIGINT NOT NULL,
  PRIMARY KEY (source, version)
);

CREATE TABLE IF NOT EXISTS daybit_users (
  user_id TEXT COLLATE "C" NOT NULL,
  slot INTEGER NOT NULL,
  PRIMARY KEY (user_id)
);
CREATE UNIQUE INDEX IF NOT EXISTS daybit_users_slot ON daybit_users (slot);

CREATE TABLE IF NOT EXISTS daybit_members (
  source INTEGER NOT NULL,
  user_id TEXT COLLATE "C" NOT NULL,
  slot INTEGER NOT NULL,
  month INTEGER NOT NULL,
  bit_log INTEGER NOT NULL,
  made_up INTEGER NOT NULL,
  frozen INTEGER NOT NULL,
  excused INTEGER NOT NULL,
  state BYTEA NOT NULL,
  PRIMARY KEY (source, user_id)
);

CREATE TABLE IF NOT EXISTS daybit_months (
  source INTEGER NOT NULL,
  slot INTEGER NOT NULL,
  month INTEGER NOT NULL,
  bit_log INTEGER NOT NULL,
  made_up INTEGER NOT NULL,
  frozen INTEGER NOT NULL,
  excused INTEGER NOT NULL,
  PRIMARY KEY (source, slot, month)
);

CREATE TABLE IF NOT EXISTS daybit_ledger (
  source INTEGER NOT NULL,
  filed_day INTEGER NOT NULL,
  slot INTEGER NOT NULL,
  version BIGINT NOT NULL,
  previous_day INTEGER,
  at_ms BIGINT NOT NULL,
  kind TEXT COLLATE "C" NOT NULL,
  day INTEGER,
  changes TEXT NOT NULL,
  note TEXT,
  PRIMARY KEY (source, filed_day, slot, version)
);

CREATE TABLE IF NOT EXISTS daybit_receipts (
  slot INTEGER NOT NULL,
  source INTEGER NOT NULL,
  key_hash TEXT COLLATE "C" NOT NULL,
  expires_ms BIGINT NOT NULL,
  receipt BYTEA NOT NULL,
  PRIMARY KEY (slot, source, key_hash)
);
CREATE INDEX IF NOT EXISTS daybit_receipts_expires_ms ON daybit_receipts (expires_ms);

CREATE TABLE IF NOT EXISTS daybit_outbox (
  id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY NOT NULL,
  bytes INTEGER NOT NULL,
  effects BYTEA NOT NULL
);

CREATE TABLE IF NOT EXISTS daybit_bitmaps (
  source INTEGER NOT NULL,
  kind TEXT COLLATE "C" NOT NULL,
  day INTEGER NOT NULL,
  shard INTEGER NOT NULL,
  version BIGINT NOT NULL,
  recent BYTEA,
  bits BYTEA,
  PRIMARY KEY (source, kind, day, shard)
);

CREATE TABLE IF NOT EXISTS daybit_boards (
  source INTEGER NOT NULL,
  board TEXT COLLATE "C" NOT NULL,
  valid_until INTEGER NOT NULL,
  valid_from INTEGER NOT NULL,
  zone TEXT COLLATE "C" NOT NULL,
  counts BYTEA NOT NULL,
  leaders BYTEA,
  PRIMARY KEY (source, board, valid_until, valid_from, zone)
);

CREATE TABLE IF NOT EXISTS daybit_tags (
  slot INTEGER NOT NULL,
  tag INTEGER NOT NULL,
  PRIMARY KEY (slot, tag)
);

CREATE TABLE IF NOT EXISTS daybit_presence (
  room TEXT COLLATE "C" NOT NULL,
  minute INTEGER NOT NULL,
  users INTEGER NOT NULL,
  PRIMARY KEY (room, minute)
);

CREATE TABLE IF NOT EXISTS daybit_subscribers (
  name TEXT COLLATE "C" NOT NULL,
  url TEXT,
  secret TEXT,
  types TEXT,
  PRIMARY KEY (name)
);

CREATE TABLE IF NOT EXISTS daybit_deliveries (
  subscriber TEXT COLLATE "C" NOT NULL,
  entry_id TEXT COLLATE "C" NOT NULL,
  slot INTEGER NOT NULL,
  due_ms BIGINT NOT NULL,
  attempts INTEGER NOT NULL,
  last_error TEXT,
  body TEXT NOT NULL,
  PRIMARY KEY (subscriber, entry_id)
);
CREATE INDEX IF NOT EXISTS daybit_deliveries_subscriber_due_ms ON daybit_deliveries (subscriber, due_ms);
CREATE INDEX IF NOT EXISTS daybit_deliveries_slot ON daybit_deliveries (slot);

CREATE TABLE IF NOT EXISTS daybit_keys (
  id TEXT COLLATE "C" NOT NULL,
  hash TEXT COLLATE "C" NOT NULL,
  role TEXT COLLATE "C" NOT NULL,
  label TEXT NOT NULL,
  created_ms BIGINT NOT NULL,
  revoked_ms BIGINT,
  PRIMARY KEY (id)
);

CREATE OR REPLACE VIEW daybit_calendar AS
SELECT n.name AS source, u.user_id, m.month, m.bit_log, m.made_up, m.frozen, m.excused
FROM daybit_months m JOIN daybit_users u ON u.slot = m.slot JOIN daybit_names n ON n.id = m.source
UNION ALL
SELECT n.name, m.user_id, m.month, m.bit_log, m.made_up, m.frozen, m.excused
FROM daybit_members m JOIN daybit_names n ON n.id = m.source WHERE m.month > 0;
