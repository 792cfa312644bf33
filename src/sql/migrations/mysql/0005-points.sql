-- Restoring an older dump over this format leaves the new tables behind with outdated rows, so each is made anew.
DROP TABLE IF EXISTS daybit_memos;
CREATE TABLE IF NOT EXISTS daybit_memos (
  slot INT NOT NULL,
  source INT NOT NULL,
  name VARBINARY(512) NOT NULL,
  value MEDIUMBLOB NOT NULL,
  PRIMARY KEY (slot, source, name)
) ENGINE = InnoDB;

DROP TABLE IF EXISTS daybit_erased_entries;
CREATE TABLE IF NOT EXISTS daybit_erased_entries (
  source INT NOT NULL,
  booked_day INT NOT NULL,
  slot INT NOT NULL,
  version BIGINT NOT NULL,
  filed_day INT NOT NULL,
  at_ms BIGINT NOT NULL,
  written_ms BIGINT,
  kind VARBINARY(256) NOT NULL,
  day INT,
  changes MEDIUMBLOB NOT NULL,
  details MEDIUMBLOB,
  wallet_version BIGINT,
  PRIMARY KEY (source, booked_day, slot, version)
) ENGINE = InnoDB;

ALTER TABLE daybit_ledger ADD COLUMN booked_day INT;
ALTER TABLE daybit_ledger ADD COLUMN wallet_version BIGINT;
