-- Format 3: packed ledger entries, and stored unions of day bitmaps.

CREATE TABLE IF NOT EXISTS daybit_ledger_packs (
  source INTEGER NOT NULL,
  month INTEGER NOT NULL,
  last_slot INTEGER NOT NULL,
  last_version BIGINT NOT NULL,
  first_slot INTEGER NOT NULL,
  first_version BIGINT NOT NULL,
  days INTEGER NOT NULL,
  slots BYTEA NOT NULL,
  entries BYTEA NOT NULL,
  PRIMARY KEY (source, month, last_slot, last_version)
);

CREATE TABLE IF NOT EXISTS daybit_unions (
  source INTEGER NOT NULL,
  first_day INTEGER NOT NULL,
  shard INTEGER NOT NULL,
  version BIGINT NOT NULL,
  checksum BIGINT NOT NULL,
  bits BYTEA NOT NULL,
  PRIMARY KEY (source, first_day, shard)
);
