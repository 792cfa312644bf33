-- Format 3: packed ledger entries, and stored unions of day bitmaps.

CREATE TABLE IF NOT EXISTS daybit_ledger_packs (
  source INTEGER NOT NULL,
  month INTEGER NOT NULL,
  last_slot INTEGER NOT NULL,
  last_version INTEGER NOT NULL,
  first_slot INTEGER NOT NULL,
  first_version INTEGER NOT NULL,
  days INTEGER NOT NULL,
  slots BLOB NOT NULL,
  entries BLOB NOT NULL,
  PRIMARY KEY (source, month, last_slot, last_version)
) STRICT;

CREATE TABLE IF NOT EXISTS daybit_unions (
  source INTEGER NOT NULL,
  first_day INTEGER NOT NULL,
  shard INTEGER NOT NULL,
  version INTEGER NOT NULL,
  checksum INTEGER NOT NULL,
  bits BLOB NOT NULL,
  PRIMARY KEY (source, first_day, shard)
) STRICT;
