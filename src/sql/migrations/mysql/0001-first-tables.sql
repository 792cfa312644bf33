-- Format 1. docs/storage-format.md says what each table holds.
-- All text is binary, because MySQL's collations fold case and ignore trailing spaces.

CREATE TABLE IF NOT EXISTS daybit_migrations (
  version INT NOT NULL,
  PRIMARY KEY (version)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_settings (
  name VARBINARY(256) NOT NULL,
  value MEDIUMBLOB NOT NULL,
  PRIMARY KEY (name)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_counters (
  name VARBINARY(256) NOT NULL,
  value BIGINT NOT NULL,
  PRIMARY KEY (name)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_names (
  id INT NOT NULL,
  kind VARBINARY(256) NOT NULL,
  name VARBINARY(256) NOT NULL,
  PRIMARY KEY (id)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_programs (
  source INT NOT NULL,
  version INT NOT NULL,
  rules MEDIUMBLOB NOT NULL,
  created_ms BIGINT NOT NULL,
  PRIMARY KEY (source, version)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_users (
  user_id VARBINARY(256) NOT NULL,
  slot INT NOT NULL,
  PRIMARY KEY (user_id),
  UNIQUE INDEX daybit_users_slot (slot)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_members (
  source INT NOT NULL,
  user_id VARBINARY(256) NOT NULL,
  slot INT NOT NULL,
  month INT NOT NULL,
  bit_log INT NOT NULL,
  made_up INT NOT NULL,
  frozen INT NOT NULL,
  excused INT NOT NULL,
  state MEDIUMBLOB NOT NULL,
  PRIMARY KEY (source, user_id)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_months (
  source INT NOT NULL,
  slot INT NOT NULL,
  month INT NOT NULL,
  bit_log INT NOT NULL,
  made_up INT NOT NULL,
  frozen INT NOT NULL,
  excused INT NOT NULL,
  PRIMARY KEY (source, slot, month)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_ledger (
  source INT NOT NULL,
  filed_day INT NOT NULL,
  slot INT NOT NULL,
  version BIGINT NOT NULL,
  previous_day INT,
  at_ms BIGINT NOT NULL,
  kind VARBINARY(256) NOT NULL,
  day INT,
  changes MEDIUMBLOB NOT NULL,
  note MEDIUMBLOB,
  PRIMARY KEY (source, filed_day, slot, version)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_receipts (
  slot INT NOT NULL,
  source INT NOT NULL,
  key_hash VARBINARY(256) NOT NULL,
  expires_ms BIGINT NOT NULL,
  receipt MEDIUMBLOB NOT NULL,
  PRIMARY KEY (slot, source, key_hash),
  INDEX daybit_receipts_expires_ms (expires_ms)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_outbox (
  id BIGINT AUTO_INCREMENT PRIMARY KEY NOT NULL,
  bytes INT NOT NULL,
  effects MEDIUMBLOB NOT NULL
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_bitmaps (
  source INT NOT NULL,
  kind VARBINARY(256) NOT NULL,
  day INT NOT NULL,
  shard INT NOT NULL,
  version BIGINT NOT NULL,
  recent MEDIUMBLOB,
  bits MEDIUMBLOB,
  PRIMARY KEY (source, kind, day, shard)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_boards (
  source INT NOT NULL,
  board VARBINARY(256) NOT NULL,
  valid_until INT NOT NULL,
  valid_from INT NOT NULL,
  zone VARBINARY(256) NOT NULL,
  counts MEDIUMBLOB NOT NULL,
  leaders MEDIUMBLOB,
  PRIMARY KEY (source, board, valid_until, valid_from, zone)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_tags (
  slot INT NOT NULL,
  tag INT NOT NULL,
  PRIMARY KEY (slot, tag)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_presence (
  room VARBINARY(256) NOT NULL,
  minute INT NOT NULL,
  users INT NOT NULL,
  PRIMARY KEY (room, minute)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_subscribers (
  name VARBINARY(256) NOT NULL,
  url MEDIUMBLOB,
  secret MEDIUMBLOB,
  types MEDIUMBLOB,
  PRIMARY KEY (name)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_deliveries (
  subscriber VARBINARY(256) NOT NULL,
  entry_id VARBINARY(256) NOT NULL,
  slot INT NOT NULL,
  due_ms BIGINT NOT NULL,
  attempts INT NOT NULL,
  last_error MEDIUMBLOB,
  body MEDIUMBLOB NOT NULL,
  PRIMARY KEY (subscriber, entry_id),
  INDEX daybit_deliveries_subscriber_due_ms (subscriber, due_ms),
  INDEX daybit_deliveries_slot (slot)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_keys (
  id VARBINARY(256) NOT NULL,
  hash VARBINARY(256) NOT NULL,
  role VARBINARY(256) NOT NULL,
  label MEDIUMBLOB NOT NULL,
  created_ms BIGINT NOT NULL,
  revoked_ms BIGINT,
  PRIMARY KEY (id)
) ENGINE = InnoDB;

CREATE OR REPLACE VIEW daybit_calendar AS
SELECT n.name AS source, u.user_id, m.month, m.bit_log, m.made_up, m.frozen, m.excused
FROM daybit_months m JOIN daybit_users u ON u.slot = m.slot JOIN daybit_names n ON n.id = m.source
UNION ALL
SELECT n.name, m.user_id, m.month, m.bit_log, m.made_up, m.frozen, m.excused
FROM daybit_members m JOIN daybit_names n ON n.id = m.source WHERE m.month > 0;
