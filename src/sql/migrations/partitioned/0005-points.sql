ALTER TABLE daybit_memos ADD COLUMN partition_key INTEGER NOT NULL,
  DROP CONSTRAINT daybit_memos_pkey, ADD PRIMARY KEY (slot, source, name, partition_key);
