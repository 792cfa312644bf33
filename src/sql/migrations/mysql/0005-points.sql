-- Restoring an older dump over this format leaves the new tables behind with outdated rows, so each is made anew.
DROP TABLE IF EXISTS daybit_memos;
CREATE TABLE IF NOT EXISTS daybit_memos (
  slot INT NOT NULL,
  source INT NOT NULL,
  name VARBINARY(512) NOT NULL,
  value MEDIUMBLOB NOT NULL,
  PRIMARY KEY (slot, source, name)
) ENGINE = InnoDB;

ALTER TABLE daybit_ledger ADD COLUMN booked_day INT;
ALTER TABLE daybit_ledger ADD COLUMN wallet_version BIGINT;
