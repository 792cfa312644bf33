-- Of the tables that format 4 adds, only this one holds users' rows.

ALTER TABLE daybit_erasures ADD COLUMN partition_key INTEGER NOT NULL,
  DROP CONSTRAINT daybit_erasures_pkey, ADD PRIMARY KEY (user_hash, partition_key);
