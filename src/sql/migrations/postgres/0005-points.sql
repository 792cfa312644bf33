-- Restoring an older dump over this format leaves the new tables behind with outdated rows, so each is made anew.
DROP TABLE IF EXISTS daybit_memos;
CREATE TABLE IF NOT EXISTS daybit_memos (
  slot INTEGER NOT NULL,
  source INTEGER NOT NULL,
  name TEXT COLLATE "C" NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (slot, source, name)
);

ALTER TABLE daybit_ledger ADD COLUMN booked_day INTEGER;
ALTER TABLE daybit_ledger ADD COLUMN wallet_version BIGINT;
