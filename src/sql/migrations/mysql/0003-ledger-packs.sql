-- Format 3: packed ledger entries, and stored unions of day bitmaps.

CREATE TABLE IF NOT EXISTS daybit_ledger_packs (
  source INT NOT NULL,
  month INT NOT NULL,
  last_slot INT NOT NULL,
  last_version BIGINT NOT NULL,
  first_slot INT NOT NULL,
  first_version BIGINT NOT NULL,
  days INT NOT NULL,
  slots MEDIUMBLOB NOT NULL,
  entries MEDIUMBLOB NOT NULL,
  PRIMARY KEY (source, month, last_slot, last_version)
) ENGINE = InnoDB;

CREATE TABLE IF NOT EXISTS daybit_unions (
  source INT NOT NULL,
  first_day INT NOT NULL,
  shard INT NOT NULL,
  version BIGINT NOT NULL,
  checksum BIGINT NOT NULL,
  bits MEDIUMBLOB NOT NULL,
  PRIMARY KEY (source, first_day, shard)
) ENGINE = InnoDB;
