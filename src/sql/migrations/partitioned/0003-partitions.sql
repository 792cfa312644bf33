-- Gives every table that holds users' rows the column `partition_key`. Only a new, empty database gets this layout.

DROP VIEW daybit_calendar;

CREATE TABLE IF NOT EXISTS daybit_partitions (
  number INTEGER NOT NULL,
  PRIMARY KEY (number)
);

CREATE TABLE IF NOT EXISTS daybit_partition_outbox (
  id BIGINT NOT NULL,
  transaction_id TEXT COLLATE "C" NOT NULL,
  bytes INTEGER NOT NULL,
  effects BYTEA NOT NULL,
  PRIMARY KEY (id, transaction_id)
);

-- These rows last for about a second, so compressing them is not worth the time.
ALTER TABLE daybit_partition_outbox ALTER COLUMN effects SET STORAGE EXTERNAL;

-- Citus can keep a column unique only within a partition.
DROP INDEX daybit_users_slot;
CREATE INDEX daybit_users_slot ON daybit_users (slot);

ALTER TABLE daybit_partitions ADD COLUMN partition_key INTEGER NOT NULL,
  DROP CONSTRAINT daybit_partitions_pkey, ADD PRIMARY KEY (number, partition_key);

ALTER TABLE daybit_partition_outbox ADD COLUMN partition_key INTEGER NOT NULL,
  DROP CONSTRAINT daybit_partition_outbox_pkey, ADD PRIMARY KEY (id, transaction_id, partition_key);

ALTER TABLE daybit_users ADD COLUMN partition_key INTEGER NOT NULL,
  DROP CONSTRAINT daybit_users_pkey, ADD PRIMARY KEY (user_id, partition_key);

ALTER TABLE daybit_members ADD COLUMN partition_key INTEGER NOT NULL,
  DROP CONSTRAINT daybit_members_pkey, ADD PRIMARY KEY (source, user_id, partition_key);

ALTER TABLE daybit_months ADD COLUMN partition_key INTEGER NOT NULL,
  DROP CONSTRAINT daybit_months_pkey, ADD PRIMARY KEY (source, slot, month, partition_key);

ALTER TABLE daybit_ledger ADD COLUMN partition_key INTEGER NOT NULL,
  DROP CONSTRAINT daybit_ledger_pkey, ADD PRIMARY KEY (source, filed_day, slot, version, partition_key);

ALTER TABLE daybit_ledger_packs ADD COLUMN partition_key INTEGER NOT NULL,
  DROP CONSTRAINT daybit_ledger_packs_pkey, ADD PRIMARY KEY (source, month, last_slot, last_version, partition_key);

ALTER TABLE daybit_carried ADD COLUMN partition_key INTEGER NOT NULL,
  DROP CONSTRAINT daybit_carried_pkey, ADD PRIMARY KEY (source, slot, partition_key);

ALTER TABLE daybit_expiries ADD COLUMN partition_key INTEGER NOT NULL,
  DROP CONSTRAINT daybit_expiries_pkey, ADD PRIMARY KEY (source, last_day, slot, partition_key);

ALTER TABLE daybit_streak_ends ADD COLUMN partition_key INTEGER NOT NULL,
  DROP CONSTRAINT daybit_streak_ends_pkey, ADD PRIMARY KEY (source, slot, partition_key);

ALTER TABLE daybit_receipts ADD COLUMN partition_key INTEGER NOT NULL,
  DROP CONSTRAINT daybit_receipts_pkey, ADD PRIMARY KEY (slot, source, key_hash, partition_key);

ALTER TABLE daybit_tags ADD COLUMN partition_key INTEGER NOT NULL,
  DROP CONSTRAINT daybit_tags_pkey, ADD PRIMARY KEY (slot, tag, partition_key);

ALTER TABLE daybit_deliveries ADD COLUMN partition_key INTEGER NOT NULL,
  DROP CONSTRAINT daybit_deliveries_pkey, ADD PRIMARY KEY (subscriber, entry_id, partition_key);

-- These are the PARTITION_KEYS of src/sql/citus/schema.ts.
INSERT INTO daybit_partitions (number, partition_key) VALUES
  (0, 1), (1, 24), (2, 10), (3, 5), (4, 4), (5, 16), (6, 0), (7, 3),
  (8, 52), (9, 28), (10, 6), (11, 13), (12, 2), (13, 41), (14, 9), (15, 11);

CREATE OR REPLACE VIEW daybit_calendar AS
SELECT n.name AS source, c.user_id, c.month, c.bit_log, c.made_up, c.frozen, c.excused FROM (
  SELECT m.source, u.user_id, m.month, m.bit_log, m.made_up, m.frozen, m.excused
  FROM daybit_months m JOIN daybit_users u USING (partition_key, slot)
  UNION ALL
  SELECT source, user_id, month, bit_log, made_up, frozen, excused_mask FROM daybit_members WHERE month > 0
) c JOIN daybit_names n ON n.id = c.source;
