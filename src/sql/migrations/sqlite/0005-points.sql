-- Restoring an older dump over this format leaves the new tables behind with outdated rows, so each is made anew.
DROP TABLE IF EXISTS daybit_memos;
CREATE TABLE IF NOT EXISTS daybit_memos (
  slot INTEGER NOT NULL,
  source INTEGER NOT NULL,
  name TEXT NOT NULL,
  value TEXT NOT NULL,
  PRIMARY KEY (slot, source, name)
) STRICT, WITHOUT ROWID;

DROP TABLE IF EXISTS daybit_erased_entries;
CREATE TABLE IF NOT EXISTS daybit_erased_entries (
  source INTEGER NOT NULL,
  booked_day INTEGER NOT NULL,
  slot INTEGER NOT NULL,
  version INTEGER NOT NULL,
  filed_day INTEGER NOT NULL,
  at_ms INTEGER NOT NULL,
  written_ms INTEGER,
  kind TEXT NOT NULL,
  day INTEGER,
  changes TEXT NOT NULL,
  details TEXT,
  wallet_version INTEGER,
  PRIMARY KEY (source, booked_day, slot, version)
) STRICT, WITHOUT ROWID;

ALTER TABLE daybit_ledger ADD COLUMN booked_day INTEGER;
ALTER TABLE daybit_ledger ADD COLUMN wallet_version INTEGER;
